"""The bank's own side of one account: its balances, its lines, and the days that its statements leave out."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import accumulate, pairwise

from engine.books.reconciliation.records import Gap
from engine.formats.bank.statement import DAY
from engine.store import Store
from engine.store.connection import AMONG

# A line that is set aside as a repeat is on no day of the bank's.
REPEATS = (
    "SELECT iif(later.standing = 'aside', later.payment, earlier.payment) FROM bank_lines AS later"
    " INDEXED BY bank_lines_repeating CROSS JOIN bank_lines AS earlier ON earlier.payment = later.repeats"
    " WHERE later.repeats > 0 AND 'aside' IN (later.standing, earlier.standing)"
)
_SATURDAY = 5
# An account is in regular use with so many lines, on so many days, that are on average at most so far apart.
_REGULAR_LINES, _REGULAR_DAYS, _REGULAR_APART = 6, 3, 14
_RECALLED = 60  # days with lines, by which its habits are judged
_HOLIDAYS = 5  # days on which any account may be quiet


class Coverage:
    """Of these statements, with the balances that people have `typed`."""

    def __init__(self, store: Store, statements: Sequence[int], typed: Mapping[date, int]) -> None:
        own, db = [json.dumps(statements)], store.db
        query = (
            f"SELECT date, sum(amount), count(*) FROM bank_lines WHERE statement {AMONG} AND payment NOT IN ({REPEATS})"
        )
        moved = db.execute(f"{query} GROUP BY 1 ORDER BY 1", own).fetchall()
        self._days = [date.fromisoformat(day) for day, *_ in moved]
        self._sums = [0, *accumulate(amount for _, amount, _ in moved)]
        self._counts = [0, *accumulate(count for *_, count in moved)]
        spans = db.execute(
            f"SELECT first, last FROM bank_periods WHERE statement {AMONG} UNION ALL SELECT * FROM (SELECT"
            " (SELECT min(date) FROM bank_lines WHERE statement = value) AS first,"
            " (SELECT max(date) FROM bank_lines WHERE statement = value) FROM json_each(?)"
            " WHERE value NOT IN (SELECT statement FROM bank_periods)) WHERE first IS NOT NULL",
            own * 2,
        )
        periods = [(date.fromisoformat(first), date.fromisoformat(last)) for first, last in spans]
        self._periods = _joined([each for each in periods if each[0] <= each[1]])
        # Of two files that share a day, the one that goes on has all of it.
        query = f"SELECT day, amount, ahead FROM bank_balances WHERE statement {AMONG} ORDER BY ahead, statement"
        stated = [(date.fromisoformat(day), amount, ahead) for day, amount, ahead in db.execute(query, own)]
        begins, inner = min(stated, default=[None])[0], _joined([(a, b - DAY) for a, b in periods if a < b])
        self.balances = {
            day: amount for day, amount, ahead in stated if ahead >= 0 or day == begins or not _within(inner, day)
        } | dict(typed)
        self._stated = sorted(self.balances)

    @property
    def start(self) -> date | None:
        """The first day of which the statements tell anything."""
        alone = [day + DAY for day in self._stated[:1]]
        return min([*(first for first, _ in self._periods[:1]), *alone], default=None)

    def moved(self, until: date) -> int:
        return self._sums[bisect_right(self._days, until)]

    def balance(self, day: date) -> tuple[int, date] | None:
        """With the last day, up to this one, of which it is true."""
        if not self._stated:
            return None
        at = bisect_right(self._stated, day)
        known = self._stated[max(at - 1, 0)]
        if not at and not any(first - DAY <= day and known <= last for first, last in self._periods):
            return None
        reached = max([known, *(last for first, last in self._periods if first <= day)])
        joined = 0 < at < len(self._stated) and not self._jump(known, self._stated[at])
        return self._implied(known) + self.moved(day), day if joined else min(reached, day)

    def certain(self, day: date) -> int | None:
        """The balance at the end of this very day, if one is stated or follows from lines with no gap between."""
        at = bisect_right(self._stated, day)
        near = self._stated[max(at - 1, 0) : at + 1]
        for known in near:
            since, until = sorted((known, day))
            if known == day or any(first - DAY <= since and until <= last for first, last in self._periods):
                return self._implied(known) + self.moved(day)
        return self._implied(near[0]) + self.moved(day) if len(near) == 2 and not self._jump(*near) else None

    def grounds(self, day: date) -> list[date]:
        """The days of the balances from which `balance` has this day's."""
        at = bisect_right(self._stated, day)
        near = self._stated[max(at - 1, 0) : at + 1]
        return near if len(near) == 2 and near[0] != day and not self._jump(*near) else near[:1]

    def is_too_quiet(self, days: int, until: date) -> bool:
        """Whether so many days with no line would be unlike this account, as it was used up to a day."""
        at = bisect_right(self._days, until)
        if at < _REGULAR_DAYS or self._counts[at] < _REGULAR_LINES:
            return False
        apart = sorted((b - a).days for a, b in pairwise(self._days[max(at - _RECALLED, 0) : at]))
        usual = sum(apart) / len(apart)
        # The longest stretch may be a missing statement itself. One that comes twice is a habit.
        return usual <= _REGULAR_APART and days > max(2 * usual, apart[-2], _HOLIDAYS)

    def opening(self) -> int | None:
        """What the first balance that is stated implies of the time before the first line."""
        return self._implied(self._stated[0]) if self._stated else None

    def opens_with_a_balance(self) -> bool:
        return bool(self._stated and self._periods) and not bisect_right(self._days, self._stated[0] - DAY)

    def gaps(self, until: date) -> list[tuple[Gap, date | None]]:
        """After the first statement, each with the day of the balance that shows its jump."""
        spans = _joined([*self._periods, *((day + DAY, day) for day in self._stated)])
        found: list[tuple[Gap, date | None]] = []
        told: set[int] = set()
        for (_, end), (start, _) in zip(spans, [*spans[1:], (until + DAY, until)], strict=False):
            first, last = end + DAY, start - DAY
            if first > min(last, until):
                continue
            before, after = bisect_right(self._stated, end) - 1, bisect_left(self._stated, last)
            if before < 0 or after == len(self._stated):
                if (last - first).days > 1 or min(first.weekday(), last.weekday()) < _SATURDAY:
                    found.append((Gap(first=first, last=last), None))
            elif jump := self._jump(self._stated[before], self._stated[after]):
                gap = Gap(first=first, last=last, jump=None if after in told else jump)
                found.append((gap, self._stated[after]))
                told.add(after)
        return found

    def _implied(self, day: date) -> int:
        return self.balances[day] - self.moved(day)

    def _jump(self, since: date, until: date) -> int:
        return self._implied(until) - self._implied(since)


def _joined(spans: Sequence[tuple[date, date]]) -> list[tuple[date, date]]:
    whole: list[tuple[date, date]] = []
    for first, last in sorted(spans):
        if whole and first <= whole[-1][1] + DAY:
            whole[-1] = whole[-1][0], max(whole[-1][1], last)
        else:
            whole.append((first, last))
    return whole


def _within(spans: Sequence[tuple[date, date]], day: date) -> bool:
    at = bisect_right(spans, (day, date.max))
    return at > 0 and day <= spans[at - 1][1]
