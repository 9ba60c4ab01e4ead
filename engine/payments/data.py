"""What a payment's case holds."""

from engine.calibration.curve import Threshold
from engine.payments.records import Match, Movement, Ranking
from engine.values import Value

# `matched` is a person's match, and `set_aside` a person's word that the line needs no posting.
READY = frozenset({"auto_matched", "matched"})
BOOKED = frozenset({"posted", "verified"})


class Payment(Value):
    movement: Movement
    statement: int
    ranking: Ranking = Ranking()
    threshold: Threshold | None = None  # as it was when the machine decided
    fingerprints: dict[str, str] = {}  # noqa: RUF012 - pydantic copies defaults
    match: Match | None = None
    matched_by: str = ""  # empty for an automatic match
    posting: int = 0  # how often it has been posted and reversed, which is part of its idempotency key
    batch: str = ""  # the case that posted it
