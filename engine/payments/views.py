"""What people are shown of payments: a row, a page of rows, one in full, and how a run ended."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.core.calibration.thresholds import Choice
from engine.core.workflow import Case
from engine.formats.bank.statement import Movement
from engine.ledger.records import Document
from engine.payments.booking.adviser import is_sure
from engine.payments.data import OPEN, Payment, PaymentState
from engine.payments.records import Match, Proposal


@dataclass(frozen=True)
class PaymentRow:
    id: str
    state: PaymentState
    revision: int
    reasons: tuple[str, ...]
    movement: Movement
    match: Match | None
    matched_by: str  # empty for an automatic match
    best: Proposal | None  # its invoices as of the last run
    sure: bool  # it waits, and can be confirmed with others

    @property
    def invoices(self) -> tuple[str, ...]:
        """The numbers that it is matched to, or else those of its best proposal."""
        return tuple(share.number for share in self.target.shares)

    @property
    def target(self) -> Match:
        return self.match or (self.best.match if self.best else Match())


@dataclass(frozen=True)
class PaymentView(PaymentRow):
    payment: Payment
    proposals: tuple[Proposal, ...]  # that fit what is open now, the best first
    items: dict[int, Document]  # of the match and the proposals, with what is open to this payment
    actions: frozenset[str]  # of accept_match, unmatch, set_aside and reverse, what its state allows
    content: str  # a digest of all that `approve` would sign
    accounts: dict[str, str]  # the names of those that its match and proposals book to

    def currency_of(self, match: Match) -> str:
        """That of its shares, its fee and what is left."""
        return (
            self.items[match.shares[0].document].currency if match.shares else match.currency or self.movement.currency
        )


@dataclass(frozen=True)
class PaymentPage:
    rows: list[PaymentRow]
    first: int  # the place of the first row in its list
    counts: dict[str, int]  # of every list
    unranked: int  # lines that a matching run has yet to reach
    invoices: int  # in the books, with the bills
    currency: str


def row_of(case: Case[Payment], proposals: Sequence[Proposal]) -> PaymentRow:
    payment, state = case.data, PaymentState(case.state)
    head = case.id, state, case.revision, case.reasons, payment.movement
    if state == PaymentState.TAKEN_BACK:  # its data keeps the match and the proposals, for an auditor
        return PaymentRow(*head, None, "", None, False)
    best = next(iter(proposals), None)
    sure = state in OPEN and is_sure(payment, payment.ranking, best)
    return PaymentRow(*head, payment.match, payment.matched_by, best, sure)


@dataclass(frozen=True)
class Matched:
    counts: dict[str, int]  # by state, once the run is over
    choice: Choice | None  # of a level for automatic matches
    stale: tuple[str, ...]  # what has changed since it was measured
    sure: int  # of the lines that wait
    supported: str | None  # a level that people's decisions have come to recommend

    @property
    def automatic(self) -> bool:
        return bool(self.choice and self.choice.threshold)
