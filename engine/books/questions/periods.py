"""Calendar arithmetic on periods."""

from datetime import date, timedelta

from engine.books.questions.records import Period, Unit
from engine.ledger.financial_statements import month_end, month_start

DAY = timedelta(days=1)
LENGTHS = {"month": 1, "quarter": 3, "year": 12}


def whole(unit: Unit, day: date, shift: int = 0) -> Period:
    """The calendar week, month, quarter or year that is `shift` away from the one that holds `day`."""
    if unit == "week":
        monday = day + (7 * shift - day.weekday()) * DAY
        return Period(since=monday, until=monday + 6 * DAY, unit=unit)
    if unit not in LENGTHS:
        return Period(since=day + shift * DAY, until=day + shift * DAY)
    length = LENGTHS[unit]
    first = month_start(day, shift * length - (day.month - 1) % length)
    return Period(since=first, until=month_start(first, length) - DAY, unit=unit)


def months_in(period: Period) -> int:
    return (period.until.year - period.since.year) * 12 + period.until.month - period.since.month + 1


def before(period: Period, *, year: bool = False) -> Period:
    """The period before, or the same one a year earlier. One that is still running gets the same part of it."""
    since, until = period.since, period.until
    if period.unit in ("days", "week") and not year:
        step = 7 * DAY if period.unit == "week" else until - since + DAY
        return period.but(since=since - step, until=until - step)
    months = 12 if year else LENGTHS.get(period.unit, months_in(period))
    return period.but(since=moved_by(since, -months), until=moved_by(until, -months))


def last_months(today: date, count: int) -> Period:
    """On a month's last day, that month is the latest whole one."""
    return Period(since=month_start(today + DAY, -count), until=month_start(today + DAY) - DAY, unit="months")


def in_years(period: Period, years: int) -> Period:
    return period.but(since=moved_by(period.since, 12 * years), until=moved_by(period.until, 12 * years))


def joined_unit(*periods: Period) -> Unit:
    return "days" if any(each.unit in ("days", "week") for each in periods) else "months"


def moved_by(day: date, months: int) -> date:
    last = month_end(month_start(day, months))
    return last if day == month_end(day) else last.replace(day=min(day.day, last.day))
