"""What a person must be told though they did not ask: the window shows it in a strip, a command on standard error."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date

from engine.base import N_, ConflictError, Note, Person, Role, today
from engine.core.audit_log import SIGN_IN
from engine.core.clock import Doubt
from engine.core.roles import needs
from engine.core.service import Core, Service

READ = "notices_read"
SLIPS = 2  # wrong passwords in a row that anyone may type
CONFIRM = "confirm_clock"
BEHIND = N_(
    "The computer's clock shows {shown}, but work was already done here at {expected}. Offers with dates "
    "and the deletion of old data wait until the clock is corrected or confirmed."
)
AHEAD = N_(
    "The computer's clock shows {shown}, long after the last work here, at {expected}. Offers with dates "
    "and the deletion of old data wait until the clock is corrected or confirmed."
)


class Notice(Note):
    once: str = ""  # with such a key, it is shown until its reader closes it
    action: str = ""

    def __init__(self, *forms: str, **values: object) -> None:
        super().__init__(*forms, **values)


Source = Callable[[Person], Iterable[Notice]]


class Notices(Service):
    def __init__(self, core: Core, *sources: Source) -> None:
        super().__init__(core)
        self._sources = (self._of_signing_in, *sources)

    @needs(*Role)
    def waiting(self, by: Person) -> list[Notice]:
        read = self.store.setting(READ, {}).get(by.name, ())
        return [notice for source in self._sources for notice in source(by) if notice.once not in read]

    @needs(*Role, atomic=True)
    def close(self, by: Person, once: str) -> None:
        standing = {notice.once for source in self._sources for notice in source(by)} - {""}
        read = self.store.setting(READ, {})
        self.store.set_setting(READ, read | {by.name: sorted(standing & {once, *read.get(by.name, ())})})

    def _of_signing_in(self, by: Person) -> Iterator[Notice]:
        for record in self.audit_log.records(actor=by.name, step=SIGN_IN, limit=1):
            if isinstance(wrong := record.details.get("wrong"), int) and wrong > SLIPS:
                yield Notice(
                    "Wrong passwords typed under your name since you last signed in: {count}. If that was not you, "
                    "tell an admin.",
                    once=f"sign_in {record.seq}",
                    count=wrong,
                )
        if Role.ADMIN in by.roles and self.users.keys.change_due:
            yield Notice(
                "A user was disabled, but the database's key could not be changed yet. Check the free space on the "
                "disk. It is tried again at each sign-in."
            )


class Calendar(Service):
    """What people are told of a clock in doubt, and their word that it is right."""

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
