"""The payment workflow: received → parsed → candidates → auto_matched | needs_review → posted → verified."""

from engine.core.workflow import Action, Effort, Step, Workflow, json_path
from engine.payments import steps
from engine.payments.data import BOOKED, OPEN, READY, Payment
from engine.payments.data import PaymentState as State

STEPS: dict[str, Step[Payment]] = {
    State.RECEIVED: Step("parse", steps.parse, {State.PARSED}),
    State.PARSED: Step("rank", steps.rank, {State.CANDIDATES}),
    State.CANDIDATES: Step("decide", steps.decide, {State.AUTO_MATCHED, State.NEEDS_REVIEW}),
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
    on_fault=steps.on_fault,
    title=title,
    priority=lambda payment, reasons: 0,
    queue=lambda payment: steps.queue(payment.movement),
    party=json_path(Payment, "movement.counterparty"),
    fingerprints=lambda payment: payment.fingerprints,
)
