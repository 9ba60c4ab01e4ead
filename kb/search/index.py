"""Finds the entries that answer a message."""

import hashlib
import json
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import count

from kb.content.base import KnowledgeBase
from kb.content.entry import LANGUAGES, Entry, Language, language_of
from kb.messages.own_text import Sentence, clauses, sentences
from kb.search.details import asked_detail, asked_details, paragraphs
from kb.search.ranking import ACROSS_LANGUAGES_MIX, ENGLISH_MIX, RUSSIAN_MIX, RUSSIAN_WORDS, WORDS, Ranker, examples
from kb.search.vectors import Embedder, Floats, Memo, RussianWords, kept_vectors
from kb.words import stems
from models.cache import ModelCache
from models.catalogue import MEANING, SEARCH, SEARCH_ENGLISH, find
from models.encoder import Encoder

ENCODERS = (SEARCH, SEARCH_ENGLISH, MEANING)
SEARCH_SHA256 = hashlib.sha256(" ".join(find(name).sha256 for name in ENCODERS).encode()).hexdigest()
MIXES = {"en": ENGLISH_MIX, "ru": RUSSIAN_MIX}
READERS = {"en": SEARCH_ENGLISH, "ru": SEARCH}
ASIDE = 0.5  # the weight of a sentence that asks nothing, when another one does
MAX_SENTENCES = 6
MAX_SKIMMED = 200
MAX_WHOLE = 1_000
CLEARLY_AHEAD = 0.15
MAX_HELD_OUT = 360
UNANSWERABLE_EVERY = 2  # so a third of the trials have no answer, as in a live chat on a good day
HELD_OUT_FORMAT = 3  # raise it when the ranking changes, so that kept trials are made again


@dataclass(frozen=True)
class Hit:
    entry: str
    score: float


@dataclass(frozen=True, eq=False)
class SearchResult:
    """The best entries for a text, and the last thing that it asks, with that clause's vectors."""

    hits: list[Hit]
    clause: Sentence
    vectors: Mapping[str, Floats]


