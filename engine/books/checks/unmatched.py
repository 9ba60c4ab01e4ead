"""Money that has moved, and that the books do not yet explain."""

import json
from collections.abc import Iterator
from datetime import date, timedelta

from engine.books.checks.suspect_lines import Books
from engine.books.review.records import Fault, Sighting
from engine.payments.data import READY
from engine.payments.workflow import PAYMENTS, UNPOSTED

PATIENCE = timedelta(14)
WAITING = {"unmatched_payment": UNPOSTED - READY, "unposted_payment": READY}


def suspense_balances(books: Books) -> Iterator[Fault]:
    for item in books.uncleared(books.suspense):
        if date.fromisoformat(item.day) <= _last_day(books):
            yield books.on_line("suspense_balance", item)


def statement_lines(books: Books) -> Iterator[Fault]:
    """One fault for each month's lines. They are not in the ledger, so there is no figure."""
    for kind, states in WAITING.items():
        months = books.db.execute(
            "SELECT substr(day, 1, 7), count(*), min(day), number FROM"
            " (SELECT number, json_extract(data, '$.movement.date') AS day FROM cases"
            "  WHERE workflow = ? AND state IN (SELECT value FROM json_each(?))) WHERE day <= ? GROUP BY 1",
            [PAYMENTS.name, json.dumps(sorted(states)), _last_day(books).isoformat()],
        )
        for month, count, day, number in months:
            values = {"month": month, "count": count, "date": day, "case": f"{PAYMENTS.prefix}-{number}"}
            sighting = Sighting(kind=kind, subject=month, severity="medium", values=values)
            yield Fault(sighting=sighting, date=date.fromisoformat(day))


def _last_day(books: Books) -> date:
    return books.until if books.closing else books.until - PATIENCE
