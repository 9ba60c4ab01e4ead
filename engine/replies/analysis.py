"""Reads a message once: its own sentences, its questions and what is serious. Cases and shadow mode share this."""

import re
from collections.abc import Sequence

from engine.language.foreign import is_foreign
from engine.language.personal_data.tokens import Redaction, Span, redact
from engine.policy.phrases import mentions
from engine.replies import concerns, earlier_mail, screening
from engine.replies.asking import Asker
from engine.replies.context import Context
from engine.replies.data import Concern, Mark, Question, Reading, Reply
from engine.replies.questions import questions_in, sign_of
from kb.messages.own_text import own_spans, sentences, substance

MOST_SENTENCES = 80
MOST_QUESTIONS = 6
THANKS = 0.5
OLD_SUBJECT = re.compile(r"\W*(?:re|отв|ответ|на)(?:\[\d+\])? ?:", re.IGNORECASE)
PASSED_ON = re.compile(r"\W*(?:\[[^\]]{1,30}\] ?)?(?:fwd?|пересл\w{0,4}|пер)(?:\[\d+\])?\.? ?:", re.IGNORECASE)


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


def read(context: Context, reply: Reply, asker: Asker | None = None) -> Reply:
    """The redacted case with its reading and the policy's verdict. With no `asker`, the encoders decide alone."""
    assert reply.redaction
    policy, runtime, message = context.policy(reply), context.runtime, reply.message
    if reply.outgoing:
        entry = context.template(reply)
        return reply.screened(screening.screen_outgoing(policy, message.subject, entry.intent if entry else "other"))
    text, place = reply.redaction.text, reply.redaction.place_in_original
    forwarded = bool(PASSED_ON.match(message.subject))
    parted = earlier_mail.part(context, reply, own_spans(text, forwarded=forwarded))
    reading = Reading(own=parted.own)
    own = reply.but(reading=reading).own_text
    # The subject of an answered mail names what is already settled.
    subject = "" if OLD_SUBJECT.match(message.subject) else message.subject
    # The policy's phrases meet the original words: one that was taken for a name must still count.
    original = "\n".join((subject, *(message.text[place(start) : place(end)] for start, end in reading.own)))

    ours = set(parted.ours)
    found = [each for each in sentences(text, forwarded=forwarded) if each.span not in ours]
    distinct = list(dict.fromkeys(found))
    within = distinct[:MOST_SENTENCES]
    reading = reading.but(foreign=tuple(each.text for each in within if is_foreign(each.text)))
    glance = concerns.glance(runtime, own, [each for each in found if each in within], subject)
    named = mentions(original, policy.intents.get("medical_advice", ()))
    medical = glance.medical(named=named or reply.for_clinician, alarm=reply.alarm)
    health = glance.health if not medical or not reply.not_medical else ((0, len(text)),)
    if reply.not_medical:  # what was taken for a request for advice still stays away from the model
        medical = ()
    kept = tuple(each for each in medical if policy.clinician_queue or each.risk != "medical")
    quoted = concerns.in_quotation(runtime, [*dict.fromkeys(parted.doubtful)], MOST_SENTENCES)
    kept += tuple(each for each in quoted if not (reply.not_medical and each.risk in concerns.OF_HEALTH))

    first = screening.screen(policy, original, reading.but(concerns=kept))
    weighed = glance.weighed(None if first.deny or first.staff else asker, health)
    kept += tuple(each for each in weighed if not (reply.not_medical and each.risk in concerns.OF_HEALTH))
    reading = reading.but(concerns=_distinct((*kept, *reply.marked_concerns)))
    reply = reply.but(reading=reading).screened(screening.screen(policy, original, reading).but(health=health))

    asked = questions_in(_without(reply, ()), _without(reply, health))
    reading = reading.but(
        questions=tuple(_signed(context, each) for each in asked[:MOST_QUESTIONS]),
        cut_short=len(distinct) > MOST_SENTENCES or len(asked) > MOST_QUESTIONS,
        only_thanks=not (reading.concerns or subject) and _only_thanks(context, text),
    )
    return reply.but(reading=reading)


def _distinct(found: Sequence[Concern]) -> tuple[Concern, ...]:
    """One sentence is enough to show each sign."""
    return tuple(each for place, each in enumerate(found) if all(each.sign != other.sign for other in found[:place]))


def _signed(context: Context, question: Question) -> Question:
    found = (sign_of(context.runtime.signs, each.text) for each in sentences(question.text)[:MOST_QUESTIONS])
    return question.but(sign=next(filter(None, found), ""))


def _only_thanks(context: Context, text: str) -> bool:
    found = substance(text) or sentences(text)
    thanks = (not each.asks and context.runtime.signs.odds(each.text)["thanks"] >= THANKS for each in found)
    return 0 < len(found) <= MOST_QUESTIONS and all(thanks)


def model_text(reply: Reply) -> str | None:
    """The message as the drafting model would see it, or None where it would see none."""
    if reply.outgoing or not reply.redaction or not reply.screening or reply.screening.deny or reply.screening.staff:
        return None
    text = _without(reply, reply.screening.health)
    return text if re.search(r"\w", text) or not reply.screening.health else None


def _without(reply: Reply, health: Sequence[tuple[int, int]]) -> str:
    return re.sub(r"\n{3,}", "\n\n", concerns.cut(reply.own_text, health)).strip()


def withheld(reply: Reply) -> tuple[Span, ...]:
    """The health sentences, as stretches of the message itself."""
    if not reply.redaction or not reply.screening:
        return ()
    place = reply.redaction.place_in_original
    return tuple(Span(start=place(start), end=place(end), kind="HEALTH") for start, end in reply.screening.health)
