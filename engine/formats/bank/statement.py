"""What every format's reader gives. Amounts are in minor units."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date

from engine.base import InputError, Note, Value
from engine.formats.notes import located
from engine.formats.tables.coverage import Coverage
from engine.formats.tables.sheets import MAX_ROWS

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


@dataclass(frozen=True)
class Statement:
    format: str
    movements: tuple[Movement, ...]
    imbalances: tuple[Imbalance, ...] = ()
    notes: tuple[Note, ...] = ()  # what was left out or taken on trust, for the person who imports
    coverage: Coverage | None = None  # of a table


@dataclass
class Collector:
    """A statement while it is being read."""

    file: str
    movements: list[Movement] = field(default_factory=list)
    imbalances: list[Imbalance] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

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

    def cut_short(self) -> InputError:
        return InputError("{file} ends in the middle of a statement. Download it again.", file=self.file)

    def statement(self, format: str, coverage: Coverage | None = None) -> Statement:
        return Statement(format, tuple(self.movements), tuple(self.imbalances), tuple(self.notes), coverage)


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
