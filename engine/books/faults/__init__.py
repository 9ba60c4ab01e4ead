"""The accountant's checks: mistakes in the ledger, each with its adjustment where code can tell. Nothing writes."""

from datetime import date

from engine.books.faults import accruals, duplicates, placing, revenue, unmatched
from engine.books.faults.reading import Books
from engine.books.measures import Measures
from engine.books.review.records import Fault
from engine.workflow.memory import uncollected

_CHECKS = (
    placing.uncategorised,
    placing.misposted,
    revenue.negative_revenue,
    revenue.unbilled_costs,
    accruals.missing_bills,
    accruals.spent_adjustments,
    unmatched.suspense_balances,
    unmatched.statement_lines,
)


@uncollected()
def scan(measures: Measures, since: date, until: date, materiality: int, *, closing: bool = False) -> list[Fault]:
    """The faults dated in these days, oldest first. `materiality` is in minor units, and only sets their severity.

    With `closing`, a statement line counts however briefly it has waited, since a locked month cannot take it.
    """
    found = examine(Books(measures, until, materiality, closing=closing))
    return sorted((fault for fault in found if since <= fault.date), key=lambda fault: fault.date)


def examine(books: Books) -> list[Fault]:
    """A bill that is to be reversed is left out of the other checks, so that no line gets two adjustments."""
    found = list(duplicates.duplicate_bills(books))
    rest = books.without(fault.reverses for fault in found if fault.reverses)
    found += [fault for check in _CHECKS for fault in check(rest)]
    return [fault for fault in found if fault.date <= books.until]
