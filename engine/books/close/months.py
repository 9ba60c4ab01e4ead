"""The months of the books, where each one's close stands, and what can be done with it."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Literal

from engine.base import Person, Role, Value, today
from engine.books.close.data import UNFINISHED, CloseState, first_day
from engine.ledger.financial_statements import month_start
from engine.ledger.imports import UNDONE
from engine.ledger.journal import Ledger
from engine.ledger.periods import month_of

LISTED = 120
Offer = Literal["start", "edit", "withdraw", "sign", "finish", "report", "reopen"]


class MonthState(Value):
    first: date
    locked: bool
    locked_by: date | None = None  # the later month whose close locks it, where it has none of its own in force
    case: str = ""  # its latest close
    state: CloseState | None = None
    reopening: str = ""  # one that waits
    refused: tuple[str, str] | None = None  # who rejected a reopening since that close, and why
    drifted: bool = False

    @property
    def name(self) -> str:
        return month_of(self.first)

    @property
    def current(self) -> str:
        """The case that says where it stands."""
        return self.reopening or self.case


def closed_months(ledger: Ledger) -> list[date]:
    """Those with a close of their own in force, the oldest first."""
    return sorted(map(first_day, ledger.periods.closed()))


def locked_by(closed: list[date], first: date) -> date | None:
    return None if first in closed else next((each for each in closed if each > first), None)


def listed(ledger: Ledger, others: Iterable[date]) -> Iterator[MonthState]:
    """The newest first: from this month back to the books' first, and the `others`. Their cases are not filled in."""
    oldest = ledger.store.value(f"SELECT substr(min(date), 1, 7) FROM entries WHERE id NOT IN {UNDONE}")
    firsts, closed = {month_start(today(), -back) for back in range(LISTED)}, closed_months(ledger)
    for first in sorted({each for each in firsts if oldest and month_of(each) >= oldest} | {*others}, reverse=True):
        later = locked_by(closed, first)
        yield MonthState(first=first, locked=bool(later) or first in closed, locked_by=later)


def offers(by: Person, month: MonthState) -> Iterator[Offer]:
    keeps_books, state = Role.BOOKKEEPER in by.roles, month.state
    if month.reopening or state == CloseState.WAITING:
        if keeps_books and not month.locked:
            yield "edit"
        yield from ("withdraw", "sign") if keeps_books else ("sign",)
        return
    if month.locked and keeps_books:
        yield "reopen"
    if state == CloseState.CLOSED:
        yield "report"
    elif state in UNFINISHED and (keeps_books or Role.APPROVER in by.roles):
        yield "finish"
    elif keeps_books and (month.locked_by or not month.locked):
        yield "start"
