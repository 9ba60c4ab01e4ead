"""What the log shows of a batch."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.record import Record
from engine.core.workflow.definition import Case
from engine.payments.batches.data import Batch


@dataclass(frozen=True)
class BatchFacts:
    prepared: Record
    signed: Record | None
    outcomes: tuple[Record, ...]  # each reading back, or the voiding


def facts(case: Case[Batch] | None, records: Sequence[Record]) -> BatchFacts:
    signed = next((record for record in records if record.step == "batch_approve"), None)
    return BatchFacts(records[0], signed, tuple(each for each in records if each.step in ("verify", "batch_void")))
