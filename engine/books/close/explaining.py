"""What the log shows of a close or a reopening."""

from dataclasses import dataclass

from audit.record import Record


@dataclass(frozen=True)
class CloseFacts:
    opened: Record
    proposed: Record  # the last record to change the content
    signed: Record | None
    outcomes: tuple[Record, ...]
