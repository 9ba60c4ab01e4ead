"""What people are told of a clock in doubt, and their word that it is right."""

from collections.abc import Iterator
from datetime import date, datetime

from engine.core.clock import Doubt
from engine.core.notices import Notice
from engine.errors import ConflictError
from engine.journal import Journal
from engine.people.accounts import Accounts
from engine.people.person import Person
from engine.store import Store
from engine.values import today

CONFIRM = "confirm_clock"


class Calendar:
    def __init__(self, store: Store, journal: Journal, accounts: Accounts) -> None:
        self._store, self._journal, self._accounts = store, journal, accounts

    def doubt(self, by: Person) -> Doubt | None:
        self._accounts.require(by)
        return self._journal.clock.doubt()

    def confirm(self, by: Person, day: date) -> None:
        """`day` is what the person says today is, so that nobody confirms a clock without reading it."""
        with self._store.transaction():
            doubt = self.doubt(by)
            if day != today():
                raise ConflictError(
                    "The computer's clock shows {shown}, not {day}. Correct the clock first.", shown=today(), day=day
                )
            if doubt:
                details = {"expected": doubt.expected.isoformat(timespec="seconds")}
                verdict = "behind" if doubt.behind else "ahead"
                self._journal.record(by.name, "clock_confirm", verdict, details=details, signer=by)
                self._journal.clock.accept()

    def notices(self, by: Person) -> Iterator[Notice]:
        if not (doubt := self.doubt(by)):
            return
        shown, expected = _local(doubt.shown), _local(doubt.expected)
        if doubt.behind:
            yield Notice(
                "The computer's clock shows {shown}, but work was already done here at {expected}. Offers with dates "
                "and the deletion of old data wait until the clock is corrected or confirmed.",
                action=CONFIRM,
                shown=shown,
                expected=expected,
            )
        else:
            yield Notice(
                "The computer's clock shows {shown}, long after the last work here, at {expected}. Offers with dates "
                "and the deletion of old data wait until the clock is corrected or confirmed.",
                action=CONFIRM,
                shown=shown,
                expected=expected,
            )


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
