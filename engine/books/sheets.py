"""A month's statements as lines of a table, each cell a figure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from engine.base import Note
from engine.ledger.figures import Figure
from engine.ledger.financial_statements import BalanceSheet, FinancialStatements, Section, month_start, owed
from engine.ledger.records import DocumentKind, OpenItem


@dataclass(frozen=True)
class SheetLine:
    name: Note | str  # a total's name is ours, and any other the books' own
    figures: list[Figure | None]


def profit_and_loss(financials: FinancialStatements, last: date) -> list[SheetLine]:
    """The month, the month before, and the year so far."""
    first = month_start(last)
    spans = (first, last), (month_start(last, -1), first - timedelta(1)), (first.replace(month=1), last)
    found = [financials.profit_and_loss(*span) for span in spans]
    return [
        *_section(Note("Income"), [each.income for each in found]),
        *_section(Note("Expenses"), [each.expenses for each in found]),
        SheetLine(Note("Profit"), [each.profit for each in found]),
    ]


def balance_sheet(financials: FinancialStatements, last: date) -> list[SheetLine]:
    """On that day, and at the end of the month before."""
    found = [financials.balance_sheet(each) for each in (last, month_start(last) - timedelta(1))]
    return [
        *_section(Note("Assets"), [each.assets for each in found]),
        *_section(Note("Liabilities"), [each.liabilities for each in found]),
        *_section(Note("Equity"), [each.equity for each in found]),
        SheetLine(Note("Profit to date"), [each.earnings for each in found]),
        SheetLine(Note("Liabilities, equity and profit"), [_funding(each) for each in found]),
    ]


def ageing(financials: FinancialStatements, last: date, kind: DocumentKind) -> list[SheetLine]:
    """By customer or vendor, the largest debt first: the sum, then each band."""
    found = financials.ageing(kind, last)
    bands = [set(band.rows.documents or ()) for band in found.bands]
    parties: dict[str, list[OpenItem]] = defaultdict(list)
    for item in found.items:
        parties[item.party].append(item)

    def line(party: str) -> SheetLine:
        cells = parties[party], *([item for item in parties[party] if item.id in band] for band in bands)
        return SheetLine(party, [owed(items, found.total.currency, last) if items else None for items in cells])

    order = sorted(parties, key=lambda party: -sum(item.open for item in parties[party]))
    return [SheetLine(Note("Everyone"), [found.total, *found.bands]), *map(line, order)] if order else []


def _funding(sheet: BalanceSheet) -> Figure:
    parts = sheet.liabilities.total, sheet.equity.total, sheet.earnings
    accounts = tuple(account for part in parts for account in part.rows.accounts or ())
    return Figure(amount=sum(part.amount for part in parts), rows=sheet.earnings.rows.but(accounts=accounts))


def _section(name: Note, columns: Sequence[Section]) -> list[SheetLine]:
    """The total heads its accounts."""
    figures = [{account.id: figure for account, figure in each.lines} for each in columns]
    accounts = {account.id: account.name for each in columns for account, _ in each.lines}
    lines = (SheetLine(title, [each.get(account) for each in figures]) for account, title in accounts.items())
    return [SheetLine(name, [each.total for each in columns]), *lines]
