"""Each bank account's balance by the bank and by the books, and what lies between them. Nothing here writes."""

from datetime import date

from engine.books.reconciliation.records import Reconciliation
from engine.ledger.financial_statements import FinancialStatements


def reconcile(financials: FinancialStatements, day: date) -> list[Reconciliation]:
    """One for each bank account and currency that has entries or statements by the end of this day."""
    names = financials.ledger.chart.names()
    query = (
        "SELECT account, currency, sum(amount) FROM lines WHERE original_currency IS NULL AND date <= ?"
        " AND account IN (SELECT id FROM ledger_accounts WHERE use = 'bank') GROUP BY 1, 2"
    )
    return [
        Reconciliation(account=account, name=names[account], currency=currency, bank=None, books=books)
        for account, currency, books in financials.store.db.execute(query, [day.isoformat()])
    ]
