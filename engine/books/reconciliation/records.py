"""What a reconciliation says. Amounts are in minor units of the bank account's currency.

A close's signature covers these, so a field with `exclude_if` stays out of what was signed without it.
"""

from datetime import date
from operator import not_
from typing import Literal

from pydantic import Field

from engine.base import Value

CauseKind = Literal[
    "unposted",  # statement lines that wait for a match or a signature
    "set_aside",
    "not_on_statement",  # entries in the books that no statement holds
    "wrong_account",  # booked on another bank account than their statement's
    "in_transit",  # a transfer between own accounts that only one of the two banks has booked by the day
    "other_day",  # the bank and the books both have it, one of them after the day
    "opening",  # the books differed already when the first statement began
    "jump",  # the bank's balance moved on days that no statement covers
    "unexplained",
]
TIMING: tuple[CauseKind, ...] = ("in_transit", "other_day")  # these need nobody to do anything
LACKING: tuple[CauseKind, ...] = ("unposted", "set_aside")  # the bank's lines that no entry is known to have
LISTED = 100


class Item(Value):
    """A statement's line, or an entry in the books."""

    date: date
    amount: int  # its part of the difference
    what: str = ""
    case: str = ""
    entry: int | None = None  # for a line that is not posted, one that may have it already


class Cause(Value):
    kind: CauseKind
    amount: int  # its part of the difference
    count: int = 0  # of lines, entries or gaps
    items: tuple[Item, ...] = ()  # the first `LISTED`


class Gap(Value):
    """Days that no statement covers. Both are included."""

    first: date
    last: date
    jump: int | None = None  # how far the bank's balance moved meanwhile, where balances on both sides tell
    missing: bool = Field(default=False, exclude_if=not_)  # by a jump, or by the account's habits, money moved then


class TypedBalance(Value):
    day: date
    amount: int
    by: str


class Reconciliation(Value):
    """One bank account in one currency, at the end of a day."""

    account: str  # empty, as is the name, for statements whose account nobody has said yet
    name: str
    currency: str
    bank: int | None  # None where nothing states a balance
    as_of: date | None = None  # the day of `bank`: earlier than the one asked for if the statements end before it
    books: int
    causes: tuple[Cause, ...] = ()  # they add up to `difference`, where there is one
    gaps: tuple[Gap, ...] = ()
    typed: tuple[TypedBalance, ...] = Field(default=(), exclude_if=not_)  # those on which `bank` rests
    overruled: tuple[TypedBalance, ...] = Field(default=(), exclude_if=not_)  # the month's that a file contradicts

    @property
    def difference(self) -> int | None:
        """The bank's balance less the books'."""
        return None if self.bank is None else self.bank - self.books

    @property
    def to_clear(self) -> int:
        """The difference without what is only a matter of days. Zero also where the bank's balance is not known."""
        timing = sum(each.amount for each in self.causes if each.kind in TIMING)
        return 0 if self.difference is None else self.difference - timing

    @property
    def missing(self) -> list[Gap]:
        return [each for each in self.gaps if each.missing]

    @property
    def is_timing(self) -> bool:
        """Whether it differs, and only by a matter of days."""
        return bool(self.difference) and all(each.kind in TIMING for each in self.causes if each.amount)

    @property
    def only_seems_to_agree(self) -> bool:
        """The balances are equal, but thanks to what nothing explains or to a person's word against the lines."""
        kinds = {each.kind for each in self.causes if each.amount} - {*TIMING}
        return self.difference == 0 and bool(kinds if self.typed else kinds & {"unexplained"})

    @property
    def falls_short(self) -> bool:
        """Whether `bank` is of an earlier day than the one asked for."""
        return any(self.as_of and self.as_of < each.first for each in self.gaps)

    @property
    def needs_reason(self) -> bool:
        """To close the month. Lines that are not posted need one too."""
        return bool(self.difference or self.only_seems_to_agree or self.missing)

    @property
    def ties(self) -> bool:
        return self.bank is not None and not (self.needs_reason or self.falls_short)

    def cause(self, kind: CauseKind) -> Cause:
        return next((each for each in self.causes if each.kind == kind), Cause(kind=kind, amount=0))
