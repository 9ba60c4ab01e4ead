"""Every account's balance on its side, and what moved it over a period. In the books' own currency."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import get_args

from engine.base import InputError
from engine.ledger.financial_statements import FinancialStatements, NoRate
from engine.ledger.records import Account, AccountType, Figure, Rows

SIDES = (1, -1)  # debit, credit
_SUMS = (
    "SELECT account, sum(iif(date < ?2, amount, 0)), sum(iif(date < ?2, 0, max(amount, 0))),"
    " sum(iif(date < ?2, 0, max(-amount, 0))) FROM lines WHERE currency = ?1 AND date <= ?3 GROUP BY account"
)


@dataclass(frozen=True)
class AccountSums:
    account: Account
    opening: int  # debits less credits
    debits: int
    credits: int

    @property
    def closing(self) -> int:
        return self.opening + self.debits - self.credits

    @property
    def columns(self) -> tuple[int, ...]:
        """The opening balance, the turnover and the closing balance, each as a debit and a credit."""
        return (*sides(self.opening), self.debits, self.credits, *sides(self.closing))


@dataclass(frozen=True)
class TrialBalance:
    currency: str
    since: date | None  # with none, it has only the accounts with a balance
    until: date | None
    lines: list[AccountSums]
    left_out: list[NoRate]

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(sum(line.columns[at] for line in self.lines) for at in range(6))

    def figures(self, lines: Sequence[AccountSums]) -> list[Figure | None]:
        """Each column's sum over these accounts, with the rows that make it up."""
        since, until = self.since or date.min, self.until or date.max
        before = Rows(currency=self.currency, until=max(since, date.min + timedelta(1)) - timedelta(1))
        moved = (Rows(currency=self.currency, since=since, until=until, side=side) for side in SIDES)
        figures: list[Figure | None] = []
        for at, rows in enumerate((before, before, *moved, *[before.but(until=until)] * 2)):
            sums = {line.account.id: amount for line in lines if (amount := line.columns[at])}
            figures.append(Figure(amount=sum(sums.values()), rows=rows.but(accounts=(*sums,))) if sums else None)
        return figures


def trial_balance(financials: FinancialStatements, since: date | None, until: date | None) -> TrialBalance:
    ledger, (first, last) = financials.ledger, period(since, until)
    found = ledger.store.db.execute(_SUMS, [ledger.currency, first.isoformat(), last.isoformat()])
    sums = {account: rest for account, *rest in found}
    lines = [AccountSums(each, *sums[each.id]) for each in in_order(ledger.chart.accounts()) if each.id in sums]
    lines = [each for each in lines if (any(each.columns) if since else each.closing)]
    return TrialBalance(ledger.currency, since, until, lines, financials.left_out(until=last))


def sides(balance: int) -> tuple[int, int]:
    """As a debit and a credit, of which one is zero."""
    return max(balance, 0), max(-balance, 0)


def period(since: date | None, until: date | None) -> tuple[date, date]:
    first, last = since or date.min, until or date.max
    if first > last:
        raise InputError("The first day is after the last. Swap them.")
    return first, last


def in_order(accounts: Sequence[Account]) -> list[Account]:
    """Numbered accounts by their numbers, then the others as a balance sheet has them."""

    def place(account: Account) -> tuple[int, list[int]]:
        if re.match("[0-9]", account.id):
            return -1, [int(part) for part in re.findall("[0-9]+", account.id)]
        return get_args(AccountType).index(account.type), []

    return sorted(accounts, key=place)
