"""What a CSV or XLSX statement says of itself: its account's number, its days, and the balance on each."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from engine.formats.bank.statement import Collector, Movement, first_day
from engine.formats.days import readings
from engine.formats.tables.table import Table

_DAY = re.compile(r"\b(?:\d{1,4}[./-]\d\d?[./-]\d{2,4}|\d\d?\.? [^\W\d]{3,9}\.?,? \d{4}|[A-Za-z]{3,9} \d\d?,? \d{4})")
_NUMBERS = (  # an IBAN; a Russian account that is not the bank's own; whatever is called the account's number
    re.compile(r"\b([A-Z]{2}\d\d(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){3,7}(?: \d{1,3})?))\b"),
    re.compile(r"(?<!\d)(4\d{4}[ .]?\d{3}[ .]?\d[ .]?\d{4}[ .]?\d{7})(?!\d)"),
    re.compile(r"(?:account|konto)(?: ?(?:number|nummer|no\.?|#))?[\s:;]+([*xX]{2,}\d{4,}|\d{7,})\b", re.I),
)
_REACH = timedelta(100)  # a day further from every payment is that of something else, such as the account's opening
_Lines = Sequence[tuple[Movement, int | None]]  # each with the running balance after it


class Stated(NamedTuple):
    amount: int
    text: str  # of its row, which may have its day


def cover(table: Table, accounts: Sequence[_Lines], ends: Mapping[str, Stated], into: Collector) -> None:
    """`ends` has the `opening` and the `closing` balance, where labelled rows state them."""
    above = [" ; ".join(filter(None, row.cells))[:500] for row in table.preamble]
    named = ({"".join(found.split()) for text in above for found in each.findall(text)} for each in _NUMBERS)
    numbers = next(filter(None, named), set())
    into.number = numbers.pop() if len(numbers) == 1 else into.number
    for lines in accounts:
        movements = [movement for movement, _ in lines]
        own, days = (movements[0].own_account, movements[0].currency), [each.date for each in movements]
        first, last = next(filter(all, (_around(text, min(days), max(days)) for text in above)), (None, None))
        opening, closing = ends.get("opening"), ends.get("closing")
        opened = _around(opening.text, min(days), max(days))[0] if opening else None
        closed = _around(closing.text, min(days), max(days))[1] if closing else None
        if closing and closed and last and closed > last:
            into.balance_on(*own, closed, closing.amount)
            closing = None
        start, between = _running(lines)
        stated = opening.amount if opening else start, closing.amount if closing else None
        into.cover(*own, movements, *stated, first or first_day(opened, movements), last or closed)
        if between and not closing:
            period = into.periods.pop()
            into.periods.append(period.but(balances=period.balances | between | {period.last: between[max(between)]}))


def _around(text: str, first: date, last: date) -> tuple[date | None, date | None]:
    """The nearest days in the text that are not after `first`, and not before `last`."""
    days = [day for found in _DAY.findall(text) for day in readings(found) if day]
    before = max((day for day in days if first - _REACH <= day <= first), default=None)
    return before, min((day for day in days if last <= day <= last + _REACH), default=None)


def _running(lines: _Lines) -> tuple[int | None, dict[date, int]]:
    """The opening balance; and each day's, unless the rows are one chain from which they follow."""
    if chain := _chain(lines):
        return chain[0], {}
    by_day: dict[date, list[tuple[Movement, int | None]]] = {}
    for line in lines if lines[0][0].date <= lines[-1][0].date else lines[::-1]:
        by_day.setdefault(line[0].date, []).append(line)
    opening, held, balances = None, 0, {}
    for day, own in sorted(by_day.items()):
        held += sum(movement.amount for movement, _ in own)
        if stated := [balance for _, balance in own if balance is not None]:
            end = (_chain(own) or stated)[-1]
            opening, held = end - held if opening is None else opening, end
        if opening is not None:
            balances[day] = held
    return opening, balances


def _chain(lines: _Lines) -> tuple[int, int] | None:
    """The balance before and after them, if each leads to another, however they are sorted."""
    stated = [(balance - movement.amount, balance) for movement, balance in lines if balance is not None]
    before, after = Counter(each for each, _ in stated), Counter(each for _, each in stated)
    if len(stated) < len(lines) or (before - after).total() != 1:
        return None
    return min(before - after), min(after - before)
