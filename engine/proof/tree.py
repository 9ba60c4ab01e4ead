"""The log's Merkle tree. Any root or proof costs a few stored hashes and at most a few hundred lines."""

from functools import lru_cache

from audit import merkle
from engine.store import Store

TILE = 256


class Tree:
    """The tree over the first `size` records."""

    def __init__(self, store: Store, size: int) -> None:
        self.store, self.size = store, size
        self.subtree = lru_cache(4096)(self._subtree)
        self._leaves = lru_cache(4)(self._tile)
        self._new: list[tuple[int, int, bytes]] = []

    def root(self) -> bytes:
        root = self.subtree(0, self.size) if self.size else merkle.EMPTY
        if self._new:
            with self.store.transaction() as db:
                db.conn.executemany("INSERT OR IGNORE INTO audit_tree VALUES (?, ?, ?)", self._new)
            self._new.clear()
        return root

    def _subtree(self, start: int, end: int) -> bytes:
        size = end - start
        if size == 1:
            return self._leaves(start // TILE).get(end, b"")
        # The last record is always read from the log itself: through `prev` it depends on every record before it,
        # so a rewritten chain cannot hide behind stored hashes.
        kept = size >= TILE and size.bit_count() == 1 and end < self.size
        query = "SELECT hash FROM audit_tree WHERE size = ? AND start = ?"
        if kept and (row := self.store.db.execute(query, [size, start]).fetchone()):
            return bytes(row[0])
        middle = merkle.split(start, end)
        found = merkle.node_hash(self.subtree(start, middle), self.subtree(middle, end))
        if kept:
            self._new.append((size, start, found))
        return found

    def _tile(self, number: int) -> dict[int, bytes]:
        query = "SELECT seq, CAST(line AS BLOB) FROM audit_log WHERE seq > ? AND seq <= ?"
        rows = self.store.db.execute(query, [number * TILE, (number + 1) * TILE])
        return {seq: merkle.leaf_hash(line) for seq, line in rows}
