"""Opening balances state what accounts hold at the end of a day. Their entry posts only what the books lack of that.

So whatever is dated up to that day is already within them, and must not be added again when it is imported later.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from engine.base import InputError, Money, Month, Note, RefusedError
from engine.base.money import money, share_of
from engine.formats.notes import NAMED
from engine.ledger.periods import Periods
from engine.ledger.records import (
    COUNTED,
    DOCUMENT,
    NOT_REVERSED,
    OPENING,
    TRANSLATION,
    Document,
    DocumentKind,
    Entry,
    Line,
    side,
)
from engine.store import Store
from engine.store.connection import AMONG

CONTROL_USE: dict[DocumentKind, str] = {"invoice": "receivable", "bill": "payable"}
WITHIN = "null"  # in `carried_lines`: no imported line held the document, but opening balances or a manual entry
# Their entries, with translations and reversals. They state a balance, and are no money in or out.
OPENING_ENTRIES = "(SELECT id FROM entries WHERE {})".format(
    " OR ".join(f"key GLOB '{undone}{worth}{OPENING}*'" for undone in ("", "reversal:") for worth in ("", TRANSLATION))
)
_STANDING = (
    "SELECT id, key, entries.date, origin, account, use, type, amount FROM entries CROSS JOIN lines ON entry = id"
    f" CROSS JOIN (SELECT id AS account, use, type FROM ledger_accounts) USING (account) WHERE key GLOB '{OPENING}*'"
    f" AND {NOT_REVERSED} ORDER BY entries.id"
)
_MOVED = (
    "SELECT account, use, sum(amount) FROM entries CROSS JOIN lines ON entry = entries.id"
    " CROSS JOIN (SELECT id AS account, use FROM ledger_accounts) USING (account)"
    " WHERE entries.id > ? AND +entries.date <= ? AND +entries.currency = ? AND origin != ?"
    f" AND NOT (instr(key, '{DOCUMENT}') AND entry IN (SELECT entry FROM lines AS debt WHERE debt.entry = entries.id"
    f"  AND +debt.account {AMONG})) GROUP BY account"
)
# What belongs to the days up to theirs, and stands on a later one because of a close.
_LATE = (
    f"SELECT id FROM entries WHERE date > ?1 AND (id IN {OPENING_ENTRIES} OR key GLOB '*{COUNTED}'"
    f" OR EXISTS (SELECT 1 FROM entries AS its WHERE its.key = entries.key || '{COUNTED}')"
    f" OR (instr(key, '{DOCUMENT}') AND EXISTS (SELECT 1 FROM lines CROSS JOIN documents"
    "  ON documents.id = coalesce(document, original_document) WHERE entry = entries.id AND documents.date <= ?1)))"
)
_OWN_DAY = re.compile(rf"{OPENING}(\d{{4}}-\d\d-\d\d):")  # in the key of a correction after a close
UNLISTED = "coalesce(document, original_document) IS NULL"


class Held:
    """The lines of the days up to `day`, with those that a close has put later."""

    def __init__(self, store: Store, day: date) -> None:
        self._store, self._day = store, day.isoformat()
        self._late = json.dumps(store.column(_LATE, self._day))

    def by(self, column: str, currency: str, where: str = "1", *values: object) -> Counter[Any]:
        """Debits less credits."""
        sums = Counter[Any]()
        for days, value in (
            ("currency = ? AND date <= ?", self._day),
            (f"+currency = ? AND entry {AMONG}", self._late),
        ):
            query = f"SELECT {column}, sum(amount) FROM lines WHERE {days} AND {where} GROUP BY 1"
            sums.update(dict(self._store.db.execute(query, [currency, value, *values])))
        return sums

    def unlisted(self, kind: DocumentKind, currency: str) -> int:
        """What receivables or payables hold that no invoice or bill explains."""
        where = f"{UNLISTED} AND account IN (SELECT id FROM ledger_accounts WHERE use = ?)"
        return side(kind) * self.by("account", currency, where, CONTROL_USE[kind]).total()


@dataclass(frozen=True)
class Opening:
    """The sets of opening balances that are signed and not reversed. They share one day."""

    day: date
    batch: str  # the latest
    entry: int
    booked: date  # the latest's own day, which is later if it came after a close
    posted: dict[str, int]  # by account, for each that they set, though with nothing to post
    uses: dict[str, str]
    has_result: bool  # they hold the income or the costs of the year so far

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
        held = Held(store, self.day)
        return [
            Note(
                "The invoices or bills up to {day} leave {amount} more to pay than the opening balances say. Leave out"
                " those that were paid by then, or correct the opening balances.",
                day=self.day,
                amount=money(-amount, currency),
            )
            for kind, use in CONTROL_USE.items()
            if use in self.uses.values() and (amount := held.unlisted(kind, currency)) < 0
        ]

    def moved(self, store: Store, currency: str) -> list[str]:
        """Its accounts whose balance on its day a later posting changed. Receivables count as one; so do payables.

        Invoices and bills that it had no room for are no such change, unless room has come free since.
        """
        sums, pools = Counter[str](), {account: _pool(account, use) for account, use in self.uses.items()}
        held, query = Held(store, self.day), f"SELECT id FROM ledger_accounts WHERE use {AMONG}"
        full = [use for kind, use in CONTROL_USE.items() if use in pools.values() and not held.unlisted(kind, currency)]
        values = [self.entry, str(self.day), currency, self.batch, json.dumps(store.column(query, json.dumps(full)))]
        for account, use, amount in store.db.execute(_MOVED, values):
            sums[_pool(account, use)] += amount
        return [account for account, pool in pools.items() if sums[pool]]


def in_force(store: Store) -> Opening | None:
    if not (rows := store.db.execute(_STANDING).fetchall()):
        return None
    posted = Counter[str]()
    for *_, account, _, _, amount in rows:
        posted[account] += amount
    entry, key, day, batch, *_ = rows[-1]
    booked, uses = date.fromisoformat(day), {row[4]: row[5] for row in rows}
    has_result = any(row[6] in ("income", "expense") and posted[row[4]] for row in rows)
    return Opening(_day_of(key, booked), batch, entry, booked, dict(posted), uses, has_result)


def brought_in(store: Store, currency: str, since: date, until: date) -> dict[str, int]:
    """What opening balances posted in these days, by account."""
    query = (
        f"SELECT account, sum(amount) FROM lines WHERE entry IN {OPENING_ENTRIES} AND +currency = ?"
        " AND +date BETWEEN ? AND ? GROUP BY +account"
    )
    return dict(store.db.execute(query, [currency, since.isoformat(), until.isoformat()]))


def stem(store: Store, day: date, booked: date) -> str:
    """Of the keys of a set that is posted on `booked`. It names the balances from which the set was worked out."""
    query = (
        f"SELECT currency, account, sum(amount) FROM lines WHERE date <= ?1 OR entry IN ({_LATE})"
        " GROUP BY 1, 2 HAVING sum(amount)"
    )
    basis = store.db.execute(query, [day.isoformat()]).fetchall(), (found := in_force(store)) and found.batch
    return f"{OPENING}{f'{day}:' * (booked != day)}{hashlib.sha256(repr(basis).encode()).hexdigest()[:16]}:"


def is_current(store: Store, entry: Entry) -> bool:
    return entry.key.startswith(stem(store, _day_of(entry.key, entry.date), entry.date))


def expect_same_books(store: Store, entries: Collection[Entry]) -> None:
    """Invoices of the days before may be imported while a set waits for its signature."""
    for entry in entries:
        if entry.key.startswith(OPENING) and not is_current(store, entry):
            raise InputError(
                "The books up to {day} have changed since these opening balances were worked out. Send them again.",
                day=_day_of(entry.key, entry.date),
            )


def expect_reversible(periods: Periods, entries: Collection[Entry]) -> None:
    """On a later day their reversal would pass for that month's business, and leave their own day as it was."""
    for entry in entries:
        if entry.key.startswith(OPENING) and periods.is_locked(entry.date):
            raise RefusedError(
                "{month} is closed, so these opening balances cannot be reversed. Send the right ones for {day}, and"
                " the difference is posted on {first}. Or reopen the month first.",
                month=Month(month=entry.date),
                day=_day_of(entry.key, entry.date),
                first=periods.first_open(entry.date),
            )


