"""Erasing a customer. One transaction takes the content; the files follow, and a kill between is made good later."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Protocol

from engine.base import ConflictError, InputError, Person, RefusedError, Role, StorageError, Value, now
from engine.core import Service, needs, rights, tombstones
from engine.core.tombstones import Reason
from engine.core.workflow import ERASED
from engine.core.workflow.module import Workflows
from engine.core.workflow.runner import LOCKS
from engine.customers.holds import Hold, Holds
from engine.customers.register import CustomerRegister, one_line
from engine.privacy import purge
from engine.privacy.access import Access
from engine.privacy.customer_search import Customers
from engine.store.connection import AMONG
from engine.store.files import disk_errors, locked, write_atomically


class Backups(Protocol):
    """Copies of the workspace, in which erased data lasts until they expire."""

    def last_expiry(self) -> datetime | None: ...
    def drop_working_copies(self) -> None: ...


class Erased(Value):
    """What is remembered of an erasure: numbers and codes, and nobody's name but the signer's."""

    id: int
    at: datetime
    by: str
    operator: str
    reason: Reason
    customers: tuple[int, ...]  # whose data went, in whole or in part
    removed_customers: int
    cases: tuple[str, ...]
    sending: tuple[int, ...]  # cases whose file may have been on its way to the outbox
    categories: tuple[str, ...]
    rows: int
    files: int
    record: int
    record_hash: str
    backups_until: datetime | None = None  # when the last backup that may hold the data is due to be deleted
    repeated: bool = False  # by a restore
    finished: bool = False  # the outbox, the free pages and the write-ahead log are clean too


class Act(Value):
    """What the act and the log extract are worded from."""

    erased: Erased
    workspace: str
    language: str
    person: str
    address: str


def _write_pages(folder: Path, number: int, texts: Mapping[str, str]) -> list[Path]:
    """Never over an earlier copy, which may be the only one that has the person's name."""
    with disk_errors():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for copy in count(1):
            paths = [folder / f"erasure-{number}-{page}{f'-{copy}' if copy > 1 else ''}.html" for page in texts]
            if not any(path.exists() for path in paths):
                break
    for path, text in zip(paths, texts.values(), strict=True):
        write_atomically(path, text.encode())
    return paths


class Preview(Value):
    customer_id: int
    person: str  # a name or contact for the act, which nothing will remember afterwards
    cases: tuple[str, ...]
    unanswered: tuple[str, ...]  # those of them that have not ended
    files: int
    mentions: tuple[str, ...]  # other customers' cases that hold this one's contact or full name
    holds: tuple[Hold, ...]


