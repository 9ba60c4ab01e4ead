"""The grounds of a payment's decision, read from the log, and the texts behind that log's keyed hashes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from threading import Event

from audit.record import Record
from engine.core.workflow.cases import Cases
from engine.core.workflow.definition import Case
from engine.core.workflow.module import Explainer, Replay
from engine.ledger.invoices import Invoices
from engine.ledger.records import OpenItem
from engine.payments import steps
from engine.payments.data import Payment
from engine.payments.records import Match
from engine.payments.workflow import PAYMENTS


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
    items: Mapping[int, OpenItem]  # all that its match and proposals name


def payment_explainer(cases: Cases[Payment], invoices: Invoices) -> Explainer:
    def shown(case: Case[Payment]) -> PaymentTexts:
        named = {share.document for match in _matches(case.data) for share in match.shares}
        return PaymentTexts(case.data, invoices.items(named))

    return Explainer(cases, facts, shown, replay)


def facts(case: Case[Payment] | None, records: Sequence[Record]) -> PaymentFacts:
    decisions = [record for record in records if record.step == "decide"]
    decided = decisions[-1] if decisions else None
    ranked = next((record for record in reversed(records) if record.step == "rank"), None)
    since = tuple(record for record in records if record.step in PAYMENTS.actions.keys() - {"rerank"})
    return PaymentFacts(records[0], ranked, decided, tuple(decisions[:-1]), since, case.data.batch if case else "")


def replay(case: Case[Payment], records: Sequence[Record], cancel: Event) -> Replay:
    """Decides again from the stored ranking and threshold. The ranking rested on that day's books, so it is kept."""
    if not (decided := facts(case, records).decided) or case.state == "parsed":
        return Replay("unavailable", "replay_no_draft")
    held = "held_by_person" in decided.reasons
    resembles = case.id if "maybe_repeated" in decided.reasons else ""  # that payment may since have been taken back
    found = steps.obstacles(case.data.but(held=held, posting=0, resembles=resembles))
    if found == tuple(code for code in decided.reasons if code not in {"above_threshold", "invoice_taken"}):
        return Replay("identical", "replay_same_matching")
    return Replay("different", "replay_other_matching")


def texts(payment: Payment) -> Iterator[str]:
    yield from (each.model_dump_json() for each in (payment.movement, *_matches(payment)))
    yield payment.note


def _matches(payment: Payment) -> Iterator[Match]:
    return filter(None, (payment.match, payment.automatic, *(each.match for each in payment.ranking.proposals)))
