"""Which entries answer a message, and whether that is sure."""

from collections.abc import Sequence

from engine.calibration.curve import Threshold, Trial
from engine.replies.context import Context
from engine.replies.data import Candidate, Reply, Retrieval
from engine.replies.reading import model_text
from kb.search import Hit, Index

CAUTIOUS = Threshold(score=0.4, margin=0.2)


def own_trials(index: Index) -> list[Trial]:
    trials = []
    for right, hits in index.held_out():
        score, margin = _lead(hits)
        trials.append(Trial(score=score, margin=margin, right=bool(hits) and hits[0].entry == right))
    return trials


def default_threshold(index: Index) -> Threshold:
    return CAUTIOUS


def _lead(hits: Sequence[Hit]) -> tuple[float, float]:
    best, second = [*(hit.score for hit in hits), 0.0, 0.0][:2]
    return best, round(best - second, 4)


def find_entries(context: Context, reply: Reply) -> Retrieval:
    if not reply.pins.kb or not reply.redaction:
        return Retrieval()
    # Health details can mislead the search ("a fever, can I rebook?") or be what it needs ("a test for diabetes").
    index, texts = context.index(reply), dict.fromkeys((reply.redaction.text, model_text(reply)))
    searches = (index.search(text, reply.pins.day) for text in texts if text is not None)
    hits = max(searches, key=lambda hits: hits[0].score if hits else 0)
    threshold = getattr(reply.pins, "threshold", None) or default_threshold(index)
    return Retrieval(
        candidates=tuple(Candidate(entry=hit.entry, score=hit.score) for hit in hits),
        confident=threshold.admits(*_lead(hits)),
    )
