"""What a person must be told though they did not ask: the window shows it in a strip, a command on standard error."""

from collections.abc import Callable, Iterable, Iterator

from engine.base import Note, Person, Role
from engine.core.audit_log import SIGN_IN
from engine.core.roles import needs
from engine.core.service import Core, Service

READ = "notices_read"
SLIPS = 2  # wrong passwords in a row that anyone may type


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
