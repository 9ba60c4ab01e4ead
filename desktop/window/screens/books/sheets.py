"""A month's statements as lines of a table, each cell a figure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from desktop.wording.figures import day, month_name
from desktop.wording.i18n import tr
from engine.ledger.figures import Figure
from engine.ledger.financial_statements import AGES, BalanceSheet, Section, month_start, owed
from engine.ledger.records import DocumentKind, OpenItem
from engine.ledger.view import BooksView


@dataclass(frozen=True)
class SheetLine:
    name: str
    figures: Sequence[Figure | None]
    total: bool = False


@dataclass(frozen=True)
class Sheet:
    headings: Sequence[str]  # of the names, then of each column of figures
    lines: Sequence[SheetLine]


def profit_and_loss(books: BooksView, last: date) -> Sheet:
    first = month_start(last)
    spans = (first, last), (month_start(last, -1), first - timedelta(1)), (first.replace(month=1), last)
    found = [books.profit_and_loss(*span) for span in spans]
    return Sheet(
        (tr("Account"), month_name(first), month_name(spans[1][0]), tr("Year to date")),
        [
            *_section(tr("Income"), [each.income for each in found]),
            *_section(tr("Expenses"), [each.expenses for each in found]),
            SheetLine(tr("Profit"), [each.profit for each in found], total=True),
        ],
    )


def balance_sheet(books: BooksView, last: date) -> Sheet:
    days = last, month_start(last) - timedelta(1)
    found = [books.balance_sheet(each) for each in days]
    return Sheet(
        (tr("Account"), *map(day, days)),
        [
            *_section(tr("Assets"), [each.assets for each in found]),
            *_section(tr("Liabilities"), [each.liabilities for each in found]),
            *_section(tr("Equity"), [each.equity for each in found]),
            SheetLine(tr("Profit to date"), [each.earnings for each in found], total=True),
            SheetLine(tr("Liabilities, equity and profit"), [_funding(each) for each in found], total=True),
        ],
    )


def ageing(kind: DocumentKind, books: BooksView, last: date) -> Sheet:
    """By customer or vendor, the largest debt first."""
    found = books.ageing(kind, last)
    bands = [set(band.rows.documents or ()) for band in found.bands]
    parties: dict[str, list[OpenItem]] = defaultdict(list)
    for item in found.items:
        parties[item.party].append(item)

    def line(party: str) -> SheetLine:
        cells = parties[party], *([item for item in parties[party] if item.id in band] for band in bands)
        return SheetLine(party, [owed(items, found.total.currency, last) if items else None for items in cells])

    late = [tr("{least}–{most} days late", least=least + 1, most=most) for least, most in pairwise(AGES)]
    order = sorted(parties, key=lambda party: -sum(item.open for item in parties[party]))
    return Sheet(
        (tr("Customer or vendor"), tr("Left to pay"), tr("Not yet due"), *late, tr("Over {days} days", days=AGES[-1])),
        [SheetLine(tr("Everyone"), (found.total, *found.bands), total=True), *map(line, order)] if order else (),
    )


def _funding(sheet: BalanceSheet) -> Figure:
    parts = sheet.liabilities.total, sheet.equity.total, sheet.earnings
    accounts = tuple(account for part in parts for account in part.rows.accounts or ())
    return Figure(amount=sum(part.amount for part in parts), rows=sheet.earnings.rows.but(accounts=accounts))


def _section(name: str, columns: Sequence[Section]) -> list[SheetLine]:
    """The total heads its accounts."""
    figures = [{account.id: figure for account, figure in each.lines} for each in columns]
    accounts = {account.id: account.name for each in columns for account, _ in each.lines}
    lines = (SheetLine(title, [each.get(account) for each in figures]) for account, title in accounts.items())
    return [SheetLine(name, [each.total for each in columns], total=True), *lines]
