"""One reading of the ledger for all checks: the lines that can be at fault, and what has since made up for them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from datetime import date
from functools import cached_property
from typing import NamedTuple

from engine.books.review.records import Fault, Sighting
from engine.books.review.stakes import graded
from engine.ledger.financial_statements import FinancialStatements
from engine.ledger.opening import OPENING_ENTRIES
from engine.ledger.own_accounts import own_accounts
from engine.ledger.records import COUNTED, DOCUMENT, RECLASSIFY, TAX_CORRECTION, TRANSLATION, Figure, Line, Rows
from engine.store.connection import AMONG

# For charts that say what an account is for only in its name.
_NAMED = {
    "uncategorised": re.compile(r"uncategori[sz]ed|ask my accountant|без (?:статьи|категории)", re.I),
    "suspense": re.compile(r"suspense|невыясненн", re.I),
    "discount": re.compile(r"discount|refund|return|allowance|rebate|скидк|возврат", re.I),
    "sales_tax": re.compile(r"^(?:vat|ндс|налог на добавленную стоимость)\b|\(90\.0?3(?:\.\w+)*\)$", re.I),
}
_IN_JOURNAL = (
    "SELECT own.id, journal.id FROM documents_in_journal CROSS JOIN entries AS own ON own.key = ? || document"
    " CROSS JOIN entries AS journal ON journal.key = entry"
)
_OPENING = f"SELECT id FROM {OPENING_ENTRIES} UNION ALL SELECT id FROM entries WHERE key GLOB 'payment:*{COUNTED}*'"
_FOLLOWING = re.compile(f"(?:{TRANSLATION}|{TAX_CORRECTION})(.*)#[0-9]+", re.S)
_TAX_CORRECTIONS = (
    f"SELECT key, id FROM entries WHERE (key GLOB '{TAX_CORRECTION}*' OR key GLOB '{TRANSLATION}{TAX_CORRECTION}*')"
    " AND +currency = ?"
)


def source_key(key: str) -> str:
    """Of the entry that a translation or a correction is for."""
    while found := _FOLLOWING.fullmatch(key):
        key = found[1]
    return key


class Item(NamedTuple):
    """All of an entry's lines on one account for one party, at the position of the first."""

    entry: int
    position: int
    day: str
    account: str
    amount: int
    party: int | None

    @property
    def name(self) -> str:
        return f"{self.entry}.{self.position}"


