"""The periods that a question names, in English or Russian. It reads lower-case text with е for ё."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

from engine.books.questions.periods import DAY, LENGTHS, in_years, joined_unit, last_months, moved_by, whole
from engine.books.questions.records import CannotTell, Period, Unit
from engine.ledger.financial_statements import month_start
from kb.dates import day_of, english_months, month_number, russian_months

K = TypeVar("K")
MARK = "PERIOD"
ORDINALS = (r"first|1st|перв\w+|i", r"second|2nd|втор\w+|ii", r"third|3rd|трет\w+|iii", r"fourth|4th|четверт\w+|iv")
_COUNTS = {
    1: "one|один|одну",
    2: "two|couple of|два|две|двух|пару",
    3: "three|три|трех|трое|тройк[ау]",
    4: "four|четыре|четырех",
    5: "five|пять|пяти|пятерк[аиу]",
    6: "six|шесть|шести",
    7: "seven|семь",
    8: "eight|восемь",
    9: "nine|девять",
    10: "ten|десять|десяти|десятк[ау]",
    11: "eleven|одиннадцать",
    12: "twelve|двенадцать",
    15: "fifteen|пятнадцать",
    20: "twenty|двадцать",
    30: "thirty|тридцать",
    60: "sixty|шестьдесят",
    90: "ninety|девяносто",
}
_SEASONS = {
    3: "spring|весн(?:ой|[уы])",
    6: "summer|лет(?:ом|[оа])",
    9: "autumn|осен(?:ью|[ьи])",
    12: "winter|зим(?:ой|[уы])",
}
_UNITS: dict[Unit, str] = {
    "days": "days?|день|дня|дней",
    "week": r"weeks?|недел\w+",
    "month": r"months?|mths?|месяц\w*|мес",
    "quarter": r"quarters?|qtr|квартал\w*|кв",
    "year": "years?|yr|год(?:а|у|ом|е)?|лет",
}
_SHIFTS = {
    -2: r"позапрошл\w+",
    -1: r"last|previous|prior|прошл\w+|прошедш\w+|предыдущ\w+|минувш\w+",
    0: r"this|current|эт(?:от|ом|ого|им|ой|у)|текущ\w+|нынешн\w+",
    1: r"next|coming|следующ\w+|будущ\w+",
}
COUNT = rf"\d{{1,3}}|{'|'.join(_COUNTS.values())}"
_SHIFT, _UNIT = "|".join(_SHIFTS.values()), "|".join(_UNITS.values())
_SHORT = "янв|февр?|апр|авг|сент?|окт|нояб?|дек"
MONTH = "|".join([*english_months(), *russian_months(), _SHORT]).replace("may", r"may(?! (?:i|we|be)\b)")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|-?го|-?е)?"
_YEAR_WORD = r"(?:год(?:а|у|ом)?|г\b\.?)"
_YEAR = (
    rf"(?:\.?,? (?:of |in |в )?(?:(?P<year>20\d\d|(?<= )[12]\d(?= ?{_YEAR_WORD}))(?:"
    rf" ?{_YEAR_WORD})?|(?P<shift>{_SHIFT}) (?:year|год[ау]?)))?"
)
_DAYS_OF_A_MONTH = re.compile(
    r"(?:between )?(?<![\w.,-])(\d\d?)(?:st|nd|rd|th)?(?: ?[–-] ?| to | по | and )(?:the"
    rf" )?(\d\d?)(?:st|nd|rd|th)? (?:of )?({MONTH})\b((?: 20\d\d)?)"
)
_DAYS_AFTER_A_MONTH = re.compile(
    rf"\b({MONTH}) (\d\d?)(?: ?[–-] ?| to | through )(\d\d?)\b(?! (?:{MONTH}))((?:,? 20\d\d)?)"
)
_WITH = "and|or|against|v|vs|versus|with|than|to|и|или|со?|чем в|против|по сравнению с"
_SHARED_UNIT = (  # "this month and last", and "в этом и прошлом году"
    (
        re.compile(rf"\b((?:quarter|квартал)\w* .*\b(?:{_WITH}) (?:the )?(?:{'|'.join(ORDINALS)}))(?=\W*$)"),
        r"\1 quarter",
    ),
    (re.compile(rf"\b((?:{_SHIFT}) ({_UNIT}|{MONTH})\b.* (?:{_WITH}) (?:{_SHIFT}))(?=\W*$)"), r"\1 \2"),
    (re.compile(rf"\b({_SHIFT})( (?:{_WITH}) (?:{_SHIFT}) ({_UNIT}))\b"), r"\1 \3\2"),
)
_THE = r"(?: the)?"
_START, _END = (
    rf"(?:{_THE} (?:start|beginning) of| начал[оау]){_THE}",
    rf"(?:{_THE} end(?: of)?| кон(?:ец|ца|цу)){_THE}",
)
_RANGE = re.compile(
    rf"(?:(?:\b(?:from|со?|от)(?:{_START})? )?{MARK} (?:to|through|thru|until|till|по|до)(?:{_END})?"
    rf"|\b(?:between|между) {MARK} (?:and|и)|(?:\b(?:from|со?) )?{MARK} ?[–—-]) ?{MARK}(?: inclusive| включительно)?"
)
# What stands before a period, and opens it at one end or picks one of its ends.
_EDGES = {
    "since": rf"(?:since|starting(?: from| in)?|начиная со?)(?:{_START}|{_THE})|(?:from|со?){_START}",
    "after": rf"(?:after|после)(?:{_END}|{_THE})|(?:since|from|со?){_END}",
    "until": rf"(?:until|till|up (?:to|until)|through)(?:{_END}|{_THE})|(?:by|to|до|по|к){_END}",
    "before": rf"(?:before|prior to|до|раньше|ранее)(?:{_START}|{_THE})",
    "start": rf"(?:(?:at|in|на|в|к)\b)?{_START}",
    "end": rf"(?<!we)(?:(?:at|на|в)\b)?(?:{_END}| конце)|as (?:of|at)",
    "from": r"from|со?",
    "to": r"by|to|по|к",
}
_EDGE = re.compile(
    rf"(?:(?:(?<!\w)|(?= ))(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _EDGES.items())}) )?{MARK}"
    r"(?P<onwards> onwards?| on(?=\W*$))?(?P<inclusive> inclusive| включительно)?"
)


@dataclass(frozen=True)
class Spans:
    text: str  # with a mark for each period
    periods: list[Period]
    edge: str = ""  # `start` or `end`, where a moment is meant; `open`, where one end is not named


def count_of(text: str) -> int:
    return int(text) if text.isdecimal() else _which(_COUNTS, text)


def is_calendar(word: str) -> bool:
    return bool(re.fullmatch(rf"may|{MONTH}|{_SHIFT}|{_UNIT}|{COUNT}|\d+|{'|'.join(_SEASONS.values())}|today", word))


def read_periods(text: str, today: date, *, ahead: bool = False, comparing: bool = False, year: int = 0) -> Spans:
    """A month without its year is in `year`, else the latest, or with `ahead` the next."""
    reader, found = _Reader(today, ahead, year), {}
    text = _DAYS_OF_A_MONTH.sub(r"\1 \3\4 - \2 \3\4", re.sub(rf"\bthe month of (?={MONTH})", "", text))
    start = date(today.year, 1, 1) if re.search(r"this year|эт\w+ год", text) else date.min  # "before May this year"
    text = re.sub(rf"\bsince (?=last (?:{_UNIT})\b)", "than ", text) if comparing else text
    for shared, apart in _SHARED_UNIT:
        text = shared.sub(apart, text)
    text = _DAYS_AFTER_A_MONTH.sub(r"\2 \1\4 - \3 \1\4", text)
    is_last = re.search(rf"\b(?:last|прошл\w+) (?:{MONTH}|{'|'.join(_SEASONS.values())})\b", text)
    for pattern, read in reader.rules():
        for match in re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", text):
            found[match.start()] = read(match)
            text = text[: match.start()] + "\0".ljust(len(match[0]), "\1") + text[match.end() :]
    text, periods = re.sub("\0\1*", MARK, text), [found[place] for place in sorted(found)]
    text = re.sub(rf"\b(with|to|than|against|vs|versus|and) the {MARK}", rf"\1 {MARK}", text)
    periods = reader.dated(periods, comparing or f"{MARK} к {MARK}" in text)
    if len(periods) == 2 and periods[0] == periods[1] and is_last:  # "this October against last October"
        periods[1] = in_years(periods[1], -1)
    while (span := _RANGE.search(text)) and not (comparing and len(periods) == 2 and "-" not in span[0]):
        at = text[: span.start()].count(MARK)
        periods[at : at + 2] = [reader.between(*periods[at : at + 2])]
        text = f"{text[: span.start()]}{MARK}{text[span.end() :]}"
    text, against = re.subn(f"{MARK} к {MARK}", f"{MARK} vs {MARK}", text)
    return _edged(text, periods, today, comparing or bool(against), start)


def _edged(text: str, periods: list[Period], today: date, comparing: bool, start: date) -> Spans:
    edges, made = set[str](), list[Period]()

    def opened(match: re.Match[str]) -> str:
        each, edge = periods[len(made)], next((name for name in _EDGES if match[name]), "")
        is_day, russian = each.since == each.until, not (match[0].isascii())
        if edge == "from" and (match["onwards"] or (not comparing and (is_day or russian))):
            edge = "since"
        elif (edge == "to" and not comparing and (is_day or match["to"] in ("by", "к") or match["inclusive"])) or (
            edge == "before" and match["inclusive"]
        ):
            edge = "until"
        elif match["onwards"]:
            edge = "since"
        unit = joined_unit(each)
        if edge in ("since", "after"):
            since = each.since if edge == "since" else each.until + DAY
            each = Period(since=since, until=max(today, since), unit=unit)
        elif edge in ("until", "before", "start"):
            until = each.until if edge == "until" else each.since - DAY
            each = Period(since=start if start <= until else date.min, until=until, unit=unit)
        made.append(each)
        if edge in ("", "from", "to"):
            return match[0]
        edges.add(edge if edge in ("start", "end") else "open")
        return f" {MARK}"

    text = _EDGE.sub(opened, text)
    if len(made) == 2 and not comparing:  # "in 2025, after March", and "March of this quarter"
        since, until = max(each.since for each in made), min(each.until for each in made)
        if since <= until and (edges or not re.search(rf"{MARK},? (?:and|or|и|или)\b", text)):
            inner = [each for each in made if (each.since, each.until) == (since, until)]
            made = inner[:1] or [Period(since=since, until=until, unit=joined_unit(*made))]
    return Spans(text, made, min(edges, default=""))


class _Reader:
    def __init__(self, today: date, ahead: bool, year: int) -> None:
        self.today, self.ahead, self.usual_year = today, ahead, year
        self.guessed: set[Period] = set()  # those whose year was not stated

    def dated(self, periods: list[Period], comparing: bool) -> list[Period]:
        """One that has no year takes it from its neighbour: "March and April 2025", or "in 2025, after March"."""
        stated = [each for each in periods if each not in self.guessed]
        if len(stated) != 1 or (comparing and stated[0].unit == "year") or stated[0].since == date.min:
            return periods
        anchor = stated[0].since

        def placed(each: Period) -> Period:
            if each not in self.guessed or (each.since.month == anchor.month and comparing and each.unit != "days"):
                return each
            years = anchor.year - each.since.year
            if stated[0].unit != "year" and in_years(each, years).since > max(self.today, anchor):
                years -= not self.ahead
            self.guessed.add(moved := in_years(each, years))
            return moved

        return [*map(placed, periods)]

    def between(self, first: Period, last: Period) -> Period:
        if last in self.guessed and last.until < first.since and first.since.year == self.today.year:
            last = in_years(last, 1)  # "from January to June", asked in April
        if first in self.guessed:
            first = in_years(first, last.since.year - first.since.year)
            first = in_years(first, -(first.since > last.until))
        if first.since > last.until:
            raise CannotTell("odd_period")
        return Period(since=first.since, until=last.until, unit=joined_unit(first, last))

    def rules(self) -> list[tuple[str, Callable[[re.Match[str]], Period]]]:
        today = self.today
        ordinal, seasons = "|".join(ORDINALS), "|".join(_SEASONS.values())
        rolling = r"last|past|previous|next|coming|предыдущ\w+|последн\w+|ближайш\w+|следующ\w+|прошл\w+|за"
        return [
            (r"(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)", self.day),
            (r"(?P<day>\d\d?)\.(?P<month>\d\d)\.(?P<year>20\d\d)", self.day),
            (r"(?P<month>0?[1-9]|1[0-2])[./](?P<year>20\d\d)(?<![./]\d\d[./]20\d\d)(?<![./]\d[./]20\d\d)", self.month),
            (rf"(?<![$€£₽.,])(?:the )?{_DAY}(?: of)? (?P<month>{MONTH}){_YEAR}", self.day),
            (rf"(?P<month>{MONTH}) (?:the )?{_DAY}(?![ ,.]\d{{1,3}}\b){_YEAR}", self.day),
            (r"(?P<year>20\d\d)-(?P<month>0[1-9]|1[0-2])(?!-)", self.month),
            (
                rf"(?:(?P<side>last|next|this|прошл\w+|следующ\w+|эт(?:от|ом|ого)) )?"
                rf"(?P<month>{MONTH}){_YEAR}(?: месяц[ае]?)?",
                self.month,
            ),
            (rf"(?:q|quarter )(?P<quarter>[1-4]){_YEAR}", self.quarter),
            (
                rf"(?P<quarter>{ordinal}|[1-4])(?:-?[а-я]{{1,2}})?(?= (?:and|и|vs|or|или"
                rf"|со?) (?:the )?(?:{ordinal}|[1-4]) (?:quarter|кв)){_YEAR}",
                self.quarter,
            ),
            (
                rf"(?<!последние )(?P<quarter>{ordinal}|[1-4])(?:-?[а-я]{{1,2}})?"
                rf" ?(?:quarters?|qtr|квартал\w*|кв|q){_YEAR}",
                self.quarter,
            ),
            (rf"(?:last|final) quarter(?= of){_YEAR}(?<!quarter)", lambda match: self._placed("quarter", 10, match)),
            (rf"h(?P<half>[12]){_YEAR}", self.half),
            (
                rf"(?P<half>{'|'.join(ORDINALS[:2])}|[12])(?:-?[а-я]{{1,2}})? (?:half(?: of the year|[ -]year)?"
                rf"|полугоди\w+|пг|половин\w+(?: года)?)(?! (?:of )?{MARK}| of \0| \0){_YEAR}",
                self.half,
            ),
            (rf"(?<=за )полугодие{_YEAR}", lambda match: self._months(1, 6, match)),  # as in reports: the first
            (rf"(?:first|первые) (?P<count>{COUNT}) (?:months|месяц\w+)(?: of the year| года)?{_YEAR}", self.opening),
            (rf"за (?P<count>9|девять|\d\d?(?= месяц\w+ (?:20|эт|прош|тек))) мес(?:яц\w+)?{_YEAR}", self.opening),
            (rf"(?:(?P<side>last|this|прошл\w+|эт\w+) )?(?P<season>{seasons}){_YEAR}", self.season),
            (rf"(?:the )?(?P<unit>{_UNIT}) before last", lambda match: whole(_which(_UNITS, match["unit"]), today, -2)),
            (rf"(?:(?P<count>{COUNT}|a) )?(?P<unit>{_UNIT}) (?:ago|назад)", self.ago),
            (rf"(?P<side>{rolling}) (?P<count>{COUNT}) (?P<unit>{_UNIT})", self.rolling),
            (rf"(?P<side>past|последн\w+|ближайш\w+)(?P<count>) (?P<unit>{_UNIT})", self.rolling),
            ("(?P<side>за)(?P<count>) (?P<unit>неделю)", self.rolling),
            (rf"(?<!last )(?:this )?(?P<unit>{_UNIT})[ -](?:to[ -]date|so far)", self.relative),
            ("ytd|annual|годов(?:ой|ая|ые|ую)", lambda _: whole("year", today)),
            ("mtd", lambda _: whole("month", today)),
            (rf"(?P<shift>{_SHIFT}) (?:calendar |full |whole )?(?P<unit>{_UNIT})", self.relative),
            (
                r"(?:(?<=end of the )|(?<=start of the )|(?<=ning of the )"
                rf"|(?<=кон[ец][ацу] )|(?<=начал[оау] ))(?P<unit>{_UNIT})",
                self.relative,
            ),
            (
                r"(?:(?:for|in|during|over) the(?: whole| full)?|за(?: весь"
                rf"| целый)?|all) (?P<unit>{_UNIT})(?! of| 20)",
                self.relative,
            ),
            ("(?:последние )?полгода|последнее полугодие|(?:last|past) half[ -]year", lambda _: last_months(today, 6)),
            (
                r"(?:of )?all[ -]time|ever(?! since)|когда-(?:либо|нибудь)|"
                r"since (?:we (?:started|opened|began)|the (?:start|beginning)(?!"
                r" of))|за вс[ею] (?:время|историю)(?: работы)?|за весь период",
                lambda _: Period(since=date.min, until=today, unit="months"),
            ),
            ("(?:the )?day before yesterday|позавчера", lambda _: whole("days", today, -2)),
            ("yesterday|вчера", lambda _: whole("days", today, -1)),
            ("today|сегодня", lambda _: whole("days", today)),
            ("tomorrow|завтра", lambda _: whole("days", today, 1)),
            *(
                []
                if self.ahead
                else [(rf"(?<![$€£₽.,])(?:the year )?(?P<year>20\d\d)(?![.,]\d)(?: ?{_YEAR_WORD})?", self.year)]
            ),
        ]

    def day(self, match: re.Match[str]) -> Period:
        today = self.today
        if shift := match.groupdict().get("shift"):
            years = _which(_SHIFTS, shift)
        else:
            asked, now = (month_number(match["month"]), int(match["day"])), (today.month, today.day)
            years = int(asked < now) if self.ahead else -int(asked > now)
            years = self.usual_year - today.year if self.usual_year else years
        if not (day := day_of(match["year"] or str(today.year + years), match["month"], match["day"])):
            raise CannotTell("no_such_day")
        if not (shift or match["year"]):
            self.guessed.add(whole("days", day))
        return whole("days", day)

    def month(self, match: re.Match[str]) -> Period:
        number = month_number(match["month"])
        if match.groupdict().get("side") and not (match["year"] or match["shift"]):
            way = _which(_SHIFTS, match["side"])
            years = int(way and number <= self.today.month) if way >= 0 else -int(number >= self.today.month)
            return whole("month", date(self.today.year + years, number, 1))
        return self._placed("month", number, match)

    def quarter(self, match: re.Match[str]) -> Period:
        text = match["quarter"]
        number = int(text) if text.isdecimal() else _which(dict(enumerate(ORDINALS, 1)), text)
        return self._placed("quarter", 3 * number - 2, match)

    def half(self, match: re.Match[str]) -> Period:
        return self._months(1 if re.fullmatch(f"1|{ORDINALS[0]}", match["half"]) else 7, 6, match)

    def opening(self, match: re.Match[str]) -> Period:
        if not 0 < (count := count_of(match["count"])) <= 12:
            raise CannotTell("odd_period")
        period = self._months(1, count, match)
        is_rolling = match[0].startswith("за") and period in self.guessed and period.until > self.today
        return last_months(self.today, count) if is_rolling else period

    def season(self, match: re.Match[str]) -> Period:
        """Of the northern hemisphere. A winter's year is that of its January."""
        period = self._months(month := _which(_SEASONS, match["season"]), 3, match)
        if period not in self.guessed:
            return in_years(period, -(month == 12))
        is_last = match["side"] and _which(_SHIFTS, match["side"]) < 0
        is_running = period.until >= self.today or (not match[0].isascii() and period.since.year == self.today.year)
        return in_years(period, -bool(is_last and is_running))

    def ago(self, match: re.Match[str]) -> Period:
        count = count_of(match["count"]) if match["count"] not in (None, "a") else 1
        return whole(_which(_UNITS, match["unit"]), self.today, -count)

    def year(self, match: re.Match[str]) -> Period:
        return whole("year", date(int(match["year"]), 1, 1))

    def relative(self, match: re.Match[str]) -> Period:
        return whole(_which(_UNITS, match["unit"]), self.today, _which(_SHIFTS, match.groupdict().get("shift", "this")))

    def rolling(self, match: re.Match[str]) -> Period:
        """Past months are whole ones. Days, weeks and all that lies ahead count from today."""
        unit, count, today = _which(_UNITS, match["unit"]), count_of(match["count"] or "1"), self.today
        if not count:
            raise CannotTell("odd_period")
        months, days = count * LENGTHS.get(unit, 0), count * (7 if unit == "week" else 1)
        if re.match("next|coming|ближ|след", match["side"]):
            return Period(since=today, until=moved_by(today, months) if months else today + days * DAY)
        if unit == "quarter":
            return last_months(month_start(whole(unit, today + DAY).since), months).but(
                unit=unit if count == 1 else "months"
            )
        if months:
            return last_months(today, months)
        return Period(since=today - (days - 1) * DAY, until=today)

    def _months(self, first: int, count: int, match: re.Match[str]) -> Period:
        start = self._placed("month", first, match)
        period = Period(since=start.since, until=month_start(start.since, count) - DAY, unit="months")
        if start in self.guessed:
            self.guessed.add(period)
        return period

    def _placed(self, unit: Unit, month: int, match: re.Match[str]) -> Period:
        if match["year"] or match["shift"]:
            year = (
                2000 + int(match["year"]) % 100 if match["year"] else self.today.year + _which(_SHIFTS, match["shift"])
            )
            return whole(unit, date(year, month, 1))
        period = whole(unit, date(self.today.year, month, 1))
        years = int(period.until < self.today) if self.ahead else -int(period.since > self.today)
        self.guessed.add(period := whole(unit, date(self.usual_year or self.today.year + years, month, 1)))
        return period


def _which(patterns: dict[K, str], text: str) -> K:
    return next(key for key, pattern in patterns.items() if re.fullmatch(pattern, text))
