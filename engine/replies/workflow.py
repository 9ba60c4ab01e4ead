"""The reply workflow: intake → redact → policy → retrieve → draft → validate → approve → send."""

from engine.core.workflow.definition import Action, Case, Effort, Step, Workflow
from engine.replies import risk, steps
from engine.replies.data import Reply
from models.catalogue import CATALOGUE

CHECKED = frozenset({"ready", "awaiting_approval", "needs_staff"})
OPEN = CHECKED | {"rejected"}
ENDED = frozenset({"sent", "dismissed", "denied"})
UNDELIVERED = "undelivered"
CLINICIAN = "clinician"

STEPS = {
    "received": Step("redact", steps.redact, {"redacted"}),
    "redacted": Step("policy", steps.policy, {"allowed", "denied", "needs_staff"}),
    "allowed": Step("retrieve", steps.retrieve, {"retrieved", "needs_staff"}),
    "retrieved": Step("draft", steps.draft, {"drafted"}),
    "drafted": Step("validate", steps.validate, CHECKED),
    "approved": Step("send", steps.send, {"sent", "needs_staff", "denied"}, effect=True),
}

RUNNING = frozenset(STEPS)
WAITING = OPEN | RUNNING | {UNDELIVERED}

ACTIONS = {
    "edit": Action(OPEN, {"drafted"}, edits=True),
    "fill": Action(OPEN, {"drafted"}, edits=True),
    "note": Action(OPEN, {"retrieved"}, edits=True),
    "choose_entry": Action(OPEN, {"retrieved"}, edits=True),
    "reword": Action(OPEN, {"retrieved"}, edits=True),
    "redraft": Action(OPEN | {"denied", "dismissed"}, {"received"}, edits=True),
    "hide": Action(OPEN, {"received"}, edits=True),
    "unhide": Action(OPEN, {"received"}, edits=True),
    "not_medical": Action(OPEN, {"received"}, edits=True),
    "assign": Action(OPEN | ENDED | {UNDELIVERED}, OPEN | ENDED | {UNDELIVERED}),
    "block": Action(OPEN | STEPS.keys() - {"approved"}, {"denied"}),
    "approve": Action({"ready", "awaiting_approval"}, {"approved"}),
    "approve_holding": Action({"needs_staff"}, {"approved"}),
    "reject": Action({"ready", "awaiting_approval"}, {"rejected"}),
    "dismiss": Action(OPEN | {"denied"}, {"dismissed"}),
    "settle_delivery": Action({"needs_staff"}, {"sent", "approved", "needs_staff"}),
    "bounce": Action(WAITING | ENDED, WAITING | {"denied"}),
    "follow_up": Action(OPEN | {"denied", UNDELIVERED}, OPEN | ENDED),
}


def is_released(case: Case[Reply]) -> bool:
    """Whether its answer was handed over, even if it came back."""
    undelivered = case.data.undelivered
    return case.state == "sent" or bool(case.state == UNDELIVERED and undelivered and not undelivered.holding)


def is_closed_as_automatic(case: Case[Reply]) -> bool:
    """Only intake gives these reasons, and a case that is brought back loses them."""
    return (
        case.state == "dismissed"
        and bool(case.data.message.automatic)
        and case.reasons in {("bounce",), ("automatic",)}
    )


def title(reply: Reply) -> str:
    return " ".join((reply.message.subject or reply.message.text or reply.message.sender)[:400].split())[:160]


def queue(reply: Reply) -> str:
    return CLINICIAN if reply.for_clinician else ""


def fingerprints(reply: Reply) -> dict[str, str]:
    pins = reply.pins
    pinned = {"policy": pins.policy, "kb": pins.kb, "rollout": pins.rollout, "model": CATALOGUE[pins.model].sha256}
    pinned |= {"search": pins.search, "threshold": str(pins.threshold_version or "")}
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
    party="$.message.sender",
    fingerprints=fingerprints,
)
