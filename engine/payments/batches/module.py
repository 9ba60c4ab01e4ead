"""Batches as a member of the workspace's workflows."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit.record import Record
from engine.base import Person
from engine.core.workflow import Case
from engine.core.workflow.module import Done, WorkflowModule
from engine.ledger.importing.changes import Changes
from engine.ledger.invoices import READERS
from engine.payments.batches.data import IMPORTS, Batch, content, signed_lines
from engine.payments.batches.service import Batches, BatchView
from engine.payments.batches.workflow import BATCHES


@dataclass(frozen=True)
class BatchFacts:
    prepared: Record
    signed: Record | None
    outcomes: tuple[Record, ...]  # each reading back, or the voiding


@dataclass(frozen=True)
class ImportTexts:
    batch: Batch
    changes: Changes


@dataclass(frozen=True)
class BatchModule(WorkflowModule[Batch, BatchView, BatchFacts, Batch | ImportTexts]):
    batches: Batches

    workflow = BATCHES
    followers = READERS
    tombstones = ("posted",)
    customer_data = None
    replay = None

    @property
    def decider(self) -> Batches:
        return self.batches

    def facts(self, case: Case[Batch] | None, records: Sequence[Record]) -> BatchFacts:
        signed = next((record for record in records if record.step == "batch_approve"), None)
        return BatchFacts(records[0], signed, tuple(each for each in records if each.step in ("verify", "batch_void")))

    def texts(self, case: Case[Batch]) -> Batch | ImportTexts:
        return ImportTexts(case.data, self.batches.imports.changes(case)) if case.data.purpose in IMPORTS else case.data

    def disclosed(self, case: Case[Batch]) -> list[str]:
        return [case.data.reason, case.data.rejection, content(case.data, signed_lines(self.core.store, case))]

    def after_restore(self, by: Person, done: Done) -> tuple[()]:
        if self.note_lost(done, {"posted", "verified", "unverified"}):
            self.batches.void_waiting("restored")
        return ()

    def resume(self) -> None:
        self.batches.resume()
