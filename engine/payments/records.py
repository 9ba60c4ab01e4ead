"""What statements, matching and posting pass between them. Amounts are in minor units."""

from typing import NamedTuple

from engine.base import Value
from engine.formats.bank.statement import Movement


class PastPayment(Value):
    """A payment with the numbers of the invoices that it is known to have paid; none where it paid no invoice."""

    movement: Movement
    invoices: tuple[str, ...]


class StatementLine(NamedTuple):
    key: str
    movement: Movement
    entry: int  # as in `Payment`
    like: str  # the case that it was taken for, or that it may repeat


class Share(Value):
    document: int
    number: str
    amount: int  # in the document's currency


class Match(Value):
    """What a payment settles. What the shares leave goes to `account`, else to `party`'s credit, else to suspense."""

    shares: tuple[Share, ...] = ()
    party: str = ""
    fee: int = 0  # kept by a bank on the way, and booked as our cost
    account: str = ""
    worth: int | None = None  # a person's figure for the payment in the documents' currency, where that is another


class Proposal(Value):
    match: Match
    score: float  # from 0 to 1
    why: tuple[str, ...]  # codes, the weightiest first


class Ranking(Value):
    proposals: tuple[Proposal, ...] = ()  # the best first
    margin: float = 0  # the best one's lead over the second
    doubts: tuple[str, ...] = ()  # codes of what needs a person whatever the score

    @property
    def score(self) -> float:
        return self.proposals[0].score if self.proposals else 0
