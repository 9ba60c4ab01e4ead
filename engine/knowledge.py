"""The workspace's knowledge bases, and their search indexes."""

from collections.abc import Callable, Iterator, MutableMapping
from functools import lru_cache

from engine.people.person import Person, Role
from engine.store import Store
from engine.versions import Versions, expect_hash
from kb.base import KnowledgeBase, from_files
from kb.search import Index
from models.cache import ModelCache


class Memo(MutableMapping[str, bytes]):
    """What the search has computed once, kept in the encrypted database."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def __getitem__(self, key: str) -> bytes:
        row = self.store.db.execute("SELECT value FROM memo WHERE key = ?", [key]).fetchone()
        if not row:
            raise KeyError(key)
        return bytes(row[0])

    def __setitem__(self, key: str, value: bytes) -> None:
        with self.store.transaction():
            self.store.db.execute("INSERT OR REPLACE INTO memo VALUES (?, ?)", [key, value])

    def __delitem__(self, key: str) -> None:
        with self.store.transaction():
            self.store.db.execute("DELETE FROM memo WHERE key = ?", [key])

    def __iter__(self) -> Iterator[str]:
        return iter([key for (key,) in self.store.db.execute("SELECT key FROM memo")])

    def __len__(self) -> int:
        return int(self.store.db["memo"].count)


class Knowledge:
    def __init__(self, versions: Versions, cache: ModelCache) -> None:
        self.versions, self.cache = versions, cache
        self.get = lru_cache(4)(self._read)
        self.index = lru_cache(2)(self._index)

    def active(self) -> KnowledgeBase | None:
        sha256 = self.versions.active()
        return self.get(sha256) if sha256 else None

    def publish(self, by: Person, base: KnowledgeBase, progress: Callable[[int, int], None] | None = None) -> None:
        """With `progress`, the search index is built first; otherwise the first search builds it."""
        self.versions.accounts.require(by, Role.ADMIN)
        if progress:
            Index(base, self.cache, Memo(self.versions.store), progress)
        self.versions.publish(by, base.sha256, dict(base.files))

    def _read(self, sha256: str) -> KnowledgeBase:
        base = from_files(self.versions.content(sha256))
        expect_hash(base.sha256, sha256)
        return base

    def _index(self, sha256: str) -> Index:
        return Index(self.get(sha256), self.cache, Memo(self.versions.store))
