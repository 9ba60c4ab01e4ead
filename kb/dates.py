"""The names of months and weekdays, and the one reader of a written date. Finding it in a text is for the caller."""

import re
from contextlib import suppress
from datetime import date
from functools import cache
from typing import Literal

from babel.dates import get_day_names, get_month_names

from kb.errors import KbError

Readings = tuple[date | None, date | None]  # with the day first, and with the month first

_MAX_LENGTH = 60
_NOT_IN_BABEL = {"jänner": 1, "maerz": 3, "mrz": 3}
_TIME = re.compile(r"(?:[\s,]+(?:at |в |um )?|(?<=\d)t)\d\d?:\d\d.*|(?<=\d)(?:z|\+\d\d:\d\d)$|\s*г(?:ода|\.)?$")
_NUMERIC = re.compile(r"(\d{1,4}) ?([./ -]) ?(\d{1,2}) ?\2 ?(\d{1,4})\.?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{6})?")
_WORDS = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d]+)")


def months(language: str, context: Literal["format", "stand-alone"] = "format") -> list[str]:
    """In lower case, from January. Russian has "марта" in a date, and "март" alone."""
    return [get_month_names("wide", context, language)[number].lower() for number in range(1, 13)]


def weekdays(language: str, width: Literal["wide", "abbreviated"] = "wide") -> list[str]:
    """In lower case, from Monday."""
    return [get_day_names(width, "format", language)[number].lower() for number in range(7)]


def english_months() -> list[str]:
    """In full, and as people shorten them."""
    return [*months("en"), *(name[:3] for name in months("en")), "sept"]


def russian_months() -> list[str]:
    """A pattern for each, in any case."""
    names = months("ru", "stand-alone")
    return [f"{name}(?:ом|[аеу])?" if name[-1] == "т" else f"{name[:-1]}[{name[-1]}яюе]м?" for name in names]


@cache
def _month_numbers() -> dict[str, int]:
    """By three or more first letters of a name. German is here for banks' files."""
    lists = months("en"), months("de"), months("ru"), months("ru", "stand-alone")
    numbers = {name: number for names in lists for number, name in enumerate(names, 1)} | _NOT_IN_BABEL
    return {name[:length]: number for name, number in numbers.items() for length in range(3, len(name) + 1)}


@cache
def _weekday() -> re.Pattern[str]:
    starts = (name[:2] for language in ("en", "de", "ru") for name in weekdays(language, "abbreviated"))
    return re.compile(rf"^(?:{'|'.join(starts)})[a-z]*\.?,?\s+")


def is_month(word: str) -> bool:
    return word.casefold() in _month_numbers()


def month_number(word: str) -> int:
    """Of digits, or of a word in lower case that is known to be a month."""
    return int(word) if word.isdecimal() else _month_numbers()[re.sub("^ма[ею]", "май", word)[:3]]


def day_of(year: str, month: str, day: str, since: int = 1980) -> date | None:
    """None where there is no such day. A year of two digits is one of the hundred that begin with `since`."""
    with suppress(ValueError, OverflowError):
        full = since + (int(year) - since) % 100 if len(year) == 2 else int(year)
        return date(full, month_number(month), int(day)) if len(day) <= 2 else None
    return None


def readings(text: str, since: int = 1980) -> Readings:
    """Of a text that is one date and nothing more, but for a weekday before it and a time after it."""
    if len(text) > _MAX_LENGTH:
        return None, None
    text = _weekday().sub("", _TIME.sub("", " ".join(text.casefold().split()).lstrip("'")))
    day = None
    if compact := _COMPACT.fullmatch(text):
        day = day_of(compact[1], compact[2], compact[3])
    elif numeric := _NUMERIC.fullmatch(text):
        first, separator, middle, last = numeric.groups()
        if len(first) == 4:
            day = day_of(first, middle, last)
        elif separator == ".":
            day = day_of(last, middle, first, since)
        else:
            return day_of(last, middle, first, since), day_of(last, first, middle, since)
    else:
        found = _WORDS.findall(text)
        numbers = [number for number, _ in found if number]
        words = [word for _, word in found if word and word != "of"]
        if len(numbers) == 2 and len(words) == 1 and is_month(words[0]):
            year, of_month = numbers if len(numbers[0]) == 4 else reversed(numbers)
            day = day_of(year, words[0], of_month, since)
    return day, day


def one_day(text: str, found: Readings, day_first: bool | None = None) -> date:
    """The reading of `text` that is meant. With no word on the order, a date that has two is refused."""
    one, other = found
    if day_first is None and one and other and one != other:
        raise KbError("The day and month of a date could be either way round. Write it like 2027-12-31.")
    if day := (other or one) if day_first is False else (one or other):
        return day
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):  # a spreadsheet's count of days, from 1900 or 1904
        raise KbError("A date is a bare number. Format its column as dates, or write it like 2027-12-31.")
    raise KbError("A date cannot be read. Write it like 2027-12-31.")
