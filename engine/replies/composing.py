"""Code assembles the reply from approved parts. The model never writes any of this text."""

from collections.abc import Sequence

from engine.language.personal_data.author import author_name
from engine.policy.rules import Templates
from engine.replies.data import Part, Reply
from kb.content.blanks import Blank, split_blanks
from kb.content.entry import Entry

BREAK = Part(source="template", text="\n\n")
OPENED = ("bereavement", "vulnerability", "data_request")


def template(text: str) -> list[Part]:
    return [Part(source="template", text=text)]


def snippet(text: str) -> list[Part]:
    return [Part(source="template", text=text, snippet=True)]


def quoted(text: str) -> list[Part]:
    return [
        Part(source="kb", text=piece.placeholder, blank=piece.name)
        if isinstance(piece, Blank)
        else Part(source="kb", text=piece)
        for piece in split_blanks(text)
    ]


def answer(entry: Entry, details: Sequence[int]) -> list[list[Part]]:
    """The first paragraph whole, then the chosen details in the entry's own order."""
    first = quoted(entry.answer)
    if entry.opens_with_yes_or_no:
        # "Yes" lies when the customer asked the other way round, so it is sent under its own question.
        first = [Part(source="kb", text=entry.questions[0]), *template("\n"), *first]
    return [first, *(quoted(entry.details[index]) for index in sorted(details))]


def holding_letter(reply: Reply, templates: Templates) -> tuple[Part, ...]:
    """With an alarm, nothing stands between the greeting and what to do."""
    if not reply.alarm:
        return letter(reply, templates, "thanks", [snippet(templates.holding)])
    number = Part(source="tool", text=templates.emergency_number)
    pieces = getattr(templates, reply.alarm).split("{number}")
    return _addressed(reply, templates, [[part for piece in pieces for part in (number, *snippet(piece))][1:]])


def letter(reply: Reply, templates: Templates, opening: str, body: Sequence[list[Part]]) -> tuple[Part, ...]:
    thanks = [] if reply.outgoing else [template(getattr(templates.openings, opening))]
    return _addressed(reply, templates, [*(_serious(reply, templates) or thanks), *body, template(templates.closing)])


def _serious(reply: Reply, templates: Templates) -> list[list[Part]]:
    """A warning comes before all else. It and a refusal can be a whole reply; the others only open one."""
    words, risks = templates.serious, reply.risks
    warning = [snippet(words.scam)] if reply.reading and reply.reading.shows("scam") else []
    openings = [template(getattr(words, risk)) for risk in OPENED if risk in risks]
    return [*warning, *openings[:1], *([snippet(words.third_party)] if "third_party" in risks else [])]


def _addressed(reply: Reply, templates: Templates, body: Sequence[list[Part]]) -> tuple[Part, ...]:
    name = author_name(reply.message.text, list(reply.redaction.spans)) if reply.redaction else None
    paragraphs = [
        template(templates.greeting_by_name.replace("{name}", name) if name else templates.greeting),
        *body,
        template(f"{templates.sign_off}\n{reply.pins.organisation}".rstrip(",\n")),
    ]
    return tuple(part for paragraph in paragraphs for part in (BREAK, *paragraph))[1:]
