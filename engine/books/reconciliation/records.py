"""What a reconciliation says. Amounts are in minor units of the bank account's currency."""

from datetime import date
from typing import Literal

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
LISTED = 100


class Item(Value):
    """A statement's line, or an entry in the books."""

    date: date
    amount: int  # its part of the difference
    what: str = ""
    case: str = ""
    entry: int | None = None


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

    @property
    def difference(self) -> int | None:
        """The bank's balance less the books'."""
        return None if self.bank is None else self.bank - self.books

    @property
    def to_clear(self) -> int:
        """The difference without what is only a matter of days. Zero also where the bank's balance is not known."""
        timing = sum(each.amount for each in self.causes if each.kind in TIMING)
        return 0 if self.difference is None else self.difference - timing

    def cause(self, kind: CauseKind) -> Cause:
        return next((each for each in self.causes if each.kind == kind), Cause(kind=kind, amount=0))
