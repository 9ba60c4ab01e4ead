"""Closes and reopenings as a member of the workspace's workflows."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.record import Record
from engine.base import Person
from engine.books.close.data import SIGNED, Close
from engine.books.close.preview import CloseView
from engine.books.close.service import Closes
from engine.books.close.workflow import CLOSES, kept_report
from engine.core.workflow import Case
from engine.core.workflow.module import Done, WorkflowModule
from engine.ledger.invoices import READERS


@dataclass(frozen=True)
class CloseFacts:
    opened: Record
    proposed: Record  # the last record to change the content
    signed: Record | None
    outcomes: tuple[Record, ...]


@dataclass(frozen=True)
class CloseModule(WorkflowModule[Close, CloseView, CloseFacts, Close]):
    closes: Closes

    workflow = CLOSES
    followers = READERS
    tombstones = ("closed",)
    customer_data = None
    replay = None

    @property
    def decider(self) -> Closes:
        return self.closes

    def facts(self, case: Case[Close] | None, records: Sequence[Record]) -> CloseFacts:
        proposed = next((each for each in reversed(records) if each.step == "close_edit"), records[0])
        signed = next((each for each in records if each.step in ("close_approve", "reopen_approve")), None)
        ends = tuple(each for each in records if each.step in ("verify", "close_report", "close_void", "close_undo"))
        return CloseFacts(records[0], proposed, signed, ends)

    def texts(self, case: Case[Close]) -> Close:
        return case.data

    def disclosed(self, case: Case[Close]) -> list[str]:
        close = case.data
        reasons = close.reason, close.rejection, close.signature.reason if close.signature else ""
        return [close.content, close.proposal, *reasons, *kept_report(self.core.store, case.number)]

    def after_restore(self, by: Person, done: Done) -> tuple[()]:
        if self.note_lost(done, SIGNED):
            self.closes.void_waiting("restored")
        return ()

    def resume(self) -> None:
        self.closes.resume()
