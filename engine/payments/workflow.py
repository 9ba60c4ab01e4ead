"""The payment workflow: received → parsed → candidates → auto_matched | needs_review → posted → verified."""

from engine.core.workflow.definition import Action, Effort, Step, Workflow
from engine.payments import steps
from engine.payments.data import BOOKED, OPEN, READY, TAKEN_BACK, Payment

STEPS = {
    "received": Step("parse", steps.parse, {"parsed"}),
    "parsed": Step("rank", steps.rank, {"candidates"}),
    "candidates": Step("decide", steps.decide, {"auto_matched", "needs_review"}),
}

RUNNING = frozenset(STEPS)
UNPOSTED = RUNNING | OPEN | READY

ACTIONS = {
    "rerank": Action({"needs_review"}, {"parsed"}),
    "accept_match": Action(OPEN | READY | {"set_aside"}, {"matched"}, edits=True),
    "unmatch": Action(READY | {"set_aside"}, {"needs_review"}, edits=True),
    "set_aside": Action(OPEN | READY, {"set_aside"}, edits=True),
    # Taking a statement back takes these: the first for its own lines, the second for those that looked like them.
    "take_back": Action(UNPOSTED | {"set_aside"}, {TAKEN_BACK}),
    "reconsider": Action(RUNNING | OPEN | {"set_aside"}, {"parsed"}),
    # A signed batch takes these.
    "post": Action(READY, {"posted"}),
    "verify": Action({"posted"}, {"verified"}),
    "reverse": Action(BOOKED, {"needs_review"}),
}

STATES = UNPOSTED | BOOKED | {"set_aside"}  # those in which a payment counts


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
    party="$.movement.counterparty",
    fingerprints=lambda payment: payment.fingerprints,
)
