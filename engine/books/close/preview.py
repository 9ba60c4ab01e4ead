"""What a reader of a close is shown beside it: before and after, what is not posted, and what has moved since."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from engine.books.close.data import Close
from engine.core.workflow.cases import Cases
from engine.core.workflow.definition import Case
from engine.ledger.figures import Figure, Rows
from engine.ledger.financial_statements import month_end
from engine.ledger.journal import Ledger
from engine.ledger.records import Account
from engine.payments.data import Payment
from engine.payments.workflow import UNPOSTED

LISTED = 100
_RESULT = ("income", "expense")


@dataclass(frozen=True)
class Change:
    """With the sign that a reader expects. `now` is what the ledger holds today, and leads to its rows."""

    account: Account | None  # None for the month's profit
    before: int
    after: int
    now: Figure


@dataclass(frozen=True)
class Unposted:
    count: int
    first: tuple[Case[Payment], ...]


def standing(ledger: Ledger, month: date) -> dict[str, int]:
    """Debits less credits: of the month for income and expenses, and up to its end for the other accounts."""
    last = month_end(month)
    moved, held = ledger.balances(since=month, until=last), ledger.balances(until=last)
    sums = {each.id: (moved if each.type in _RESULT else held).get(each.id, 0) for each in ledger.chart.accounts()}
    return {account: amount for account, amount in sums.items() if amount}


def changes(ledger: Ledger, close: Close) -> list[Change]:
    """Each account that the adjustments touch, then the profit."""
    moved: Counter[str] = Counter()
    for entry in close.entries:
        for line in entry.lines if entry.currency == close.currency else ():
            moved[line.account] += line.amount
    chart, now = ledger.chart.accounts(), standing(ledger, close.month)

    def change(account: Account | None) -> Change:
        ids = (account.id,) if account else tuple(each.id for each in chart if each.type in _RESULT)
        sign = 1 if account and account.type in ("asset", "expense") else -1

        def total(sums: Mapping[str, int]) -> int:
            return sign * sum(sums.get(each, 0) for each in ids)

        since = date.min if account and account.type not in _RESULT else close.month
        rows = Rows(currency=close.currency, since=since, until=close.last, accounts=ids)
        before = total(close.before)
        return Change(account, before, before + total(moved), Figure(amount=total(now), rows=rows))

    return [*(change(each) for each in chart if each.id in moved), change(None)]


def unposted(payments: Cases[Payment], close: Close) -> Unposted:
    """Statement lines of the month that are not in the ledger. They come and go without changing the books."""
    found = payments.store.db.execute(
        "SELECT number FROM cases WHERE workflow = ? AND state IN (SELECT value FROM json_each(?))"
        " AND substr(json_extract(data, '$.movement.date'), 1, 7) = ? ORDER BY number",
        [payments.workflow.name, json.dumps(list(UNPOSTED)), close.name],
    ).fetchall()
    return Unposted(len(found), tuple(payments.many(str(number) for (number,) in found[:LISTED])))


def later_entries(ledger: Ledger, close: Close) -> tuple[int, ...]:
    """Those posted after the close's own, and dated up to its month's end."""
    query = "SELECT id FROM entries WHERE id > ? AND +date <= ?"
    return tuple(n for (n,) in ledger.store.db.execute(query, [close.last_entry, close.last.isoformat()]))
