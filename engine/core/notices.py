"""What a person must be told though they did not ask: the window shows it in a strip, a command on standard error."""

from collections.abc import Callable, Iterable

from engine.people.accounts import Accounts
from engine.people.person import Person
from engine.store import Store

READ = "notices_read"


class Notice:
    """An English template that the desktop translates. One with a `once` key is shown until its reader closes it."""

    def __init__(self, template: str, /, *, once: str = "", **values: object) -> None:
        self.template, self.once, self.values = template, once, values


Source = Callable[[Person], Iterable[Notice]]


class Notices:
    def __init__(self, store: Store, accounts: Accounts, *sources: Source) -> None:
        self._store, self._accounts, self._sources = store, accounts, sources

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
