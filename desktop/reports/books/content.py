"""The report's tables and charts, which both formats lay out."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise
from typing import Literal

from desktop.wording import day, month_name, month_short, tr
from engine.api.books import AGES, Block, Debts, ManagementReport, add, month_start

BLUE, GREY = "#2458c5", "#a9b2bf"  # far enough apart to survive a printer without colour


@dataclass(frozen=True)
class Line:
    name: str
    amounts: tuple[int | None, ...] = ()
    style: Literal["plain", "heading", "total"] = "plain"
    currency: str = ""  # where it is not the report's


@dataclass(frozen=True)
class Table:
    title: str  # also a sheet's name, so up to 31 characters
    headings: tuple[str, ...]
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Chart:
    title: str
    kind: Literal["column", "line"]
    labels: tuple[str, ...]
    series: dict[str, tuple[int, ...]]


def headlines(report: ManagementReport) -> list[tuple[str, int]]:
    return [
        (tr("Income for the month"), report.income.total[0]),
        (tr("Profit for the month") if report.profit[0] >= 0 else tr("Loss for the month"), abs(report.profit[0])),
        (tr("Cash at the month's end"), report.cash.total[-1]),
        (tr("Unpaid invoices"), report.receivables.total[-1]),
    ]


def charts(report: ManagementReport) -> list[Chart]:
    if not report.trend:
        return []
    labels = tuple(f"{month_short(each.month)} {each.month.year}" for each in report.trend)
    income, expenses, cash = zip(*((each.income, each.expenses, each.cash) for each in report.trend), strict=True)
    return [
        Chart(tr("Income and expenses by month"), "column", labels, {tr("Income"): income, tr("Expenses"): expenses}),
        Chart(tr("Cash at each month's end"), "line", labels, {tr("Cash at the month's end"): cash}),
    ]


def tables(report: ManagementReport) -> list[Table]:
    return [
        _profit_and_loss(report),
        _balance_sheet(report),
        _cash(report),
        _ageing(tr("Ageing of receivables"), tr("Owed by"), report.receivables),
        _ageing(tr("Ageing of payables"), tr("Owed to"), report.payables),
        *_vat(report),
        Table(
            tr("Adjustments at the close"), (tr("Entry and account"), tr("Debit"), tr("Credit")), (*_entries(report),)
        ),
    ]


def _rows(block: Block) -> list[Line]:
    return [Line(row.name, row.amounts) for row in block.rows]


def _part(heading: str, block: Block, total: str) -> list[Line]:
    return [Line(heading, style="heading"), *_rows(block), Line(total, block.total, "total")]


def _profit_and_loss(report: ManagementReport) -> Table:
    months = month_name(report.month), month_name(month_start(report.month, -1))
    lines = (
        *_part(tr("Income"), report.income, tr("Total income")),
        *_part(tr("Expenses"), report.expenses, tr("Total expenses")),
        Line(tr("Profit or loss"), report.profit, "total"),
    )
    return Table(tr("Profit and loss"), (tr("Ledger account"), *months, tr("Year so far")), lines)


def _balance_sheet(report: ManagementReport) -> Table:
    earned = (
        Line(tr("Result of earlier years"), report.earned_before),
        Line(tr("Result of the year so far"), report.earned_this_year),
    )
    lines = (
        *_part(tr("Assets"), report.assets, tr("Total assets")),
        *_part(tr("Liabilities"), report.liabilities, tr("Total liabilities")),
        Line(tr("Equity"), style="heading"),
        *_rows(report.equity),
        *(line for line in earned if any(line.amounts)),
        Line(tr("Total equity"), report.total_equity, "total"),
        Line(tr("Total liabilities and equity"), add(report.liabilities.total, report.total_equity), "total"),
    )
    days = day(report.last_day), day(report.month - timedelta(days=1))
    return Table(tr("Balance sheet"), (tr("Ledger account"), *days), lines)


def _cash(report: ManagementReport) -> Table:
    headings = tr("At the start"), tr("Cash in"), tr("Cash out"), tr("Between own accounts"), tr("At the end")
    shown = [at for at in range(len(headings)) if at != 3 or any(row.amounts[3] for row in report.cash.rows)]
    lines = [*_rows(report.cash), Line(tr("Total cash"), report.cash.total, "total")]
    return Table(
        tr("Movement of cash"),
        (tr("Ledger account"), *(headings[at] for at in shown)),
        tuple(Line(line.name, tuple(line.amounts[at] for at in shown), line.style) for line in lines),
    )


def _ageing(title: str, party: str, debts: Debts) -> Table:
    steps = (tr("{low}–{high} days late", low=low + 1, high=high) for low, high in pairwise(AGES))
    headings = party, tr("Not due yet"), *steps, tr("Over {days} days late", days=AGES[-1]), tr("Total owed")
    lines = [*_rows(debts), Line(tr("Total owed"), debts.total, "total")]
    if debts.other:
        blank = (None,) * (len(debts.total) - 1)
        lines.append(Line(tr("With no document, or called paid with no payment"), (*blank, debts.other)))
        lines.append(Line(tr("In the balance sheet"), (*blank, debts.total[-1] + debts.other), "total"))
    return Table(title, headings, tuple(lines))


def _vat(report: ManagementReport) -> Iterator[Table]:
    if vat := report.vat:
        owed = vat.output - vat.input
        lines = (
            Line(tr("On sales"), (vat.sales, vat.output)),
            Line(tr("On purchases"), (vat.purchases, vat.input)),
            Line(tr("VAT to pay") if owed >= 0 else tr("VAT to reclaim"), (None, abs(owed)), "total"),
        )
        yield Table(tr("VAT for the month"), (month_name(report.month), tr("Without VAT"), tr("VAT")), lines)


def _entries(report: ManagementReport) -> Iterator[Line]:
    if not report.adjustments:
        yield Line(tr("No adjustments were made."))
    for each in report.adjustments:
        currency = "" if each.currency == report.currency else each.currency
        about = ", ".join(filter(None, (each.case, currency)))
        yield Line(
            tr("Entry {entry} ({about}). {memo}", entry=each.entry, about=about, memo=each.memo), style="heading"
        )
        for row in each.lines:
            (amount,) = row.amounts
            yield Line(row.name, (amount, None) if amount > 0 else (None, -amount), currency=currency)
