"""What the log shows of a batch."""

from dataclasses import dataclass

from audit.record import Record


@dataclass(frozen=True)
class BatchFacts:
    prepared: Record
    signed: Record | None
    outcomes: tuple[Record, ...]  # each reading back, or the voiding
