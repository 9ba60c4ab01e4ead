"""A close as its reader is shown it: before and after, what is not posted, and what has moved since."""

from collections import Counter
from collections.abc import Mapping
from datetime import date

from engine.base import Money, Value
from engine.base.money import money
from engine.books.close.data import Close, CloseState
from engine.books.close.months import MonthState, Offer
from engine.core.workflow import Case, Cases
from engine.ledger.financial_statements import NoRate, month_end
from engine.ledger.journal import Ledger
from engine.ledger.opening import brought_in
from engine.ledger.records import Account, Figure, Rows
from engine.payments import queries
from engine.payments.data import Payment
from engine.payments.workflow import UNPOSTED

LISTED = 100
_RESULT = ("income", "expense")


class BalanceChange(Value):
    """With the sign that a reader expects. `now` is what the ledger holds today, and leads to its rows."""

    account: Account | None  # None for the month's profit
    before: int
    after: int
    now: Figure


class StatementLine(Value):
    case: str
    state: str
    day: date
    counterparty: str
    amount: Money


class CloseView(Value):
    id: str
    state: CloseState
    reasons: tuple[str, ...]
    close: Close  # while it waits, with its `standing` as it is now
    content: str  # the digest to sign with
    accounts: dict[str, Account]
    choices: tuple[Account, ...]  # those that an item may be moved to
    changes: list[BalanceChange]
    unposted: tuple[StatementLine, ...]  # the first of those up to the month's end, as they are now
    left_out: list[NoRate]
    batches: list[str]  # that wait with entries which this close would lock out
    early: bool  # the month is not over
    closed: list[date]  # every month with a close of its own in force
    locked_by: date | None  # as in `MonthState`
    drift: tuple[int, ...]  # entries of earlier months that the first release let in after this one closed


class ClosePage(Value):
    """The months, and one of them with its current case."""

    months: list[MonthState]
    month: MonthState | None = None
    view: CloseView | None = None
    offers: tuple[Offer, ...] = ()  # what this person can do with it


def balances(ledger: Ledger, month: date) -> dict[str, int]:
    """Debits less credits: of the month for income and expenses, and up to its end for the other accounts."""
    last = month_end(month)
    moved, held = ledger.balances(since=month, until=last), ledger.balances(until=last)
    for account, amount in brought_in(ledger.store, ledger.currency, month, last).items():
        moved[account] -= amount  # no business of the month's
    sums = {each.id: (moved if each.type in _RESULT else held).get(each.id, 0) for each in ledger.chart.accounts()}
    return {account: amount for account, amount in sums.items() if amount}


def changes(ledger: Ledger, close: Close) -> list[BalanceChange]:
    """Each account that the adjustments touch, then the profit."""
    moved: Counter[str] = Counter()
    for entry in close.entries:
        for line in entry.lines if entry.currency == close.currency else ():
            moved[line.account] += line.amount
    chart, now = ledger.chart.accounts(), balances(ledger, close.month)

    def change(account: Account | None) -> BalanceChange:
        ids = (account.id,) if account else tuple(each.id for each in chart if each.type in _RESULT)
        sign = 1 if account and account.type in ("asset", "expense") else -1

        def total(sums: Mapping[str, int]) -> int:
            return sign * sum(sums.get(each, 0) for each in ids)

        since = date.min if account and account.type not in _RESULT else close.month
        rows = Rows(currency=close.currency, since=since, until=close.last, accounts=ids, trading=since > date.min)
        before, held = total(close.before), Figure(amount=total(now), rows=rows)
        return BalanceChange(account=account, before=before, after=before + total(moved), now=held)

    return [*(change(each) for each in chart if each.id in moved), change(None)]


def unposted(payments: Cases[Payment], close: Close) -> tuple[StatementLine, ...]:
    return tuple(map(_line, payments.many(queries.earliest(payments.store, UNPOSTED, close.last, LISTED))))


def _line(case: Case[Payment]) -> StatementLine:
    moved = case.data.movement
    amount = money(moved.amount, moved.currency)
    return StatementLine(case=case.id, state=case.state, day=moved.date, counterparty=moved.counterparty, amount=amount)
