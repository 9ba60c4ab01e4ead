"""What a reader is shown of the books: today's figures, a month's statements, and the rows behind any figure."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from engine.base import Note, Person, Role, only_keeps_books, today
from engine.books.close.service import Closes
from engine.books.review.records import ReviewState
from engine.books.review.service import Reviews
from engine.core import Core, Service, needs
from engine.core.notices import Notice
from engine.ledger.financial_statements import (
    BalanceSheet,
    FinancialStatements,
    LedgerRow,
    MonthTotals,
    NoRate,
    Section,
    Turnover,
    month_start,
    overdue,
    owed,
)
from engine.ledger.invoices import READERS
from engine.ledger.journal import Ledger
from engine.ledger.records import DocumentKind, Figure, OpenItem, Rows
from engine.ledger.trial_balance import TrialBalance, trial_balance
from engine.store.long_work import is_under_way

MONTHS = 240
SheetKind = Literal["profit", "balance", "invoice", "bill", "trial", "trial_year"]


@dataclass(frozen=True)
class BooksState:
    """While it stays the same, so does every figure."""

    fingerprint: str
    currency: str
    day: date
    left_out: list[NoRate]


@dataclass(frozen=True)
class Dashboard:
    months: list[MonthTotals]
    owed_to_us: tuple[Figure, Figure]  # all that is left to pay, and what is overdue of it
    we_owe: tuple[Figure, Figure]


@dataclass(frozen=True)
class SheetLine:
    name: Note | str  # a total's name is ours, and any other the books' own
    figures: list[Figure | None]
    account: str = ""  # its id, where the line is one account's


@dataclass(frozen=True)
class Sheet:
    kind: SheetKind
    months: list[date]  # that can be chosen, the newest first
    month: MonthTotals
    locked: bool
    lines: list[SheetLine]


class BooksOverview(Service):
    def __init__(
        self, core: Core, ledger: Ledger, financials: FinancialStatements, reviews: Reviews, closes: Closes
    ) -> None:
        super().__init__(core)
        self.ledger, self.financials, self.reviews, self.closes = ledger, financials, reviews, closes

    @needs(*READERS)
    def waiting(self, by: Person) -> int | None:
        """Closes to sign, the gravest findings and a review cut short, for those who can act. None: Books is hidden."""
        if not (only_keeps_books(by) or self.reviews.in_use()):
            return None
        if by.roles.isdisjoint((Role.BOOKKEEPER, Role.APPROVER)):
            return 0
        review = self.reviews.latest(by)
        cut_short = bool(review and review.status != ReviewState.COMPLETE)
        return len(self.closes.to_sign(by)) + self.reviews.count_grave() + cut_short

    def notices(self, by: Person) -> Iterator[Notice]:
        if not by.roles.isdisjoint(READERS) and is_under_way(self.store):
            yield Notice("A long import or posting is under way. Until it ends, the books' figures lack a part of it.")

    @needs(*READERS)
    def state(self, by: Person) -> BooksState:
        return BooksState(self.ledger.fingerprint(), self.ledger.currency, today(), self.financials.left_out())

    @needs(*READERS)
    def dashboard(self, by: Person) -> Dashboard | None:
        """None for empty books."""
        months = self.financials.months(day := today())

        def debts(kind: DocumentKind) -> tuple[Figure, Figure]:
            found = self.financials.ageing(kind, day)
            return found.total, owed(overdue(found.items, day), found.total.currency, day)

        return Dashboard(months, debts("invoice"), debts("bill")) if months else None

    @needs(*READERS)
    def sheet(self, by: Person, kind: SheetKind, first: date | None = None) -> Sheet | None:
        """Of the month that begins on this day, else of the latest with income or expenses. None for empty books."""
        if not (months := self.financials.months(today(), MONTHS)[::-1]):
            return None
        month = max(months, key=lambda each: (each.first == first, bool(each.income.amount or each.expenses.amount)))
        if kind == "profit" or kind == "balance":
            lines = (profit_and_loss if kind == "profit" else balance_sheet)(self.financials, month.last)
        elif kind == "trial" or kind == "trial_year":
            since = month.first if kind == "trial" else month.first.replace(month=1)
            lines = _trial(trial_balance(self.financials, since, month.last))
        else:
            lines = ageing(self.financials, month.last, kind)
        locked = self.ledger.periods.is_locked(month.first)
        return Sheet(kind, [each.first for each in months], month, locked, lines)

    @needs(*READERS)
    def rows(self, by: Person, rows: Rows, limit: int, offset: int = 0) -> tuple[list[LedgerRow], Turnover]:
        """A page of them, the newest first, and the sums of them all."""
        return self.financials.lines(rows, limit, offset), self.financials.turnover(rows)


def profit_and_loss(financials: FinancialStatements, last: date) -> list[SheetLine]:
    """The month, the month before, and the year so far."""
    first = month_start(last)
    spans = (first, last), (month_start(last, -1), first - timedelta(1)), (first.replace(month=1), last)
    found = [financials.profit_and_loss(*span, trading=at < 2) for at, span in enumerate(spans)]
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


def _trial(found: TrialBalance) -> list[SheetLine]:
    lines = [SheetLine(each.account.title, found.figures([each]), each.account.id) for each in found.lines]
    return [SheetLine(Note("All accounts"), found.figures(found.lines)), *lines]


def _funding(sheet: BalanceSheet) -> Figure:
    parts = sheet.liabilities.total, sheet.equity.total, sheet.earnings
    accounts = tuple(account for part in parts for account in part.rows.accounts or ())
    return Figure(amount=sum(part.amount for part in parts), rows=sheet.earnings.rows.but(accounts=accounts))


def _section(name: Note, columns: Sequence[Section]) -> list[SheetLine]:
    """The total heads its accounts."""
    figures = [{account.id: figure for account, figure in each.lines} for each in columns]
    accounts = {account.id: account.name for each in columns for account, _ in each.lines}
    lines = (SheetLine(title, [each.get(account) for each in figures], account) for account, title in accounts.items())
    return [SheetLine(name, [each.total for each in columns]), *lines]
