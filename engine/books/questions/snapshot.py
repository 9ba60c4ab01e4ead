"""All that a tool can reach: one snapshot of the books, on a connection that refuses writes."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from engine.books.questions.records import CannotTell, Estimate, Period, Query, Statement
from engine.books.review.records import Review
from engine.ledger.financial_statements import FinancialStatements
from engine.ledger.imports import UNDONE
from engine.ledger.records import Figure, Rows

LISTED = 5


@dataclass
class Snapshot:
    financials: FinancialStatements
    today: date
    review: Review | None
    closing: list[str]  # the months whose close waits for a signature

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


def period_of(query: Query) -> Period:
    if not query.period:
        raise CannotTell("odd_period")
    return query.period


def shortened(lines: list[Statement], query: Query) -> list[Statement]:
    count = query.count or LISTED
    return lines if len(lines) <= count else [*lines[:count], Statement("more", count=len(lines) - count)]
