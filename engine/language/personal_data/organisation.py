"""An organisation's own patterns, and the terms that it never wants hidden."""

from collections.abc import Iterator, Mapping, Sequence

import regex

from engine.base import InputError
from engine.language.personal_data.morphology import lemmas
from engine.language.personal_data.tokens import Span

PATTERN_SECONDS = 1.0
MOST_PATTERN_CHARACTERS = 1000
_WORD = regex.compile(r"[\p{L}\d]+")


def compile_pattern(kind: str, pattern: str) -> regex.Pattern[str]:
    if not regex.fullmatch(r"[A-Z][A-Z0-9_]{0,39}", kind):
        raise InputError("Name the pattern {kind} in capital Latin letters, such as CONTRACT.", kind=kind)
    if len(pattern) > MOST_PATTERN_CHARACTERS:
        raise InputError(
            "The pattern {kind} is longer than {limit} characters. Shorten it.",
            kind=kind,
            limit=MOST_PATTERN_CHARACTERS,
        )
    try:
        return regex.compile(pattern, regex.IGNORECASE)
    except regex.error as error:
        raise InputError("The pattern {kind} is not a valid regular expression: {why}.", kind=kind, why=error) from None


def find_own(text: str, patterns: Mapping[str, str]) -> Iterator[Span]:
    """Presidio would skip a pattern that times out, and so show what it was meant to hide. This refuses instead."""
    for kind, pattern in sorted(patterns.items()):
        try:
            for match in compile_pattern(kind, pattern).finditer(text, timeout=PATTERN_SECONDS):
                if match[0].strip():
                    yield Span(start=match.start(), end=match.end(), kind=kind)
        except TimeoutError:
            raise InputError("The pattern {kind} takes too long on this message. Simplify it.", kind=kind) from None


def spare(text: str, spans: list[Span], terms: Sequence[str]) -> list[Span]:
    """Drop the spans that lie within the terms.

    A span that only contains a term stays whole: a clinic named "Anna" must not uncover half of "Anna Weber".
    """
    if not terms or not spans:
        return spans
    words = list(_WORD.finditer(text))
    forms = [lemmas(word[0]) for word in words]
    places: dict[str, list[int]] = {}
    for index, found in enumerate(forms):
        for form in found:
            places.setdefault(form, []).append(index)
    spared: set[int] = set()
    for term in terms:
        wanted = [lemmas(word) for word in _WORD.findall(term)]
        for first in {index for form in (wanted[0] if wanted else ()) for index in places.get(form, ())}:
            found_here = forms[first : first + len(wanted)]
            if len(found_here) == len(wanted) and all(a & b for a, b in zip(wanted, found_here, strict=True)):
                spared.update(range(words[first].start(), words[first + len(wanted) - 1].end()))
    return [
        span
        for span in spans
        if (span.start not in spared and span.end - 1 not in spared)
        or any(text[i].isalnum() and i not in spared for i in range(span.start, span.end))
    ]
