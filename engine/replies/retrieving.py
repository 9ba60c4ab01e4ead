"""Which entry answers each question of a message, and whether that is sure."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import NamedTuple

from engine.core.calibration.curve import Threshold, Trial, point
from engine.language.signs import SignReader
from engine.replies import analysis
from engine.replies.asking import Asker
from engine.replies.context import Context
from engine.replies.data import Answer, Candidate, Question, Reply, Retrieval
from engine.replies.judge import prompts
from engine.replies.questions import questions_in, shortened, sign_of
from kb.content.entry import Entry
from kb.messages.own_text import substance
from kb.search.index import Hit, Index, SearchResult
from models.gateway import Request

CAUTIOUS = Threshold(score=0.5, margin=0.3)
# A few hundred trials can choose among a few thresholds. Given the whole curve they would choose by luck.
LADDER = tuple(Threshold(score=score / 100, margin=score / 200) for score in range(48, 61, 4))
TOLERATED = 0.05
ENOUGH_QUESTIONS = 5
ENOUGH_ANSWERED = 40
WORTH_A_LOOK = 0.12  # a score below which no entry is shown to the model
LIKELY = Threshold(score=0.36, margin=0.15)  # where the search decides alone, it quotes these for a person to check
LEANING = (0.3, 0.1)  # the score and lead of an entry that is quoted anyway, for a question that leans on another
AS_NEAR = 0.05
MOST_EXAMPLES, PLAINLY = 12, 0.75


class Fit(NamedTuple):
    entry: str
    sure: bool


@dataclass(frozen=True)
class Search:
    """One knowledge base on one day. With no `asker`, or one that cannot judge, the encoders decide alone."""

    index: Index
    day: date
    signs: SignReader
    chosen: Threshold | None = None  # an admin's, which a sure answer must reach whatever the model says
    asker: Asker | None = None

    def of_text(self, text: str) -> Retrieval:
        """For a question that holds nothing personal, such as one that an admin tries."""
        return self.retrieve(questions_in(text, text), text)

    def retrieve(self, questions: Sequence[Question], text: str) -> Retrieval:
        """Where a message asks several things, the candidates are those of the first that has an answer."""
        answers: list[Answer] = []
        searched = [self._found(question) for question in questions]
        for question, found in zip(questions, searched, strict=True):
            answers.append(self._answer(question, found, [each.entry for each in answers if each.entry]))
        first = next((found for found, each in zip(searched, answers, strict=True) if each.entry), None)
        hits = (first or (searched[0] if len(searched) == 1 else self.index.read(text, self.day))).hits
        retrieval = Retrieval(answers=tuple(answers))
        return retrieval.but(
            candidates=tuple(Candidate(entry=hit.entry, score=hit.score) for hit in hits),
            confident=bool(answers) and all(each.entry and not each.doubt for each in answers),
            further=retrieval.entries[1:],
            unanswered=tuple(each.question for each in answers if not each.entry),
        )

    def _found(self, question: Question) -> SearchResult:
        # Health details can mislead the search ("a fever, can I rebook?") or be what it needs ("a test for diabetes").
        texts = dict.fromkeys(filter(None, (question.whole, question.visible)))
        return max((self.index.read(text, self.day) for text in texts), key=lambda found: sum(lead(found.hits)))

    def _answer(self, question: Question, found: SearchResult, quoted: Sequence[str]) -> Answer:
        best: Fit | None = None
        for entry in self._options(question, found, quoted):
            if question.sign and not self._usual(question.sign, entry):
                continue
            fit = self._fit(question, found, entry, quoted=entry in quoted)
            best = fit if fit and (fit.sure or not best) else best
            if best and best.sure:
                break
        if not best:
            return Answer.model_validate({"question": question.text, "doubt": question.sign or "unsure"})
        return Answer(question=question.text, entry=best.entry, doubt="" if best.sure else "unsure")

    def _options(self, question: Question, found: SearchResult, quoted: Sequence[str]) -> list[str]:
        """Its own best entry; but first one that is quoted anyway and has a paragraph as near to the question."""
        own = [hit.entry for hit in found.hits[:1] if hit.score >= WORTH_A_LOOK and not question.earlier]
        bar = max((self.index.nearness(entry, found).max() - AS_NEAR for entry in own), default=-1.0)
        covering = filter(partial(self.index.speaks_of, question=found), quoted)
        near = [entry for entry in covering if self.index.nearness(entry, found).max() >= bar]
        if question.earlier:
            own = [hit.entry for hit in self.index.search(f"{question.earlier} {question.whole}", self.day)[:1]]
            own = [*quoted[-1:], *own]
        return list(dict.fromkeys((*near, *own)))

    def _usual(self, sign: str, entry: str) -> bool:
        """Whether the office meant the entry for such messages too, as with "Where is my card?"."""
        return any(
            sign_of(self.signs, each, PLAINLY) == sign for each in self.index.entries[entry].questions[:MOST_EXAMPLES]
        )

    def _fit(self, question: Question, found: SearchResult, entry: str, *, quoted: bool) -> Fit | None:
        score, margin = lead(found.hits, entry)
        covered = quoted and self.index.speaks_of(entry, found)
        allowed = covered or not self.chosen or self.chosen.admits(score, margin)
        asker, request = self.asker, answer_check(self.index.entries[entry], question)
        if question.visible and asker and asker.judge and (generation := asker.consult(request)):
            judge = asker.judge.among(self.index.crowding[self.index.entries[entry].language])
            leans = covered or question.earlier
            odds = judge.answered(generation, *(max((score, margin), LEANING) if leans else (score, margin)))
            if not leans and judge.undecided(odds):
                second = asker.consult(likeness_check(self.index, entry, question))
                odds += judge.alike(second) if second else 0.0
            return Fit(entry, bool(allowed and odds >= judge.sure)) if odds >= judge.likely else None
        if covered or (self.chosen or default_threshold(self.index)).admits(score, margin):
            return Fit(entry, sure=True)
        return Fit(entry, sure=False) if not self.chosen and LIKELY.admits(score, margin) else None


def answer_check(entry: Entry, question: Question) -> Request:
    wording = " ".join((entry.answer, *entry.details))
    return prompts.answers(entry.title, entry.questions, wording, shortened(question.visible or ""), question.earlier)


def likeness_check(index: Index, entry: str, question: Question) -> Request:
    asked = shortened(question.visible or "")
    return prompts.alike(index.nearest_question(entry, asked), asked)


def find_entries(context: Context, reply: Reply, asker: Asker | None = None) -> Retrieval:
    if not reply.pins.kb or not reply.redaction:
        return Retrieval()
    if reply.reading and reply.reading.only_thanks:
        return Retrieval(candidates=suggestions(context, reply).candidates)
    asker = asker if analysis.model_text(reply) is not None else None
    search = Search(context.index(reply), reply.pins.day, context.runtime.signs, reply.pins.threshold, asker)
    return search.retrieve([_with_subject(reply, each) for each in _questions(reply)], reply.own_text)


def suggestions(context: Context, reply: Reply) -> Retrieval:
    """For a reply that a person writes. Nobody in grief or hardship is offered a product."""
    if not reply.pins.kb:
        return Retrieval()
    index, selling = context.index(reply), {"bereavement", "vulnerability"}.isdisjoint(reply.risks)
    found = index.search(reply.own_text, reply.pins.day)
    hits = [hit for hit in found if selling or index.entries[hit.entry].intent != "pricing"]
    return Retrieval(candidates=tuple(Candidate(entry=hit.entry, score=hit.score) for hit in hits))


def as_chosen(context: Context, reply: Reply) -> Retrieval:
    """Which questions the entries that staff chose answer, and which stay open."""
    index, entries = context.index(reply), [entry.id for entry in context.entries(reply)]
    before = {each.question: each.entry for each in reply.retrieval.answers if each.entry in entries}
    found = {each.text: index.read(each.whole, reply.pins.day) for each in _questions(reply)}
    given = {
        text: before.get(text) or next((entry for entry in entries if index.speaks_of(entry, asked)), None)
        for text, asked in found.items()
    }
    for entry in entries:
        # Staff chose it for some question, even where the search cannot tell which.
        if entry not in given.values() and (rest := [text for text, answer in given.items() if not answer]):
            given[max(rest, key=lambda text: float(index.nearness(entry, found[text]).max()))] = entry
    answers = tuple(Answer(question=text, entry=key, doubt="" if key else "unsure") for text, key in given.items())
    return reply.retrieval.but(answers=answers, unanswered=tuple(each.question for each in answers if not each.entry))


def own_trials(index: Index) -> list[Trial]:
    """From the knowledge base's example questions, each held out in turn."""
    trials = []
    for right, hits in index.held_out:
        score, margin = lead(hits)
        trials.append(Trial(score=score, margin=margin, right=bool(hits) and hits[0].entry == right))
    return trials


