"""The days that a query covers, and those that it is compared with."""

import re
from itertools import pairwise

from engine.books.questions.parts import Parts
from engine.books.questions.periods import DAY, before, whole
from engine.books.questions.records import CannotTell, Known, Period, Query, Unit
from engine.books.questions.spans import MARK
from engine.books.questions.tools import Tool
from engine.ledger.financial_statements import month_start

DAYS_AHEAD = 30
_AGAINST = re.compile(
    rf"\b(?:with|to|than|against|versus|vs|from|с|со|чем|против|к|относительно)(?: (?:in|в|за))? {MARK}"
)
_UNITS: tuple[Unit, ...] = ("week", "month", "quarter", "year")


def timed(query: Query, tool: Tool, parts: Parts, known: Known, base: Query | None, before_it: Tool | None) -> Query:
    today, periods = known.today, parts.periods
    is_carried = (
        base and before_it and (base.tool == query.tool or (not base.assumed and before_it.looks == tool.looks))
    )
    carried = base.period if base and is_carried else None
    if any(each.since > each.until for each in periods):
        raise CannotTell("odd_period")
    is_a_part = carried and carried.unit != "year" and carried.since.year == today.year and base and not base.assumed
    is_last_year = parts.is_last_year and periods == [whole("year", today, -1)]
    if carried and is_a_part and is_last_year and not parts.has("COMPARE MORE DIFFERENCE"):
        periods = [before(carried, year=True)]  # "and last year?" after a month
    if tool.looks == "ahead":
        if len(periods) > 1:
            raise CannotTell("odd_period")
        period = periods[0] if periods else carried or Period(since=today, until=today + DAYS_AHEAD * DAY)
        if period.until < today:
            raise CannotTell("past")
        return query.but(period=period.but(since=today) if period.since.year == 1 else period)
    if any(each.since > today for each in periods):
        raise CannotTell("future")
    if tool.looks == "now":
        if any(each.until < today for each in periods):
            raise CannotTell("only_now")
        return query.but(period=whole("days", today))
    if tool.looks == "back" and parts.edge in ("start", "end"):
        raise CannotTell("odd_period")
    periods = [_within(each, known, tool) for each in periods]
    several = len(query.parties) > 1 or (len(parts.subjects) > 1 and len(query.accounts) > 1)
    comparing = tool.compares and parts.take("COMPARE MORE DIFFERENCE")
    comparing = ((comparing or query.view == "why") and query.tool != "cashflow") or (comparing and len(periods) > 1)
    if parts.has("COMPARE") and not tool.compares:
        raise CannotTell("no_comparison")
    if query.tool == "profit" and parts.has("COST") and len(periods) < 2 and not parts.has("WHY EARLIER YEARAGO"):
        comparing = False  # income against costs
    if comparing and several and len(periods) < 2 and query.view != "why" and not _AGAINST.search(parts.text):
        comparing = False  # one name against another
    if len(periods) > 1 and (
        not (comparing or parts.has("AND") or "," in parts.text) or f"{MARK} of {MARK}" in parts.text
    ):
        raise CannotTell("odd_period")  # "the last week of August" is one period, and not these two
    if not comparing and len(periods) > 1 and tool.sums:
        ordered = sorted(periods, key=lambda each: each.since)
        if (
            all(a.until + DAY == b.since and a.unit == b.unit for a, b in pairwise(ordered))
            and ordered[0].unit in _UNITS
        ):
            periods = [Period(since=ordered[0].since, until=ordered[-1].until, unit="months")]
            query = query if query.view or query.by else query.but(by=ordered[0].unit)
    if len(periods) > (2 if tool.compares else 1):
        raise CannotTell("odd_period")
    is_trend = query.by in _UNITS or (parts.edge and len(periods) == 1)
    if (
        comparing
        and tool.sums
        and query.view != "why"
        and is_trend
        and len(periods) < 2
        and not parts.has("EARLIER YEARAGO")
    ):
        query, comparing = query.but(by=query.by or "month"), False
    query = query.but(view="") if query.view == "both" and (periods or comparing) else query
    days, against = _pair(query, tool, parts, known, periods, carried, comparing)
    if against and (query.view not in ("", "why", "both") or query.by not in ("", "account", "party")):
        raise CannotTell("no_comparison")
    if len(periods) > 1 and not comparing and tool.sums:
        query = query.but(view="both")
    is_past = periods and days and not parts.edge and days.since < days.until < today
    of_papers = parts.has("INVOICE BILL PAPER") or re.search(rf"\b(?:for|from|за) {MARK}", parts.text)
    if tool.party and tool.looks == "day" and is_past and of_papers:
        query = query.but(view="issued")
    is_overall = parts.has("REPAY") or (parts.is_overall and query.parties)
    if is_overall and tool.sums and not (periods or carried or against):
        days = Period(since=min(known.first, today), until=today, unit="months")
    named = bool(periods) or parts.has("EARLIER YEARAGO")
    assumed = not named and (base.assumed if base and carried else True)
    return query.but(period=days, against=against, assumed=assumed)


