"""The model turns a clause of a note into a sentence. It sees no figure and no personal data: code fills those in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from engine.privacy.tokens import Span, merge
from engine.replies import own_words, shorthand
from engine.replies.choosing import form
from engine.replies.data import Part
from engine.replies.policy import Policy
from engine.replies.typed_values import find_values
from models.gateway import Request

MOST_WORDS = 14
SYSTEM = (
    "Turn a receptionist's note into one polite sentence to the customer. Keep every word and every <A>. "
    "Add no fact. Answer in JSON."
)
EXAMPLES = (
    ("new PIN posted <A>", '{"sentence":"Your new PIN was posted on <A>."}'),
    ("lift broken, use side door", '{"sentence":"The lift is broken, so please use the side door."}'),
    ("<A> away until <B>", '{"sentence":"<A> is away until <B>."}'),
    ("form not signed", '{"sentence":"The form has not been signed."}'),
)
_ODD = re.compile(r"\S*(?:[^\w\s,.'’?!-]|[\d_]|\w\.\w)[^\s,]*")  # what the grammar cannot write
_GLUE = frozenset(
    [
        "a",
        "an",
        "the",
        "is",
        "are",
        "was",
        "were",
        "has",
        "have",
        "been",
        "be",
        "will",
        "we",
        "you",
        "your",
        "our",
        "it",
        "there",
        "to",
        "of",
        "on",
        "at",
        "in",
        "for",
        "and",
        "so",
        "please",
    ]
)
_NEGATIONS = frozenset({"no", "not", "never", "cannot", "without"})


@dataclass(frozen=True)
class Masked:
    text: str
    slots: dict[str, str]


def mask(clause: str, hidden: Sequence[Span]) -> Masked | None:
    """None for a clause that is too long to be shorthand."""
    if len(clause.split()) > MOST_WORDS:
        return None
    spans = [*hidden, *(Span(start=v.start, end=v.end, kind="VALUE") for v in find_values(clause))]
    spans += [Span(start=match.start(), end=match.end(), kind="VALUE") for match in _ODD.finditer(clause)]
    joined, text, slots, end = merge(spans), "", {}, 0
    if len(joined) > len(ascii_uppercase):
        return None
    for letter, span in zip(ascii_uppercase, joined, strict=False):
        text += f"{clause[end : span.start]}<{letter}>"
        slots[f"<{letter}>"], end = clause[span.start : span.end], span.end
    return Masked(text + clause[end:], slots)


def request(masked: Masked, language: str) -> Request:
    schema = form({"sentence": own_words.sentence_schema(language, [*masked.slots])})
    return Request(system=SYSTEM, examples=EXAMPLES, user=masked.text, schema=schema, max_tokens=64)


def objection(sentence: str, masked: Masked, policy: Policy) -> str | None:
    """The sentence must say all that the clause says, in its order, and add only grammar."""
    if why := own_words.objection(sentence, "", policy, masked.text):
        return why
    if own_words.SLOT.findall(sentence) != [*masked.slots]:
        return "garbled"
    if "will" in shorthand.words(masked.text) and "will" not in shorthand.words(sentence):
        return "new_fact"
    noted, written = _stated(masked.text), _stated(sentence)
    if len(noted) != len(written):
        return "new_fact" if len(written) > len(noted) else "garbled"
    return None if all(map(_same, noted, written)) else "garbled"


def _stated(text: str) -> list[str]:
    text = re.sub(r"n['’]t\b", " not", re.sub(r"can['’]t", "cannot", own_words.SLOT.sub(" ", text)))
    return ["not" if word in _NEGATIONS else word for word in shorthand.words(text) if word not in _GLUE]


def _same(one: str, other: str) -> bool:
    stem = max(4, min(len(one), len(other)) - 1)
    return one[:stem] == other[:stem]


def parts(sentence: str, masked: Masked) -> list[Part]:
    pieces = filter(None, re.split(f"({own_words.SLOT.pattern})", sentence))
    return [Part(source="staff" if p in masked.slots else "model", text=masked.slots.get(p, p)) for p in pieces]
