"""Text that remembers where each of its characters stood, however it is cut and joined."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

Span = tuple[int, int]


@dataclass(frozen=True)
class Excerpt:
    text: str
    places: tuple[Span | None, ...]  # None for a character that stands for nothing in the original

    @classmethod
    def of(cls, original: str) -> "Excerpt":
        return cls(original, tuple(pairwise(range(len(original) + 1))))

    @classmethod
    def joined(cls, pieces: Iterable["Excerpt"], between: str = "") -> "Excerpt":
        gap = cls(between, (None,) * len(between))
        every = [each for piece in pieces for each in (gap, piece)][1:]
        return cls("".join(each.text for each in every), tuple(chain.from_iterable(each.places for each in every)))

    @property
    def span(self) -> Span:
        """From its first character in the original to its last."""
        places = [*filter(None, self.places)]
        return (places[0][0], places[-1][1]) if places else (0, 0)

    def __getitem__(self, part: slice) -> "Excerpt":
        return Excerpt(self.text[part], self.places[part])

    def sub(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> "Excerpt":
        """Each new character stands for the whole match."""
        pieces, end = [], 0
        for match in pattern.finditer(self.text):
            text, old = new if isinstance(new, str) else new(match), self[match.start() : match.end()]
            pieces += [self[end : match.start()], Excerpt(text, (old.span if any(old.places) else None,) * len(text))]
            end = match.end()
        return Excerpt.joined([*pieces, self[end:]]) if pieces else self

    def split(self, pattern: re.Pattern[str]) -> Iterator["Excerpt"]:
        end = 0
        for match in pattern.finditer(self.text):
            yield self[end : match.start()]
            end = match.end()
        yield self[end:]

    def strip(self, leading: str | None = None) -> "Excerpt":
        return self[len(self.text) - len(self.text.lstrip(leading)) : len(self.text.rstrip())]
