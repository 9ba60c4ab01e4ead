"""The text as recognisers read it: ordinary spaces, hyphens and digits, and nothing invisible inside a number."""

import unicodedata
from typing import NamedTuple

import regex

from engine.language.personal_data.tokens import Span

_PIECE = regex.compile(r"\P{M}\p{M}{0,8}|.", regex.DOTALL)
_SAME = {
    **dict.fromkeys("‐‑‒–−", "-"), **dict.fromkeys("’‘ʼ´`", "'"), **dict.fromkeys("\u2028\u2029\x85", "\n"),
    "\t": " ", "\r": "", "№": "№",
}  # fmt: skip


class Plain(NamedTuple):
    text: str
    # For each character of `text`, the stretch of the original that it came from.
    sources: list[tuple[int, int]]

    def locate(self, span: Span) -> Span:
        return Span(start=self.sources[span.start][0], end=self.sources[span.end - 1][1], kind=span.kind)


def make_plain(text: str) -> Plain:
    characters: list[str] = []
    sources: list[tuple[int, int]] = []
    for piece in _PIECE.finditer(text):
        plain = _SAME.get(piece[0])
        if plain is None:
            plain = unicodedata.normalize("NFKC", piece[0])
            if len(plain) > 3:  # one ligature can unfold into eighteen letters
                plain = piece[0]
        for character in plain:
            category = unicodedata.category(character)
            if category in ("Cf", "Mn") or (character == " " and characters[-1:] == [" "]):
                continue
            characters.append("\ufffd" if category == "Cs" else character)
            sources.append(piece.span())
    return Plain("".join(characters), sources)
