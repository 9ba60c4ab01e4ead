"""Batches that hold an import of other books, or its reversal.

Such a batch keeps its files, and what they came to. At the signature they are worked out again, on the books of that
moment, and are posted only if they come to the same.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from engine.base import ConflictError, InputError, Note, Person, RefusedError, Role
from engine.core import Core, Service, layouts
from engine.core.workflow import Case, Cases, Outcome, approvals, runner
from engine.ledger.importing import plans
from engine.ledger.importing.changes import Changes
from engine.ledger.importing.plans import Plan
from engine.ledger.importing.reversing import Reversal, Trace
from engine.ledger.importing.sources import Booked, Reading, Source
from engine.ledger.imports import holder_of, note_holder
from engine.ledger.journal import Ledger
from engine.ledger.names import fold
from engine.payments.batches import data
from engine.payments.batches.data import Batch, BatchState, Purpose
from engine.policy.rules import Policies

_TRACE = TypeAdapter(Trace)
# Balances move with every colleague's work, and the lines are signed in full.
_UNSIGNED: dict[str, Any] = {"lines": True, "profit_before": True, "balances": {"__all__": {"before"}}}


class Packed(NamedTuple):
    """A plan as a batch keeps it. Make it off the write lock."""

    digest: str
    changes: Changes
    lines: list[str]
    signed: bytes
    source: bytes | None

    @classmethod
    def of(cls, plan: Plan[Any], digest: str, source: Source | None = None) -> "Packed":
        lines = [plan.changes.model_dump_json(exclude=_UNSIGNED), *plan.entries]
        files = _squeezed(source.model_dump_json().encode()) if source else None
        return cls(digest, plan.changes, lines, _squeezed("\n".join(lines).encode()), files)


class ImportBatches(Service):
    """For `Batches` and `BooksFiles`, which check the role."""

    def __init__(self, core: Core, ledger: Ledger, cases: Cases[Batch], policies: Policies) -> None:
        super().__init__(core)
        self.ledger, self.cases, self.policies = ledger, cases, policies

    def plan(self, reading: Reading, origin: str = "") -> Plan[Booked]:
        waiting = {
            fold(text): case.id
            for case in self._waiting("import")
            for each in self._changes(case).accounts
            if case.id != origin and not each.before
            for text in (each.account.id, each.account.name)
        }
        plan = plans.rehearse(self.core, partial(reading.book, waiting=waiting), origin)
        outcome = plan.result.outcome
        notes = [Note("{file}: {cause}", file=each.file, cause=note) for each in outcome.files for note in each.notes]
        return replace(plan, changes=plan.changes.but(doubts=tuple(outcome.doubts), notes=(*notes, *outcome.notes)))

    def propose(self, by: Person, plan: Plan[Booked], packed: Packed, files: Sequence[str]) -> Case[Batch]:
        """Call in a transaction. The same import, if it waits already, is returned."""
        for case in self._waiting("import"):
            changes, same_files = self._changes(case), self._column(case, "digest") == packed.digest
            alike = (changes.accounts, changes.months) == (plan.changes.accounts, plan.changes.months)
            alike = alike and bool(same_files or plan.entries or changes.accounts)
            if alike and not plan.unlike(changes, data.signed_lines(self.store, case)[1:]):
                return case
            if same_files:
                self._void(case, Note("The same files were imported again, and came to something else."))
        return self._open(by, "import", packed, ", ".join(dict.fromkeys(files)))

    def reverse(self, by: Person, case: Case[Batch], reason: str) -> Case[Batch]:
        plan = self._reversal(case.id)
        packed = Packed.of(plan, case.id)
        with self.store.bulk():
            self.users.require(by, Role.BOOKKEEPER)
            for other in self._waiting("unimport"):
                if other.data.about == case.id:
                    raise ConflictError("This already waits for a signature, as {case}.", case=other.id)
            return self._open(by, "unimport", packed, case.id, reason)

    def approve(self, by: Person, case: Case[Batch], seen: str | None) -> None:
        """Signs and posts in one transaction, or makes the batch void."""
        self.cases.check(case, "batch_approve")
        authored, lines = replace(case, editors=case.data.authors), data.signed_lines(self.store, case)
        approvals.second_signature(authored, by, self.policies.active().single_signer)
        approvals.expect_read(case, content := data.content(case.data, lines), seen)
        make = self._worker(case, self._changes(case), lines[1:])
        try:
            with plans.holding(self.ledger, make) as plan:
                self.users.require(by, Role.APPROVER)
                meaning = approvals.second_signature(authored, by, self.policies.active().single_signer)
                signed = case.data.but(decided_by=by.name)
                outcome = Outcome(BatchState.POSTED, signed, meaning, details=_details(signed, plan.changes))
                approvals.sign(self.cases, case, by, "batch_approve", outcome, content, None)
                plans.carry_out(self.ledger, plan)
                self._keep(by, case, plan)
        except _OvertakenError as overtaken:
            self._void(case, overtaken.cause)
            raise ConflictError(
                "{case} is void, and nothing was posted. {cause}", case=case.id, cause=_changed(overtaken.cause)
            ) from None

    def changes(self, case: Case[Batch]) -> Changes:
        """While it waits, from the balances of now."""
        changes = self._changes(case)
        return changes.upon(self.ledger) if case.state == BatchState.WAITING else changes

    def record(self, by: Person, booked: Booked, holder: int, **details: object) -> None:
        """Call in the transaction that books an import, signed or not."""
        outcome = booked.outcome
        note_holder(self.store, holder, booked.held if holder else ())
        for coverage in outcome.coverage:
            layouts.remember(self.store, coverage, holder)
        details |= {"files": len(outcome.files), "new": outcome.new, "known": outcome.known}
        marks, details = {"books": self.ledger.fingerprint()}, details | {"doubts": len(outcome.doubts)}
        self.audit_log.record(by.name, "books_import", "done", fingerprints=marks, details=details, signer=by)

    def _worker(self, case: Case[Batch], read: Changes, entries: Sequence[str]) -> Callable[[], Plan["_Done"]]:
        reading = None
        if case.data.purpose == "import":
            if not (source := self._column(case, "source")):
                raise ConflictError("Case {case} has just been changed by someone else. Read it again.", case=case.id)
            reading = Reading(Source.model_validate_json(zlib.decompress(source)))

        def make() -> Plan[_Done]:
            try:
                plan: Plan[Any] = self.plan(reading, case.id) if reading else self._reversal(case.data.about, case.id)
            except ConflictError:  # it will pass
                raise
            except (InputError, RefusedError) as problem:
                raise _OvertakenError(Note.of(problem)) from None
            if cause := plan.unlike(read, entries):
                raise _OvertakenError(cause)
            done = _Done(plan.result, _squeezed(_TRACE.dump_json(Trace.of(plan)))) if reading else _Done(None, None)
            return replace(plan, result=done)

        return make

    def _keep(self, by: Person, case: Case[Batch], plan: Plan["_Done"]) -> None:
        query = "UPDATE batch_imports SET changes = ?, trace = ? WHERE batch = ?"
        self.store.db.execute(query, [plan.changes.model_dump_json(), plan.result.trace, case.number])
        if booked := plan.result.booked:
            self.record(by, booked, holder_of(case.id), batch=case.id)
        else:
            undone = self.cases.get(case.data.about)
            self.store.db.execute("UPDATE batch_imports SET trace = NULL WHERE batch = ?", [undone.number])
            layouts.forget(self.store, holder_of(undone.id))

    def _reversal(self, batch: str, origin: str = "") -> Plan[list[Note]]:
        if by := self.reversed_by(batch):
            raise RefusedError("{case} has been reversed already, by {other}.", case=batch, other=by)
        query = "SELECT ? || batch, trace FROM batch_imports WHERE trace IS NOT NULL"
        found = self.store.db.execute(query, [f"{self.cases.workflow.prefix}-"]).fetchall()
        if batch not in dict(found):
            raise RefusedError("{case} is not posted, so there is nothing to reverse.", case=batch)
        traces = {case: _TRACE.validate_json(zlib.decompress(trace)) for case, trace in found}
        plan = plans.rehearse(
            self.core, lambda ledger, invoices: Reversal(ledger, invoices, batch, traces).run(), origin
        )
        return replace(plan, changes=plan.changes.but(notes=tuple(plan.result)))

    def reversed_by(self, batch: str) -> str:
        query = "SELECT batch FROM batch_imports WHERE digest = ?"
        others = self.cases.many(map(str, self.store.column(query, batch)))
        return next((each.id for each in others if each.state in data.POSTED), "")

    def _open(self, by: Person, purpose: Purpose, packed: Packed, about: str, reason: str = "") -> Case[Batch]:
        batch = Batch(purpose=purpose, count=packed.changes.entries, authors=(by.name,), reason=reason, about=about)
        texts = {"content": data.content(batch, packed.lines)} | ({"reason": reason} if reason else {})
        outcome = Outcome(BatchState.WAITING, batch, "done", (), texts, details=_details(batch, packed.changes))
        case = self.cases.open(by, "batch_prepare", outcome)
        row = [case.number, packed.digest, packed.changes.model_dump_json(), packed.signed, packed.source]
        self.store.db.execute("INSERT INTO batch_imports VALUES (?, ?, ?, ?, ?, NULL)", row)
        return case

    def _void(self, case: Case[Batch], cause: Note) -> None:
        with self.store.transaction() as db:
            void = Outcome(BatchState.VOID, case.data, "done", ("import_overtaken",))
            self.cases.commit(case, runner.SYSTEM, "batch_void", void)
            changes = self._changes(case).but(obstacle=cause).model_dump_json()
            db.execute("UPDATE batch_imports SET changes = ? WHERE batch = ?", [changes, case.number])

    def _waiting(self, purpose: Purpose) -> list[Case[Batch]]:
        return [each for each in self.cases.among({BatchState.WAITING}) if each.data.purpose == purpose]

    def _changes(self, case: Case[Batch]) -> Changes:
        return Changes.model_validate_json(self._column(case, "changes"))

    def _column(self, case: Case[Batch], name: str) -> Any:
        return self.store.value(f"SELECT {name} FROM batch_imports WHERE batch = ?", case.number)


@dataclass(frozen=True)
class _Done:
    """Both are None for a reversal."""

    booked: Booked | None
    trace: bytes | None


class _OvertakenError(Exception):
    def __init__(self, cause: Note) -> None:
        super().__init__()
        self.cause = cause


def _changed(cause: Note) -> Note:
    return Note("The books changed while it waited. {cause} Prepare it again.", cause=cause)


def _details(batch: Batch, changes: Changes) -> dict[str, object]:
    counts = {"accounts": len(changes.accounts), "documents": changes.documents, "doubts": len(changes.doubts)}
    return {"purpose": batch.purpose, "count": batch.count, "written_off": changes.written_off, **counts}


def _squeezed(content: bytes) -> bytes:
    return zlib.compress(content, 1)
