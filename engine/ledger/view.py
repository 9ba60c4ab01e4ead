"""The books as a screen or a command may see them: read-only, and only after the reader's role is checked."""

from datetime import date
from typing import TYPE_CHECKING

from engine.base.person import Person
from engine.ledger.figures import Rows
from engine.ledger.invoices import READERS
from engine.ledger.periods import month_of
from engine.ledger.records import Account, Document, DocumentKind

if TYPE_CHECKING:
    from engine.ledger.financial_statements import (
        Ageing,
        BalanceSheet,
        FinancialStatements,
        LedgerRow,
        MonthTotals,
        ProfitAndLoss,
        Turnover,
    )


class BooksView:
    """Take a new one for each piece of work, so that a role that is removed ends at once."""

    def __init__(self, measures: "FinancialStatements", by: Person) -> None:
        measures.invoices.users.require(by, *READERS)
        self._measures, self._ledger, self._documents = measures, measures.ledger, measures.invoices

    @property
    def currency(self) -> str:
        """Empty until something is posted."""
        return self._ledger.currency

    def fingerprint(self) -> str:
        return self._ledger.fingerprint()

    def accounts(self) -> list[Account]:
        return self._ledger.chart.accounts()

    def account_names(self) -> dict[str, str]:
        return self._ledger.chart.names()

    def is_locked(self, month: date) -> bool:
        return month_of(month) in self._ledger.periods.locked()

    def document_count(self) -> int:
        return self._documents.count()

    def invoice(self, number: str, year: int = 0) -> Document:
        return self._documents.numbered(number, year=year)

    def months(self, as_of: date, count: int = 12) -> list["MonthTotals"]:
        return self._measures.months(as_of, count)

    def profit_and_loss(self, since: date, until: date) -> "ProfitAndLoss":
        return self._measures.profit_and_loss(since, until)

    def balance_sheet(self, as_of: date) -> "BalanceSheet":
        return self._measures.balance_sheet(as_of)

    def ageing(self, kind: DocumentKind, as_of: date) -> "Ageing":
        return self._measures.ageing(kind, as_of)

    def lines(self, rows: Rows, limit: int = -1, offset: int = 0) -> list["LedgerRow"]:
        return self._measures.lines(rows, limit, offset)

    def turnover(self, rows: Rows) -> "Turnover":
        return self._measures.turnover(rows)
