"""Understanding a message without the drafting model. Cases and shadow mode share these functions."""

import re
from collections.abc import Sequence

from engine.privacy.tokens import Redaction, Span, redact
from engine.replies import screening
from engine.replies.context import Context
from engine.replies.data import Mark, Reply, Screening
from engine.replies.phrases import mentions


def detect(context: Context, reply: Reply, text: str) -> list[Span]:
    privacy = context.policy(reply).privacy
    return context.runtime.detector.find(text, privacy.patterns, privacy.never_hide)


def hide(context: Context, reply: Reply) -> Redaction:
    text = reply.message.text
    return redact(text, _marked(text, detect(context, reply, text), reply.marks))


def _marked(text: str, spans: list[Span], marks: Sequence[Mark]) -> list[Span]:
    """What staff hide is hidden wherever it stands. What they show is shown whole, and only in that place."""
    for mark in marks:
        if mark.hide:
            same = re.finditer(rf"(?<!\w){re.escape(text[mark.start : mark.end])}(?!\w)", text, re.IGNORECASE)
            places = [(mark.start, mark.end), *(match.span() for match in same)]
            spans = spans + [Span(start=start, end=end, kind="HIDDEN") for start, end in places]
        else:
            spans = [span for span in spans if span.end <= mark.start or mark.end <= span.start]
    return spans


def screen(context: Context, reply: Reply) -> Screening:
    assert reply.redaction
    policy, assess, message = context.policy(reply), context.runtime.assessor.assess, reply.message
    if reply.outgoing:
        entry = context.template(reply)
        return screening.screen_outgoing(policy, message.subject, entry.intent if entry else "other")
    # The rules read the original text: a threat taken for a name must still escalate.
    text, found = f"{message.subject}\n{message.text}", assess(reply.redaction.text)
    whole = assess(f"{message.subject}\n{reply.redaction.text}") if message.subject else found
    alarm = reply.alarm or found.alarm or whole.alarm
    named = mentions(text, policy.intents.get("medical_advice", ()))
    advice = bool(reply.for_clinician or found.advice or whole.advice or alarm or named)
    if reply.not_medical:
        # What was taken for a request for advice still stays away from the model.
        everything = ((0, len(reply.redaction.text)),)
        found = found.but(advice=False, alarm=None, health=everything if advice else found.health)
    else:
        found = found.but(advice=advice, alarm=alarm)
    return screening.screen(policy, text, found)


def model_text(reply: Reply) -> str | None:
    """The message as the drafting model would see it, or None where it would see none."""
    if not reply.redaction or not reply.screening or reply.screening.deny or reply.screening.staff:
        return None
    if reply.outgoing:
        return None
    text = reply.redaction.text
    for start, end in sorted(reply.screening.health, reverse=True):
        text = f"{text[:start].rstrip(' ')} {text[end:].lstrip(' ,;.')}".strip()
    return text if re.search(r"\w", text) or not reply.screening.health else None


def withheld(reply: Reply) -> tuple[Span, ...]:
    """The health sentences, as stretches of the message itself."""
    if not reply.redaction or not reply.screening:
        return ()
    place = reply.redaction.place_in_original
    return tuple(Span(start=place(start), end=place(end), kind="HEALTH") for start, end in reply.screening.health)
