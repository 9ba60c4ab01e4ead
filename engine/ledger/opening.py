"""Opening balances state what accounts hold at the end of a day. Their entry posts only what the books lack of that.

So whatever is dated up to that day is already within them, and must not be added again when it is imported later.
"""

import hashlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from engine.base import InputError, Note
from engine.base.money import money
from engine.ledger.records import OPENING, TRANSLATION, Document, DocumentKind, Entry, Line, side
from engine.store import Store

CONTROL_USE: dict[DocumentKind, str] = {"invoice": "receivable", "bill": "payable"}
WITHIN = "null"  # in `carried_lines`: no imported line held the document, but opening balances or a manual entry
# Their entries, with translations and reversals. They state a balance, and are no money in or out.
OPENING_ENTRIES = "(SELECT id FROM entries WHERE {})".format(
    " OR ".join(f"key GLOB '{undone}{worth}{OPENING}*'" for undone in ("", "reversal:") for worth in ("", TRANSLATION))
)
_STANDING = (
    "SELECT id, entries.date, origin, account, use, amount FROM entries CROSS JOIN lines ON entry = entries.id"
    f" CROSS JOIN (SELECT id AS account, use FROM ledger_accounts) USING (account) WHERE key GLOB '{OPENING}*'"
    " AND NOT EXISTS (SELECT 1 FROM entries AS undone WHERE undone.reverses = entries.id) ORDER BY entries.id"
)
_MOVED = (
    "SELECT account, use, sum(amount) FROM entries CROSS JOIN lines ON entry = entries.id"
    " CROSS JOIN (SELECT id AS account, use FROM ledger_accounts) USING (account)"
    " WHERE entries.id > ? AND +entries.date <= ? AND +entries.currency = ? AND origin != ? GROUP BY account"
)


@dataclass(frozen=True)
class Opening:
    """The sets of opening balances that are signed and not reversed. They share one day."""

    day: date
    batch: str  # the latest
    entry: int
    posted: dict[str, int]  # by account, for each that they set, though with nothing to post
    uses: dict[str, str]

    def carries(self, document: Document) -> Line | None:
        """If the document is within them, the line that hands its debt over to it."""
        pool = [account for account, use in self.uses.items() if use == CONTROL_USE[document.kind]]
        if not pool or document.date > self.day:
            return None
        holders = [account for account in pool if self.posted[account]]
        largest = max(holders, key=lambda account: abs(self.posted[account]), default=document.control)
        account = document.control if document.control in holders else largest
        return Line(account=account, amount=-side(document.kind) * document.amount)

    def excess(self, store: Store, currency: str) -> list[Note]:
        """Where the invoices or the bills up to its day leave more to pay than it states."""
        query = (
            "SELECT coalesce(sum(amount), 0) FROM lines WHERE currency = ? AND date <= ? AND document IS NULL"
            " AND original_document IS NULL AND account IN (SELECT id FROM ledger_accounts WHERE use = ?)"
        )
        unlisted = (
            side(kind) * store.value(query, currency, str(self.day), use)
            for kind, use in CONTROL_USE.items()
            if use in self.uses.values()
        )
        return [
            Note(
                "The invoices or bills up to {day} leave {amount} more to pay than the opening balances say. Leave out"
                " those that were paid by then, or correct the opening balances.",
                day=self.day,
                amount=money(-amount, currency),
            )
            for amount in unlisted
            if amount < 0
        ]

    def moved(self, store: Store, currency: str) -> list[str]:
        """Its accounts whose balance on its day a later posting changed. Receivables count as one; so do payables."""
        sums, pools = Counter[str](), {account: _pool(account, use) for account, use in self.uses.items()}
        for account, use, amount in store.db.execute(_MOVED, [self.entry, str(self.day), currency, self.batch]):
            sums[_pool(account, use)] += amount
        return [account for account, pool in pools.items() if sums[pool]]


def in_force(store: Store) -> Opening | None:
    if not (rows := store.db.execute(_STANDING).fetchall()):
        return None
    posted = Counter[str]()
    for *_, account, _, amount in rows:
        posted[account] += amount
    entry, day, batch, *_ = rows[-1]
    return Opening(date.fromisoformat(day), batch, entry, dict(posted), {row[3]: row[4] for row in rows})


def stem(store: Store, day: date) -> str:
    """Of the keys of a set. It names the balances from which the set was worked out."""
    query = "SELECT currency, account, sum(amount) FROM lines WHERE date <= ? GROUP BY 1, 2 HAVING sum(amount)"
    basis = store.db.execute(query, [day.isoformat()]).fetchall(), (found := in_force(store)) and found.batch
    return f"{OPENING}{hashlib.sha256(repr(basis).encode()).hexdigest()[:16]}:"


def expect_same_books(store: Store, entries: Collection[Entry]) -> None:
    """Invoices of the days before may be imported while a set waits for its signature."""
    for entry in entries:
        if entry.key.startswith(OPENING) and not entry.key.startswith(stem(store, entry.date)):
            raise InputError(
                "The books up to {day} have changed since these opening balances were worked out. Send them again.",
                day=entry.date,
            )


def _pool(account: str, use: str) -> str:
    return use if use in CONTROL_USE.values() else f"#{account}"
