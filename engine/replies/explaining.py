"""The grounds of a reply. They are read from the log and the stored versions, so most of them outlast an erasure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from audit.record import Record
from engine.core.calibration.curve import Threshold
from engine.core.versions import Version, Versions
from engine.core.workflow import Case
from engine.core.workflow.approvals import digest
from engine.formats.message import Message
from engine.policy.rules import Rule
from engine.replies import analysis
from engine.replies.context import Context
from engine.replies.data import Part, Reply
from engine.replies.estimates.calls import Call
from engine.replies.replay import latest_run
from kb.content.entry import Entry
from models.catalogue import CATALOGUE


@dataclass(frozen=True)
class Scored:
    entry: str
    title: str
    score: float


@dataclass(frozen=True)
class ReplyFacts:
    """Of the latest run from the message."""

    steps: dict[str, Record]
    policy: Version | None
    rules: tuple[Rule, ...]  # those that matched
    kb: Version | None
    candidates: tuple[Scored, ...]
    threshold: Threshold | None
    entries: tuple[Entry, ...]  # those that the draft quotes, as they stood
    changed_since: tuple[str, ...]  # those of them that today's knowledge base words otherwise, or lacks
    model: str | None  # None if the drafting model was not asked
    escalated: bool  # by the model
    tools: tuple[str, ...]
    earlier: tuple[Record, ...]  # drafts that this one replaced
    words: dict[str, int]  # of the reply as it stands, by source
    content: str | None  # the digest that a signature of the reply as it stands carries


@dataclass(frozen=True)
class ReplyTexts:
    message: Message
    model_text: str | None
    note: str
    calls: tuple[Call, ...]
    draft: str
    parts: tuple[Part, ...]
    holding: str
    rejection: str


def facts(context: Context, case: Case[Reply] | None, records: Sequence[Record]) -> ReplyFacts:
    steps, reply = latest_run(records), case.data if case else None
    pinned = next(iter(steps.values())).fingerprints
    base = context.knowledge.get(pinned["kb"]) if "kb" in pinned else None
    known, today = base.entries if base else {}, context.knowledge.active()
    searched, drafted = _details(steps, "retrieve"), _details(steps, "draft")
    made = next((steps[name].fingerprints for name in ("draft", "retrieve", "policy") if name in steps), {})
    matched = {*(steps["policy"].reasons if "policy" in steps else ()), *drafted.get("tailor_rules", ())}
    since = (steps.get("draft") or next(iter(steps.values()))).seq
    inserted = (str(r.details.get("entry", "")) for r in records if r.step == "edit" and r.seq > since)
    quoted = dict.fromkeys((drafted.get("entry"), *drafted.get("further", ()), *inserted))
    entries = tuple(known[name] for name in quoted if name)
    scores = zip(searched.get("entries", ()), searched.get("scores_per_mille", ()), strict=True)
    threshold = reply.pins.threshold if reply else None
    if bar := searched.get("threshold_per_mille"):
        threshold = Threshold(score=bar[0] / 1000, margin=bar[1] / 1000)
    words: Counter[str] = Counter()
    for part in reply.parts if reply else ():
        words[part.source] += len(part.text.split())
    names = {spec.sha256: name for name, spec in CATALOGUE.items()}
    return ReplyFacts(
        steps=steps,
        policy=_version(context.policies.versions, pinned["policy"]),
        rules=tuple(rule for rule in context.policies.get(pinned["policy"]).all_rules if rule.id in matched),
        kb=_version(context.knowledge.versions, pinned.get("kb")),
        candidates=tuple(Scored(name, known[name].title, score / 1000) for name, score in scores),
        threshold=threshold,
        entries=entries,
        changed_since=tuple(
            e.id for e in entries if _wording(today.entries.get(e.id) if today else None) != _wording(e)
        ),
        model=names.get(made["model"], made["model"][:12]) if {"prompt", "judgements"} & made.keys() else None,
        escalated=bool(reply and reply.draft and reply.draft.escalate),
        tools=tuple(value.partition(":")[0] for name, value in made.items() if name.startswith("tool_")),
        earlier=tuple(r for r in records if r.step == "draft" and "reply" in r.texts and r is not steps.get("draft")),
        words=dict(+words),
        content=digest(case, case.data.content) if case else None,
    )


def texts(case: Case[Reply]) -> ReplyTexts:
    reply = case.data
    return ReplyTexts(
        message=reply.message,
        model_text=analysis.model_text(reply),
        note=reply.note.text if reply.note else "",
        calls=reply.draft.calls if reply.draft else (),
        draft=reply.but(parts=reply.draft.parts).text if reply.draft else "",
        parts=reply.shown_parts,
        holding=reply.sent_holding.text if reply.sent_holding else "",
        rejection=reply.rejection.reason if reply.rejection else "",
    )


def _details(steps: dict[str, Record], step: str) -> dict[str, Any]:
    return steps[step].details if step in steps else {}


def _version(versions: Versions, sha256: str | None) -> Version | None:
    return next((version for version in versions.history() if version.sha256 == sha256), None)


def _wording(entry: Entry | None) -> object:
    return entry and (entry.answer, entry.details, entry.tool)
