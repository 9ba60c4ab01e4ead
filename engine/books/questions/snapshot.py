"""All that a tool can reach: one snapshot of the books, on a connection that refuses writes."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from engine.books.questions.lexicon import lexicon
from engine.books.questions.naming import is_legal_form, is_office, plain, words_of
from engine.books.questions.records import CannotTell, Estimate, Known, Period, Query, Statement
from engine.books.questions.spans import is_calendar
from engine.books.review.records import Review
from engine.ledger.financial_statements import FinancialStatements
from engine.ledger.imports import UNDONE
from engine.ledger.names import fold
from engine.ledger.records import Figure, Rows
from engine.store.connection import AMONG

LISTED = 5
_MEMOS = (
    f"WITH paid AS (SELECT entry FROM lines WHERE currency = ? AND account {AMONG})"
    " SELECT memo FROM lines WHERE entry IN paid AND party IS NULL UNION SELECT memo FROM entries WHERE id IN paid"
)


@dataclass
class Snapshot:
    financials: FinancialStatements
    today: date
    review: Review | None
    closing: list[str]  # the months whose close waits for a signature
    _spellings: dict[str, str] = field(default_factory=dict)

    @cached_property
    def currency(self) -> str:
        return self.financials.ledger.currency

    @cached_property
    def days(self) -> tuple[date, date]:
        """Of the first entry, and of the last one so far."""
        rows = f"FROM lines WHERE currency = :currency AND date <= :today AND entry NOT IN {UNDONE}"
        query = f"SELECT min(date), max(date) {rows}"
        values = {"currency": self.currency, "today": self.today.isoformat()}
        first, last = self.financials.store.db.execute(query, values).fetchone()
        if not first:
            raise CannotTell("empty")
        return date.fromisoformat(first), date.fromisoformat(last)

    @cached_property
    def opened(self) -> date:
        """Up to this day the books have only opening balances."""
        return self.financials.opened() or date.min

    def holds_opening(self, period: Period) -> bool:
        """They sum up the year so far, so they belong to no period that begins later."""
        is_all = period.since == self.days[0] and period.unit not in ("month", "quarter") and period.until > self.opened
        return is_all or period.since <= self.opened.replace(month=1, day=1) <= self.opened <= period.until

    @cached_property
    def known(self) -> Known:
        db, accounts = self.financials.store.db, self.financials.ledger.chart.accounts()
        parties: dict[str, frozenset[str]] = {}
        for kind, name in db.execute("SELECT kind, name FROM parties"):
            parties[self.spelt(name)] = parties.get(self.spelt(name), frozenset()) | {kind}
        for (memo,) in db.execute(_MEMOS, [self.currency, json.dumps(self.accounts("bank"))]):
            if name := name_in(memo):
                parties.setdefault(self.spelt(name), frozenset())
        any_line = "SELECT 1 FROM lines WHERE currency = ? AND account = ? LIMIT 1"
        used = {each.id for each in accounts if db.execute(any_line, [self.currency, each.id]).fetchone()}
        return Known(parties, accounts, used, self.currency, self.today, self.days[0])

    def spelt(self, name: str) -> str:
        """One spelling for a party, whether it stands as a customer, a vendor or a payee on a statement."""
        if name not in self._spellings:
            listed, alike = self._listed
            same = alike.get(words := words_of(name), [])
            own = same[0] if len(same) == 1 else self._spellings.setdefault(" ".join(words), name)
            self._spellings[name] = listed.get(fold(name), own)
        return self._spellings[name]

    def is_a_party(self, name: str) -> bool:
        """And not a memo that is only written as names are, such as "VAT Return"."""
        if self.known.parties.get(name) or is_office(name):
            return True
        words = lexicon()
        own = [each for each in words_of(name) if words.role(each) is None and not is_calendar(each)]
        return bool(own) and not words.levy.search(plain(name))

    def payee_in(self, memo: str) -> str:
        """A customer or vendor is known in a memo even if its name holds a number or a small letter."""
        return name_in(memo) or self._listed[0].get(fold(_head(memo)), "")

    @cached_property
    def _listed(self) -> tuple[dict[str, str], dict[tuple[str, ...], list[str]]]:
        listed = {fold(name): name for name in self.financials.ledger.parties.names().values()}
        alike = defaultdict(list)
        for name in listed.values():
            alike[words_of(name)].append(name)
        return listed, alike

    def money(self, amount: int) -> Estimate:
        return Estimate(amount=amount, currency=self.currency)

    def accounts(self, *kinds: str) -> tuple[str, ...]:
        """By type or use."""
        return tuple(each.id for each in self.financials.ledger.chart.accounts() if {each.type, each.use} & {*kinds})

    def rows(self, period: Period, accounts: tuple[str, ...], party: int | None = None) -> Rows:
        return Rows(currency=self.currency, since=period.since, until=period.until, accounts=accounts, party=party)

    def figure(self, rows: Rows, sign: int = 1) -> Figure:
        return Figure(amount=sign * self.financials.total(rows), rows=rows)

    def expect(self, accounts: tuple[str, ...], code: str) -> None:
        """Accounts that were never used have no balance of zero: the books say nothing of them."""
        if not self.financials.lines(Rows(currency=self.currency, until=self.today, accounts=accounts), 1):
            raise CannotTell(code)

    def cash(self, day: date) -> Figure:
        self.expect(self.accounts("bank"), "no_cash")
        return self.financials.cash(day).total


def _head(memo: str) -> str:
    return re.split(" · |: ", memo[:200])[0].strip()


def name_in(memo: str) -> str:
    """A payee that the books hold only as text stands first in a memo, and is written as names are."""
    head = _head(memo)
    words = re.findall(r"[^\W_][\w']*", head)
    is_name = all(each[0].isupper() or is_legal_form(each) for each in words) and not re.search(r"\d", head)
    return head if is_name and 0 < len(words) <= 6 else ""


def period_of(query: Query) -> Period:
    if not query.period:
        raise CannotTell("odd_period")
    return query.period


def room(length: int, usual: int = LISTED) -> int:
    """How many of a list to show. A short rest is shown rather than counted."""
    return length if length <= usual + LISTED else usual


def shortened(lines: list[Statement], query: Query) -> list[Statement]:
    """Each has a name and an amount. What is not listed is summed, so that the list adds up."""
    count = query.count or room(len(lines))
    if len(rest := lines[count:]) < 2:
        return [*lines[:count], *(the_other(each.values["name"], each.values["amount"]) for each in rest)]
    return [*lines[:count], Statement("others", count=len(rest), amount=sum_of(rest))]


def sum_of(lines: list[Statement]) -> Estimate:
    sums = [amount for each in lines if isinstance(amount := each.values["amount"], Figure | Estimate)]
    return Estimate(amount=sum(each.amount for each in sums), currency=sums[0].currency)


def the_other(name: object, amount: object) -> Statement:
    return Statement("other_one", name=name, amount=amount)
