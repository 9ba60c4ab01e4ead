"""What the log shows of a close or a reopening."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.record import Record
from engine.books.close.data import Close
from engine.core.workflow.definition import Case


@dataclass(frozen=True)
class CloseFacts:
    opened: Record
    proposed: Record  # the last record to change the content
    signed: Record | None
    outcomes: tuple[Record, ...]


def facts(case: Case[Close] | None, records: Sequence[Record]) -> CloseFacts:
    proposed = next((each for each in reversed(records) if each.step == "close_edit"), records[0])
    signed = next((each for each in records if each.step in ("close_approve", "reopen_approve")), None)
    outcomes = tuple(each for each in records if each.step in ("verify", "close_report", "close_void", "close_undo"))
    return CloseFacts(records[0], proposed, signed, outcomes)
