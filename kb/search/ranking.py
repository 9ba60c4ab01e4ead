"""Scores the entries of one language against a text, by meaning and by words.

The nearest example alone is a poor judge, because neighbouring entries share most of their words. So a kernel ridge
regression is fitted, for each text, to the examples of the nearest entries: it learns what tells them apart. Nothing
is trained ahead, so a changed entry costs only its own vectors, and a search costs much the same at any size.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from kb.content.blanks import BLANK
from kb.content.entry import Entry
from kb.search.vectors import Floats
from kb.text import one_line
from kb.words import WordIndex
from models.catalogue import MEANING, SEARCH, SEARCH_ENGLISH

WORDS = "words"
RUSSIAN_WORDS = "navec"
ENGLISH_MIX = {SEARCH_ENGLISH: 0.35, MEANING: 0.3, SEARCH: 0.15, WORDS: 0.2}
RUSSIAN_MIX = {MEANING: 0.35, SEARCH: 0.25, RUSSIAN_WORDS: 0.15, WORDS: 0.25}
ACROSS_LANGUAGES_MIX = {SEARCH: 0.9, WORDS: 0.1}
RIVALS = 16
EXAMPLES_PER_RIVAL = 24
ANSWER_CHARACTERS = 700
SHARPNESS = {"en": 2.0, "ru": 1.0}  # Russian has weaker encoders, so its examples must reach further
RIDGE = 0.2
BATCH = 40
CROWDING_SAMPLE = 160
STRANGE_WORDS = 0.8
CENTRED = {MEANING: 0.85}  # this encoder's vectors all point much the same way, so most of their mean is taken off

# BLAS threads fight llama.cpp's for the cores: on a busy machine they made a search 30 times slower.
threadpool_limits(1, "blas")


def examples(entry: Entry) -> list[str]:
    """The answer comes last. It is what finds an entry that has a single question."""
    answer = one_line(BLANK.sub("", " ".join((entry.answer, *entry.details))))[:ANSWER_CHARACTERS]
    return [*dict.fromkeys((*entry.questions, entry.title)), answer]


class Ranker:
    def __init__(self, entries: Sequence[Entry], vectors: Mapping[str, Floats]) -> None:
        """`vectors` holds, for each encoder, a row for each of the entries' `examples`."""
        self.entries = entries
        self._centres = {name: share * vectors[name].mean(axis=0) for name, share in CENTRED.items() if name in vectors}
        self._vectors = self._centred(vectors)
        texts = [examples(entry) for entry in entries]
        self._sharpness = SHARPNESS[entries[0].language]
        self.words = WordIndex([text for group in texts for text in group])
        self._bounds = np.cumsum([0, *map(len, texts)])
        self._from = np.array([(entry.valid_from or date.min).toordinal() for entry in entries])
        self._until = np.array([(entry.valid_until or date.max).toordinal() for entry in entries])

    def scores(
        self, texts: Sequence[str], vectors: Mapping[str, Floats], mix: Mapping[str, float], day: date
    ) -> list[dict[str, float]]:
        """For each text, of entries valid on `day`: near 1 for an own example, near 0 for an unrelated text."""
        return [self._scores(closeness, mix, day) for closeness in self._closeness(texts, self._centred(vectors), mix)]

    def nearest_question(self, entry: Entry, text: str, vectors: Mapping[str, Floats], mix: Mapping[str, float]) -> str:
        """The entry's example that is most like the text. The title stands in only where there is no other."""
        start = self._bounds[self.entries.index(entry)]
        closeness = self._closeness([text], self._centred(vectors), mix)[0]
        asked = {each: closeness[row] for row, each in enumerate(examples(entry)[:-1], start) if each != entry.title}
        return max(asked, key=asked.__getitem__, default=entry.title)

    def trust(self, subject: Sequence[str]) -> float:
        """What is left of a score, given the words that name the text's subject.

        Among a handful of entries "What is the mortgage rate?" has no rival to the deposit's rate, so there the
        words that no entry knows must count against it.
        """
        strange = sum(not self.words.knows(word) for word in subject) / max(len(subject), 1)
        return 1 - STRANGE_WORDS * strange * max(0.0, 1 - len(self.entries) / RIVALS)

    def crowding(self, mix: Mapping[str, float]) -> float:
        """How close an example question comes, on average, to the nearest example of another entry."""
        asked = [(place, at) for place, entry in enumerate(self.entries) for at in range(len(set(entry.questions)))]
        drawn = [(place, at, True) for place, at in asked[:: 1 + len(asked) // CROWDING_SAMPLE]]
        return float(np.mean([max(0.0, closeness.max()) for _, closeness in self._without(drawn, mix)] or [0.0]))

    def held_out(self, trials: Sequence[tuple[int, int, bool]], mix: Mapping[str, float]) -> Iterator[dict[str, float]]:
        """The scores of an entry's own question, as if that question were not here, or (if True) the whole entry."""
        for entry, closeness in self._without(trials, mix):
            yield self._scores(closeness, mix, entry.valid_until or entry.valid_from or date.max)

    def _without(
        self, trials: Sequence[tuple[int, int, bool]], mix: Mapping[str, float]
    ) -> Iterator[tuple[Entry, Floats]]:
        for first in range(0, len(trials), BATCH):
            batch = trials[first : first + BATCH]
            rows = [self._bounds[place] + question for place, question, _ in batch]
            texts = [examples(self.entries[place])[question] for place, question, _ in batch]
            table = self._closeness(texts, {name: kept[rows] for name, kept in self._vectors.items()}, mix)
            for (place, _, whole_entry), row, closeness in zip(batch, rows, table, strict=True):
                closeness[slice(*self._bounds[place : place + 2]) if whole_entry else row] = -np.inf
                yield self.entries[place], closeness

    def _centred(self, vectors: Mapping[str, Floats]) -> dict[str, Floats]:
        moved = {name: vectors[name] - centre for name, centre in self._centres.items() if name in vectors}
        return {**vectors, **{name: rows / np.linalg.norm(rows, axis=1, keepdims=True) for name, rows in moved.items()}}

    def _closeness(self, texts: Sequence[str], vectors: Mapping[str, Floats], mix: Mapping[str, float]) -> Floats:
        closeness = mix[WORDS] * np.stack([self.words.closeness(text) for text in texts])
        for name in sorted(mix.keys() - {WORDS}):
            closeness += mix[name] * (self._vectors[name] @ vectors[name].T).T
        return closeness

    def _scores(self, closeness: Floats, mix: Mapping[str, float], day: date) -> dict[str, float]:
        rivals = self._rivals(closeness, day)
        if not rivals:
            return {}
        groups = [self._nearest_examples(rival, closeness) for rival in rivals]
        rows = np.concatenate(groups)
        among = mix[WORDS] * self.words.among(rows)
        for name in sorted(mix.keys() - {WORDS}):
            chosen = self._vectors[name][rows]
            among += mix[name] * (chosen @ chosen.T)
        shares = np.linalg.solve(self._kernel(among) + RIDGE * np.eye(len(rows)), self._kernel(closeness[rows]))
        totals = np.add.reduceat(shares, np.cumsum([0, *map(len, groups[:-1])]))
        scored = zip((self.entries[rival] for rival in rivals), totals.tolist(), strict=True)
        return {entry.id: total for entry, total in scored if entry.valid_on(day)}

    def _rivals(self, closeness: Floats, day: date) -> list[int]:
        nearness = np.maximum.reduceat(closeness, self._bounds[:-1]) + 0.5 * closeness[self._bounds[1:] - 1]
        order = np.argsort(-nearness, kind="stable")[: np.isfinite(nearness).sum()]
        valid = (self._from <= day.toordinal()) & (day.toordinal() <= self._until)
        current = order[valid[order]][:RIVALS].tolist()
        # An ended offer still draws the questions about it away from its neighbours, unless one has replaced it.
        taken_over = {text for rival in current for text in examples(self.entries[rival])[:-1]}
        ended = [rival for rival in order[:RIVALS].tolist() if not valid[rival]]
        return current + [rival for rival in ended if taken_over.isdisjoint(examples(self.entries[rival]))]

    def _nearest_examples(self, rival: int, closeness: Floats) -> NDArray[np.intp]:
        start, end = self._bounds[rival : rival + 2]
        rows = start + np.argsort(-closeness[start:end], kind="stable")[:EXAMPLES_PER_RIVAL]
        return rows[np.isfinite(closeness[rows])]

    def _kernel(self, closeness: Floats) -> Floats:
        """0 for unrelated texts and 1 for the same text, so a score fades with distance from all the examples."""
        return np.expm1(self._sharpness * closeness) / np.expm1(self._sharpness)
