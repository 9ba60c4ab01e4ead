"""Text that remembers where each of its characters stood, however it is cut and joined."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

ADDED = -1  # the place of a character that the original does not have


@dataclass(frozen=True)
class Excerpt:
    text: str
    places: tuple[int, ...]

    @classmethod
    def of(cls, original: str) -> "Excerpt":
        return cls(original, tuple(range(len(original))))

    @classmethod
    def joined(cls, pieces: Iterable["Excerpt"], between: str = "") -> "Excerpt":
        gap = cls(between, (ADDED,) * len(between))
        every = [each for piece in pieces for each in (gap, piece)][1:]
        return cls("".join(each.text for each in every), tuple(chain.from_iterable(each.places for each in every)))

    @property
    def span(self) -> tuple[int, int]:
        """From its first character in the original to its last."""
        places = [place for place in self.places if place != ADDED]
        return (min(places), max(places) + 1) if places else (0, 0)

    def __getitem__(self, part: slice) -> "Excerpt":
        return Excerpt(self.text[part], self.places[part])

    def sub(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> "Excerpt":
        """What is put in ends where the match ended, and otherwise stands where the match began."""
        pieces, end = [], 0
        for match in pattern.finditer(self.text):
            text, old = new if isinstance(new, str) else new(match), self.places[match.start() : match.end()] or (ADDED,)
            places = (*(old[0],) * (len(text) - 1), old[-1]) if text else ()
            pieces += [self[end : match.start()], Excerpt(text, places)]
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
