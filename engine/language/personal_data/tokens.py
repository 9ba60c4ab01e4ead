"""Swap personal data for per-case tokens such as [PERSON_1], and swap them back."""

import re
from collections import Counter
from collections.abc import Iterable

from pydantic import Field

from engine.base import InputError, Value
from engine.language.personal_data.identity import group_people

KINDS = (
    "PERSON", "PHONE", "EMAIL", "HANDLE", "LINK", "IP", "ADDRESS", "POSTCODE", "BIRTH", "AGE", "PLACE", "EMPLOYER",
    "CARD", "ACCOUNT", "SSN", "NHS", "INSURANCE", "SNILS", "INN", "PASSPORT", "OMS", "LICENCE", "PLATE", "RECORD",
    "DEVICE", "ID", "SECRET",
)  # fmt: skip

TOKEN = re.compile(r"\[[A-Z][A-Z0-9_]*_[0-9]+\]")
# Wider than what restore() swaps: a near miss such as [person 1] must neither fool the model nor reach a customer.
_LOOKALIKE = re.compile(rf"\[ ?(?:[a-z][a-z0-9_]*_|(?:{'|'.join(KINDS)})[ -]?)\d+ ?\]", re.IGNORECASE)


class Span(Value):
    """A stretch of the text as given, in code points. An organisation's own patterns add kinds to KINDS."""

    start: int = Field(ge=0)
    end: int = Field(ge=0)
    kind: str = Field(pattern=r"^[A-Z][A-Z0-9_]*$")


class Redaction(Value):
    text: str
    spans: tuple[Span, ...]
    tokens: dict[str, str] = Field(repr=False)
    # (start, end) in `text` and what was typed there: one token may stand for several spellings.
    replaced: tuple[tuple[int, int, str], ...] = Field(default=(), repr=False)

    def place_in_original(self, place: int) -> int:
        return place + sum(len(typed) - (end - start) for start, end, typed in self.replaced if end <= place)

    def restore(self, reply: str) -> str:
        """One pass, so that a restored value which looks like a token is not swapped again."""
        return TOKEN.sub(lambda match: self.tokens.get(match[0], match[0]), reply)

    def unknown_tokens(self, reply: str) -> list[str]:
        """Whatever looks like a token but would survive restore(), once each, in order."""
        return [token for token in dict.fromkeys(_LOOKALIKE.findall(reply)) if token not in self.tokens]

    def counts(self) -> dict[str, int]:
        """Distinct values of each kind: a person named three times counts once."""
        return dict(Counter(token[1 : token.rindex("_")] for token in self.tokens))


def merge(spans: Iterable[Span]) -> list[Span]:
    """Sorted and without overlaps. A union takes the kind of its longest member, the first of equals."""
    merged: list[Span] = []
    longest = 0
    for span in sorted((span for span in spans if span.end > span.start), key=lambda span: span.start):
        length = span.end - span.start
        if merged and span.start < merged[-1].end:
            last = merged[-1]
            kind = span.kind if length > longest else last.kind
            merged[-1] = Span(start=last.start, end=max(last.end, span.end), kind=kind)
            longest = max(longest, length)
        else:
            merged.append(span)
            longest = length
    return merged


def redact(text: str, spans: Iterable[Span]) -> Redaction:
    hidden = merge(spans)
    if hidden and hidden[-1].end > len(text):
        raise InputError("The selection to hide lies outside the message. Select it again.")
    people = group_people(text, [(span.start, span.end) for span in hidden if span.kind == "PERSON"])
    tokens: dict[str, str] = {}
    known: dict[tuple[str, object], str] = {}
    numbers: Counter[str] = Counter()
    edits: list[tuple[int, int, str]] = []
    done = 0
    for span in hidden:
        typed = text[span.start : span.end]
        who, value = people.get(span.start) or (_canonical(span.kind, typed), typed)
        if (span.kind, who) not in known:
            numbers[span.kind] += 1
            known[span.kind, who] = f"[{span.kind}_{numbers[span.kind]}]"
            tokens[known[span.kind, who]] = value
        edits += [*_defuse(text, done, span.start), (span.start, span.end, known[span.kind, who])]
        done = span.end
    edits += _defuse(text, done, len(text))

    pieces, replaced = [], []
    done = shift = 0
    for start, end, shown in edits:
        pieces += [text[done:start], shown]
        replaced.append((start + shift, start + shift + len(shown), text[start:end]))
        done, shift = end, shift + len(shown) - (end - start)
    return Redaction(text="".join(pieces) + text[done:], spans=tuple(hidden), tokens=tokens, replaced=tuple(replaced))


def _defuse(text: str, start: int, end: int) -> list[tuple[int, int, str]]:
    """A token that the customer typed loses its brackets, so nothing is ever restored in its place."""
    return [(*match.span(), f"({match[0][1:-1]})") for match in _LOOKALIKE.finditer(text, start, end)]


def _canonical(kind: str, value: str) -> str:
    """What two spellings of one value have in common."""
    if kind in ("PHONE", "CARD", "ACCOUNT", "SNILS", "SSN", "NHS", "PASSPORT", "OMS"):
        bare = "".join(filter(str.isalnum, value)).casefold()
        # In Russia 8 900… and +7 900… ring the same phone.
        return "7" + bare[1:] if kind == "PHONE" and len(bare) == 11 and value[0] == "8" else bare
    return " ".join(value.casefold().split())