def _within(period: Period, known: Known, tool: Tool) -> Period:
    since = min(known.first, period.until) if period.since.year == 1 else period.since
    return period.but(since=since, until=period.until if tool.looks == "months" else min(period.until, known.today))


def _pair(
    query: Query, tool: Tool, parts: Parts, known: Known, periods: list[Period], carried: Period | None, comparing: bool
) -> tuple[Period | None, Period | None]:
    today, year_ago, earlier = known.today, parts.take("YEARAGO"), parts.take("EARLIER")
    if len(periods) == 2:
        later, first = sorted(periods, key=lambda each: each.since, reverse=True)
        if year_ago or earlier or first.until >= later.since:
            raise CannotTell("odd_period")
        if first.unit == "year" != later.unit and first.since.year == later.since.year - 1:
            return later, before(later, year=True)  # "March against last year"
        return later, first
    step = next((each for each in _UNITS if each == parts.step_back), None)
    if (year_ago or earlier) and not comparing and not periods:
        start = carried or (whole(step, today) if step else whole("days", today) if tool.looks == "day" else None)
        if not start:
            raise CannotTell("odd_period")
        if step == "year" != start.unit or year_ago:
            return before(start, year=True), None
        return (whole(step, start.since, -1) if step else before(start)), None
    if year_ago or earlier:
        if not tool.compares:
            raise CannotTell("no_comparison")
        period = periods[0] if periods else carried or _usual(query, tool, known, not step, step)
        return period, period and before(period, year=year_ago or step == "year")
    if periods and comparing and _AGAINST.search(parts.text):
        other = periods[0]
        if carried and query.follows and carried.since > other.until:
            return carried, before(carried, year=True) if other.unit == "year" != carried.unit else other
        if carried and query.follows and carried.until < other.since:
            return other, carried
        current = whole(other.unit, today).but(until=today)
        if tool.looks == "day":
            return whole("days", today), other
        if other.unit not in _UNITS or other.since == current.since:
            raise CannotTell("odd_period")
        return current, before(current) if before(current).since == other.since else other
    if not periods and carried:
        return carried, query.against or (before(carried) if comparing else None)
    period = periods[0] if periods else _usual(query, tool, known, comparing)
    return period, before(period) if period and (comparing or query.against) else None


def _usual(query: Query, tool: Tool, known: Known, comparing: bool, unit: Unit | None = None) -> Period | None:
    today = known.today
    if unit:
        return whole(unit, today).but(until=today)
    if tool.looks != "back" and not query.by:
        return whole("days", today) if tool.looks == "day" else None
    if comparing:
        return whole("month", today + DAY, -1)
    if query.view in ("last", "first") or query.by == "year":
        return Period(since=min(known.first, today), until=today, unit="months")
    if today.month == 1:  # the year has hardly begun
        return Period(since=max(month_start(today, -12), month_start(known.first)), until=today, unit="months")
    if query.tool == "vat" and not query.by:
        return whole("quarter", today).but(until=today)
    return whole("year", today).but(until=today)
