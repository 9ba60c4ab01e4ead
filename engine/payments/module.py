"""Payments as a member of the workspace's workflows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from threading import Event

from audit.record import Record
from engine.base import Person
from engine.core.workflow import Case
from engine.core.workflow.module import Done, Replay, WorkflowModule
from engine.ledger.invoices import READERS, Invoices
from engine.ledger.records import Document
from engine.payments.data import Payment
from engine.payments.records import Match
from engine.payments.service import Payments
from engine.payments.statement_import import StatementImporter
from engine.payments.views import PaymentView
from engine.payments.workflow import PAYMENTS, obstacles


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


@dataclass(frozen=True)
class PaymentModule(WorkflowModule[Payment, PaymentView, PaymentFacts, PaymentTexts]):
    payments: Payments
    invoices: Invoices
    statements: StatementImporter

    workflow = PAYMENTS
    followers = READERS
    tombstones = ()
    customer_data = None  # a payer is a party in the books, and is never linked to the register of customers

    @property
    def decider(self) -> Payments:
        return self.payments

    def facts(self, case: Case[Payment] | None, records: Sequence[Record]) -> PaymentFacts:
        decisions = [record for record in records if record.step == "decide"]
        decided = decisions[-1] if decisions else None
        ranked = next((record for record in reversed(records) if record.step == "rank"), None)
        since = tuple(record for record in records if record.step in PAYMENTS.actions.keys() - {"rerank"})
        return PaymentFacts(records[0], ranked, decided, tuple(decisions[:-1]), since, case.data.batch if case else "")

    def texts(self, case: Case[Payment]) -> PaymentTexts:
        named = {share.document for match in _matches(case.data) for share in match.shares}
        return PaymentTexts(case.data, self.invoices.items(named))

    def replay(self, case: Case[Payment], records: Sequence[Record], cancel: Event) -> Replay:
        """Decides again from the stored threshold and ranking, which rested on that day's books and so is kept."""
        if not (decided := self.facts(case, records).decided) or case.state == "parsed":
            return Replay("unavailable", "replay_no_draft")
        held = "held_by_person" in decided.reasons
        resembles = case.id if "maybe_repeated" in decided.reasons else ""  # that one may since have been taken back
        found = obstacles(case.data.but(held=held, posting=0, resembles=resembles))
        if found == tuple(code for code in decided.reasons if code not in {"above_threshold", "invoice_taken"}):
            return Replay("identical", "replay_same_matching")
        return Replay("different", "replay_other_matching")

    def disclosed(self, case: Case[Payment]) -> list[str]:
        return [*(each.model_dump_json() for each in (case.data.movement, *_matches(case.data))), case.data.note]

    def after_restore(self, by: Person, done: Done) -> tuple[()]:
        """A payment is posted only by a batch, which has the tombstone."""
        return ()

    def resume(self) -> None:
        """The next matching run takes up the payments that a killed one left."""
        self.statements.resume()


def _matches(payment: Payment) -> Iterator[Match]:
    return filter(None, (payment.match, payment.automatic, *(each.match for each in payment.ranking.proposals)))
