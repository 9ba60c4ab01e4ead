"""What the log and its case show of a payment."""

from collections.abc import Mapping
from dataclasses import dataclass

from audit.record import Record
from engine.ledger.records import Document
from engine.payments.data import Payment


@dataclass(frozen=True)
class PaymentFacts:
    received: Record
    ranked: Record | None  # the latest, as is the next
    decided: Record | None
    earlier: tuple[Record, ...]  # decisions that the latest replaced
    since: tuple[Record, ...]  # what people and batches have done after it
    batch: str


@dataclass(frozen=True)
class PaymentTexts:
    payment: Payment
    items: Mapping[int, Document]  # all that its match and proposals name
