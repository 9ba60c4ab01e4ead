"""What a reader is shown of the books: today's figures, a month's statements, and the rows behind any figure."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from engine.base import Person, Role, only_keeps_books, today
from engine.books import sheets
from engine.books.close.service import Closes
from engine.books.review.records import ReviewState
from engine.books.review.service import Reviews
from engine.core import Core, Service, needs
from engine.ledger.figures import Figure, Rows
from engine.ledger.financial_statements import FinancialStatements, LedgerRow, MonthTotals, Turnover, owed
from engine.ledger.invoices import READERS
from engine.ledger.journal import Ledger
from engine.ledger.periods import month_of
from engine.ledger.records import DocumentKind

MONTHS = 240
SheetKind = Literal["profit", "balance", "invoice", "bill"]


@dataclass(frozen=True)
class BooksState:
    """While it stays the same, so does every figure."""

    fingerprint: str
    currency: str
    day: date


@dataclass(frozen=True)
class Dashboard:
    months: list[MonthTotals]
    owed_to_us: tuple[Figure, Figure]  # all that is left to pay, and what is overdue of it
    we_owe: tuple[Figure, Figure]


@dataclass(frozen=True)
class Sheet:
    kind: SheetKind
    months: list[date]  # that can be chosen, the newest first
    month: MonthTotals
    locked: bool
    lines: list[sheets.SheetLine]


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

    @needs(*READERS)
    def state(self, by: Person) -> BooksState:
        return BooksState(self.ledger.fingerprint(), self.ledger.currency, today())

    @needs(*READERS)
    def dashboard(self, by: Person) -> Dashboard | None:
        """None for empty books."""
        months = self.financials.months(day := today())

        def debts(kind: DocumentKind) -> tuple[Figure, Figure]:
            found = self.financials.ageing(kind, day)
            return found.total, owed([item for item in found.items if item.due < day], found.total.currency, day)

        return Dashboard(months, debts("invoice"), debts("bill")) if months else None

    @needs(*READERS)
    def sheet(self, by: Person, kind: SheetKind, first: date | None = None) -> Sheet | None:
        """Of the month that begins on this day, else of the latest with income or expenses. None for empty books."""
        if not (months := self.financials.months(today(), MONTHS)[::-1]):
            return None
        month = max(months, key=lambda each: (each.first == first, bool(each.income.amount or each.expenses.amount)))
        if kind == "profit" or kind == "balance":
            lines = (sheets.profit_and_loss if kind == "profit" else sheets.balance_sheet)(self.financials, month.last)
        else:
            lines = sheets.ageing(self.financials, month.last, kind)
        locked = month_of(month.first) in self.ledger.periods.locked()
        return Sheet(kind, [each.first for each in months], month, locked, lines)

    @needs(*READERS)
    def rows(self, by: Person, rows: Rows, limit: int, offset: int = 0) -> tuple[list[LedgerRow], Turnover]:
        """A page of them, the newest first, and the sums of them all."""
        return self.financials.lines(rows, limit, offset), self.financials.turnover(rows)
