"""The payment workflow: received → parsed → candidates → auto_matched | needs_review → posted → verified."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from threading import Event

from engine.core.calibration.thresholds import Choice
from engine.core.workflow import Action, Case, Effort, Outcome, Step, Workflow, json_path
from engine.formats.bank.statement import Movement
from engine.ledger.records import DocumentKind
from engine.payments.data import BOOKED, OPEN, READY, Payment
from engine.payments.data import PaymentState as State
from engine.payments.records import Match, Ranking

IN, OUT = "in", "out"
KINDS: dict[str, DocumentKind] = {IN: "invoice", OUT: "bill"}


@dataclass(frozen=True)
class Run:
    """Payments compete for invoices, so a run ranks them together before any takes its steps."""

    rankings: dict[int, Ranking]  # by case number
    choice: Choice | None
    fingerprints: dict[str, str]
    fits: Callable[[Match], bool]  # whether its invoices are still open for it, right now
    taken: frozenset[str] = frozenset()  # cases whose invoice went to another payment during the run


def queue_of(movement: Movement) -> str:
    return OUT if movement.amount < 0 else IN


def parse(run: object, case: Case[Payment], cancel: Event) -> Outcome[Payment]:
    movement = case.data.movement
    stated = [name for name in ("id", "counterparty", "reference", "bank_account", "tax_id") if getattr(movement, name)]
    reasons = ("maybe_repeated",) if case.data.resembles else ()
    return Outcome(State.PARSED, case.data, f"direction_{queue_of(movement)}", reasons, details={"stated": stated})


def rank(run: Run, case: Case[Payment], cancel: Event) -> Outcome[Payment]:
    ranking, choice = run.rankings[case.number], run.choice
    payment = case.data.but(
        ranking=ranking,
        threshold=choice.threshold if choice else None,
        threshold_version=choice.version if choice else 0,
        fingerprints=run.fingerprints,
    )
    details = {
        "scores_per_mille": [_per_mille(each.score) for each in ranking.proposals],
        "why": list(ranking.proposals[0].why) if ranking.proposals else [],
    }
    return Outcome(State.CANDIDATES, payment, "done", details=details)


def decide(run: Run, case: Case[Payment], cancel: Event) -> Outcome[Payment]:
    payment, ranking = case.data, case.data.ranking
    details: dict[str, object] = {
        "score_per_mille": _per_mille(ranking.score),
        "margin_per_mille": _per_mille(ranking.margin),
        "doubts": list(ranking.doubts),
    }
    if run.choice and (bar := payment.threshold):
        details["threshold_per_mille"] = [round(1000 * bar.score), round(1000 * bar.margin)]
        details |= {"threshold_owner": run.choice.owner, "threshold_level": run.choice.level}
        details |= {"kind": ranking.kind} if ranking.kind in bar.kinds else {}
    if reasons := obstacles(payment) or (("invoice_taken",) if case.id in run.taken else ()):
        return Outcome(State.NEEDS_REVIEW, payment, "needs_review", reasons, details=details)
    match = ranking.proposals[0].match
    return Outcome(
        State.AUTO_MATCHED,
        payment.but(match=match, automatic=match, matched_by=""),
        "auto_matched",
        ("above_threshold",),
        texts={"match": match.model_dump_json()},
        details=details,
        precondition=partial(run.fits, match),
    )


def obstacles(payment: Payment) -> tuple[str, ...]:
    """Why it cannot be matched without a person. With none, it is."""
    ranking, bar = payment.ranking, payment.threshold
    by_kind = bool(bar and ranking.kind in bar.kinds)  # its record has answered for its score and its doubts
    scored = bar and bar.score <= 1  # else the level admits nothing but its kinds
    found = {
        "maybe_repeated": bool(payment.resembles),
        "money_out": payment.movement.amount < 0,
        "held_by_person": payment.held or payment.posting > 0,
        "no_proposal": not (ranking.proposals or ranking.doubts),
        **dict.fromkeys(ranking.doubts, not by_kind or payment.movement.amount < 0),
    }
    if ranking.proposals and payment.movement.amount >= 0 and not by_kind:
        found["no_threshold"] = not bar
        found["other_kind"] = bool(bar and not scored)
        found["low_score"] = bool(bar and scored and ranking.score < bar.score)
        found["small_margin"] = bool(bar and scored and ranking.margin < bar.margin)
    return tuple(code for code, stands in found.items() if stands)


def on_fault(case: Case[Payment], code: str, error: Exception | None) -> Outcome[Payment]:
    return Outcome(State.NEEDS_REVIEW, case.data, "fault", (code,))


def _per_mille(share: float) -> int:
    """Rounded down, so that a score which fell short of a threshold never reads as having reached it."""
    return int(1000 * share + 1e-9)


STEPS: dict[str, Step[Payment]] = {
    State.RECEIVED: Step("parse", parse, {State.PARSED}),
    State.PARSED: Step("rank", rank, {State.CANDIDATES}),
    State.CANDIDATES: Step("decide", decide, {State.AUTO_MATCHED, State.NEEDS_REVIEW}),
}

RUNNING = frozenset(map(State, STEPS))
UNPOSTED = RUNNING | OPEN | READY
UNMATCHED = RUNNING | OPEN
STATES = UNPOSTED | BOOKED | {State.SET_ASIDE}  # those in which a payment counts

ACTIONS = {
    "rerank": Action({State.NEEDS_REVIEW}, {State.PARSED}),
    "accept_match": Action(OPEN | READY | {State.SET_ASIDE}, {State.MATCHED}, edits=True),
    "unmatch": Action(READY | {State.SET_ASIDE}, {State.NEEDS_REVIEW}, edits=True),
    "set_aside": Action(OPEN | READY, {State.SET_ASIDE}, edits=True),
    # Taking a statement back takes these: the first for its own lines, the second for those that looked like them.
    "take_back": Action(UNPOSTED | {State.SET_ASIDE}, {State.TAKEN_BACK}),
    "reconsider": Action(UNMATCHED | {State.SET_ASIDE}, {State.PARSED}),
    # The books have the line already, from a journal or as a transfer's other side; or they no longer have.
    "pair": Action(UNPOSTED | {State.SET_ASIDE}, {State.SET_ASIDE}),
    "unpair": Action({State.SET_ASIDE}, {State.PARSED}),
    # A signed batch takes these.
    "post": Action(READY, {State.POSTED}),
    "verify": Action({State.POSTED}, {State.VERIFIED}),
    "reverse": Action(BOOKED, {State.NEEDS_REVIEW}),
}


def title(payment: Payment) -> str:
    return " ".join((payment.movement.reference or payment.movement.counterparty)[:400].split())[:160]


PAYMENTS = Workflow(
    name="payment",
    prefix="P",
    data=Payment,
    steps=STEPS,
    actions=ACTIONS,
    budget=Effort(steps=len(STEPS), seconds=60, tokens=1),
    on_fault=on_fault,
    title=title,
    priority=lambda payment, reasons: 0,
    queue=lambda payment: queue_of(payment.movement),
    party=json_path(Payment, "movement.counterparty"),
    fingerprints=lambda payment: payment.fingerprints,
)
