"""Books in and out. Invoices and bills go straight in, and whatever else an import changes waits for a signature."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import Literal

from engine.base import ConflictError, InputError, Person, Role, Value, today
from engine.core import Core, Service, layouts, needs
from engine.formats.tables.layout import Answers
from engine.ledger.exporting import ExportResult
from engine.ledger.importing import plans
from engine.ledger.importing.changes import Changes
from engine.ledger.importing.parsed_books import ImportOutcome
from engine.ledger.importing.plans import Plan
from engine.ledger.importing.sources import Booked, Reading, Source, contents_of
from engine.ledger.imports import register
from engine.ledger.invoices import READERS, Invoices
from engine.ledger.journal import Ledger
from engine.ledger.records import ADJUSTING
from engine.payments.batches.imports import ImportBatches, Packed
from engine.store.exports import check_outside
from engine.store.files import write_atomically

ExportForm = Literal["quickbooks", "beancount"]
ByFile = Mapping[str, Answers] | None


class ImportPreview(Value):
    id: str
    outcome: ImportOutcome
    currency: str  # the books' own, when the files were read


class BooksFiles(Service):
    def __init__(self, core: Core, ledger: Ledger, invoices: Invoices, batches: ImportBatches) -> None:
        super().__init__(core)
        self.ledger, self.invoices, self._batches = ledger, invoices, batches
        self._previewed: dict[str, tuple[str, Reading, Plan[Booked]]] = {}  # each person's latest, with its id

    @needs(Role.BOOKKEEPER)
    def preview(
        self, by: Person, paths: list[Path], kind: str | None = None, currency: str = "", answers: ByFile = None
    ) -> ImportPreview:
        """Books the files on a copy of the books, so it fails wherever the import would."""
        reading, own, name = (
            self._read(contents_of(paths), kind, currency, answers),
            self.ledger.currency,
            secrets.token_hex(),
        )
        plan = self._batches.plan(reading)
        self._previewed[by.name] = name, reading, plan
        return ImportPreview(id=name, outcome=_outcome(reading, plan), currency=own)

    @needs(Role.BOOKKEEPER)
    def commit(self, by: Person, seen: ImportPreview, *, anyway: bool = False) -> ImportOutcome:
        """`anyway` accepts the doubts that the preview showed, and no others."""
        if (held := self._previewed.get(by.name)) is None or held[0] != seen.id:
            raise _stale()
        _, reading, plan = held
        if plan.grounds != plans.grounds(self.ledger):
            plan = self._batches.plan(reading)
        outcome = self._commit(by, reading, plan, anyway, seen)
        self._previewed.pop(by.name, None)
        return outcome

    @needs(Role.BOOKKEEPER)
    def import_files(
        self,
        by: Person,
        paths: list[Path],
        kind: str | None = None,
        currency: str = "",
        answers: ByFile = None,
        anyway: bool = False,
    ) -> ImportOutcome:
        """All of the files or none. `currency` is for those that name none; the books' own is assumed otherwise."""
        reading = self._read(contents_of(paths), kind, currency, answers)
        return self._commit(by, reading, self._batches.plan(reading), anyway)

    def import_chart(self, by: Person, files: tuple[tuple[str, bytes], ...]) -> ImportOutcome:
        """For accounts that were typed. `files` are names and contents."""
        reading = self._read(files, "chart", "", None)
        return self._commit(by, reading, self._batches.plan(reading), anyway=False)

    @needs(*READERS)
    def adjusted_months(self, by: Person) -> list[date]:
        """The months that have signed adjustments, the latest first."""
        query = f"SELECT DISTINCT date(date, 'start of month') FROM entries WHERE {ADJUSTING} ORDER BY 1 DESC"
        return [date.fromisoformat(first) for (first,) in self.store.db.execute(query)]

    @needs(*READERS)
    def export(
        self, by: Person, form: ExportForm, path: Path, month: date | None = None, day_first: bool = False
    ) -> ExportResult:
        """Beancount gets the whole ledger, and QuickBooks signed adjustments: all, or those of this day's month."""
        from engine.ledger.exporting import beancount, quickbooks

        if path.is_dir() or not path.parent.is_dir():
            raise InputError("Name a file in a folder that exists.")
        check_outside(path, self.store.home)
        if form == "quickbooks":
            text, result = quickbooks.adjustments(self.ledger, month, day_first)
        else:
            text, result = beancount.whole_ledger(self.ledger, self.invoices)
        # The record commits before the file exists, so that no export goes unrecorded.
        marks, details = {"books": self.ledger.fingerprint()}, {"format": form, "count": result.entries}
        self.audit_log.record(by.name, "books_export", "done", fingerprints=marks, details=details, signer=by)
        write_atomically(path.resolve(), text.encode())
        return result

    def _read(self, files: tuple[tuple[str, bytes], ...], kind: str | None, currency: str, answers: ByFile) -> Reading:
        source = Source(
            files=files,
            kind=kind,
            currency=currency.strip() or self.ledger.currency,
            answers=dict(answers or {}),
            earlier=layouts.earlier(self.store),
            day=today(),
        )
        return Reading(source)

    def _commit(
        self, by: Person, reading: Reading, plan: Plan[Booked], anyway: bool, seen: ImportPreview | None = None
    ) -> ImportOutcome:
        outcome, source = _accepted(_outcome(reading, plan), anyway, seen), reading.source
        if outcome.waits:
            packed = Packed.of(plan, source.digest, source)
            with self.store.bulk():
                self.users.require(by, Role.BOOKKEEPER)  # again, under the write lock
                case = self._batches.propose(by, plan, packed, [name for name, _ in source.files])
            return replace(outcome, batch=case.id)
        with plans.holding(self.ledger, partial(self._batches.plan, reading), plan) as current:
            self.users.require(by, Role.BOOKKEEPER)
            outcome, number = _accepted(_outcome(reading, current), anyway, seen), 0
            if outcome.waits:
                raise _stale()
            plans.carry_out(self.ledger, current)
            if reading.is_lists and (kinds := [each.row.kind for found in reading.files for each in found.papers]):
                adds, changed = bool(outcome.new), current.result.changed
                number, _ = register(self.store, by, kinds[0], source.digest, adds=adds, unlisted=changed)
            self._batches.record(by, current.result, number, **({"import": number} if number else {}))
        return replace(outcome, number=number)


def _outcome(reading: Reading, plan: Plan[Booked]) -> ImportOutcome:
    outcome, changes = plan.result.outcome, plan.changes
    brings = bool(outcome.new or plan.entries or changes.accounts)
    beyond = not reading.is_lists or _is_more_than_documents(changes) or any(each.listed for each in outcome.files)
    return replace(outcome, changes=changes, waits=brings and beyond)


def _is_more_than_documents(changes: Changes) -> bool:
    """A list may add accounts, call a debt of the books paid, or, from QuickBooks, put money into a bank."""
    return bool(changes.accounts or changes.marked or any(each.account.use == "bank" for each in changes.balances))


def _accepted(outcome: ImportOutcome, anyway: bool, seen: ImportPreview | None) -> ImportOutcome:
    if outcome.doubts and not anyway:
        raise InputError(
            "{cause} Nothing was imported. If that is as it should be, import anyway (--anyway).",
            cause=outcome.doubts[0],
        )
    if seen and (
        seen.currency not in ("", outcome.currency) or any(d not in seen.outcome.doubts for d in outcome.doubts)
    ):
        raise _stale()
    return outcome


def _stale() -> ConflictError:
    return ConflictError("The books changed after the preview. Nothing was imported: preview it again.")
