"""What people are told of a clock in doubt, and their word that it is right."""

from collections.abc import Iterator
from datetime import date

from engine.base import N_, ConflictError, Person, Role, today
from engine.core.clock import Doubt
from engine.core.notices import Notice
from engine.core.roles import needs
from engine.core.service import Service

CONFIRM = "confirm_clock"
BEHIND = N_(
    "The computer's clock shows {shown}, but work was already done here at {expected}. Offers with dates "
    "and the deletion of old data wait until the clock is corrected or confirmed."
)
AHEAD = N_(
    "The computer's clock shows {shown}, long after the last work here, at {expected}. Offers with dates "
    "and the deletion of old data wait until the clock is corrected or confirmed."
)


class Calendar(Service):
    @needs(*Role)
    def doubt(self, by: Person) -> Doubt | None:
        return self.clock.doubt()

    @needs(*Role, atomic=True)
    def confirm(self, by: Person, day: date) -> None:
        """`day` is what the person says today is, so that nobody confirms a clock without reading it."""
        if day != today():
            raise ConflictError(
                "The computer's clock shows {shown}, not {day}. Correct the clock first.", shown=today(), day=day
            )
        if doubt := self.clock.doubt():
            expected = doubt.expected.isoformat(timespec="seconds")
            self.audit_log.sign(by, "clock_confirm", "behind" if doubt.behind else "ahead", expected=expected)
            self.clock.accept()

    def notices(self, by: Person) -> Iterator[Notice]:
        if doubt := self.clock.doubt():
            yield Notice(BEHIND if doubt.behind else AHEAD, action=CONFIRM, shown=doubt.shown, expected=doubt.expected)
