"""A day as it is typed in a page of the knowledge base."""

import re
from contextlib import suppress
from datetime import date, datetime

from kb.errors import KbError

_NUMERIC_DAY = re.compile(r"(\d{1,4})([./-]) ?(\d{1,2})\2 ?(\d{1,4})(?:[ T]\d\d?:\d\d.*| ?г\.?)?")
_NAMED_MONTH = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d %b %y")


def parse_day(text: str) -> date:
    """Year first, day first with dots, or a month in words. Other orders only where they can mean one day."""
    days = set()
    if match := _NUMERIC_DAY.fullmatch(text.strip()):
        first, separator, middle, last = match.groups()
        year = "20" + last if len(last) == 2 else last
        orders = [(first, middle, last)] if len(first) == 4 else [(year, middle, first)]
        if len(first) < 4 and separator != ".":
            orders.append((year, first, middle))
        for order in orders:
            with suppress(ValueError):
                days.add(datetime.strptime(" ".join(order), "%Y %m %d").date())
    for spelling in _NAMED_MONTH:
        with suppress(ValueError):
            days.add(datetime.strptime(re.sub(r"[\s,.-]+", " ", text.strip()), spelling).date())
    if len(days) > 1:
        raise KbError("The day and month of a date could be either way round. Write it like 2027-12-31.")
    if re.fullmatch(r"\d{5}", text.strip()):  # a spreadsheet's count of days, from 1900 or 1904
        raise KbError("A date is a bare number. Format its column as dates, or write it like 2027-12-31.")
    if not days:
        raise KbError("A date cannot be read. Write it like 2027-12-31.")
    return days.pop()
