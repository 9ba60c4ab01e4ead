"""One spelling for a name however it was typed, and the customers and vendors known by it."""

import re
import unicodedata
from collections.abc import Iterable

from engine.ledger.records import DocumentKind, Party, PartyKind
from engine.store import Store

PARTY_OF: dict[DocumentKind, PartyKind] = {"invoice": "customer", "bill": "vendor"}
_MARKS = re.compile(r"""[\s'"`´ʹʻʼ‘’‚‛“”„‟«»‹›′″\u00ad\u200b-\u200f\ufeff]""")
_ALIKE = str.maketrans("ё‐‑‒–—−", "е------")


def fold(name: str) -> str:
    """Without case, spacing, apostrophes and quotes. Every other difference keeps two names apart."""
    # Marks go first too, since normalising turns "´" into a space and an accent.
    return _MARKS.sub("", unicodedata.normalize("NFKC", _MARKS.sub("", name))).casefold().translate(_ALIKE)


class Parties:
    def __init__(self, store: Store) -> None:
        self.store = store

    def listing(self, kind: PartyKind) -> list[Party]:
        query = "SELECT id, name FROM parties WHERE kind = ? AND NOT instr(folded, ' ') ORDER BY folded"
        rows = self.store.db.execute(query, [kind])
        return [Party(id=number, kind=kind, name=name) for number, name in rows]

    def names(self) -> dict[int, str]:
        return dict(self.store.db.execute("SELECT id, name FROM parties"))

    def find(self, kind: PartyKind, name: str) -> int | None:
        query = "SELECT id FROM parties WHERE kind = ? AND folded = ?"
        row = self.store.db.execute(query, [kind, fold(name)]).fetchone()
        return row[0] if row else None

    def ensure(self, kind: PartyKind, name: str) -> int:
        """Call in a transaction."""
        query = "INSERT INTO parties (kind, name, folded) VALUES (?, ?, ?) RETURNING id"
        values = [kind, " ".join(name.split()), fold(name)]
        return self.find(kind, name) or int(self.store.db.execute(query, values).fetchall()[0][0])

    def withdraw(self, ids: Iterable[object]) -> None:
        """Reversed entries still show them, but no name finds them again, since no folded name has a space."""
        query = "UPDATE parties SET folded = folded || ' ' || id WHERE id = ?"
        self.store.db.conn.executemany(query, ([each] for each in ids))
