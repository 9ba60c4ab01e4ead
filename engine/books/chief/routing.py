"""Which tool a question is for. Words rule tools out; the search encoder ranks those that are left."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import yaml

from kb.entry import language_of
from kb.vectors import Embedder, Memo, kept_vectors
from kb.words import WordIndex
from models.errors import ModelError

OUTSIDE = "outside"
OUTSIDE_FROM = 0.85  # so near to an example that no tool answers, a question is taken for one of them
MEANING = 0.6  # the encoder's share of a score; the rest is for shared pieces of words
SUGGESTED_FROM = 0.45
TYPO_FROM = 6  # letters: in a shorter word, one wrong letter too often makes another word


class Words:
    def __init__(self, *lines: str | list[str]) -> None:
        words = " ".join(line if isinstance(line, str) else " ".join(line) for line in lines).split()
        self.whole = frozenset(word for word in words if not word.endswith("*"))
        self._starts = tuple(word[:-1] for word in words if word.endswith("*"))

    def __contains__(self, word: str) -> bool:
        return word in self.whole or word.startswith(self._starts)


@dataclass(frozen=True)
class Wording:
    cues: tuple[Words, ...]
    known: Words

    def is_cued(self, words: Sequence[str]) -> bool:
        return all(any(word in cue for word in words) for cue in self.cues)


class Vocabulary:
    def __init__(self, page: dict[str, Any]) -> None:
        tools = page["tools"]
        self._phrases = {word: re.compile(rf"\b(?:{pattern})\b") for word, pattern in page["phrases"].items()}
        self.compare, self.with_compare = Words(page["compare"]), Words(page["compare"], page["with_compare"])
        self.orders = Words(page["orders"])
        self.tools = {
            name: Wording(tuple(map(Words, tool["cues"])), Words(page["common"], tool["cues"], tool["words"]))
            for name, tool in tools.items()
        }
        own = [tool[part] for tool in tools.values() for part in ("cues", "words")]
        self.ordinary = Words(page["common"], page["compare"], page["with_compare"], *own)
        self.examples = {name: tool["examples"] for name, tool in tools.items()} | {OUTSIDE: page["outside"]}
        self.offers = {
            name: {language_of(text): text for text in reversed(tool["examples"]) if not re.search(r"\b[XY]\b", text)}
            for name, tool in tools.items()
        }

    def joined(self, text: str) -> str:
        for word, pattern in self._phrases.items():
            text = pattern.sub(word, text)
        return text

    def mended(self, word: str) -> str:
        if word in self.ordinary or len(word) < TYPO_FROM:
            return word
        near = (each for each in self.ordinary.whole if each[0] == word[0] and abs(len(each) - len(word)) < 2)
        return next(iter(get_close_matches(word, sorted(near), 1, 0.85)), word)


@cache
def vocabulary() -> Vocabulary:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return Vocabulary(yaml.load((files(__package__) / "words.yaml").read_text("utf-8"), loader))


class Ranking:
    """`memo` keeps the examples' vectors, and nothing of a question. Without the encoder, words rank alone."""

    def __init__(self, encoder: Callable[[], Embedder] | None, memo: Memo) -> None:
        self._encoder, self._memo = encoder and cache(encoder), memo
        self._examples = vocabulary().examples

    @cached_property
    def _index(self) -> WordIndex:
        return WordIndex([text for texts in self._examples.values() for text in texts])

    def nearest(self, question: str) -> tuple[str, str] | None:
        """A tool, and an example in the question's language to offer in its place. The person decides."""
        scores = self._scores(question, [*self._examples])
        tool = max(scores, key=scores.__getitem__)
        if tool == OUTSIDE or scores[tool] < SUGGESTED_FROM:
            return None
        return tool, vocabulary().offers[tool][language_of(question)]

    def best(self, question: str, tools: Sequence[str]) -> str:
        scores = self._scores(question, (*tools, OUTSIDE))
        if scores[OUTSIDE] < OUTSIDE_FROM:
            del scores[OUTSIDE]
        return max(scores, key=scores.__getitem__)

    def _scores(self, question: str, tools: Sequence[str]) -> dict[str, float]:
        names = [name for name, texts in self._examples.items() for _ in texts]
        closeness = list(zip(names, self._index.closeness(question), strict=True))
        scores = {tool: float(max(near for name, near in closeness if name == tool)) for tool in tools}
        if meaning := self._meaning(question, tools):
            return {tool: MEANING * meaning[tool] + (1 - MEANING) * score for tool, score in scores.items()}
        return scores

    def _meaning(self, question: str, tools: Sequence[str]) -> dict[str, float]:
        if not self._encoder:
            return {}
        try:
            encoder = self._encoder()
            asked = encoder.embed([question])[0]
            kept = {tool: kept_vectors(encoder, self._examples[tool], self._memo, lambda: None) for tool in tools}
        except ModelError:
            return {}
        return {tool: float((vectors @ asked).max()) for tool, vectors in kept.items()}
