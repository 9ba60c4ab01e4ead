"""What statements, matching and posting pass between them. Amounts are in minor units."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from operator import not_
from typing import NamedTuple

from pydantic import Field

from engine.base import Value
from engine.core.calibration.curve import Trial
from engine.formats.bank.statement import Movement


class PastPayment(Value):
    """A payment with the numbers of the invoices that it is known to have paid; none where it paid no invoice."""

    movement: Movement
    invoices: tuple[str, ...]


class KnownPayer(NamedTuple):
    """A person has matched a payment from this payer to this customer."""

    counterparty: str
    party: str
    bank_account: str = ""
    reference: str = ""
    amount: int = 0
    currency: str = ""
    fee: int = 0
    documents: tuple[int, ...] = ()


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
    # Left out where there is none, so that an earlier match keeps the text that was signed.
    vat_rate: Decimal | None = Field(default=None, exclude_if=not_)  # percent, within what goes to `account`
    vat_account: str = Field(default="", exclude_if=not_)  # filled in when it is accepted
    currency: str = Field(default="", exclude_if=not_)  # of the worth, for a transfer to an account in another currency

    @property
    def is_booking(self) -> bool:
        """Whether it books the whole payment to an account, and says nothing else."""
        return bool(self.account) and self == Match(party=self.party, account=self.account, vat_rate=self.vat_rate)


class Basis(Value):
    """The rule that proposes a booking, or else the payment that a person last booked so."""

    rule: int = 0
    case: str = ""
    day: date | None = None
    sure: bool = False

    def proposal(self, match: Match, why: tuple[str, ...]) -> "Proposal":
        return Proposal(match=match, score=0.9 if self.sure else 0.5, why=why, basis=self)


class Proposal(Value):
    match: Match
    score: float  # from 0 to 1
    why: tuple[str, ...]  # codes, the weightiest first
    basis: Basis | None = Field(default=None, exclude_if=not_)  # of a booking, which is worked out when it is asked for


class Ranking(Value):
    proposals: tuple[Proposal, ...] = ()  # the best first
    margin: float = 0  # the best one's lead over the second
    doubts: tuple[str, ...] = ()  # codes of what needs a person whatever the score
    certain: bool = Field(default=False, exclude_if=not_)  # see `certainty`
    kind: str = Field(default="", exclude_if=not_)  # where a plain rule finds the first proposal

    @property
    def score(self) -> float:
        return self.proposals[0].score if self.proposals else 0


def trial(score: float, margin: float, doubts: Sequence[str], kind: str, *, right: bool) -> Trial:
    """A doubted one counts among all payments, and nothing but its kind can admit it."""
    if doubts:
        return Trial(score=-1, margin=-1, right=right and bool(kind), kind=kind)
    return Trial(score=score, margin=margin, right=right, kind=kind)
