"""What people are told of a clock in doubt, and their word that it is right."""

from collections.abc import Iterator
from datetime import date, datetime

from engine.base.errors import ConflictError
from engine.base.person import Person, Role
from engine.base.values import today
from engine.core.clock import Doubt
from engine.core.notices import Notice
from engine.core.roles import needs
from engine.core.service import Service

CONFIRM = "confirm_clock"


class Calendar(Service):
    @needs(*Role)
    def doubt(self, by: Person) -> Doubt | None:
        return self.clock.doubt()

    def confirm(self, by: Person, day: date) -> None:
        """`day` is what the person says today is, so that nobody confirms a clock without reading it."""
        with self.store.transaction():
            doubt = self.doubt(by)
            if day != today():
                raise ConflictError(
                    "The computer's clock shows {shown}, not {day}. Correct the clock first.", shown=today(), day=day
                )
            if doubt:
                details = {"expected": doubt.expected.isoformat(timespec="seconds")}
                verdict = "behind" if doubt.behind else "ahead"
                self.audit_log.record(by.name, "clock_confirm", verdict, details=details, signer=by)
                self.clock.accept()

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
