"""Which entries answer a message, and whether that is sure."""

from engine.replies.context import Context
from engine.replies.data import Candidate, Reply, Retrieval
from engine.replies.reading import model_text
from kb.search import SURE_MARGIN, SURE_SCORE


def find_entries(context: Context, reply: Reply) -> Retrieval:
    if not reply.pins.kb or not reply.redaction:
        return Retrieval()
    # Health details can mislead the search ("a fever, can I rebook?") or be what it needs ("a test for diabetes").
    index, texts = context.index(reply), dict.fromkeys((reply.redaction.text, model_text(reply)))
    searches = (index.search(text, reply.pins.day) for text in texts if text is not None)
    hits = max(searches, key=lambda hits: hits[0].score if hits else 0)
    best, second = [*(hit.score for hit in hits), 0.0, 0.0][:2]
    return Retrieval(
        candidates=tuple(Candidate(entry=hit.entry, score=hit.score) for hit in hits),
        confident=best >= SURE_SCORE and best - second >= SURE_MARGIN,
    )
