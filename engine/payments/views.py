"""Payments as lists and screens show them."""

from dataclasses import dataclass

from engine.core.workflow import Case
from engine.formats.bank.movement import Movement
from engine.ledger.records import Document
from engine.payments.data import Payment, PaymentState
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
    items: dict[int, Document]  # of the match and the proposals, with what is open to this payment
    actions: frozenset[str]  # of accept_match, unmatch, set_aside and reverse, what its state allows
    content: str  # a digest of all that `approve` would sign
    account: str  # the name of the one that its match books the rest to

    def currency_of(self, match: Match) -> str:
        """That of its shares, its fee and what is left."""
        return self.items[match.shares[0].document].currency if match.shares else self.movement.currency


@dataclass(frozen=True)
class PaymentPage:
    rows: list[PaymentRow]
    first: int  # the place of the first row in its list
    counts: dict[str, int]  # of every list
    unranked: int  # lines that a matching run has yet to reach
    invoices: int  # in the books, with the bills
    currency: str


def row_of(case: Case[Payment]) -> PaymentRow:
    payment, state = case.data, PaymentState(case.state)
    head = case.id, state, case.revision, case.reasons, payment.movement
    if state == PaymentState.TAKEN_BACK:  # its data keeps the match and the proposals, for an auditor
        return PaymentRow(*head, None, "", None)
    return PaymentRow(*head, payment.match, payment.matched_by, next(iter(payment.ranking.proposals), None))
