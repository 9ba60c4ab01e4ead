"""How the books stood with the bank when a month was closed. It is signed with the close, and opens its report."""

from datetime import date
from operator import not_

from pydantic import Field

from engine.base import Value
from engine.books.reconciliation.records import Reconciliation


class UnpostedSum(Value):
    """Statement lines in one currency that are not in the ledger. Money in and money out never cancel out."""

    currency: str
    count: int
    received: int
    paid: int
    earlier: int  # how many of them are of earlier months


class TakenBack(Value):
    """An import that had lines of these months, which no other statement has."""

    number: int
    by: str
    count: int


class Standing(Value):
    banks: tuple[Reconciliation, ...] = ()  # without the lines behind their causes
    unposted: tuple[UnpostedSum, ...] = ()  # up to the month's end
    corrections: int = 0  # that wait. An entry that waits for its worth is named as left out
    locks_from: date | None = None  # the first of the earlier months that only this close locks
    early: bool = False  # the month is not over
    # One person's word keeps these out of the months that the close locks. Repeats are not among them.
    set_aside: int = Field(default=0, exclude_if=not_)  # statement lines
    taken_back: tuple[TakenBack, ...] = Field(default=(), exclude_if=not_)

    @property
    def unposted_count(self) -> int:
        return sum(each.count for each in self.unposted)

    @property
    def compared(self) -> list[Reconciliation]:
        return [each for each in self.banks if each.bank is not None]

    @property
    def differing(self) -> list[Reconciliation]:
        return [each for each in self.banks if each.difference]

    @property
    def unreplaced(self) -> tuple[TakenBack, ...]:
        """Where every account ties without them, they were the wrong files."""
        return () if self.banks and all(each.ties for each in self.banks) else self.taken_back

    @property
    def needs_reason(self) -> bool:
        return any(each.needs_reason for each in self.banks) or bool(self.unposted or self.set_aside or self.unreplaced)

    @property
    def reasons(self) -> list[str]:
        """What the signer knew, for the audit log."""
        known = {
            "bank_differs": self.differing or any(each.only_seems_to_agree for each in self.banks),
            "statement_missing": self.unreplaced or any(each.missing for each in self.banks),
            "balance_typed": any(each.typed for each in self.banks),
            "lines_unposted": self.unposted or self.set_aside,
            "bank_not_compared": not self.compared,
            "month_not_over": self.early,
        }
        return [code for code, found in known.items() if found]