class Index:
    """`memo` keeps the vectors of the knowledge base's texts between runs. Nothing of a message is put there."""

    def __init__(
        self,
        kb: KnowledgeBase,
        cache: ModelCache,
        memo: Memo | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self._encoders: dict[str, Embedder] = {name: Encoder.shared(cache, name) for name in ENCODERS}
        self._encoders[RUSSIAN_WORDS] = RussianWords()
        self._memo = memo = {} if memo is None else memo
        self.entries = kb.entries
        entries = sorted(kb.entries.values(), key=lambda entry: entry.id)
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
                used = [name for name in self._encoders if name in MIXES[language]]
                vectors = {name: kept_vectors(self._encoders[name], texts, memo, step) for name in used}
                self._rankers[language] = Ranker(own, vectors)
        # Not the knowledge base's hash, which leaves out the questions learned from staff.
        taught = hashlib.sha256(repr(entries).encode()).hexdigest()
        key = f"held-out/{HELD_OUT_FORMAT}/{SEARCH_SHA256[:16]}/{taught[:32]}"
        if (kept := memo.get(key)) is None:
            kept = memo[key] = json.dumps(self._hold_out()).encode()
        # The right entry, or None where nothing is right, and the best two hits.
        self.held_out: list[tuple[str | None, list[Hit]]] = [
            (right, [Hit(*hit) for hit in hits]) for right, hits in json.loads(kept)
        ]

    @cached_property
    def crowding(self) -> dict[Language, float]:
        """About 0.4 where each entry has its own subject, and over 0.5 where entries differ by a detail."""
        return {language: round(ranker.crowding(MIXES[language]), 3) for language, ranker in self._rankers.items()}

    def search(self, text: str, day: date, limit: int = 5) -> list[Hit]:
        """The best entries that are valid on `day`."""
        return self.read(text, day, limit).hits

    def read(self, text: str, day: date, limit: int = 5) -> SearchResult:
        found = self._likeliest(sentences(text))
        whole = " ".join(sentence.text for sentence in found)[:MAX_WHOLE]
        parts = self._likeliest([part for part in clauses(found) if part.subject])
        texts = list(dict.fromkeys((whole, *(part.text for part in parts))))
        language = language_of(whole)
        mixes = {other: MIXES[language] if other == language else ACROSS_LANGUAGES_MIX for other in self._rankers}
        used = [name for name in self._encoders if any(name in mix for mix in mixes.values())]
        vectors = {name: self._encoders[name].embed(texts) for name in used}
        scores = dict(zip(texts, self._scores(texts, vectors, mixes, language, day), strict=True))

        any_asks = any(part.asks and part.stands_alone for part in parts)
        weights = {p.text: 1.0 if p.stands_alone and (p.asks or not any_asks) else ASIDE for p in parts}
        weights[whole] = 1.0 if found else 0.0
        readings = [_times(scores[text], weights[text]) for text in texts]
        last = next((part for part in reversed(parts) if part.asks), Sentence(whole, True))
        own = {name: rows[texts.index(last.text)] for name, rows in vectors.items()}
        return SearchResult(_ranked(_merged(readings))[:limit], last, own)

    def details(self, entry: Entry, text: str) -> tuple[int, ...]:
        return asked_details(entry, text, self._encoders[READERS[entry.language]], self._memo)

    def nearness(self, entry: str, question: SearchResult) -> Floats:
        """Of each of the entry's paragraphs."""
        name = READERS[self.entries[entry].language]
        name = name if name in question.vectors else SEARCH
        return paragraphs(self.entries[entry], self._encoders[name], self._memo) @ question.vectors[name]

    def nearest_question(self, entry: str, text: str) -> str:
        page = self.entries[entry]
        mix = MIXES[page.language] if language_of(text) == page.language else ACROSS_LANGUAGES_MIX
        vectors = {name: encoder.embed([text]) for name, encoder in self._encoders.items() if name in mix}
        return self._rankers[page.language].nearest_question(page, text, vectors, mix)

    def speaks_of(self, entry: str, question: SearchResult) -> bool:
        """Whether an entry that is quoted anyway covers this question too. A lower bar than being sure of it."""
        page, nearness = self.entries[entry], self.nearness(entry, question)
        best, second = [*question.hits, Hit("", 0.0), Hit("", 0.0)][:2]
        return (
            (best.entry == entry and best.score - second.score >= CLEARLY_AHEAD)
            or stems(" ".join(question.clause.subject)) <= stems(" ".join((*page.questions, page.answer)))
            or (asked_detail(page, question.clause, nearness) is not None and int(nearness.argmax()) > 0)
        )

    def _scores(
        self,
        texts: list[str],
        vectors: Mapping[str, Floats],
        mixes: Mapping[Language, Mapping[str, float]],
        language: Language,
        day: date,
    ) -> list[dict[str, float]]:
        tables = {other: self._rankers[other].scores(texts, vectors, mix, day) for other, mix in mixes.items()}
        merged = tables.pop(language, None) or [{} for _ in texts]
        for table in tables.values():
            for own, foreign in zip(merged, table, strict=True):
                # The better the message's own language answers it, the less a translation of that answer competes.
                doubt = 1 - _bounded(max(own.values(), default=0.0))
                own.update(_times(foreign, doubt**2))
        if ranker := self._rankers.get(language):
            trusts = (ranker.trust(Sentence(text, False).subject) for text in texts)
            return [_times(scores, trust) for scores, trust in zip(merged, trusts, strict=True)]
        return merged

    def _hold_out(self) -> list[tuple[str | None, list[tuple[str, float]]]]:
        """Searches example questions, each as if it were not in the knowledge base.

        Some are searched again without their whole entry. They stand for questions that nothing answers.
        """
        pool = [
            (language, place, question)
            for language, ranker in self._rankers.items()
            for place, entry in enumerate(ranker.entries)
            for question in range(len(set(entry.questions)))
        ]
        drawn = random.Random(0).sample(pool, min(len(pool), MAX_HELD_OUT))
        results = []
        for language, ranker in self._rankers.items():
            trials = [(place, question, False) for own, place, question in drawn if own == language]
            trials += [(place, question, True) for place, question, _ in trials[::UNANSWERABLE_EVERY]]
            for (place, _, left_out), scores in zip(trials, ranker.held_out(trials, MIXES[language]), strict=True):
                hits = [(hit.entry, hit.score) for hit in _ranked(scores)[:2]]
                results.append((None if left_out else ranker.entries[place].id, hits))
        return results

    def _likeliest(self, found: list[Sentence]) -> list[Sentence]:
        if len(found) <= MAX_SENTENCES:
            return found
        skimmed = sorted(dict.fromkeys(found), key=lambda sentence: not sentence.asks)[:MAX_SKIMMED]
        return sorted(sorted(skimmed, key=self._promise, reverse=True)[:MAX_SENTENCES], key=found.index)

    def _promise(self, sentence: Sentence) -> float:
        """A cheap guess, by words alone, at whether a sentence is worth the encoders' time."""
        closeness = [float(ranker.words.closeness(sentence.text).max()) for ranker in self._rankers.values()]
        return max(closeness, default=0.0) * (1.0 if sentence.asks else ASIDE)


def _merged(readings: list[dict[str, float]]) -> dict[str, float]:
    """The whole message, which comes first, has half the say. So a stray sentence cannot overrule it."""
    best = {entry: max(each.get(entry, 0.0) for each in readings) for reading in readings for entry in reading}
    merged = {entry: (score + readings[0].get(entry, 0.0)) / 2 for entry, score in best.items()}
    # Small talk waters the whole message down, so the winner keeps the score of its best reading.
    return merged | {hit.entry: best[hit.entry] for hit in _ranked(merged)[:1]}


def _times(scores: dict[str, float], factor: float) -> dict[str, float]:
    return {entry: factor * score for entry, score in scores.items()}


def _ranked(scores: dict[str, float]) -> list[Hit]:
    order = sorted(scores, key=lambda entry: (-scores[entry], entry))
    return [Hit(entry, round(_bounded(scores[entry]), 4)) for entry in order]


def _bounded(score: float) -> float:
    return min(1.0, max(0.0, score))
