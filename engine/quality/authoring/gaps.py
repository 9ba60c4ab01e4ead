"""Frequent questions that had no answer. They are read from the cases each time, so erasure leaves none behind."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.base.errors import RefusedError
from engine.base.person import STAFF, Person, Role
from engine.base.values import today
from engine.core.roles import needs
from engine.core.service import Core, Service
from engine.core.versions import EDITORS
from engine.core.workflow.definition import ERASED
from engine.quality.evaluation.service import Progress
from engine.replies.analysis import model_text
from engine.replies.context import Context
from engine.replies.data import Reply
from engine.replies.learning import MAX_QUESTION
from engine.replies.retrieving import Search
from engine.store.connection import AMONG
from kb.content.entry import language_of
from kb.messages.own_text import substance
from kb.search.vectors import Floats
from models.encoder import Encoder

READERS = (*STAFF, Role.ADMIN)
LATEST_CASES, MOST_CASES, MOST_GROUPS = 5000, 300, 30
ALIKE = 0.6
_UNANSWERED = (
    "SELECT number FROM (SELECT number, data FROM cases WHERE workflow = ? ORDER BY number DESC LIMIT ?)"
    " WHERE json_extract(data, '$.screening') IS NOT NULL AND (json_extract(data, '$.entry') IS NULL"
    " OR json_array_length(data, '$.retrieval.unanswered')) ORDER BY number DESC LIMIT ?"
)


@dataclass(frozen=True)
class Gap:
    questions: tuple[str, ...]  # the most typical first
    cases: frozenset[int]


class Gaps(Service):
    def __init__(self, core: Core, context: Context) -> None:
        super().__init__(core)
        self.context, self.cases = context, context.cases

    def frequent(self, by: Person, progress: Progress | None = None) -> list[Gap]:
        """Most asked first, less those that the live version surely answers by now."""
        self._require(by)
        asked: dict[str, set[int]] = {}
        for number, question in self._questions():
            asked.setdefault(question, set()).add(number)
        encoder, vectors = Encoder.shared(self.context.knowledge.cache), {}
        for done, question in enumerate(asked, 1):
            vectors[question] = encoder.embed([question])[0]
            if progress:
                progress(done, len(asked))
        gaps = [Gap(group, frozenset(n for text in group for n in asked[text])) for group in _groups(vectors)]
        gaps = sorted(gaps, key=lambda gap: -len(gap.cases))[:MOST_GROUPS]
        if gaps and (pins := self.context.pins()).kb:
            search = Search(self.context.knowledge.index(pins.kb), today(), self.context.runtime.signs, pins.threshold)
            gaps = [gap for gap in gaps if not search.of_text(gap.questions[0]).confident]
        return gaps

    def intact(self, by: Person, gaps: list[Gap]) -> bool:
        """False once one of their cases has been erased."""
        self._require(by)
        numbers = json.dumps([number for gap in gaps for number in gap.cases])
        query = f"SELECT 1 FROM cases WHERE number {AMONG} AND state = ?"
        return not self.store.db.execute(query, [numbers, ERASED]).fetchall()

    @needs(*EDITORS)
    def _require(self, by: Person) -> None:
        """They are customers' own words, so an editor needs a role that reads messages as well."""
        self.users.require(by, *READERS)

    def _questions(self) -> Iterator[tuple[int, str]]:
        workflow = self.cases.workflow
        for (number,) in self.store.db.execute(_UNANSWERED, [workflow.name, LATEST_CASES, MOST_CASES]).fetchall():
            try:
                case = self.cases.get(f"{workflow.prefix}-{number}")
            except RefusedError:  # erased meanwhile
                continue
            if not self.context.obstacle(case):
                yield from ((number, text) for text in _left_open(case.data) if len(text) <= MAX_QUESTION)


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