class Erasure(Service):
    workflows: Workflows
    customers: Customers
    access: Access
    holds: Holds
    backups: Backups
    register: CustomerRegister

    @needs(Role.ADMIN)
    def preview(self, by: Person, customer_id: int) -> Preview:
        customer, own, ids = self.customers.get(by, customer_id), self._cases_of(customer_id), self.workflows.ids
        return Preview(
            customer_id=customer_id,
            person=", ".join(customer.names[:1] or customer.contacts)[:200],
            cases=ids(own),
            unanswered=ids(number for number, ended in own.items() if not ended),
            files=len(purge.outbox_files(self.settings.outbox, ids(own))),
            mentions=ids(self._mentions(by, customer_id, own)),
            holds=tuple(self.holds.listing(by, customer_id)),
        )

    @needs(Role.ADMIN)
    def erase(
        self,
        by: Person,
        customer_id: int,
        reason: Reason = "request",
        *,
        mentions: bool = False,
        seen: Preview | None = None,
    ) -> Erased:
        """`mentions` takes the preview's other cases too, whole. `seen` refuses if the cases are no longer those."""
        with self.store.transaction():
            self.register.expect(customer_id)
            own, ids = self._cases_of(customer_id), self.workflows.ids
            others = self._mentions(by, customer_id, own) if mentions else []
            if seen and (seen.cases != ids(own) or (mentions and seen.mentions != ids(others))):
                raise ConflictError("This customer's cases have changed. Read the list again before you erase.")
            erased = self.destroy(by, reason, [*own, *others], [customer_id])
        return self.conclude(erased)

    @needs(Role.ADMIN, atomic=True)
    def destroy(
        self, by: Person, reason: Reason, cases: Sequence[int], customer_ids: Sequence[int], *, again: bool = False
    ) -> Erased:
        """The database's part. Call `conclude` once the caller's transaction has committed.

        `again` is for a restore: the erasure was lawful when it was made, so no hold stops it.
        """
        db = self.store.db
        query = f"SELECT number, workflow, state, subject FROM cases WHERE number {AMONG}"
        found = db.execute(query, [json.dumps(cases)]).fetchall()
        customers = {*customer_ids, *(owner for *_, owner in found if owner)}
        if not again and (held := customers & self.holds.held()):
            raise RefusedError("Customer {number} is under a legal hold. Release it first.", number=min(held))
        going = [each for _, data in self.workflows.with_customers() for each in data.erasable(cases)]
        categories = {name for each in going for name in each.categories}.union(self._categories(customer_ids))
        ids, days = self.workflows.ids(cases), dict.fromkeys(cases, "") | {each.number: each.day for each in going}
        for customer_id in customer_ids if reason != "retention" and not again else ():
            rights.note_customer(self.store, customer_id)  # a backup may know them under another number
        tombstones.erased(self.store, reason, days, customer_ids)
        files, rows = len(purge.outbox_files(self.settings.outbox, ids)), purge.remove(db, cases, customer_ids)
        number = db.execute("INSERT INTO erasures (facts) VALUES ('{}')").lastrowid or 0
        for case in ids:
            self.audit_log.record(by.name, "erase", ERASED, case=case, details={"erasure": number, "state": ERASED})
        counts = {"erasure": number, "customers": len(customer_ids), "cases": len(ids), "rows": rows, "files": files}
        record = self.audit_log.record(by.name, "erasure", "done", details=counts | {"ground": reason}, signer=by)
        steps = {each.workflow.name: each.workflow.steps for each in self.workflows}
        sending = (case for case, name, state, _ in found if (step := steps[name].get(state)) and step.effect)
        erased = Erased(
            id=number,
            at=now(),
            by=by.name,
            operator=self.settings.organisation,
            reason=reason,
            customers=tuple(sorted(customers)),
            removed_customers=len(customer_ids),
            cases=ids,
            sending=tuple(sending),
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
                data.forget([number_of(case) for case in erased.cases])
        finally:
            self.resume()
        return self._get(erased.id)

    def resume(self) -> None:
        """A locked file must not keep staff out of the workspace: the erasure then stays listed as unfinished."""
        tombstones.copy_out(self.store)
        with suppress(StorageError):
            self._finish()

    @needs(Role.ADMIN)
    def history(self, by: Person) -> list[Erased]:
        """Newest first."""
        return self._read()

    @needs(Role.ADMIN)
    def check_folder(self, by: Person, folder: Path) -> None:
        if folder.resolve().is_relative_to(self.store.home.resolve()):
            raise InputError("An act names a person, so it cannot lie in the workspace. Choose another folder.")

    @needs(Role.ADMIN)
    def act(self, by: Person, number: int, language: str | None = None, person: str = "", address: str = "") -> Act:
        language, typed = language or self.settings.language, {"person": one_line(person), "address": one_line(address)}
        return Act(erased=self._get(number), workspace=self.store.tenant, language=language, **typed)

    @needs(Role.ADMIN)
    def write_act(self, by: Person, number: int, folder: Path, act: str, extract: str) -> list[Path]:
        """The pages that word `act`. An unfinished erasure is finished first, or gets no act."""
        self.check_folder(by, folder)
        if not self._get(number).finished:
            self._finish()
        paths = _write_pages(folder, number, {"act": act, "extract": extract})
        self.audit_log.sign(by, "erasure_act", erasure=number)
        return paths

    def _get(self, number: int) -> Erased:
        if not (erased := next((each for each in self._read() if each.id == number), None)):
            raise InputError("There is no such erasure.")
        return erased

    def _finish(self) -> None:
        if not (pending := self._read("NOT finished")):
            return
        for number in (number for erased in pending for number in erased.sending):
            with locked(self.store.home / "locks" / str(number % LOCKS)):
                pass  # a hand-over that began before the erasure may still write its file
        purge.clear_outbox(self.settings.outbox, [case for erased in pending for case in erased.cases])
        if not all(erased.repeated for erased in pending):  # the database that a restore replaced was erased first
            self.backups.drop_working_copies()
        purge.scrub(self.store.db)
        with self.store.transaction() as db:
            db.execute(f"UPDATE erasures SET finished = 1 WHERE id {AMONG}", [json.dumps([e.id for e in pending])])

    def _read(self, where: str = "1") -> list[Erased]:
        rows = self.store.db.execute(f"SELECT facts, finished FROM erasures WHERE {where} ORDER BY id DESC")
        return [Erased.model_validate_json(facts).but(finished=bool(finished)) for facts, finished in rows]

    def _cases_of(self, customer_id: int) -> dict[int, bool]:
        """With whether each has ended. A message that still waits for its first step is linked to nobody yet."""
        return {
            number: state in data.ended
            for cases, data in self.workflows.with_customers()
            for number, state, party in cases.parties(customer_id)
            if party is None or self.register.find(party) == customer_id
        }

    def _mentions(self, by: Person, customer_id: int, own: Collection[int]) -> list[int]:
        """The same cases that the access report lists."""
        numbers = (number_of(case.id) for case in self.access.elsewhere(by, customer_id))
        return [number for number in numbers if number not in own]

    def _categories(self, customer_ids: Sequence[int]) -> Iterator[str]:
        for table, category in (("contacts", "contacts"), ("subject_names", "name"), ("consents", "consents")):
            if self.store.value(f"SELECT 1 FROM {table} WHERE subject {AMONG} LIMIT 1", json.dumps(customer_ids)):
                yield category
        if customer_ids:
            yield "number"


def number_of(case_id: str) -> int:
    return int(case_id.rpartition("-")[2])
