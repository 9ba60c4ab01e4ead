"""Finds the entries that answer a message."""

import hashlib
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import count

from kb.base import KnowledgeBase
from kb.details import asked_details
from kb.entry import LANGUAGES, Entry, Language, language_of
from kb.message import Sentence, sentences
from kb.ranking import ACROSS_LANGUAGES_MIX, ENGLISH_MIX, RUSSIAN_MIX, WORDS, Ranker, examples
from kb.vectors import Memo, kept_vectors
from models.cache import ModelCache
from models.catalogue import SEARCH, SEARCH_ENGLISH, find
from models.encoder import Encoder

MIXES = {"en": ENGLISH_MIX, "ru": RUSSIAN_MIX}
ASIDE = 0.5  # the weight of a sentence that asks nothing, when another one does
MAX_SENTENCES = 6
MAX_SKIMMED = 200
MAX_WHOLE = 1_000
MAX_HELD_OUT = 450
UNANSWERABLE_EVERY = 9


@dataclass(frozen=True)
class Hit:
    entry: str
    score: float


class Index:
    """`memo` keeps the vectors of the knowledge base's texts between runs. Nothing of a message is put there."""

    def __init__(
        self,
        kb: KnowledgeBase,
        cache: ModelCache,
        memo: Memo | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        names = (SEARCH, SEARCH_ENGLISH)
        self.encoder_sha256 = hashlib.sha256(" ".join(find(name).sha256 for name in names).encode()).hexdigest()
        self._encoders = {name: Encoder.shared(cache, name) for name in names}
        self._memo = memo = {} if memo is None else memo
        self.entries = entries = sorted(kb.entries.values(), key=lambda entry: entry.id)
        total = sum(len(examples(entry)) * len(MIXES[entry.language].keys() - {WORDS}) for entry in entries)
        steps = count(1)

        def step() -> None:
            done = next(steps)
            if progress and (done % 20 == 0 or done == total):
                progress(done, total)

        self._rankers: dict[Language, Ranker] = {}
        for language in LANGUAGES:
            if own := [entry for entry in entries if entry.language == language]:
                texts = [text for entry in own for text in examples(entry)]
                used = [name for name in names if name in MIXES[language]]
                vectors = {name: kept_vectors(self._encoders[name], texts, memo, step) for name in used}
                self._rankers[language] = Ranker(own, vectors)

    def search(self, text: str, day: date, limit: int = 5) -> list[Hit]:
        """The best entries that are valid on `day`. Each scores by the reading of the message that suits it best."""
        found = sentences(text)
        language = language_of(" ".join(sentence.text for sentence in found))
        mixes = {other: MIXES[language] if other == language else ACROSS_LANGUAGES_MIX for other in self._rankers}
        used = {name: encoder for name, encoder in self._encoders.items() if any(name in m for m in mixes.values())}
        best: dict[str, float] = {}
        for reading, weight in self._readings(found).items():
            vectors = {name: encoder.embed([reading])[0] for name, encoder in used.items()}
            scores = {other: self._rankers[other].scores(reading, vectors, mix, day) for other, mix in mixes.items()}
            # The better the message's own language answers it, the less a translation of that answer competes.
            doubt = 1 - _bounded(max(scores.get(language, {}).values(), default=0.0))
            for other, by_entry in scores.items():
                share = weight if other == language else weight * doubt**2
                for entry, score in by_entry.items():
                    best[entry] = max(best.get(entry, -1.0), share * score)
        return _ranked(best)[:limit]

    def held_out(self) -> Iterator[tuple[str | None, list[Hit]]]:
        """The right entry and the hits for example questions, each searched as if it were not in the knowledge base.

        Some are searched again without their whole entry. They stand for questions that nothing answers.
        """
        questions = [
            (language, place, question)
            for language, ranker in self._rankers.items()
            for place, entry in enumerate(ranker.entries)
            for question in range(len(set(entry.questions)))
        ]
        for number, (language, place, question) in enumerate(
            random.Random(0).sample(questions, min(len(questions), MAX_HELD_OUT))
        ):
            ranker, mix = self._rankers[language], MIXES[language]
            yield ranker.entries[place].id, _ranked(ranker.held_out(place, question, mix, whole_entry=False))
            if number % UNANSWERABLE_EVERY == 0:
                yield None, _ranked(ranker.held_out(place, question, mix, whole_entry=True))

    def details(self, entry: Entry, text: str) -> tuple[int, ...]:
        return asked_details(
            entry, text, self._encoders[SEARCH_ENGLISH if entry.language == "en" else SEARCH], self._memo
        )

    def _readings(self, found: list[Sentence]) -> dict[str, float]:
        """The message as a whole, and its likeliest sentences alone, each with a weight."""
        if not found:
            return {"": 0.0}
        if len(found) > MAX_SENTENCES:
            skimmed = sorted(dict.fromkeys(found), key=lambda sentence: not sentence.asks)[:MAX_SKIMMED]
            kept = sorted(skimmed, key=self._promise, reverse=True)[:MAX_SENTENCES]
            found = sorted(kept, key=found.index)
        any_asks = any(sentence.asks for sentence in found)
        readings = {sentence.text: ASIDE if any_asks and not sentence.asks else 1.0 for sentence in found}
        return readings | {" ".join(sentence.text for sentence in found)[:MAX_WHOLE]: 1.0}

    def _promise(self, sentence: Sentence) -> float:
        """A cheap guess, by words alone, at whether a sentence is worth the encoders' time."""
        closeness = [float(ranker.words.closeness(sentence.text).max()) for ranker in self._rankers.values()]
        return max(closeness, default=0.0) * (1.0 if sentence.asks else ASIDE)


def _ranked(scores: dict[str, float]) -> list[Hit]:
    order = sorted(scores, key=lambda entry: (-scores[entry], entry))
    return [Hit(entry, round(_bounded(scores[entry]), 4)) for entry in order]


def _bounded(score: float) -> float:
    return min(1.0, max(0.0, score))
