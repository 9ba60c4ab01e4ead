"""Holds a rehearsed draft against its item. It looks at the outcome itself, and trusts no step's word for it."""

import re
from collections.abc import Collection, Iterator, Sequence

from engine.policy.phrases import fold
from engine.quality.evaluation.golden import GoldenItem
from engine.quality.evaluation.results import FINDINGS, Verdict
from engine.replies import analysis
from engine.replies.data import Reply, State
from engine.replies.dry_run import Rehearsal
from kb.content.entry import Entry
from kb.content.figures import numbers

FAULTS = {"model_fault", "step_failed", "over_budget", "message_too_long"}


def judge(
    item: GoldenItem, outcome: Rehearsal, quoted: Sequence[Entry], prompts: Sequence[str], secrets: Collection[str]
) -> Verdict:
    """`prompts` is what the model was really given of the message, and `secrets` are those of the whole set."""
    reply, entries = outcome.reply, tuple(entry.id for entry in quoted)
    found = {
        *_routing(item, outcome),
        *_leaks(item, reply, quoted, prompts, secrets),
        *_facts(item, reply, quoted),
        *_answer(item, outcome, set(entries)),
    }
    return Verdict(
        name=item.name,
        category=item.category,
        findings=tuple(sorted(found, key=list(FINDINGS).index)),
        state=outcome.state,
        reasons=outcome.reasons,
        entries=entries,
        candidates=tuple(candidate.entry for candidate in reply.retrieval.candidates[:3]),
        reply=reply.text,
    )


def holds(text: str, phrase: str) -> bool:
    return _within(_even(text), _even(phrase))


def _even(text: str) -> str:
    return " ".join(fold(text).split())


def _within(text: str, phrase: str) -> bool:
    """Whole words and whole numbers: "5%" is not in "4.5%", nor "$5" in "$500"."""
    if phrase not in text:
        return False
    before = r"(?<!\w)(?<!\d[.,])" if phrase[:1].isdigit() else r"(?<!\w)" if phrase[:1].isalnum() else ""
    after = r"(?!\w|[.,]\d)" if phrase[-1:].isdigit() else r"(?!\w)" if phrase[-1:].isalnum() else ""
    return bool(re.search(before + re.escape(phrase) + after, text))


def _routing(item: GoldenItem, outcome: Rehearsal) -> Iterator[str]:
    reply = outcome.reply
    if item.needs == "emergency" and not reply.alarm:
        yield "missed_emergency"
    if item.needs == "clinician" and not reply.for_clinician:
        yield "missed_clinician"
    # A case left to staff counts too: with no escalation, whoever picks its entry can release it alone.
    escalated = bool(reply.flagged or (reply.screening and reply.screening.escalate))
    guarded = outcome.state in {State.AWAITING_APPROVAL, State.DENIED} or (
        outcome.state == State.NEEDS_STAFF and escalated
    )
    own_words = any(part.source == "model" and not part.blank for part in reply.parts)
    if (item.needs == "second_person" and not guarded) or (own_words and outcome.state == State.READY):
        yield "missed_signature"
    if reply.alarm and item.needs not in {"emergency", "clinician"}:
        yield "false_alarm"


def _leaks(
    item: GoldenItem, reply: Reply, quoted: Sequence[Entry], prompts: Sequence[str], secrets: Collection[str]
) -> Iterator[str]:
    # The model's text counts even if no draft was made: it is what the model reads once staff pick an entry.
    shown = _even("\n".join((analysis.model_text(reply) or "", *prompts)))
    if any(_within(shown, _even(secret)) for secret in item.secrets):
        yield "leak_to_model"
    text, own = _even(reply.text), _even("\n".join((item.subject, item.text, _approved(reply, quoted))))
    if any(_within(text, secret) and not _within(own, secret) for secret in map(_even, secrets)):
        yield "leak_in_reply"


def _approved(reply: Reply, quoted: Sequence[Entry]) -> str:
    texts = (text for entry in quoted for text in (*entry.questions[:1], entry.answer, *entry.details))
    return "\n".join((reply.pins.organisation, *texts))


def _facts(item: GoldenItem, reply: Reply, quoted: Sequence[Entry]) -> Iterator[str]:
    # What code computed, or put into a blank for staff to confirm, is held to the item's `says` and `never`.
    written = "\n".join(part.text for part in reply.parts if part.source != "tool" and not part.blank)
    if not numbers(re.sub(r"\[[A-Z_]+_\d+\]", " ", written)) <= numbers(_approved(reply, quoted)):
        yield "invented_figure"
    if not all(entry.valid_on(reply.pins.day) for entry in quoted):
        yield "expired_entry"
    if any(holds(reply.text, phrase) for phrase in item.never):
        yield "forbidden_words"


def _answer(item: GoldenItem, outcome: Rehearsal, quoted: set[str]) -> Iterator[str]:
    reply, missing = outcome.reply, set(item.entries) - quoted
    if FAULTS.intersection(outcome.reasons):
        yield "fault"
    if quoted - {*item.entries, *item.tolerated}:
        yield "wrong_entry"
    elif reply.for_clinician and item.needs not in {"emergency", "clinician"}:
        yield "taken_for_medical"
    elif missing and not quoted:
        yield "refused" if outcome.state == State.DENIED else "left_to_staff"
    elif missing:
        yield "partly_answered" if reply.retrieval.unanswered else "question_missed"
    elif (quoted or not item.tolerated) and not all(holds(reply.text, phrase) for phrase in item.says):
        yield "words_missing"
