"""The accountant's checks: mistakes in the ledger, each with its adjustment where code can tell. Nothing writes."""

from datetime import date

from engine.books.checks import accruals, duplicates, placing, revenue, unmatched
from engine.books.checks.suspect_lines import Books
from engine.books.review.records import Fault
from engine.ledger.financial_statements import FinancialStatements
from engine.ledger.periods import month_of

LEFT_OVER_DAYS = 365
_CHECKS = (
    duplicates.booked_twice,
    placing.uncategorised,
    placing.misposted,
    revenue.negative_revenue,
    revenue.unbilled_costs,
    accruals.missing_bills,
    accruals.spent_adjustments,
    unmatched.suspense_balances,
    unmatched.statement_lines,
)


def scan(
    financials: FinancialStatements, since: date, until: date, materiality: int, *, closing: bool = False
) -> list[Fault]:
    """The faults dated in these days, oldest first. `materiality` is in minor units, and only sets their severity.

    With `closing`, a statement line counts however briefly it has waited, since a locked month cannot take it. And
    the faults of the last year's locked months come too, if an entry can mend them: only a later close can post it.
    """
    found = examine(Books(financials, until, materiality, closing=closing))
    locked = financials.ledger.periods.last_locked() if closing else ""

    def is_left_over(fault: Fault) -> bool:
        return bool(fault.key) and month_of(fault.date) <= locked and (until - fault.date).days <= LEFT_OVER_DAYS

    return sorted((each for each in found if since <= each.date or is_left_over(each)), key=lambda each: each.date)


def examine(books: Books) -> list[Fault]:
    """A bill that is to be reversed is left out of the other checks, so that no line gets two adjustments."""
    found = list(duplicates.duplicate_bills(books))
    rest = books.without(fault.reverses for fault in found if fault.reverses)
    found += [fault for check in _CHECKS for fault in check(rest)]
    return [fault for fault in found if fault.date <= books.until]
