"""How the books stood with the bank when a month was closed. It is signed with the close, and opens its report."""

from datetime import date

from engine.base import Value
from engine.books.reconciliation.records import Reconciliation


class UnpostedSum(Value):
    """Statement lines in one currency that are not in the ledger. Money in and money out never cancel out."""

    currency: str
    count: int
    received: int
    paid: int
    earlier: int  # how many of them are of earlier months


class Standing(Value):
    banks: tuple[Reconciliation, ...] = ()  # without the lines behind their causes
    unposted: tuple[UnpostedSum, ...] = ()  # up to the month's end
    corrections: int = 0  # that wait. An entry that waits for its worth is named as left out
    locks_from: date | None = None  # the first of the earlier months that only this close locks
    early: bool = False  # the month is not over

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
    def needs_reason(self) -> bool:
        return bool(self.differing or self.unposted)

    @property
    def reasons(self) -> list[str]:
        """What the signer knew, for the audit log."""
        known = {
            "bank_differs": self.differing,
            "lines_unposted": self.unposted,
            "bank_not_compared": not self.compared,
            "month_not_over": self.early,
        }
        return [code for code, found in known.items() if found]
