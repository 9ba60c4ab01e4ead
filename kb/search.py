"""Finds the entries that answer a message."""

import re
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass
from datetime import date

from kb.base import KnowledgeBase
from kb.entry import NOT_PROSE
from models.cache import ModelCache
from models.encoder import Encoder

SURE_SCORE = 0.72
SURE_MARGIN = 0.05


@dataclass(frozen=True)
class Hit:
    entry: str
    score: float


class Index:
    def __init__(
        self,
        kb: KnowledgeBase,
        cache: ModelCache,
        memo: MutableMapping[str, bytes] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self._encoder = Encoder(cache)
        self.encoder_sha256 = self._encoder.sha256
        self._examples = [(entry, question) for entry in kb.entries.values() for question in entry.questions]
        self._vectors = self._encoder.embed([question for _, question in self._examples])

    def search(self, text: str, day: date, limit: int = 5) -> list[Hit]:
        sentences = re.split(r"(?<=[.?!])\s+", NOT_PROSE.sub("", text))[:20]
        closeness = (self._vectors @ self._encoder.embed(sentences).T).max(axis=1)
        best: dict[str, float] = {}
        for (entry, _), score in zip(self._examples, closeness, strict=True):
            if entry.valid_on(day):
                best[entry.id] = max(best.get(entry.id, 0.0), min(1.0, float(score)))
        return [Hit(entry, best[entry]) for entry in sorted(best, key=lambda entry: -best[entry])[:limit]]
