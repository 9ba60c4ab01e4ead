"""The computer's clock, held against the audit log.

The log expects the time to be a little after its last record. Records written under a wrong clock must not move that
expectation, so the amount by which the clock was out is kept until it is put right or a person confirms it.
"""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from engine.base import RefusedError, now
from engine.store import Store
from engine.store.connection import database_errors

BEHIND = timedelta(minutes=10)  # more than a time server corrects
AHEAD = timedelta(days=14)  # longer than a holiday, shorter than a wrong month
OUT_BY = "clock_out_by"


@dataclass(frozen=True)
class Doubt:
    shown: datetime
    expected: datetime

    @property
    def behind(self) -> bool:
        return self.shown < self.expected

    def falls_in(self, first: date | None, last: date | None) -> bool:
        """Whether today does, whichever time is right. Behind a slow clock, any number of days may have passed."""
        earlier, later = sorted(each.astimezone().date() for each in (self.shown, self.expected))
        return (first or date.min) <= earlier and (not last or (later <= last and not self.behind))


class Clock:
    def __init__(self, store: Store) -> None:
        self._store = store

    def doubt(self) -> Doubt | None:
        (last, out_by), shown = self._reading(), now()  # in this order, or another process's record would be ahead
        out_by = _out_by(shown, last, out_by)
        return Doubt(shown, shown + out_by) if out_by else None

    def known(self) -> datetime:
        """Now, or while the clock is in doubt, the time that the log expects."""
        doubt = self.doubt()
        return doubt.expected if doubt else now()

    def latest(self) -> datetime:
        """For what a period of keeping counts from, which a slow clock must not shorten."""
        return max(now(), self.known())

    def expect_sure(self, *terms: tuple[date | None, date | None]) -> None:
        """`terms` are first and last days. It is enough that today surely falls in one of them."""
        if (doubt := self.doubt()) and not any(doubt.falls_in(*term) for term in terms):
            raise RefusedError(
                "This depends on today's date, and the computer's clock is in doubt. Correct the clock, or confirm it."
            )

    def follow(self, moment: datetime) -> None:
        """Call in the transaction that appends a record of this time, before it does."""
        last, out_by = self._reading()
        if (found := _out_by(moment, last, out_by)) != out_by:
            self._store.set_setting(OUT_BY, found.total_seconds())

    def accept(self) -> None:
        """Call in the transaction of a record that says so, after it."""
        self._store.set_setting(OUT_BY, 0)

    def _reading(self) -> tuple[datetime | None, timedelta]:
        query = (
            "SELECT time, (SELECT CAST(value AS REAL) FROM settings WHERE name = ?)"
            " FROM audit_log ORDER BY seq DESC LIMIT 1"
        )
        with database_errors():
            time, seconds = self._store.db.execute(query, [OUT_BY]).fetchone() or (None, 0)
        try:
            return datetime.fromisoformat(str(time)), timedelta(seconds=seconds or 0)
        except ValueError:  # an empty log, or an altered record, which verification names
            return None, timedelta()


def _out_by(shown: datetime, last: datetime | None, before: timedelta) -> timedelta:
    if not last or _follows(last + before, shown):
        return timedelta()
    return before if _follows(last, shown) else last + before - shown


def _follows(earlier: datetime, later: datetime) -> bool:
    return -BEHIND <= later - earlier <= AHEAD
