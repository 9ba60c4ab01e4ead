"""A whole reply from a staff note. Its figures are the note's or the entry's, and no word of the note is lost."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from engine.base import InputError, today
from engine.language.personal_data.secrets import drop_secrets
from engine.language.personal_data.tokens import Span
from engine.policy.rules import Policy
from engine.replies import addressing, analysis, composing, concerns, editing, intake
from engine.replies.context import Context
from engine.replies.data import Part, Reply, Shorthand
from engine.replies.shorthand import abbreviations, clauses
from engine.replies.shorthand import sentence as note_sentence
from kb.content.entry import Entry, language_of
from models.gateway import Request

MAX_NOTE = 600
MOST_ASKED = 3
SEARCHED = 8
Ask = Callable[[Request], dict[str, Any] | None]


def noted(context: Context, reply: Reply, text: str, *, polish: bool) -> Reply:
    """The case with its note and the entries to quote: all that drafting then needs.

    The note is kept as it is put to the customer, so no later step meets an instruction to a colleague.
    """
    text = _checked(text)
    current, base = context.entries(reply), context.base(reply)
    if not current and reply.note and base:  # a corrected note may fit the entry that the last one set aside
        current = [base.entries[name] for name in reply.note.before]
    language = current[0].language if current else reply.language
    if re.search(r"[^\W\d_]{2}", text) and language_of(text) != language:
        raise InputError("The note is in another language than the reply. Write it in the customer's language.")
    text = addressing.to_customer(text, language, reply.own_text, reply.risks)
    typed = {part.blank: part.text for part in reply.parts if part.blank and part.source == "staff"}
    if reply.note:  # a corrected note takes back what the last one filled in
        old = _read(reply.note.text, current, language).values
        typed = {name: value for name, value in typed.items() if old.get(name) != value}
    entries = _entries(context, reply, current, text, language, started=bool(typed))
    if polish := polish and may_polish(reply, language):
        found = context.runtime.assessor.assess(text)
        polish = not (found.health or found.advice)
    spelt, policy = abbreviations.spell_out(text, language), context.policy(reply)
    hidden = [spelt[span.start : span.end] for span in analysis.detect(context, reply, spelt)] if polish else []
    sorry = policy.templates(language).openings.sorry in reply.text or policy.apologises(reply.own_text, reply.risks)
    filled = typed if entries[:1] == current[:1] else {}
    note = Shorthand(
        text=text, polish=polish, hidden=tuple(hidden), filled=filled, opening="sorry" if sorry else "thanks"
    )
    note = note.but(before=tuple(entry.id for entry in current))
    first, *further = [entry.id for entry in entries] or [""]
    return reply.reviewed(note=note, entry=first or None, further=tuple(further))


def may_polish(reply: Reply, language: str) -> bool:
    """No note reaches the model in a case that tells of health. One that the policy gave to a person is no bar."""
    screening = reply.screening
    if not reply.redaction or not screening or screening.deny or reply.outgoing:
        return False
    medical = reply.for_clinician or reply.not_medical or screening.intent == "medical_advice"
    private = medical or screening.health or not concerns.OF_HEALTH.isdisjoint(reply.risks)
    return not private and reply.pins.model_writes(language)


def _checked(text: str) -> str:
    if len(text) > MAX_NOTE or intake.NOT_TEXT.search(text):
        raise InputError("A note is plain text of up to {limit} characters. Write more in the reply.", limit=MAX_NOTE)
    if not re.search(r"\w", text):
        raise InputError("The note is empty. Type what was done, such as: moved to Tue 14:30, no fee.")
    return drop_secrets(intake.plain(text))


def _read(text: str, entries: Sequence[Entry], language: str) -> clauses.Reading:
    parts = [part for entry in entries for part in (*composing.quoted(entry.answer), composing.BREAK)]
    return clauses.read(text, language, parts, editing.blanks_of(entries))


def _entries(
    context: Context, reply: Reply, current: list[Entry], text: str, language: str, *, started: bool
) -> list[Entry]:
    """An entry with blanks reports a deed. It is quoted only while the note does not tell of something else."""
    found = _read(text, current, language)
    if found.values:
        return current
    plain = [entry for entry in current if not editing.blanks_of([entry])]
    if pointed := _pointed_to(context, reply, text, language):
        return [pointed, *plain]
    instead = found.free_words or any(map(abbreviations.INSTEAD.match, found.rest))
    return plain if instead and not started else current


def _pointed_to(context: Context, reply: Reply, text: str, language: str) -> Entry | None:
    """Search names the entries; one is taken only if it reports the same deed as the note."""
    if not (base := context.base(reply)) or reply.for_clinician:
        return None
    hits = context.index(reply).search(abbreviations.spell_out(text, language), reply.pins.day, SEARCHED)
    allowed = set(context.policy(reply).allowed_intents) - {"medical_advice"}
    for place, name in enumerate([hit.entry for hit in hits] + [near.entry for near in reply.retrieval.candidates]):
        entry = base.entries[name]
        if entry.language == language and entry.intent in allowed and entry.valid_on(today()):
            found = _read(text, [entry], language)
            # A deed that the shorthand does not list counts in the entry's own word for it, and for the best hit alone.
            if found.values and (found.acts or (place == 0 and found.verbs)):
                return entry
    return None


def body(
    ask: Ask, reply: Reply, policy: Policy, entries: Sequence[Entry], quoted: list[list[Part]]
) -> list[list[Part]]:
    """The entries' paragraphs with their blanks filled, and the rest of the note after the last one that has any."""
    assert reply.note
    note, language = reply.note, entries[0].language if entries else reply.language
    parts = [part for paragraph in quoted for part in (*paragraph, composing.BREAK)]
    found = clauses.read(note.text, language, parts, editing.blanks_of(entries))
    snippets = policy.templates(language).snippets
    asked = found.free_words[:MOST_ASKED] if note.polish else []
    rest: list[Part] = []
    for clause in found.rest:
        if approved := snippets.get(abbreviations.snippet_name(clause) or ""):
            sentence = composing.snippet(approved)
        else:
            written = _written(ask, reply, policy, clause, language) if clause in asked else None
            sentence = written or [
                Part(source="staff", text=abbreviations.stock_sentence(clause) or abbreviations.tidy(clause))
            ]
        rest += [*composing.template(" "), *sentence]
    paragraphs = [clauses.filled(paragraph, note.filled | found.values) for paragraph in quoted]
    after = max(
        (place for place, one in enumerate(paragraphs, 1) if any(p.blank for p in one)), default=len(paragraphs)
    )
    return [*paragraphs[:after], *([rest[1:]] if rest else []), *paragraphs[after:]]


def _written(ask: Ask, reply: Reply, policy: Policy, clause: str, language: str) -> list[Part] | None:
    """None leaves the clause in staff's words: the model's cost a second signature, so they must add something."""
    assert reply.note and reply.redaction
    typed_with_care = clause[0].isupper() and not any(map(note_sentence.is_unusual, abbreviations.words(clause)))
    if typed_with_care and abbreviations.is_sentence(clause):
        return None
    hidden = {*reply.note.hidden, *(typed for _, _, typed in reply.redaction.replaced)}
    # Word by word, because a name or an address may have been split between clauses.
    words = {word for value in hidden for word in re.findall(r"\w+", value.casefold())}
    spans = [
        Span(start=m.start(), end=m.end(), kind="ID") for m in re.finditer(r"\w+", clause) if m[0].casefold() in words
    ]
    masked = note_sentence.mask(clause, spans)
    if not masked or not (answer := ask(note_sentence.request(masked, language))):
        return None
    sentence = " ".join(answer["sentence"].split())
    if note_sentence.objection(sentence, masked, policy):
        return None
    parts = note_sentence.parts(sentence, masked)
    return None if "".join(part.text for part in parts) == abbreviations.tidy(clause) else parts
