"""What the readers of English and of Russian names share: a word in its place, and how words join into a name."""

from collections.abc import Iterator
from typing import Self, TypeVar

import regex

_CUE_REACH = 30  # characters
_LONGEST_NAME = 4  # words


class Word:
    joints: tuple[str, ...] = (" ", "-")
    proper = False  # has, or should have, a capital that no full stop explains
    name = False

    def __init__(self, match: regex.Match[str]) -> None:
        self.text, self.typed, (self.start, self.end) = match.string, match[0], match.span()
        self.lower, self.before = self.typed.lower(), self.text[max(0, self.start - _CUE_REACH) : self.start]

    def touches(self, other: Self) -> bool:
        first, second = (self, other) if self.start < other.start else (other, self)
        gap = self.text[first.end : second.start]
        return gap in self.joints or (len(first.typed) == 1 and gap in (".", ". "))


W = TypeVar("W", bound=Word)


def names(words: list[W]) -> list[list[W]]:
    runs: list[list[W]] = []
    for word in (word for word in words if word.name):
        if runs and runs[-1][-1].touches(word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def introduced(words: list[W], close: regex.Pattern[str], *cues: regex.Pattern[str]) -> Iterator[list[W]]:
    """Between a cue and a comma there is one name, even if it is made of everyday words: "i am blessing eze,"."""
    for index, first in enumerate(words):
        if any(cue.search(first.before) for cue in cues):
            slot = [first]
            for word in words[index + 1 : index + _LONGEST_NAME]:
                if close.match(first.text, slot[-1].end) or not slot[-1].touches(word):
                    break
                slot.append(word)
            if close.match(first.text, slot[-1].end):
                yield slot
