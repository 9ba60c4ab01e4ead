"""Dates as people and banks write them. The order of day and month is a matter for a whole column."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import lru_cache

from engine.base.errors import InputError

_MAX_LENGTH = 60
_MONTHS = (
    "january januar jänner января январь",
    "february februar февраля февраль",
    "march märz maerz mrz марта",
    "april апреля апрель",
    "may mai мая май",
    "june juni июня июнь",
    "july juli июля июль",
    "august августа",
    "september сентября сентябрь",
    "october oktober октября октябрь",
    "november ноября ноябрь",
    "december dezember декабря декабрь",
)
_BY_NAME = {
    name[:length]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
_TIME = re.compile(r"(?:[\s,]+(?:at |в |um )?|(?<=\d)t)\d\d?:\d\d.*|(?<=\d)(?:z|\+\d\d:\d\d)$|\s*г(?:ода|\.)?$")
_WEEKDAY = re.compile(r"^(?:mo|tu|we|th|fr|sa|su|di|mi|do|so|пн|вт|ср|чт|пт|сб|вс)[a-z]*\.?,?\s+")
_NUMERIC = re.compile(r"(\d{1,4}) ?([./ -]) ?(\d{1,2}) ?\2 ?(\d{1,4})\.?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{6})?")
_WORDS = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d]+)")

Readings = tuple[date | None, date | None]  # with the day first, and with the month first


@lru_cache(maxsize=8192)
def readings(text: str) -> Readings:
    if len(text) > _MAX_LENGTH:
        return None, None
    text = _WEEKDAY.sub("", _TIME.sub("", " ".join(text.casefold().split()).lstrip("'")))
    day = None
    if compact := _COMPACT.fullmatch(text):
        day = _day(*compact.groups())
    elif numeric := _NUMERIC.fullmatch(text):
        first, separator, middle, last = numeric.groups()
        if len(first) == 4:
            day = _day(first, middle, last)
        elif separator == ".":
            day = _day(last, middle, first)
        else:
            return _day(last, middle, first), _day(last, first, middle)
    else:
        found = _WORDS.findall(text)
        numbers = [number for number, _ in found if number]
        words = [word for _, word in found if word and word != "of"]
        if len(numbers) == 2 and len(words) == 1 and words[0] in _BY_NAME:
            year, of_month = numbers if len(numbers[0]) == 4 else reversed(numbers)
            day = _day(year, str(_BY_NAME[words[0]]), of_month)
    return day, day


def is_day(text: str) -> bool:
    return any(readings(text))


def is_month(word: str) -> bool:
    return word.casefold() in _BY_NAME


def shown_order(texts: Iterable[str]) -> set[bool]:
    """For each date that can be read only one way, whether its day comes first."""
    return {
        month_first is None for day_first, month_first in map(readings, texts) if bool(day_first) != bool(month_first)
    }


def is_ambiguous(text: str) -> bool:
    day_first, month_first = readings(text)
    return bool(day_first and month_first and day_first != month_first)


def read_day(text: str, day_first: bool | None = None) -> date:
    if day_first is None and is_ambiguous(text):
        raise InputError("The day and month of a date could be either way round. Write it like 2027-12-31.")
    one, other = readings(text)
    if day := (other or one) if day_first is False else (one or other):
        return day
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):  # a spreadsheet's count of days, from 1900 or 1904
        raise InputError("A date is a bare number. Format its column as dates, or write it like 2027-12-31.")
    raise InputError("A date cannot be read. Write it like 2027-12-31.")


def _day(year: str, month: str, day: str) -> date | None:
    full = int(year) + (0 if len(year) != 2 else 2000 if int(year) < 80 else 1900)
    if 1900 < full < 2200 and len(day) <= 2:
        with suppress(ValueError):
            return date(full, int(month), int(day))
    return None
