"""What a month's report is worth saying. Code finds each remark and its numbers; approved wordings say it."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.books.ratios import is_readable, is_sound
from engine.books.report.figures import Debts, ManagementReport

MOVERS = 2  # the most expense accounts whose change is named
NOTABLE = 0.02  # of the larger of the two months' expenses


@dataclass(frozen=True)
class Remark:
    """Amounts have no sign where the kind says the direction. `share` is the first amount's, of its base."""

    kind: str
    amounts: tuple[int, ...] = ()
    share: float = 0.0
    name: str = ""


def remarks(report: ManagementReport) -> list[Remark]:
    return [
        *_result(report),
        *(_changes(report) if len(report.trend) > 1 else ()),
        *_position(report),
        *_debts("receivables", report.receivables),
        *_debts("payables", report.payables),
        *_adjusted(report),
    ]


def _result(report: ManagementReport) -> Iterator[Remark]:
    income, expenses, (profit, _, year) = report.income.total[0], report.expenses.total[0], report.profit
    if not (income or expenses):
        yield from [Remark("idle")] if not report.opened or report.opened < report.last_day else []
    elif profit > 0 and income > 0:
        yield Remark("margin", (profit, income, expenses), profit / income)
    else:
        yield Remark(_by_sign(profit, "profit", "loss", "even"), (abs(profit), income, expenses))
    if year and report.month.month > 1:
        yield Remark("year_profit" if year > 0 else "year_loss", (abs(year),))


def _changes(report: ManagementReport) -> Iterator[Remark]:
    now, before, _ = report.income.total
    if before > 0 and not (is_sound(before, report.expenses.total[1]) and is_readable(100 * (now - before) / before)):
        yield Remark("income_was", (before,))
    elif before > 0 and now != before:
        yield Remark("income_up" if now > before else "income_down", (abs(now - before),), abs(now - before) / before)
    least = NOTABLE * max(map(abs, report.expenses.total[:2]))
    moved = [(row.amounts[0] - row.amounts[1], row) for row in report.expenses.rows]
    for change, row in sorted(moved, key=lambda pair: -abs(pair[0]))[:MOVERS]:
        if abs(change) > least:
            yield Remark("cost_up" if change > 0 else "cost_down", (abs(change), row.amounts[0]), name=row.name)


def _position(report: ManagementReport) -> Iterator[Remark]:
    opening, *_, closing = report.cash.total
    if report.cash.rows:
        yield Remark(
            _by_sign(closing - opening, "cash_up", "cash_down", "cash_same"), (abs(closing - opening), closing)
        )
    yield from (
        Remark("overdrawn", (-row.amounts[-1],), name=row.name) for row in report.cash.rows if row.amounts[-1] < 0
    )
    if report.total_equity[0] < 0:
        yield Remark("deficit", (-report.total_equity[0],))


def _debts(side: str, debts: Debts) -> Iterator[Remark]:
    """A credit note counts for its own party alone. A share is named only where the part lies within the whole."""
    total = debts.total[-1]
    owing = [row.amounts for row in debts.rows if sum(row.amounts[1:-1]) > 0]
    late, old = sum(sum(each[1:-1]) for each in owing), sum(max(min(e[-2], sum(e[1:-1])), 0) for e in owing)
    if 0 < late <= total:
        yield Remark(f"{side}_late", (late, total), late / total)
    else:
        yield from [Remark(side, (total,))] if total > 0 else []
        yield from [Remark(f"{side}_overdue", (late,))] if late else []
    if old:
        yield Remark(f"{side}_old", (old,))
    if total <= 0:
        return
    first = debts.rows[0]
    if side == "receivables" and len(debts.rows) > 1 and first.amounts[-1] <= total:
        yield Remark("largest_debtor", (first.amounts[-1],), first.amounts[-1] / total, first.name)


def _adjusted(report: ManagementReport) -> Iterator[Remark]:
    if own := [each.profit for each in report.adjustments if each.currency == report.currency]:
        yield Remark(_by_sign(sum(own), "adjusted_up", "adjusted_down", "adjusted_same"), (abs(sum(own)),))


def _by_sign(amount: int, positive: str, negative: str, zero: str) -> str:
    return positive if amount > 0 else negative if amount < 0 else zero
