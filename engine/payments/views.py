"""Payments as lists and screens show them."""

from dataclasses import dataclass

from engine.core.workflow.definition import Case
from engine.formats.bank.movement import Movement
from engine.ledger.records import OpenItem
from engine.payments.data import TAKEN_BACK, Payment
from engine.payments.records import Match, Proposal


@dataclass(frozen=True)
class PaymentRow:
    id: str
    state: str
    revision: int
    reasons: tuple[str, ...]
    movement: Movement
    match: Match | None
    matched_by: str  # empty for an automatic match
    best: Proposal | None  # as of the last run

    @property
    def invoices(self) -> tuple[str, ...]:
        """The numbers that it is matched to, or else those of its best proposal."""
        match = self.match or (self.best.match if self.best else Match())
        return tuple(share.number for share in match.shares)


@dataclass(frozen=True)
class PaymentView(PaymentRow):
    payment: Payment
    proposals: tuple[Proposal, ...]  # that fit what is open now, the best first
    items: dict[int, OpenItem]  # of the match and the proposals, with what is open to this payment
    actions: frozenset[str]  # of accept_match, unmatch, set_aside and reverse, what its state allows
    content: str  # a digest of all that `approve` would sign


def row_of(case: Case[Payment]) -> PaymentRow:
    payment = case.data
    if case.state == TAKEN_BACK:  # its data keeps the match and the proposals, for an auditor
        return PaymentRow(case.id, case.state, case.revision, case.reasons, payment.movement, None, "", None)
    best = next(iter(payment.ranking.proposals), None)
    return PaymentRow(
        case.id, case.state, case.revision, case.reasons, payment.movement, payment.match, payment.matched_by, best
    )
