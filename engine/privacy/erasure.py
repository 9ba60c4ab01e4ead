"""Erasing a customer. One transaction takes the content; the files follow, and a kill between is made good later."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Protocol

from engine.base.errors import ConflictError, InputError, RefusedError, StorageError
from engine.base.person import Person, Role
from engine.base.values import Value, now
from engine.core import rights, tombstones
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.core.tombstones import Reason
from engine.core.workflow.definition import ERASED
from engine.core.workflow.module import Workflows
from engine.core.workflow.runner import LOCKS
from engine.customers.holds import Hold, Holds
from engine.customers.register import CustomerRegister, note
from engine.privacy import destruction_act, purge
from engine.privacy.access import Access
from engine.privacy.destruction_act import Erased
from engine.store.connection import AMONG
from engine.store.files import locked


class Backups(Protocol):
    """Copies of the workspace, in which erased data lasts until they expire."""

    def last_expiry(self) -> datetime | None: ...
    def drop_working_copies(self) -> None: ...


class Preview(Value):
    subject: int
    person: str  # a name or contact for the act, which nothing will remember afterwards
    cases: tuple[str, ...]
    unanswered: tuple[str, ...]  # those of them that have not ended
    files: int
    mentions: tuple[str, ...]  # other customers' cases that hold this one's contact or full name
    holds: tuple[Hold, ...]


class Erasure(Service):
    def __init__(self, core: Core, workflows: Workflows, access: Access, holds: Holds, backups: Backups) -> None:
        super().__init__(core)
        self.workflows, self.access, self.holds, self.backups = workflows, access, holds, backups
        self.register = CustomerRegister(core.store)

    @needs(Role.ADMIN)
    def preview(self, by: Person, subject: int) -> Preview:
        customer, own = self.access.customers.get(by, subject), self._cases_of(subject)
        return Preview(
            subject=subject,
            person=", ".join(customer.names[:1] or customer.contacts)[:200],
            cases=self.ids(own),
            unanswered=self.ids(number for number, ended in own.items() if not ended),
            files=len(purge.outbox_files(self.settings.outbox, self.ids(own))),
            mentions=self.ids(self._mentions(by, subject, own)),
            holds=tuple(self.holds.listing(by, subject)),
        )

    def erase(
        self,
        by: Person,
        subject: int,
        reason: Reason = "request",
        *,
        mentions: bool = False,
        seen: Preview | None = None,
    ) -> Erased:
        """`mentions` takes the preview's other cases too, whole. `seen` refuses if the cases are no longer those."""
        with self.store.transaction():
            self.users.require(by, Role.ADMIN)
            self.register.expect(subject)
            own = self._cases_of(subject)
            others = self._mentions(by, subject, own) if mentions else []
            if seen and (seen.cases != self.ids(own) or (mentions and seen.mentions != self.ids(others))):
                raise ConflictError("This customer's cases have changed. Read the list again before you erase.")
            erased = self.destroy(by, reason, [*own, *others], [subject])
        return self.conclude(erased)

    def destroy(
        self, by: Person, reason: Reason, cases: Sequence[int], subjects: Sequence[int], *, again: bool = False
    ) -> Erased:
        """The database's part. Call `conclude` once the caller's transaction has committed.

        `again` is for a restore: the erasure was lawful when it was made, so no hold stops it.
        """
        with self.store.transaction() as db:
            self.users.require(by, Role.ADMIN)
            query = f"SELECT number, workflow, state, subject FROM cases WHERE number {AMONG}"
            found = db.execute(query, [json.dumps(cases)]).fetchall()
            customers = {*subjects, *(owner for *_, owner in found if owner)}
            if not again and (held := customers & self.holds.held()):
                raise RefusedError("Customer {number} is under a legal hold. Release it first.", number=min(held))
            going = [each for _, data in self.workflows.with_customers() for each in data.erasable(cases)]
            categories = {name for each in going for name in each.categories}.union(self._categories(subjects))
            ids, days = self.ids(cases), dict.fromkeys(cases, "") | {each.number: each.day for each in going}
            for subject in subjects if reason != "retention" and not again else ():
                rights.note_customer(self.store, subject)  # a backup may know them under another number
            tombstones.erased(self.store, reason, days, subjects)
            files, rows = len(purge.outbox_files(self.settings.outbox, ids)), purge.remove(db, cases, subjects)
            number = db.execute("INSERT INTO erasures (facts) VALUES ('{}')").lastrowid or 0
            for case in ids:
                self.audit_log.record(by.name, "erase", ERASED, case=case, details={"erasure": number, "state": ERASED})
            counts = {"erasure": number, "customers": len(subjects), "cases": len(ids), "rows": rows, "files": files}
            record = self.audit_log.record(by.name, "erasure", "done", details=counts | {"ground": reason}, signer=by)
            effects = {
                (each.workflow.name, state)
                for each in self.workflows
                for state, step in each.workflow.steps.items()
                if step.effect
            }
            erased = Erased(
                id=number,
                at=now(),
                by=by.name,
                operator=self.settings.organisation,
                reason=reason,
                customers=tuple(sorted(customers)),
                removed_customers=len(subjects),
                cases=ids,
                sending=tuple(case for case, workflow, state, _ in found if (workflow, state) in effects),
                categories=tuple(sorted(categories)),
                rows=rows,
                files=files,
                record=record.seq,
                record_hash=record.hash,
                backups_until=self.backups.last_expiry(),
                repeated=again,
            )
            db.execute("UPDATE erasures SET facts = ? WHERE id = ?", [erased.model_dump_json(), number])
            return erased

    def conclude(self, erased: Erased) -> Erased:
        try:
            for _, data in self.workflows.with_customers():
                data.forget([_number(case) for case in erased.cases])
        finally:
            self.resume()
        return self._read("id = ?", erased.id)[0]

    def resume(self) -> None:
        """A locked file must not keep staff out of the workspace: the erasure then stays listed as unfinished."""
        tombstones.copy_out(self.store)
        with suppress(StorageError):
            self._finish()

    @needs(Role.ADMIN)
    def history(self, by: Person) -> list[Erased]:
        """Newest first."""
        return self._read("1")

    def check_folder(self, folder: Path) -> None:
        if folder.resolve().is_relative_to(self.store.home.resolve()):
            raise InputError("An act names a person, so it cannot lie in the workspace. Choose another folder.")

    def write_act(
        self, by: Person, number: int, folder: Path, *, language: str = "", person: str = "", address: str = ""
    ) -> list[Path]:
        """The act and the log extract. An unfinished erasure is finished first, or gets no act."""
        erased = next((each for each in self.history(by) if each.id == number), None)
        if not erased:
            raise InputError("There is no such erasure.")
        self.check_folder(folder)
        if not erased.finished:
            self._finish()
        pages = destruction_act.pages(
            erased, self.store.tenant, language or self.settings.language, note(person), note(address)
        )
        paths = destruction_act.write(folder, number, pages)
        self.audit_log.record(by.name, "erasure_act", "done", details={"erasure": number}, signer=by)
        return paths

    def ids(self, numbers: Iterable[int]) -> tuple[str, ...]:
        return self.workflows.ids(numbers)

    def _finish(self) -> None:
        if not (pending := self._read("NOT finished")):
            return
        for number in (number for erased in pending for number in erased.sending):
            self._await_runner(number)
        purge.clear_outbox(self.settings.outbox, [case for erased in pending for case in erased.cases])
        if not all(erased.repeated for erased in pending):  # the database that a restore replaced was erased first
            self.backups.drop_working_copies()
        purge.scrub(self.store.db)
        with self.store.transaction() as db:
            db.execute(f"UPDATE erasures SET finished = 1 WHERE id {AMONG}", [json.dumps([e.id for e in pending])])

    def _await_runner(self, number: int) -> None:
        """A hand-over that began before the erasure may still write its file."""
        with locked(self.store.home / "locks" / str(number % LOCKS)):
            pass

    def _read(self, where: str, *values: object) -> list[Erased]:
        rows = self.store.db.execute(f"SELECT facts, finished FROM erasures WHERE {where} ORDER BY id DESC", values)
        return [Erased.model_validate_json(facts).but(finished=bool(finished)) for facts, finished in rows]

    def _cases_of(self, subject: int) -> dict[int, bool]:
        """With whether each has ended. A message that still waits for its first step is linked to nobody yet."""
        return {
            number: state in data.ended
            for cases, data in self.workflows.with_customers()
            for number, state, party in cases.parties(subject)
            if party is None or self.register.find(party) == subject
        }

    def _mentions(self, by: Person, subject: int, own: Collection[int]) -> list[int]:
        """The same cases that the access report lists."""
        numbers = (_number(case.id) for case in self.access.elsewhere(by, subject))
        return [number for number in numbers if number not in own]

    def _categories(self, subjects: Sequence[int]) -> Iterator[str]:
        db = self.store.db
        for table, category in (("contacts", "contacts"), ("subject_names", "name"), ("consents", "consents")):
            if db.execute(f"SELECT 1 FROM {table} WHERE subject {AMONG} LIMIT 1", [json.dumps(subjects)]).fetchall():
                yield category
        if subjects:
            yield "number"


def _number(case_id: str) -> int:
    return int(case_id.rpartition("-")[2])
