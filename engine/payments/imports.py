"""What has been imported, and taking a wrong statement or a wrong list of invoices or bills back whole."""

import json
from collections import defaultdict
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from engine.base import ConflictError, InputError, Person, RefusedError, Role, now
from engine.core import Core, Service, layouts, needs
from engine.ledger.imports import Consequences, Import, Sum, unsure_after
from engine.ledger.invoices import READERS
from engine.ledger.overlap import LINK
from engine.ledger.taking_back import ListTakeBack
from engine.payments import queries
from engine.payments.batches.posting import Books
from engine.payments.batches.service import Batches
from engine.payments.data import BOOKED
from engine.payments.pairings import Pairings
from engine.payments.taking_back import StatementTakeBack
from engine.store.long_work import is_under_way, under_way

STEP = "import_take_back"
_SUMMED = (
    "SELECT import, currency, count(*), min(date), max(date), sum(max(amount, 0)), -sum(min(amount, 0)), sum(posted)"
    " FROM ({}) WHERE import IN (SELECT value FROM json_each(:numbers)) GROUP BY 1, 2 ORDER BY 1, 2"
)
_ROWS = (
    queries.IMPORTED_LINES,
    "SELECT import, currency, date, amount, coalesce((SELECT sum(lines.amount) != 0 FROM lines"
    "  CROSS JOIN entries ON entries.id = entry WHERE lines.document = documents.id"
    "  AND key NOT GLOB '*document:*' AND key NOT GLOB :links), 0) AS posted"
    " FROM import_documents CROSS JOIN documents ON documents.id = document WHERE own",
)
_KNOWN = (
    "SELECT import, count(*) FROM known_lines GROUP BY 1"
    " UNION ALL SELECT import, count(*) FROM import_documents WHERE NOT own GROUP BY 1"
)


class Imports(Service):
    def __init__(self, core: Core, books: Books, batches: Batches) -> None:
        super().__init__(core)
        self._ledger, self._invoices, self._payments, self._batches = *books, batches

    @needs(*READERS)
    def listing(self, by: Person) -> list[Import]:
        """The newest first, with those that were taken back."""
        return self._select("1 ORDER BY imported_at DESC, id DESC")

    @needs(Role.BOOKKEEPER)
    def preview(self, by: Person, number: int) -> tuple[Import, Consequences]:
        """Changes nothing, and is refused wherever `take_back` would be."""
        work = self._work(number)
        return self._select("id = ?", number)[0], self._consequences(number, work)

    @needs(Role.BOOKKEEPER, atomic=True)
    def take_back(self, by: Person, number: int, seen: Consequences | None = None) -> Consequences:
        """All or nothing. `seen` is what the person agreed to."""
        with self.store.bulk() as db:
            work = self._work(number)
            told = self._consequences(number, work)
            if seen not in (None, told):
                raise ConflictError(
                    "Someone has worked on import {number} since you looked, so nothing was taken back. Look again.",
                    number=number,
                )
            query = "UPDATE imports SET taken_back_by = ?, taken_back_at = ? WHERE id = ? RETURNING kind"
            ((kind,),) = db.execute(query, [by.name, now().isoformat(), number]).fetchall()
            self._batches.void_waiting("import_taken_back", only=told.batches)
            work.run(by)
            Pairings(self._payments, self._ledger).settle_after()
            layouts.forget(self.store, number)
            details = {"import": number, "kind": kind, "gone": told.gone, "kept": sum(told.kept.values())}
            details |= {"decided": told.decided, "reopened": len(told.reopened), "batches": len(told.batches)}
            marks = {"books": self._ledger.fingerprint()}
            self.audit_log.record(by.name, STEP, "done", fingerprints=marks, details=details, signer=by)
        return told

    def _work(self, number: int) -> StatementTakeBack | ListTakeBack:
        query = "SELECT kind, taken_back_by FROM imports WHERE id = ?"
        if not (0 < number < 2**63 and (found := self.store.db.execute(query, [number]).fetchone())):
            raise InputError("There is no import {number}. Find its number in the list of imports.", number=number)
        if is_under_way(self.store):
            raise under_way()
        kind, name = found
        if name:
            raise RefusedError("{name} has taken import {number} back already.", name=name, number=number)
        if kind == "statement":
            return StatementTakeBack(self._payments, number)
        return ListTakeBack(self._ledger, self._invoices, number)

    def _consequences(self, number: int, work: StatementTakeBack | ListTakeBack) -> Consequences:
        batches = tuple(each.id for each in self._batches.waiting() if each.number in work.batches)
        return replace(work.consequences(), batches=batches, unsure=unsure_after(self.store, number))

    def _select(self, where: str, *given: int) -> list[Import]:
        db = self.store.db
        found = list(db.query(f"SELECT * FROM imports WHERE {where}", given))
        values = {"numbers": json.dumps([row["id"] for row in found]), "booked": json.dumps(sorted(BOOKED))}
        parts: dict[int, list[Any]] = defaultdict(list)
        for rows in _ROWS:
            for number, *part in db.execute(_SUMMED.format(rows), values | {"links": f"*{LINK}*"}):
                parts[number].append(part)
        known = dict(db.execute(_KNOWN))
        return [_import(row, parts[row["id"]], known.get(row["id"], 0)) for row in found]


def _import(row: dict[str, Any], parts: list[Any], known: int) -> Import:
    """`parts` has one row of `_SUMMED` for each currency."""
    days = [date.fromisoformat(day) for _, _, first, last, *_ in parts for day in (first, last)]
    return Import(
        number=row["id"],
        kind=row["kind"],
        format=row["format"],
        by=row["imported_by"],
        at=datetime.fromisoformat(row["imported_at"]),
        rows=sum(count for _, count, *_ in parts),
        known=known + row["unlisted"],
        first=min(days, default=None),
        last=max(days, default=None),
        sums=tuple(Sum(currency, plus, minus) for currency, *_, plus, minus, _ in parts),
        posted=sum(posted for *_, posted in parts),
        taken_back_by=row["taken_back_by"],
        taken_back_at=datetime.fromisoformat(row["taken_back_at"]) if row["taken_back_at"] else None,
    )
