"""Money that has moved, and that the books do not yet explain."""

from collections.abc import Iterator
from datetime import date, timedelta

from engine.books.checks.suspect_lines import Books
from engine.books.review.records import Fault, Sighting
from engine.payments import queries
from engine.payments.data import READY
from engine.payments.workflow import UNPOSTED

PATIENCE = timedelta(14)
WAITING = {"unmatched_payment": UNPOSTED - READY, "unposted_payment": READY}


def suspense_balances(books: Books) -> Iterator[Fault]:
    for item in books.uncleared(books.suspense):
        if date.fromisoformat(item.day) <= _last_day(books):
            yield books.on_line("suspense_balance", item)


def statement_lines(books: Books) -> Iterator[Fault]:
    """One fault for each month's lines. They are not in the ledger, so they have a sum and no figure."""
    for kind, states in WAITING.items():
        months = queries.by_month(books.ledger.store, states, _last_day(books), books.currency)
        for month, count, day, number, amount in months:
            case = queries.case_id(number)
            values: dict[str, str | int] = {"month": month, "count": count, "date": day, "case": case}
            values |= {"stake": amount} if amount else {}
            sighting = Sighting.of(kind, month, **values)
            yield Fault(sighting=sighting, date=date.fromisoformat(day))


def _last_day(books: Books) -> date:
    return books.until if books.closing else books.until - PATIENCE
