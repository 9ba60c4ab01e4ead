"""Frequent questions that had no answer. They are read from the cases each time, so erasure leaves none behind."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.base import STAFF, Person, Role, today
from engine.core import Service, needs
from engine.core.versions import EDITORS
from engine.knowledge.bases import Knowledge
from engine.quality.evaluation.service import Progress
from engine.replies import queries
from engine.replies.analysis import model_text
from engine.replies.calibration import usable
from engine.replies.context import Context
from engine.replies.data import Reply
from engine.replies.learning import MAX_QUESTION
from engine.replies.retrieving import Search
from engine.runtime import Runtime
from kb.content.entry import language_of
from kb.messages.own_text import substance
from kb.search.vectors import Floats
from models.encoder import Encoder

READERS = (*STAFF, Role.ADMIN)
LATEST_CASES, MOST_CASES, MOST_GROUPS = 5000, 300, 30
ALIKE = 0.6


@dataclass(frozen=True)
class Gap:
    questions: tuple[str, ...]  # the most typical first
    cases: frozenset[int]


class Gaps(Service):
    """They are customers' own words, so an editor needs a role that reads messages as well."""

    context: Context
    knowledge: Knowledge
    runtime: Runtime

    @needs(*EDITORS)
    def frequent(self, by: Person, progress: Progress | None = None) -> list[Gap]:
        """Most asked first, less those that the live version surely answers by now."""
        self.users.require(by, *READERS)
        asked: dict[str, set[int]] = {}
        for case in usable(self.context, queries.unanswered(self.store, LATEST_CASES, MOST_CASES)):
            for question in _left_open(case.data):
                if len(question) <= MAX_QUESTION:
                    asked.setdefault(question, set()).add(case.number)
        encoder, vectors = Encoder.shared(self.runtime.cache), {}
        for done, question in enumerate(asked, 1):
            vectors[question] = encoder.embed([question])[0]
            if progress:
                progress(done, len(asked))
        gaps = [Gap(group, frozenset(n for text in group for n in asked[text])) for group in _groups(vectors)]
        gaps = sorted(gaps, key=lambda gap: -len(gap.cases))[:MOST_GROUPS]
        if gaps and (pins := self.context.pins()).kb:
            search = Search(self.knowledge.index(pins.kb), today(), self.runtime.signs, pins.threshold)
            gaps = [gap for gap in gaps if not search.of_text(gap.questions[0]).confident]
        return gaps

    @needs(*EDITORS)
    def intact(self, by: Person, cases: list[int]) -> bool:
        """False once one of them has been erased."""
        self.users.require(by, *READERS)
        return not queries.erased(self.store, cases)


def _left_open(reply: Reply) -> list[str]:
    """Only words that the drafting model may read, and without their tokens."""
    found = [] if reply.for_clinician else [each for each in substance(model_text(reply) or "") if each.subject]
    if reply.entry:
        return [text for text in reply.retrieval.unanswered if any(text in each.text for each in found)]
    return [each.text for each in [each for each in found if each.asks and each.stands_alone] or found[:1]]


def _groups(vectors: dict[str, Floats]) -> Iterator[tuple[str, ...]]:
    """The question with the most neighbours takes them, and so on with the rest. An entry has one language."""
    if not vectors:
        return
    texts, rows = list(vectors), np.stack(list(vectors.values()))
    languages = np.array([language_of(text) for text in texts])
    closeness = rows @ rows.T
    closeness *= (closeness >= ALIKE) & (languages[:, None] == languages)
    while closeness.any():
        near = closeness[closeness.sum(axis=1).argmax()]
        members = np.argsort(-near, kind="stable")[: np.count_nonzero(near)]
        yield tuple(texts[member] for member in members)
        closeness[members, :] = closeness[:, members] = 0