def default_threshold(index: Index) -> Threshold:
    """For the search alone: the boldest that the knowledge base's own examples bear out, if it has enough of them."""
    taught = sum(len(entry.questions) >= ENOUGH_QUESTIONS for entry in index.entries.values())
    if 2 * taught <= len(index.entries):
        return CAUTIOUS
    trials = own_trials(index)
    points = (point(trials, threshold) for threshold in LADDER)
    borne_out = (
        each.threshold for each in points if each.answered >= ENOUGH_ANSWERED and each.wrong_share <= TOLERATED
    )
    return next(borne_out, LADDER[-1])


def _questions(reply: Reply) -> tuple[Question, ...]:
    """A case of format 1 has no reading."""
    return reply.reading.questions if reply.reading else questions_in(reply.own_text, analysis.model_text(reply))


def _with_subject(reply: Reply, question: Question) -> Question:
    """A bare "How much is it?" needs its subject line. That is not redacted, so the model does not judge it."""
    subject, own = reply.message.subject, substance(reply.own_text)
    if not subject or analysis.OLD_SUBJECT.match(subject) or any(sentence.stands_alone for sentence in own):
        return question
    whole = "\n".join((subject, *([question.whole] if own else [])))
    return question.but(text=question.text if own else subject, whole=whole, visible=None)


def lead(hits: Sequence[Hit], entry: str | None = None) -> tuple[float, float]:
    """The entry's score, or the best one's, and how far it is ahead of all the others."""
    own = next((hit for hit in hits if entry in (None, hit.entry)), Hit("", 0.0))
    return own.score, round(own.score - max((hit.score for hit in hits if hit is not own), default=0.0), 4)
