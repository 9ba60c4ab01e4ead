"""The audit log as people read it."""

from typing import Any

from audit.record import Record
from audit.verify import Report
from engine.journal import Journal
from engine.people.accounts import Accounts
from engine.people.person import Person, Role


class History:
    def __init__(self, journal: Journal, accounts: Accounts) -> None:
        self.journal, self.accounts = journal, accounts

    def records(self, by: Person, *, case: str | None = None, **filters: Any) -> list[Record]:
        """Newest first. Anyone may follow one case; the whole log, with colleagues' sign-ins, is for oversight."""
        self.accounts.require(by, *(Role if case else (Role.AUDITOR, Role.ADMIN)))
        return self.journal.records(case=case and case.strip().upper(), **filters)

    def length(self) -> int:
        """Grows with every change by any process, so a window can tell when to read again."""
        return next((record.seq for record in self.journal.records(limit=1)), 0)

    def verify(self, by: Person) -> Report:
        self.accounts.require(by, *Role)
        return self.journal.verify()
