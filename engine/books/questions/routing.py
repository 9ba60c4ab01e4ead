"""Which tool a question is for. Words rule tools out; the search encoder ranks those that are left."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import yaml

from engine.books.questions.spelling import Words
from kb.content.entry import language_of
from kb.search.vectors import Embedder, Memo, kept_vectors
from kb.words import WordIndex
from models.errors import ModelError

OUTSIDE = "outside"
OUTSIDE_FROM = 0.85  # so near to an example that no tool answers, a question is taken for one of them
MEANING = 0.6  # the encoder's share of a score; the rest is for shared pieces of words
SUGGESTED_FROM = 0.45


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
        self.orders, self.calendar = Words(page["orders"]), Words(page["calendar"])
        self.courtesy = re.compile(rf"\b(?:{'|'.join(page['courtesy'])})\b")
        self._cues = Words(*(tool["cues"] for tool in tools.values()), page["compare"], page["respelt"])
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
        """A slip is mended only towards a word that carries meaning, so an unknown name cannot turn into filler."""
        word = self.ordinary.other_form(word)
        return word if word in self.ordinary else self._cues.respelt(word)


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
        if tool == OUTSIDE or scores[tool] < SUGGESTED_FROM or not vocabulary().offers[tool]:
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
