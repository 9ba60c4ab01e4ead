"""How the desk is doing: the messages that arrived in each day, week or month, and what became of them."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from statistics import median
from typing import Literal

from engine.base import Person, Role, today
from engine.core import Service, needs
from engine.replies import queries
from engine.store.connection import database_errors

Unit = Literal["day", "week", "month"]
PERIODS: dict[Unit, int] = {"day": 7, "week": 8, "month": 12}


@dataclass(frozen=True)
class Period:
    first: date
    received: int
    sent: int  # ready to send: written to the outbox, or copied
    untouched: int  # released just as the machine drafted it
    rejected: int  # returned by an approver at least once
    minutes: float | None  # the median from arrival to the last act on a sent case


class Overview(Service):
    @needs(Role.ADMIN)
    def periods(self, by: Person, unit: Unit) -> list[Period]:
        """Oldest first, by the office's calendar. The last is still under way."""
        starts = [_start(unit, today(), step) for step in range(1 - PERIODS[unit], 2)]
        with database_errors():
            return [self._period(first, after) for first, after in pairwise(starts)]

    def _period(self, first: date, after: date) -> Period:
        bounds = [datetime.combine(day, time()).astimezone(UTC).isoformat() for day in (first, after)]
        received, rejected, sent = queries.arrived(self.store, *bounds)
        waited = median(minutes for _, minutes in sent) if sent else None
        return Period(first, received, len(sent), sum(untouched for untouched, _ in sent), rejected, waited)


def _start(unit: Unit, day: date, step: int) -> date:
    if unit == "month":
        year, month = divmod(12 * day.year + day.month - 1 + step, 12)
        return date(year, month + 1, 1)
    return day + timedelta(step if unit == "day" else 7 * step - day.weekday())
