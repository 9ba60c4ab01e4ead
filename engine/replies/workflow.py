"""The reply workflow: intake → redact → policy → retrieve → draft → validate → approve → send."""

from engine.core.workflow import Action, Case, Effort, Step, Workflow
from engine.replies import queries, risk, steps
from engine.replies.data import Reply, State
from engine.replies.outbox import file
from models.catalogue import CATALOGUE

CHECKED = frozenset({State.READY, State.AWAITING_APPROVAL, State.NEEDS_STAFF})
OPEN = CHECKED | {State.REJECTED}
ENDED = frozenset({State.SENT, State.DISMISSED, State.DENIED})
CLINICIAN = "clinician"

STEPS: dict[str, Step[Reply]] = {
    State.RECEIVED: Step("redact", steps.redact, {State.REDACTED}),
    State.REDACTED: Step("policy", steps.policy, {State.ALLOWED, State.DENIED, State.NEEDS_STAFF}),
    State.ALLOWED: Step("retrieve", steps.retrieve, {State.RETRIEVED, State.NEEDS_STAFF}),
    State.RETRIEVED: Step("draft", steps.draft, {State.DRAFTED}),
    State.DRAFTED: Step("validate", steps.validate, CHECKED),
    State.APPROVED: Step("send", steps.send, {State.SENT, State.NEEDS_STAFF, State.DENIED}, effect=True),
}

RUNNING = frozenset(STEPS)
WAITING = OPEN | RUNNING | {State.UNDELIVERED}

ACTIONS = {
    "edit": Action(OPEN, {State.DRAFTED}, edits=True),
    "fill": Action(OPEN, {State.DRAFTED}, edits=True),
    "note": Action(OPEN, {State.RETRIEVED}, edits=True),
    "choose_entry": Action(OPEN, {State.RETRIEVED}, edits=True),
    "reword": Action(OPEN, {State.RETRIEVED}, edits=True),
    "redraft": Action(OPEN | {State.DENIED, State.DISMISSED}, {State.RECEIVED}, edits=True),
    "hide": Action(OPEN, {State.RECEIVED}, edits=True),
    "unhide": Action(OPEN, {State.RECEIVED}, edits=True),
    "not_medical": Action(OPEN, {State.RECEIVED}, edits=True),
    "assign": Action(OPEN | ENDED | {State.UNDELIVERED}, OPEN | ENDED | {State.UNDELIVERED}),
    "block": Action(OPEN | STEPS.keys() - {State.APPROVED}, {State.DENIED}),
    "approve": Action({State.READY, State.AWAITING_APPROVAL}, {State.APPROVED}),
    "approve_holding": Action({State.NEEDS_STAFF}, {State.APPROVED}),
    "reject": Action({State.READY, State.AWAITING_APPROVAL}, {State.REJECTED}),
    "dismiss": Action(OPEN | {State.DENIED}, {State.DISMISSED}),
    "settle_delivery": Action({State.NEEDS_STAFF}, {State.SENT, State.APPROVED, State.NEEDS_STAFF}),
    "bounce": Action(WAITING | ENDED, WAITING | {State.DENIED}),
    "follow_up": Action(OPEN | {State.DENIED, State.UNDELIVERED}, OPEN | ENDED),
}


def is_released(case: Case[Reply]) -> bool:
    """Whether its answer was handed over, even if it came back."""
    undelivered = case.data.undelivered
    return case.state == State.SENT or bool(case.state == State.UNDELIVERED and undelivered and not undelivered.holding)


def released(case: Case[Reply]) -> list[Reply]:
    """Not a reply whose hand-over is unfinished or unknown: only resuming or settling its case decides that."""
    held = {True: case.data.sent_holding, False: is_released(case)}
    return [file.as_signed(case.data, holding=holding) for holding, went in held.items() if went]


def is_closed_as_automatic(case: Case[Reply]) -> bool:
    """Only intake gives these reasons, and a case that is brought back loses them."""
    automatic = bool(case.data.message.automatic) and case.reasons in {("bounce",), ("automatic",)}
    return automatic and case.state == State.DISMISSED


def title(reply: Reply) -> str:
    return " ".join((reply.message.subject or reply.message.text or reply.message.sender)[:400].split())[:160]


def queue(reply: Reply) -> str:
    return CLINICIAN if reply.for_clinician else ""


def fingerprints(reply: Reply) -> dict[str, str]:
    pins = reply.pins
    pinned = {"policy": pins.policy, "kb": pins.kb, "rollout": pins.rollout, "search": pins.search}
    pinned |= {"model": CATALOGUE[pins.model].sha256} if pins.model in CATALOGUE else {}
    pinned["threshold"] = str(pins.threshold_version or "")
    pinned["learned"] = f"{pins.learned.count}@{pins.learned.as_of}" if pins.learned.count else ""
    pinned["judgements"] = reply.judgements_sha256
    return {name: value for name, value in pinned.items() if value} | (reply.draft.fingerprints if reply.draft else {})


REPLIES = Workflow(
    name="reply",
    prefix="R",
    data=Reply,
    steps=STEPS,
    actions=ACTIONS,
    budget=Effort(steps=12, seconds=900, tokens=1000),
    on_fault=steps.on_fault,
    title=title,
    priority=risk.priority,
    queue=queue,
    party=queries.SENDER,
    fingerprints=fingerprints,
)
