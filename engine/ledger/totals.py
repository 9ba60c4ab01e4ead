"""A journal's line on a bank account that may be the total of several of a statement's. Nothing here writes."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, combinations, islice

from engine.ledger.twins import DAYS, BankLine, Side, differ, words

_NEAREST, _FEW = 12, 4  # any few of so many lines are tried
_Day = tuple[str, str, bool, int]  # an account, a currency, whether money came in, and the day


def totals(lines: Iterable[BankLine], journal: Iterable[Side]) -> list[tuple[list[BankLine], Side]]:
    """Lines near its day that add up to it: all of a day, all of a day with one reference, or a few. Each once."""
    days: dict[_Day, list[BankLine]] = defaultdict(list)
    for line in lines:
        days[_day(line)].append(line)
    wholes: dict[tuple[_Day, int], list[BankLine]] = {}
    for day, own in days.items():
        alike: dict[Hashable, list[BankLine]] = defaultdict(list, {None: own})
        for line in own:
            alike[words(line.text)].append(line)
        wholes |= {(day, sum(line.amount for line in same)): same for same in alike.values() if len(same) > 1}
    found, taken = [], set[BankLine]()
    for booked in (each for each in journal if not each.may_open):
        near = [_day(booked, offset) for offset in sorted(range(-DAYS, DAYS + 1), key=abs)]
        whole = (wholes[day, booked.amount] for day in near if (day, booked.amount) in wholes)
        for group in chain(whole, _few((line for day in near for line in days.get(day, ())), booked)):
            if taken.isdisjoint(group) and not all(differ(line, booked) for line in group):
                taken.update(group)
                found.append((sorted(group, key=lambda line: line.key), booked))
                break
    return found


def _day(side: Side, offset: int = 0) -> _Day:
    return side.account, side.currency, side.amount > 0, side.date.toordinal() + offset


def _few(near: Iterable[BankLine], booked: Side) -> Iterator[Sequence[BankLine]]:
    smaller = (line for line in islice(near, 10 * _NEAREST) if 0 < abs(line.amount) < abs(booked.amount))
    tried = list(islice(smaller, _NEAREST))
    for size in range(2, _FEW + 1):
        yield from (group for group in combinations(tried, size) if sum(e.amount for e in group) == booked.amount)
