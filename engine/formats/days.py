"""Dates in files and fields. The order of day and month is a matter for a whole column."""

from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from engine.base import InputError
from kb import dates
from kb.errors import KbError


@lru_cache(maxsize=8192)
def readings(text: str) -> dates.Readings:
    """Only in the years that books can have."""
    one, other = (day if day and 1900 < day.year < 2200 else None for day in dates.readings(text))
    return one, other


def is_day(text: str) -> bool:
    return any(readings(text))


def shown_order(texts: Iterable[str]) -> set[bool]:
    """For each date that can be read only one way, whether its day comes first."""
    return {
        month_first is None for day_first, month_first in map(readings, texts) if bool(day_first) != bool(month_first)
    }


def is_ambiguous(text: str) -> bool:
    day_first, month_first = readings(text)
    return bool(day_first and month_first and day_first != month_first)


def read_day(text: str, day_first: bool | None = None) -> date:
    try:
        return dates.one_day(text, readings(text), day_first)
    except KbError as error:
        raise InputError(error.template) from None
