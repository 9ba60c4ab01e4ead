"""The periods that a question names, in English or Russian. It reads lower-case text with е for ё."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import TypeVar

from engine.books.questions.records import CannotTell, Period, Unit
from engine.ledger.financial_statements import month_end, month_start
from kb.dates import day_of, english_months, month_number, russian_months

K = TypeVar("K")
MARK = "_period_"
DAY = timedelta(days=1)
_ORDINALS = (r"first|1st|перв\w+|i", r"second|2nd|втор\w+|ii", r"third|3rd|трет\w+|iii", r"fourth|4th|четверт\w+|iv")
_COUNTS = {
    2: "two|два|две|двух",
    3: "three|три|трех",
    4: "four|четыре",
    5: "five|пять",
    6: "six|шесть",
    10: "ten|десять",
    12: "twelve|двенадцать",
}
_UNITS: dict[Unit, str] = {
    "days": "days?|день|дня|дней",
    "week": r"weeks?|недел\w+",
    "month": r"months?|месяц\w*",
    "quarter": r"quarters?|квартал\w*",
    "year": "years?|год(?:а|у|ом)?|лет",
}
_LENGTHS = {"month": 1, "quarter": 3, "year": 12}
_SHIFTS = {
    -2: r"позапрошл\w+",
    -1: r"last|previous|prior|прошл\w+|прошедш\w+|предыдущ\w+|минувш\w+",
    0: r"this|current|эт(?:от|ом|ого|им|ой|у)|текущ\w+|нынешн\w+",
    1: r"next|coming|следующ\w+|будущ\w+",
}
COUNT = rf"\d{{1,3}}|{'|'.join(_COUNTS.values())}"
_SHIFT, _UNIT = "|".join(_SHIFTS.values()), "|".join(_UNITS.values())
_MONTH = "|".join([*english_months(), *russian_months()]).replace("may", r"may(?! (?:i|we|be)\b)")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|-?го|-?е)?"
_YEAR_WORD = r"(?:год(?:а|у|ом)?|г\b\.?)"
_YEAR = rf"(?:,? (?:of |in )?(?:(?P<year>20\d\d)(?: ?{_YEAR_WORD})?|(?P<shift>{_SHIFT}) (?:year|года?)))?"
_DAYS_OF_A_MONTH = re.compile(rf"(?<![\w.,-])(\d\d?)(?: ?[–-] ?| to | по )(\d\d?) ({_MONTH})\b((?: 20\d\d)?)")
_RANGE = re.compile(
    rf"(?:\b(?:from|со?) {MARK} (?:to|through|until|по|до)|\bbetween {MARK} and"
    rf"|(?:\b(?:from|со?) )?{MARK} ?[–—-]) ?{MARK}"
)
_SINCE = re.compile(rf"\b(?:since(?: the (?:start|beginning) of)?|начиная с|с начала) {MARK}")
_FROM_A_DAY = re.compile(rf"\b(?:from|со?) {MARK}")
_RUSSIAN_SINCE = re.compile(rf"\bсо? {MARK}")


def count_of(text: str) -> int:
    return int(text) if text.isdecimal() else _which(_COUNTS, text)


def whole(unit: Unit, day: date, shift: int = 0) -> Period:
    """The calendar week, month, quarter or year that is `shift` away from the one that holds `day`."""
    if unit == "week":
        monday = day + (7 * shift - day.weekday()) * DAY
        return Period(since=monday, until=monday + 6 * DAY, unit=unit)
    if unit not in _LENGTHS:
        return Period(since=day + shift * DAY, until=day + shift * DAY)
    length = _LENGTHS[unit]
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
    months = 12 if year else _LENGTHS.get(period.unit, months_in(period))
    return period.but(since=_moved(since, -months), until=_moved(until, -months))


def read_periods(text: str, today: date, *, ahead: bool = False, comparing: bool = False) -> tuple[str, list[Period]]:
    """The text with a mark for each period. A month without its year is the latest, or with `ahead` the next."""
    reader, found = _Reader(today, ahead), {}
    text = _DAYS_OF_A_MONTH.sub(r"\1 \3\4 - \2 \3\4", re.sub(rf"\bthe month of (?={_MONTH})", "", text))
    for pattern, read in reader.rules():
        for match in re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", text):
            found[match.start()] = read(match)
            text = text[: match.start()] + "\0".ljust(len(match[0]), "\1") + text[match.end() :]
    text, periods = re.sub("\0\1*", MARK, text), [found[place] for place in sorted(found)]
    if len(periods) == 2 and _RANGE.search(text) and not comparing:
        first, last = periods
        if first.unit == "month" and first.since.year == reader.guessed.get(first.since):
            year = last.since.year - (first.since.month > last.until.month)  # "from March to May 2025"
            first = whole("month", first.since.replace(year=year))
        if first.since > last.until:
            raise CannotTell("odd_period")
        return _RANGE.sub(MARK, text), [Period(since=first.since, until=last.until, unit=_joined(first, last))]
    a_day = any(each.since == each.until for each in periods)
    for since in (_SINCE,) if comparing else (_SINCE, _FROM_A_DAY if a_day else _RUSSIAN_SINCE):
        if len(periods) == 1 and since.search(text):
            return since.sub(MARK, text), [Period(since=periods[0].since, until=today, unit=_joined(*periods))]
    return text, periods


class _Reader:
    def __init__(self, today: date, ahead: bool) -> None:
        self.today, self.ahead = today, ahead
        self.guessed: dict[date, int] = {}  # months whose year was not stated

    def rules(self) -> list[tuple[str, Callable[[re.Match[str]], Period]]]:
        today = self.today
        rolling = r"last|past|next|coming|последн\w+|ближайш\w+|следующ\w+|прошл\w+|за"
        return [
            (r"(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)", self.day),
            (r"(?P<day>\d\d?)\.(?P<month>\d\d)\.(?P<year>20\d\d)", self.day),
            (rf"(?<![$€£₽.,]){_DAY}(?: of)? (?P<month>{_MONTH}){_YEAR}", self.day),
            (rf"(?P<month>{_MONTH}) (?:the )?{_DAY}(?![ ,.]\d{{1,3}}\b){_YEAR}", self.day),
            (r"(?P<year>20\d\d)-(?P<month>0[1-9]|1[0-2])(?!-)", self.month),
            (rf"(?:(?P<side>last|next|прошл\w+|следующ\w+) )?(?P<month>{_MONTH}){_YEAR}(?: месяце?)?", self.month),
            (rf"q(?P<quarter>[1-4]){_YEAR}", self.quarter),
            (rf"(?P<quarter>{'|'.join(_ORDINALS)}|[1-4])(?:-\w\w?)? (?:quarter|квартал\w*){_YEAR}", self.quarter),
            (rf"(?P<side>{rolling}) (?P<count>{COUNT}) (?P<unit>{_UNIT})", self.rolling),
            (rf"(?P<side>past|последн\w+|ближайш\w+)(?P<count>) (?P<unit>{_UNIT})", self.rolling),
            (r"(?:this )?year[ -]to[ -]date|ytd|с начала года", lambda _: whole("year", today)),
            (r"month[ -]to[ -]date|с начала месяца", lambda _: whole("month", today)),
            (r"(?<=end of the )month|(?<=конца )месяца", lambda _: whole("month", today)),
            (r"(?<=end of the )year|(?<=конца )года", lambda _: whole("year", today)),
            (rf"(?P<shift>{_SHIFT}) (?P<unit>{_UNIT})", self.relative),
            (rf"(?:(?:for|in|during|over) the|за) (?P<unit>{_UNIT})(?! of)", self.relative),
            ("(?:последние )?полгода", lambda _: _last_months(today, 6)),
            ("yesterday|вчера", lambda _: whole("days", today, -1)),
            ("today|сегодня", lambda _: whole("days", today)),
            ("tomorrow|завтра", lambda _: whole("days", today, 1)),
            *([] if self.ahead else [(rf"(?<![$€£₽.,])20\d\d(?![.,]\d)(?: ?{_YEAR_WORD})?", self.year)]),
        ]

    def day(self, match: re.Match[str]) -> Period:
        today = self.today
        if shift := match.groupdict().get("shift"):
            years = _which(_SHIFTS, shift)
        else:
            asked, now = (month_number(match["month"]), int(match["day"])), (today.month, today.day)
            years = int(asked < now) if self.ahead else -int(asked > now)
        if not (day := day_of(match["year"] or str(today.year + years), match["month"], match["day"])):
            raise CannotTell("no_such_day")
        return whole("days", day)

    def month(self, match: re.Match[str]) -> Period:
        number = month_number(match["month"])
        if match.groupdict().get("side") and not (match["year"] or match["shift"]):
            forward = _which(_SHIFTS, match["side"]) > 0
            years = int(number <= self.today.month) if forward else -int(number >= self.today.month)
            return whole("month", date(self.today.year + years, number, 1))
        return self._placed("month", number, match)

    def quarter(self, match: re.Match[str]) -> Period:
        text = match["quarter"]
        number = int(text) if text.isdecimal() else _which(dict(enumerate(_ORDINALS, 1)), text)
        return self._placed("quarter", 3 * number - 2, match)

    def year(self, match: re.Match[str]) -> Period:
        return whole("year", date(int(match[0][:4]), 1, 1))

    def relative(self, match: re.Match[str]) -> Period:
        return whole(_which(_UNITS, match["unit"]), self.today, _which(_SHIFTS, match.groupdict().get("shift", "this")))

    def rolling(self, match: re.Match[str]) -> Period:
        """Past months are whole ones. Days, weeks and all that lies ahead count from today."""
        unit, count, today = _which(_UNITS, match["unit"]), count_of(match["count"] or "1"), self.today
        if not count:
            raise CannotTell("odd_period")
        months, days = count * _LENGTHS.get(unit, 0), count * (7 if unit == "week" else 1)
        if re.match("next|coming|ближ|след", match["side"]):
            return Period(since=today, until=_moved(today, months) if months else today + days * DAY)
        if months:
            return _last_months(today, months)
        return Period(since=today - (days - 1) * DAY, until=today)

    def _placed(self, unit: Unit, month: int, match: re.Match[str]) -> Period:
        if match["year"] or match["shift"]:
            year = int(match["year"] or self.today.year + _which(_SHIFTS, match["shift"]))
            return whole(unit, date(year, month, 1))
        period = whole(unit, date(self.today.year, month, 1))
        years = int(period.until < self.today) if self.ahead else -int(period.since > self.today)
        period = whole(unit, date(self.today.year + years, month, 1))
        self.guessed[period.since] = period.since.year
        return period


def _last_months(today: date, count: int) -> Period:
    return Period(since=month_start(today, -count), until=month_start(today) - DAY, unit="months")


def _which(patterns: dict[K, str], text: str) -> K:
    return next(key for key, pattern in patterns.items() if re.fullmatch(pattern, text))


def _joined(*periods: Period) -> Unit:
    return "days" if any(each.unit in ("days", "week") for each in periods) else "months"


def _moved(day: date, months: int) -> date:
    last = month_end(month_start(day, months))
    return last if day == month_end(day) else last.replace(day=min(day.day, last.day))
