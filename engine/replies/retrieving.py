"""Which entries answer a message, and whether that is sure."""

import re
from collections.abc import Sequence
from datetime import date

from engine.calibration.curve import Threshold, Trial, point
from engine.replies.context import Context
from engine.replies.data import Candidate, Reply, Retrieval
from engine.replies.reading import model_text
from kb.message import substance
from kb.search import Hit, Index, Question

CAUTIOUS = Threshold(score=0.4, margin=0.25)
# A few hundred trials can choose among a few thresholds. Given the whole curve they would choose by luck.
LADDER = tuple(Threshold(score=score / 100, margin=score / 200) for score in range(34, 41, 2))
TOLERATED = 0.05
ENOUGH_QUESTIONS = 5
ENOUGH_ANSWERED = 40
AS_NEAR = 0.05
_OLD_SUBJECT = re.compile(r"\W*(?:re|отв|ответ|на)(?:\[\d+\])? ?:", re.IGNORECASE)


def find_entries(context: Context, reply: Reply) -> Retrieval:
    if not reply.pins.kb or not reply.redaction:
        return Retrieval()
    index, threshold = context.index(reply), threshold_for(context, reply)
    # Health details can mislead the search ("a fever, can I rebook?") or be what it needs ("a test for diabetes").
    texts = [text for text in dict.fromkeys((reply.redaction.text, model_text(reply))) if text is not None]
    found = (retrieve(index, _with_subject(reply, text), reply.pins.day, threshold) for text in texts)
    return max(found, key=lambda each: (each.confident, each.candidates[0].score if each.candidates else 0))


def threshold_for(context: Context, reply: Reply) -> Threshold:
    return reply.pins.threshold or default_threshold(context.index(reply))


def left_open(context: Context, reply: Reply) -> tuple[str, ...]:
    """The questions that the entries which staff chose do not answer."""
    index, text = context.index(reply), reply.redaction.text if reply.redaction else ""
    found = index.read(model_text(reply) or text, reply.pins.day).questions
    questions = [each for each in found if each.hits or each.clause.text in reply.retrieval.unanswered]
    if len(questions) < 2:
        return ()
    entries = [entry.id for entry in context.entries(reply)]
    rest = [each for each in questions if not any(index.speaks_of(entry, each) for entry in entries)]
    for entry in entries:
        # Staff chose it for some question, even where the search cannot tell which.
        if rest and not any(index.speaks_of(entry, each) for each in questions):
            rest.remove(max(rest, key=lambda each: float(index.nearness(entry, each).max())))
    return tuple(each.clause.text for each in rest)


def retrieve(index: Index, text: str, day: date, threshold: Threshold) -> Retrieval:
    """Where a message asks several things, the candidates are those of the first that has a sure answer."""
    found = index.read(text, day)
    hits, questions = found.hits, found.questions if len(found.questions) > 1 else []
    sure = [question for question in questions if threshold.admits(*_lead(question.hits))]
    if sure and (not threshold.admits(*_lead(hits)) or hits[0].entry in [each.hits[0].entry for each in sure[1:]]):
        hits = sure[0].hits
    candidates = tuple(Candidate(entry=hit.entry, score=hit.score) for hit in hits)
    if not hits or not threshold.admits(*_lead(hits)):
        return Retrieval(candidates=candidates)
    entries = [hits[0].entry]
    for question in sure:
        if _needs_its_own(index, question, entries):
            entries.append(question.hits[0].entry)
    rest = [question for question in questions if question not in sure]
    unanswered = [each.clause.text for each in rest if not any(index.speaks_of(entry, each) for entry in entries)]
    return Retrieval(candidates=candidates, confident=True, further=tuple(entries[1:]), unanswered=tuple(unanswered))


def own_trials(index: Index) -> list[Trial]:
    """From the knowledge base's example questions, each held out in turn."""
    trials = []
    for right, hits in index.held_out:
        score, margin = _lead(hits)
        trials.append(Trial(score=score, margin=margin, right=bool(hits) and hits[0].entry == right))
    return trials


def default_threshold(index: Index) -> Threshold:
    """The boldest that the knowledge base's own examples bear out, if most of its entries have enough of them."""
    taught = sum(len(entry.questions) >= ENOUGH_QUESTIONS for entry in index.entries.values())
    if 2 * taught <= len(index.entries):
        return CAUTIOUS
    trials = own_trials(index)
    points = (point(trials, threshold) for threshold in LADDER)
    borne_out = (
        each.threshold for each in points if each.answered >= ENOUGH_ANSWERED and each.wrong_share <= TOLERATED
    )
    return next(borne_out, LADDER[-1])


def _with_subject(reply: Reply, text: str) -> str:
    """A bare "How much is it?" needs its subject line. That of an answered mail names what is already settled."""
    subject, own = reply.message.subject, substance(text)
    if not subject or _OLD_SUBJECT.match(subject) or any(sentence.stands_alone for sentence in own):
        return text
    return "\n".join((subject, *(sentence.text for sentence in own)))


def _needs_its_own(index: Index, question: Question, entries: Sequence[str]) -> bool:
    """Not if an entry that is already quoted has a paragraph as near to the question as its own entry has."""
    own = question.hits[0].entry
    bar = index.nearness(own, question).max() - AS_NEAR
    return own not in entries and not any(
        index.nearness(entry, question).max() >= bar and index.speaks_of(entry, question) for entry in entries
    )


def _lead(hits: Sequence[Hit]) -> tuple[float, float]:
    best, second = [*(hit.score for hit in hits), 0.0, 0.0][:2]
    return best, round(best - second, 4)
