"""A statement's way in: a preview, then exactly that preview's new lines as cases, all or none."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.base.notes import Note
from engine.base.person import Person, Role
from engine.core import layouts
from engine.core.audit_log import keyed_hash
from engine.core.service import Core, Service
from engine.core.workflow import runner
from engine.core.workflow.cases import Cases
from engine.core.workflow.deciding import case_number
from engine.core.workflow.memory import uncollected
from engine.formats.bank.movement import Movement
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.ledger.imports import register
from engine.ledger.journal import Ledger
from engine.payments import lines
from engine.payments.data import Payment

if TYPE_CHECKING:
    from engine.formats.bank.statement import Imbalance, Statement


@dataclass(frozen=True)
class Preview:
    statement: "Statement"
    movements: tuple[Movement, ...]  # a collective entry is replaced by the payments in it
    keys: tuple[str, ...]  # each movement's idempotency key
    new: tuple[bool, ...]  # for each movement, whether it is to be imported
    like: tuple[str, ...]  # for each, the case that it was taken for or, if it is new, that it may repeat

    @property
    def imbalances(self) -> tuple["Imbalance", ...]:
        return self.statement.imbalances

    @property
    def needs_currency(self) -> bool:
        return not all(movement.currency for movement in self.movements)

    @property
    def similar(self) -> int:
        """New lines that may be earlier payments."""
        return sum(new and bool(case) for new, case in zip(self.new, self.like, strict=True))

    @property
    def digest(self) -> str:
        texts = (key + movement.model_dump_json() for key, movement in zip(self.keys, self.movements, strict=True))
        return hashlib.sha256("\n".join(texts).encode()).hexdigest()


@dataclass(frozen=True)
class ImportResult:
    number: int  # the import's, by which it can be taken back
    cases: tuple[str | None, ...]  # for each movement its new case, or None where it was there already

    @property
    def new(self) -> int:
        return len(self.cases) - self.known

    @property
    def known(self) -> int:
        return self.cases.count(None)


class StatementImporter(Service):
    def __init__(self, core: Core, cases: Cases[Payment], ledger: Ledger) -> None:
        super().__init__(core)
        self.cases, self.ledger = cases, ledger

    def preview(
        self,
        by: Person,
        path: Path,
        answers: Answers = NO_ANSWERS,
        currency: str = "",
        *,
        again: Collection[str] = (),
        skip_similar: bool = False,
    ) -> Preview:
        """Stores nothing. `currency` is for a file that names none; the books' own is assumed otherwise."""
        from engine.formats.bank.reading import read_statement  # the parsers are slow to import

        self.users.require(by, Role.BOOKKEEPER)
        statement = read_statement(
            path, layouts.recall(self.store, answers), currency.strip().upper() or self.ledger.currency
        )
        return self.preview_of(by, statement, again=again, skip_similar=skip_similar)

    def preview_of(
        self,
        by: Person,
        statement: "Statement",
        *,
        again: Collection[str] = (),
        skip_similar: bool = False,
    ) -> Preview:
        """The lines that would be taken for the cases in `again` are further payments, and are imported."""
        from engine.payments.identity import identities, single_payments

        self.users.require(by, Role.BOOKKEEPER)
        secret, movements = self.store.derived_key("payments"), tuple(single_payments(statement.movements))
        keys = [keyed_hash(secret, each) for each in identities(movements)]
        known, with_entries = lines.known(self.store, keys), list(zip(movements, _entries(statement), strict=True))
        similar = lines.similar(self.store, statement.format, with_entries, known)
        like = [known.get(key) or case for key, case in zip(keys, similar, strict=True)]
        new = [key not in known and not (skip_similar and case) for key, case in zip(keys, like, strict=True)]
        for case in dict.fromkeys(map(case_number, again)):
            if case not in known.values():
                raise InputError("No line of this file was taken for payment {case}.", case=case)
            # It gets the key that it would have in a statement of the whole day, which then adds nothing.
            at = next(at for at, key in enumerate(keys) if known.get(key) == case)
            further = (keyed_hash(secret, identities([movements[at]] * times)[-1]) for times in count(2))
            free = (key for key in further if key not in keys and not lines.known(self.store, [key]))
            keys[at], new[at] = next(free), True
        preview = Preview(statement, movements, tuple(keys), tuple(new), tuple(like))
        unsure = sum(key in known and not each.id for key, each in zip(keys, movements, strict=True))
        notes = (
            Note(
                "Lines that may repeat payments of an earlier statement: {count}."
                " None of them is matched automatically. Set aside those that do.",
                count=preview.similar,
            ),
            Note(
                "Lines with no bank id, left out because an equal payment is already here: {count}."
                " If the file has only a part of a day, check that none is a second payment.",
                count=unsure,
            ),
        )
        told = (*statement.notes, *(note for note in notes if note.values["count"]))
        return replace(preview, statement=replace(statement, notes=told))

    @uncollected()
    def take(self, by: Person, preview: Preview, confirmed: bool = False) -> ImportResult:
        """The file is not read again. A line that a colleague has imported since the preview is left out."""
        self.users.require(by, Role.BOOKKEEPER)
        if preview.needs_currency:
            raise InputError("The file names no currency, and the books have none yet. Say which it is, such as EUR.")
        if preview.imbalances and not confirmed:
            raise RefusedError("The statement's balances do not add up, so nothing was imported. Confirm to import it.")
        with self.store.bulk():
            self.users.require(by, Role.BOOKKEEPER)
            if lines.any_taken_back(self.store, preview.like):
                raise ConflictError("An import has just been taken back. Nothing was imported: preview it again.")
            known, digest, new, left_out = lines.known(self.store, preview.keys), preview.digest, [], []
            every = map(lines.Line, preview.keys, preview.movements, _entries(preview.statement), preview.like)
            for line, wanted in zip(every, preview.new, strict=True):
                if wanted and line.key not in known:
                    new.append(line)
                else:
                    left_out.append(line._replace(like=known.get(line.key, line.like)))
            format = preview.statement.format
            statement, first_time = register(self.store, by, "statement", digest, adds=bool(new), format=format)
            self.audit_log.record(
                by.name,
                "statement_import",
                "overruled" if preview.imbalances else "done",
                reasons=["balance_differs"] if preview.imbalances else [],
                fingerprints={"statement": digest},
                details={"statement": statement, "format": format, "new": len(new), "known": len(left_out)},
                signer=by,
            )
            opened = lines.receive(self.cases, by, statement, new)
            if first_time:
                lines.leave_out(self.store, statement, left_out)
            layouts.remember(self.store, preview.statement.coverage, statement)
        runner.run_many(self.cases, None, opened, until="parsed")
        ids = {line.key: case.id for line, case in zip(new, opened, strict=True)}
        return ImportResult(statement, tuple(ids.get(key) for key in preview.keys))


def _entries(statement: "Statement") -> list[int]:
    return [entry.amount if entry.parts else 0 for entry in statement.movements for _ in entry.parts or (entry,)]
