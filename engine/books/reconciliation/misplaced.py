"""Payments that are booked on another bank account than their statement's. Nothing here writes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date

from engine.ledger.bank_accounts import BankAccounts
from engine.ledger.journal import Ledger
from engine.ledger.records import Entry, Line, followed_key
from engine.ledger.twins import MOVED

_BOOKED = (
    "SELECT key || iif(position, ':' || position, ''), booked, currency, memo, account, amount FROM bank_lines"
    " CROSS JOIN entries ON id = entry WHERE statement = ? AND account != ?"
)
_MOVES = (
    "SELECT key, entries.date, entries.currency, entries.memo, account, amount FROM entries CROSS JOIN lines"
    " ON entry = id WHERE key > ?1 AND key < ?1 || '~'"
    " AND NOT EXISTS (SELECT 1 FROM entries AS undone WHERE undone.reverses = entries.id)"
)


def misplaced(ledger: Ledger) -> Iterator[tuple[str, Entry]]:
    """Each one's key, and the entry that would move it, on its own day. An earlier move may have to be undone."""
    db, about = ledger.store.db, {}
    lacking: dict[str, Counter[str]] = defaultdict(Counter)
    for source in BankAccounts(ledger.store).sources.values():
        for key, *facts, account, amount in db.execute(_BOOKED, [source.id, source.account]) if source.account else ():
            about[key] = facts
            lacking[key].update({source.account: amount, account: -amount})
    for numbered, *facts, account, amount in db.execute(_MOVES, [MOVED]):
        about[key := followed_key(numbered, MOVED)] = facts
        lacking[key][account] -= amount
    for key, sums in lacking.items():
        if lines := tuple(Line(account=account, amount=amount) for account, amount in sums.items() if amount):
            day, currency, memo = about[key]
            own = {"key": ledger.next_key(MOVED + key), "currency": currency, "memo": memo}
            yield key, Entry(date=date.fromisoformat(day), kind="correction", lines=lines, **own)
