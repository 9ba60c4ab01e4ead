"""The sum below which a swing or a balance is not worth the owner's attention."""

from datetime import date, timedelta

from engine.base import Value
from engine.base.money import places
from engine.ledger.financial_statements import FinancialStatements

SETTING = "books_materiality"
PER_MILLE = 5  # of a year's income, until an admin sets a sum


class Materiality(Value):
    amount: int
    currency: str
    chosen: bool  # by an admin; otherwise it follows the last year's income


def year_before(day: date) -> date:
    """The first of the 365 days that end with `day`."""
    return day - timedelta(days=364)


def materiality(financials: FinancialStatements, as_of: date) -> int:
    """In minor units of the books' currency, and never under one whole unit unless an admin says so."""
    if (chosen := financials.store.setting(SETTING)) is not None:
        return int(chosen)
    income = financials.profit_and_loss(year_before(as_of), as_of).income.total
    return int(max(income.amount * PER_MILLE // 1000, 10 ** places(income.currency)))
