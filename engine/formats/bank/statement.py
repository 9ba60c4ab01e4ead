"""What every format's reader gives. Amounts are in minor units."""

from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date, timedelta

from engine.base import InputError, Note, Value
from engine.formats.notes import located
from engine.formats.tables.coverage import Coverage
from engine.formats.tables.sheets import MAX_ROWS

DAY = timedelta(1)
MAX_TEXT = 2000  # of a name or a reference; the longest that a format allows is shorter
_NO_REFERENCE = frozenset(["NONREF", "NOTPROVIDED", "NOT PROVIDED", "NOREF", "NULL"])


class Movement(Value):
    """One line of a bank statement."""

    id: str = ""  # the bank's, where the file has one
    date: date
    amount: int  # as booked on the account: money in is positive
    currency: str
    counterparty: str = ""
    reference: str = ""
    bank_account: str = ""  # the counterparty's
    tax_id: str = ""
    own_account: str = ""
    fee: int = 0  # what the statement says that the bank kept
    parts: tuple["Movement", ...] = ()  # the payments of a batch that was booked as one line; they add up to it


class Imbalance(Value):
    """Opening balance plus movements is not the closing balance."""

    account: str
    currency: str
    opening: int
    net: int
    closing: int


class Period(Value):
    """The days of one account that a file covers, and the bank's balance at the end of those that it tells."""

    account: str  # as in its movements
    currency: str
    first: date  # the day after `last`, for a balance that stands alone
    last: date
    balances: dict[date, int]


@dataclass(frozen=True)
class Statement:
    format: str
    movements: tuple[Movement, ...]
    imbalances: tuple[Imbalance, ...] = ()
    notes: tuple[Note, ...] = ()  # what was left out or taken on trust, for the person who imports
    coverage: Coverage | None = None  # of a table
    periods: tuple[Period, ...] = ()
    number: str = ""  # of its account, where a table has it above the rows or on each of them


@dataclass
class Collector:
    """A statement while it is being read."""

    file: str
    movements: list[Movement] = field(default_factory=list)
    imbalances: list[Imbalance] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    periods: list[Period] = field(default_factory=list)
    number: str = ""

    def limit(self, count: int) -> None:
        if count > MAX_ROWS:
            raise InputError("{file} has more than {limit} rows. Split it.", file=self.file, limit=MAX_ROWS)

    def add(self, movement: Movement) -> None:
        if any(max(len(each.reference), len(each.counterparty)) > MAX_TEXT for each in (movement, *movement.parts)):
            raise InputError("A name or a reference can have up to {limit} characters.", limit=MAX_TEXT)
        self.movements.append(movement)

    def at_line(self, line: int) -> AbstractContextManager[None]:
        return located("{file}, line {line}: {cause}", file=self.file, line=line)

    def check(
        self, account: str, currency: str, opening: int | None, closing: int | None, movements: Sequence[Movement]
    ) -> None:
        net = sum(movement.amount for movement in movements)
        if opening is not None and closing is not None and opening + net != closing:
            found = Imbalance(account=account, currency=currency, opening=opening, net=net, closing=closing)
            self.imbalances.append(found)

    def cover(
        self,
        account: str,
        currency: str,
        movements: Sequence[Movement],
        opening: int | None = None,
        closing: int | None = None,
        first: date | None = None,
        last: date | None = None,
    ) -> None:
        """`first` and `last` are as the file states them. Either balance gives those of all the days between."""
        moved = Counter[date]()
        for each in movements:
            moved[each.date] += each.amount
        last = last if last and last >= min(moved, default=last) else max(moved, default=None)
        if not last:
            return
        first = first if first and first <= min(last, max(moved, default=last)) else min([last, *moved])
        balances: dict[date, int] = {}
        if opening is None and closing is not None:
            opening = closing - moved.total()
        if opening is not None:
            balances[first - DAY] = opening
            for day in sorted({*moved, last}):
                opening += moved[day]
                if day <= last:
                    balances[max(day, first - DAY)] = opening
            balances[last] += 0 if closing is None else closing - opening
        days = {"first": min([first, *moved]), "last": max([last, *moved])}
        self.periods.append(Period(account=account, currency=currency, balances=balances, **days))

    def balance_on(self, account: str, currency: str, day: date, amount: int) -> None:
        """One that the file's movements may not lead to, such as that of the day of the download."""
        self.periods.append(
            Period(account=account, currency=currency, first=day + DAY, last=day, balances={day: amount})
        )

    def cut_short(self) -> InputError:
        return InputError("{file} ends in the middle of a statement. Download it again.", file=self.file)

    def statement(self, format: str, coverage: Coverage | None = None) -> Statement:
        told = tuple(self.imbalances), tuple(self.notes), coverage, tuple(self.periods), self.number
        return Statement(format, tuple(self.movements), *told)


def first_day(opened: date | None, movements: Sequence[Movement]) -> date | None:
    """Banks date an opening balance on the statement's first day, or on the last day of the statement before."""
    return opened and (opened if any(each.date <= opened for each in movements) else opened + DAY)


def stated(reference: str | None) -> str:
    """Without the words that formats use for "none"."""
    text = " ".join((reference or "").split())
    return "" if text.upper() in _NO_REFERENCE else text


def joined(*texts: str | None) -> str:
    """Each text that says something new."""
    whole = ""
    for text in map(stated, texts):
        if f" {text} " not in f" {whole} ":
            whole = f"{whole} {text}".strip()
    return whole