def beyond(sums: Mapping[int, int], excess: int) -> dict[int, int]:
    """By document, the parts that make up what the balances cannot hold: one of just that sum, else the last ones."""
    parts = {}
    for document in sorted(sums, key=lambda each: (sums[each] != excess, -each)):
        if (part := min(sums[document], excess)) > 0:
            parts[document], excess = part, excess - part
    return parts


def scaled(lines: Sequence[Line], total: int) -> list[Line]:
    """The same lines in proportion, adding up to `total`."""
    whole, (largest, *others) = sum(e.amount for e in lines), sorted(lines, key=lambda each: -abs(each.amount))
    others = [each.but(amount=share_of(each.amount, total, whole)) for each in others]
    return [largest.but(amount=total - sum(each.amount for each in others)), *others]


def left_over(day: date, amount: Money, numbers: Sequence[str]) -> Note:
    return Note(
        "The invoices or bills up to {day} leave {amount} more to pay than the opening balances say, so that much is"
        " booked with its income or cost and its VAT: {names} ({count} in all). If they were paid by then, take back"
        " their import, or post those payments and send the opening balances again.",
        day=day,
        amount=amount,
        names=", ".join(numbers[:NAMED]),
        count=len(numbers),
    )


def _day_of(key: str, booked: date) -> date:
    return date.fromisoformat(found[1]) if (found := _OWN_DAY.match(key)) else booked


def _pool(account: str, use: str) -> str:
    return use if use in CONTROL_USE.values() else f"#{account}"
