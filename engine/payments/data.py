"""What a payment's case holds."""

from enum import StrEnum

from engine.base import Value
from engine.core.calibration.curve import Threshold
from engine.formats.bank.statement import Movement
from engine.payments.records import Match, Ranking


class PaymentState(StrEnum):
    RECEIVED = "received"
    PARSED = "parsed"
    CANDIDATES = "candidates"
    NEEDS_REVIEW = "needs_review"
    AUTO_MATCHED = "auto_matched"
    MATCHED = "matched"  # by a person
    SET_ASIDE = "set_aside"  # a person's word that the line needs no posting
    POSTED = "posted"
    VERIFIED = "verified"
    TAKEN_BACK = "taken_back"  # with its whole statement: only its history is left


OPEN = frozenset({PaymentState.PARSED, PaymentState.NEEDS_REVIEW})
READY = frozenset({PaymentState.AUTO_MATCHED, PaymentState.MATCHED})
BOOKED = frozenset({PaymentState.POSTED, PaymentState.VERIFIED})


class Payment(Value):
    movement: Movement
    statement: int
    entry: int = 0  # the sum of the collective entry that it is a part of
    resembles: str = ""  # an earlier case that may be this very payment
    threshold_version: int = 0
    ranking: Ranking = Ranking()
    threshold: Threshold | None = None  # as it was when the machine decided
    fingerprints: dict[str, str] = {}  # noqa: RUF012 - pydantic copies defaults
    match: Match | None = None
    matched_by: str = ""  # empty for an automatic match
    posting: int = 0  # how often it has been posted and reversed, which is part of its idempotency key
    batch: str = ""  # the case that posted it
    automatic: Match | None = None  # what the machine matched, kept even after a person has changed it
    held: bool = False  # a person has undone a decision, so the machine only proposes from here on
    note: str = ""  # why a person undid it or set it aside
    seconds: int = 0  # that people have spent on it in the window

    @property
    def is_untouched(self) -> bool:
        """No person has undone a decision on it, and it resembles no earlier payment."""
        return not (self.held or self.posting or self.resembles)
