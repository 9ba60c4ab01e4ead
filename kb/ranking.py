"""Scores the entries of one language against a text, by meaning and by words.

The nearest example alone is a poor judge, because neighbouring entries share most of their words. So a kernel ridge
regression is fitted, for each text, to the examples of the nearest entries: it learns what tells them apart. Nothing
is trained ahead, so a changed entry costs only its own vectors, and a search costs much the same at any size.
"""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np
from numpy.typing import NDArray

from kb.blanks import BLANK
from kb.entry import Entry
from kb.text import one_line
from kb.vectors import Floats
from kb.words import WordIndex
from models.catalogue import SEARCH, SEARCH_ENGLISH

WORDS = "words"
ENGLISH_MIX = {SEARCH_ENGLISH: 0.5, SEARCH: 0.25, WORDS: 0.25}
RUSSIAN_MIX = {SEARCH: 0.55, WORDS: 0.45}
ACROSS_LANGUAGES_MIX = {SEARCH: 0.9, WORDS: 0.1}
RIVALS = 16
EXAMPLES_PER_RIVAL = 24
ANSWER_CHARACTERS = 700
SHARPNESS = 2.0
RIDGE = 0.2


def examples(entry: Entry) -> list[str]:
    """The answer comes last. It is what finds an entry that has a single question."""
    answer = one_line(BLANK.sub("", " ".join((entry.answer, *entry.details))))[:ANSWER_CHARACTERS]
    return [*dict.fromkeys((*entry.questions, entry.title)), answer]


class Ranker:
    def __init__(self, entries: Sequence[Entry], vectors: Mapping[str, Floats]) -> None:
        """`vectors` holds, for each encoder, a row for each of the entries' `examples`."""
        self.entries, self._vectors = entries, vectors
        texts = [examples(entry) for entry in entries]
        self.words = WordIndex([text for group in texts for text in group])
        self._bounds = np.cumsum([0, *map(len, texts)])
        self._from = np.array([(entry.valid_from or date.min).toordinal() for entry in entries])
        self._until = np.array([(entry.valid_until or date.max).toordinal() for entry in entries])

    def scores(self, text: str, vectors: Mapping[str, Floats], mix: Mapping[str, float], day: date) -> dict[str, float]:
        """Near 1 for an entry's own example, near 0 for an unrelated text. Only entries valid on `day`."""
        return self._scores(self._closeness(text, vectors, mix), mix, day)

    def held_out(self, place: int, question: int, mix: Mapping[str, float], *, whole_entry: bool) -> dict[str, float]:
        """The scores of an entry's own question, were that question or the whole entry not in the knowledge base."""
        entry, (start, end) = self.entries[place], self._bounds[place : place + 2]
        vectors = {name: rows[start + question] for name, rows in self._vectors.items()}
        closeness = self._closeness(examples(entry)[question], vectors, mix)
        closeness[slice(start, end) if whole_entry else start + question] = -np.inf
        return self._scores(closeness, mix, entry.valid_until or entry.valid_from or date.max)

    def _closeness(self, text: str, vectors: Mapping[str, Floats], mix: Mapping[str, float]) -> Floats:
        closeness = mix[WORDS] * self.words.closeness(text)
        for name in sorted(mix.keys() - {WORDS}):
            closeness += mix[name] * (self._vectors[name] @ vectors[name])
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
        shares = np.linalg.solve(_kernel(among) + RIDGE * np.eye(len(rows)), _kernel(closeness[rows]))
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


def _kernel(closeness: Floats) -> Floats:
    """0 for unrelated texts and 1 for the same text, so a score fades with distance from all the examples."""
    return np.expm1(SHARPNESS * closeness) / np.expm1(SHARPNESS)
