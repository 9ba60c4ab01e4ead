"""Locked months. A close locks its own month and every earlier one."""

from datetime import date

from engine.base import ConflictError, InputError, Month
from engine.store import Store


def month_of(day: date) -> str:
    return day.isoformat()[:7]


def expect_open(last_locked: str, day: date) -> None:
    if month_of(day) <= last_locked:
        raise InputError("{month} is closed, so nothing can be posted in it.", month=Month(month=day))


class Periods:
    """Who may lock or reopen is the caller's business."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def closed(self) -> set[str]:
        """The months that have a close of their own in force."""
        latest = dict(self.store.db.execute("SELECT month, locked FROM period_events ORDER BY id"))
        return {month for month, locked in latest.items() if locked}

    def last_locked(self) -> str:
        """Such as 2026-03. Nothing while every month is open."""
        return max(self.closed(), default="")

    def is_locked(self, day: date) -> bool:
        return month_of(day) <= self.last_locked()

    def expect_not_closing(self, day: date) -> None:
        """From a close's signature to its lock, nothing may move the figures of its month or an earlier one."""
        # It follows from the close's own state, so a kill leaves no hold behind that resuming would not lift.
        query = "SELECT month FROM months_closing WHERE month >= ?"
        if closing := self.store.db.execute(query, [month_of(day)]).fetchone():
            raise ConflictError(
                "{month} is being closed, so nothing was posted. Try again; if it repeats, sign in again.",
                month=Month(month=date.fromisoformat(f"{closing[0]}-01")),
            )

    def set_locked(self, day: date, locked: bool) -> None:
        """For the month that holds `day`."""
        with self.store.transaction() as db:
            db.execute("INSERT INTO period_events (month, locked) VALUES (?, ?)", [month_of(day), locked])

    def first_open(self, day: date) -> date:
        """`day` itself, or the day after the last locked month."""
        if month_of(day) > (last := self.last_locked()):
            return day
        year, month = map(int, last.split("-"))
        return date(year + month // 12, month % 12 + 1, 1)
