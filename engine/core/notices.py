"""What a person must be told though they did not ask: the window shows it in a strip, a command on standard error."""

from collections.abc import Callable, Iterable, Iterator

from engine.journal import SIGN_IN, Journal
from engine.people.accounts import Accounts
from engine.people.person import Person, Role
from engine.store import Store

READ = "notices_read"
SLIPS = 2  # wrong passwords in a row that anyone may type


class Notice:
    """An English template that the desktop translates. One with a `once` key is shown until its reader closes it."""

    def __init__(self, template: str, /, *, once: str = "", action: str = "", **values: object) -> None:
        self.template, self.once, self.action, self.values = template, once, action, values


Source = Callable[[Person], Iterable[Notice]]


class Notices:
    def __init__(self, store: Store, journal: Journal, accounts: Accounts, *sources: Source) -> None:
        self._store, self._journal, self._accounts = store, journal, accounts
        self._sources = (self._of_signing_in, *sources)

    def waiting(self, by: Person) -> list[Notice]:
        self._accounts.require(by)
        read = self._store.setting(READ, {}).get(by.name, ())
        return [notice for source in self._sources for notice in source(by) if notice.once not in read]

    def close(self, by: Person, once: str) -> None:
        with self._store.transaction():
            self._accounts.require(by)
            standing = {notice.once for source in self._sources for notice in source(by)} - {""}
            read = self._store.setting(READ, {})
            self._store.set_setting(READ, read | {by.name: sorted(standing & {once, *read.get(by.name, ())})})

    def _of_signing_in(self, by: Person) -> Iterator[Notice]:
        for record in self._journal.records(actor=by.name, step=SIGN_IN, limit=1):
            if isinstance(wrong := record.details.get("wrong"), int) and wrong > SLIPS:
                yield Notice(
                    "Wrong passwords typed under your name since you last signed in: {count}. If that was not you, "
                    "tell an admin.",
                    once=f"sign_in {record.seq}",
                    count=wrong,
                )
        if Role.ADMIN in by.roles and self._accounts.keys.change_due:
            yield Notice(
                "A user was disabled, but the database's key could not be changed yet. Check the free space on the "
                "disk. It is tried again at each sign-in."
            )
