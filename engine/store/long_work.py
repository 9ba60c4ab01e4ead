"""Work that is too long for one transaction, since every colleague waits for the one write lock.

One transaction decides it, does its first part and stores the others. Those follow in short transactions, and after a
kill the next sign-in does them. So it still happens whole or not at all, though not in one moment.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import TypeVar

from filelock import FileLock, Timeout

from engine.base import ConflictError, InputError, RefusedError
from engine.store.database import Store
from engine.store.files import lock_file

PART = 500  # lines, documents or payments
TURN, PAUSE = 0.6, 0.12  # seconds with the write lock, and without it: a waiting SQLite asks again every 0.1
LOCKS = 16

T = TypeVar("T")
Apply = Callable[[str], object]
_working = ContextVar("working", default=False)


def in_parts(items: Sequence[T]) -> list[Sequence[T]]:
    """At least one, though it be empty."""
    return [items[start : start + PART] for start in range(0, len(items) or 1, PART)]


def is_under_way(store: Store) -> bool:
    return bool(store.value("SELECT 1 FROM long_work LIMIT 1"))


def expect_books_free(store: Store) -> None:
    """What was checked for the whole of a long posting must stay true until its last part."""
    if not _working.get() and store.value("SELECT 1 FROM long_work INDEXED BY long_work_by_kind WHERE holds_books"):
        raise under_way()


def under_way() -> ConflictError:
    return ConflictError("A long import or posting is still under way, so nothing was changed. Try again in a minute.")


class LongWork:
    """Of one kind. While one that `holds_books` is unfinished, nothing else may post."""

    def __init__(self, store: Store, kind: str, *, holds_books: bool = False) -> None:
        self._store, self._kind, self._holds_books = store, kind, holds_books

    def begin(self, number: int, parts: Sequence[str], apply: Apply) -> None:
        """Call last in the transaction that decides, and call `finish` after it."""
        apply(parts[0])
        rows = ((self._kind, number, self._holds_books, part) for part in parts[1:])
        self._store.db.conn.executemany("INSERT INTO long_work VALUES (NULL, ?, ?, ?, ?)", rows)

    def finish(self, number: int, apply: Apply) -> None:
        if number in self.unfinished():
            with self.claim(number):
                self.run(number, apply)

    def resume(self, apply_for: Callable[[int], Apply]) -> None:
        """Finishes what a killed process left, and does not wait for a living one."""
        for number in self.unfinished():
            with suppress(Timeout), self.claim(number, wait=False):
                self.run(number, apply_for(number))

    def unfinished(self) -> list[int]:
        return self._store.column("SELECT DISTINCT number FROM long_work WHERE kind = ?", self._kind)

    def claim(self, number: int, *, wait: bool = True) -> FileLock:
        """One worker across threads and processes. Without `wait`, it raises Timeout while there is another."""
        return lock_file(self._store.home, f"{self._kind}-{number % LOCKS}", wait=wait)

    def run(self, number: int, apply: Apply) -> None:
        """Call with the claim."""
        store, own, token = self._store, [self._kind, number], _working.set(True)
        take = (
            "DELETE FROM long_work WHERE id = (SELECT min(id) FROM long_work WHERE kind = ? AND number = ?)"
            " RETURNING part"
        )
        try:
            while number in self.unfinished():
                time.sleep(PAUSE)
                with store.bulk() as db:
                    until = time.monotonic() + TURN
                    while found := db.execute(take, own).fetchall():
                        apply(found[0][0])
                        if time.monotonic() >= until:
                            break
        except (InputError, ConflictError, RefusedError):  # it would fail again, and hold the books for good
            with store.transaction() as db:
                db.execute("DELETE FROM long_work WHERE kind = ? AND number = ?", own)
            raise
        finally:
            _working.reset(token)