class Books:
    """Habits and corrections are read from the whole ledger, since a later month may tell about an earlier one."""

    def __init__(
        self, financials: FinancialStatements, until: date, materiality: int, *, closing: bool = False
    ) -> None:
        self.ledger, self.db, self.currency = financials.ledger, financials.store.db, financials.ledger.currency
        self.until, self.materiality, self.closing = until, materiality, closing
        self.accounts = {each.id: each for each in self.ledger.chart.accounts()}
        self.uncategorised, self.suspense = self._used_for("uncategorised"), self._used_for("suspense")
        # Exchange differences, and the VAT that a Russian chart keeps beside the sales, go either way by right.
        exchange = (own_accounts([*self.accounts.values()], use) for use in ("exchange_gain", "exchange_loss"))
        apart = {each.id for found in exchange for each in found} | self._used_for("sales_tax")
        self.income, self.costs = (
            {each.id for each in self.accounts.values() if each.type == kind} - self.suspense - apart
            for kind in ("income", "expense")
        )
        self.sales = self.income - self._used_for("discount") - self.uncategorised
        self.names = self.ledger.parties.names()
        self.vendors = {each.id for each in self.ledger.parties.listing("vendor")}
        self.customers = self.names.keys() - self.vendors
        self.reversed: dict[int, int] = dict(self.db.execute("SELECT reverses, id FROM entries WHERE reverses > 0"))
        self.adjusted: dict[str, int] = dict(self.db.execute("SELECT key, id FROM entries WHERE key GLOB 'adjust:*'"))
        # A document's entry, and the entry of an imported journal that books the same. An adjustment reverses both.
        self.in_journal: dict[int, int] = dict(self.db.execute(_IN_JOURNAL, [DOCUMENT]))
        undone = self.db.execute("SELECT reverses, id FROM entries WHERE reverses > 0 AND kind = 'adjustment'")
        self.reversed |= {self.in_journal[entry]: by for entry, by in undone if entry in self.in_journal}
        # By a document's entry, the corrections of its tax. They are a part of it, and go when it is reversed.
        self.corrections: dict[int, list[int]] = {}
        for key, entry in self.db.execute(_TAX_CORRECTIONS, [self.currency]).fetchall():
            if entry not in self.reversed and (source := self._in_own_currency(source_key(key))):
                self.corrections.setdefault(source, []).append(entry)
                self.reversed |= {entry: self.reversed[source]} if source in self.reversed else {}

    def without(self, entries: Iterable[int]) -> "Books":
        """As if these were reversed."""
        books, gone = (
            copy(self),
            {each for entry in entries for each in (*self.booking(entry), *self.corrections.get(entry, ()))},
        )
        books.items = [item for item in self.items if item.entry not in gone]
        return books

    def booking(self, entry: int) -> list[int]:
        """The entries that book a document: its own, and a journal's."""
        return [entry, self.in_journal[entry]] if entry in self.in_journal else [entry]

    @cached_property
    def items(self) -> list[Item]:
        """By account and day, without reversed entries, reversals, adjustments and opening balances."""
        left_out = {*self.reversed, *self.reversed.values(), *self.adjusted.values()}
        left_out.update(self.ledger.store.column(_OPENING))
        rows = self.db.execute(
            "SELECT entry, position, date, account, amount, party FROM lines"
            f" WHERE currency = ? AND account {AMONG} ORDER BY account, date",
            [self.currency, json.dumps(sorted(self.income | self.costs | self.uncategorised | self.suspense))],
        )
        items: dict[tuple[int, str, int | None], Item] = {}
        for item in map(Item._make, rows):
            key = item.entry, item.account, item.party
            if (other := items.setdefault(key, item)) is not item:
                items[key] = min(item, other)._replace(amount=item.amount + other.amount)
        for (entry, account, party), item in list(items.items()) if self.in_journal else ():
            # A journal that came after the document has only moved this to its own accounts.
            moving = items.get((self.in_journal.get(entry, 0), account, party))
            if moving and moving.amount == -item.amount:
                del items[entry, account, party], items[moving.entry, account, party]
        sources = {each: source for source, own in self.corrections.items() for each in own}
        for (entry, account, party), item in list(items.items()) if sources else ():
            whole = items.get((sources.get(entry, 0), account, party))
            if whole and self.is_within(entry, whole[:2]):
                items[whole.entry, account, party] = whole._replace(amount=whole.amount + item.amount)
                del items[entry, account, party]
        return [item for item in items.values() if item.amount and item.entry not in left_out]

    def is_within(self, correction: int, line: tuple[int, int]) -> bool:
        """Whether it counts as a part of this line. If the line was moved before it came, it must be moved alone."""
        return correction < self.moved.get(line, correction + 1)

    @cached_property
    def foreign_months(self) -> set[tuple[int, str]]:
        """Each party's months with a cost in another currency, whose translation may be lacking or dated later."""
        query = (
            "SELECT DISTINCT party, substr(lines.date, 1, 7) FROM entries CROSS JOIN lines ON entry = id"
            " WHERE (entries.currency < ?1 OR entries.currency > ?1) AND amount > 0 AND +account IN"
            " (SELECT id FROM ledger_accounts WHERE type = 'expense')"
        )
        return set(self.db.execute(query, [self.currency]))

    @cached_property
    def at(self) -> dict[tuple[int, int], Item]:
        return {item[:2]: item for item in self.items}

    @cached_property
    def vendor_credits(self) -> list[Item]:
        """Credit notes and refunds by day, each for its line's sum and for its whole one, which includes the tax."""
        credits = [item for item in self.items if item.amount < 0 and item.party in self.vendors]
        net = dict.fromkeys((item.entry for item in credits), 0)
        for item in self.items if net else ():
            if item.entry in net:
                net[item.entry] += item.amount
        credits = [item for item in credits if net[item.entry] < 0]  # a cost that was only moved is still there
        query = f"SELECT entry, -sum(amount) FROM lines WHERE entry {AMONG} AND amount > 0 GROUP BY entry"
        whole = dict(self.db.execute(query, [json.dumps([item.entry for item in credits])]))
        sums = {
            (item.entry, item.party, amount): item._replace(amount=amount)
            for item in credits
            for amount in (item.amount, whole[item.entry])
        }
        return sorted(sums.values(), key=lambda item: item.day)

    @cached_property
    def latest(self) -> date:
        """Books that simply end say nothing about the months after this day."""
        return date.fromisoformat(max((item.day for item in self.items), default=date.min.isoformat()))

    @cached_property
    def offset(self) -> dict[Item, int]:
        """Lines that another on the same account makes up for exactly, each with that other's entry."""
        sums = {(item.account, item.amount) for item in self.items}
        waiting: dict[tuple[str, int], dict[int | None, list[Item]]] = defaultdict(dict)
        pairs: dict[Item, int] = {}
        for item in self.items:
            if (item.account, -item.amount) not in sums:
                continue
            others = waiting[item.account, -item.amount]
            # A correction by journal often names nobody.
            fitting = (item.party, None) if item.party else (None, next(reversed(others), None))
            if same := [party for party in fitting if party in others]:
                other = others[same[0]].pop()
                if not others[same[0]]:
                    del others[same[0]]
                pairs[item], pairs[other] = other.entry, item.entry
            else:
                waiting[item.account, item.amount].setdefault(item.party, []).append(item)
        return pairs

    @cached_property
    def standing(self) -> list[Item]:
        """The items that nothing has corrected."""
        offset, moved = self.offset, self.moved
        touched = {key[0] for key in (*offset, *moved)}
        return [i for i in self.items if i.entry not in touched or (i not in offset and i[:2] not in moved)]

    @cached_property
    def moved(self) -> dict[tuple[int, int], int]:
        """The adjustment that reclassified a line, by the line's entry and position."""
        names = {key.removeprefix(RECLASSIFY): entry for key, entry in self.adjusted.items() if RECLASSIFY in key}
        return {(int(name.split(".")[0]), int(name.split(".")[1])): entry for name, entry in names.items()}

    def uncleared(self, accounts: set[str]) -> list[Item]:
        """What stands on these accounts after the last time that each one's balance was zero."""
        left: dict[str, list[Item]] = defaultdict(list)
        balance: dict[str, int] = defaultdict(int)
        for item in self.standing:
            if item.account in accounts:
                left[item.account].append(item)
                balance[item.account] += item.amount
                if not balance[item.account]:
                    left[item.account].clear()
        return [item for items in left.values() for item in items]

    def lines(self, entry: int) -> list[Line]:
        query = "SELECT account, amount, party, document, memo FROM lines WHERE entry = ? ORDER BY position"
        return [Line(**row) for row in self.db.query(query, [entry])]

    def day_of(self, entry: int) -> date:
        return date.fromisoformat(self.db.execute("SELECT date FROM entries WHERE id = ?", [entry]).fetchone()[0])

    def touching(self, entries: Iterable[int], accounts: Iterable[str]) -> set[int]:
        """Those of the entries that have a line on one of the accounts."""
        query = f"SELECT entry FROM lines WHERE entry {AMONG} AND +account {AMONG}"
        return {entry for (entry,) in self.db.execute(query, [json.dumps(list(entries)), json.dumps(list(accounts))])}

    def figure(self, items: Sequence[Item]) -> Figure:
        """All that the items' entries have on their accounts for their party."""
        within = {e for item in items for e in self.corrections.get(item.entry, ()) if self.is_within(e, item[:2])}
        entries, accounts = sorted({item.entry for item in items} | within), sorted({item.account for item in items})
        parties = {item.party for item in items}
        party = parties.pop() if len(parties) == 1 else None
        (total,) = self.db.execute(
            f"SELECT sum(amount) FROM lines WHERE entry {AMONG} AND +account {AMONG} AND (? IS NULL OR party = ?)",
            [json.dumps(entries), json.dumps(accounts), party, party],
        ).fetchone()
        rows = Rows(currency=self.currency, entries=tuple(entries), accounts=tuple(accounts), party=party)
        return Figure(amount=abs(total), rows=rows)

    def sighting(self, kind: str, subject: str, figure: Figure, **values: Figure | str | int) -> Sighting:
        return graded(Sighting.of(kind, subject, figure, **values), self.currency, self.materiality)

    def about(self, item: Item) -> dict[str, str]:
        memo = self.db.execute("SELECT memo FROM entries WHERE id = ?", [item.entry]).fetchone()[0]
        party, account = self.names.get(item.party or 0, ""), self.accounts[item.account].name
        what = " · ".join(filter(None, (party, memo[:200]))) or f"#{item.entry}"
        return {"line": item.name, "date": item.day, "party": party, "account": account, "what": what}

    def subject(self, party: int | None, *more: str) -> str:
        """For people to read. A party's name never changes, and so neither does this."""
        return " · ".join(filter(None, (self.names.get(party or 0), *more)))

    def on_line(self, kind: str, item: Item, **values: str) -> Fault:
        subject = self.subject(item.party, f"#{item.name}")
        sighting = self.sighting(kind, subject, self.figure([item]), **self.about(item), **values)
        return Fault(sighting=sighting, date=date.fromisoformat(item.day))

    def _in_own_currency(self, key: str) -> int | None:
        """The entry under this key, or its translation."""
        query = "SELECT id FROM entries WHERE key = ? AND currency = ?"
        own: int | None = self.ledger.store.value(query, key, self.currency)
        return own or next((each.id for each in self.ledger.standing(TRANSLATION + key)), None)

    def _used_for(self, use: str) -> set[str]:
        return {
            each.id
            for each in self.accounts.values()
            if each.use == use or (each.use not in ("bank", "receivable", "payable") and _NAMED[use].search(each.name))
        }
