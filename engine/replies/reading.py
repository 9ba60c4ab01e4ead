"""Understanding a message without the drafting model. Cases and shadow mode share these three functions."""

from engine.privacy.tokens import Redaction, redact
from engine.replies.context import Context
from engine.replies.data import Candidate, Reply, Retrieval
from kb.search import SURE_MARGIN, SURE_SCORE


def hide(context: Context, reply: Reply) -> Redaction:
    return redact(reply.message.text, context.runtime.detector.find(reply.message.text))


def model_text(reply: Reply) -> str | None:
    """The message as the drafting model would see it, or None where it would see none."""
    if not reply.redaction or not reply.screening or reply.screening.deny or reply.screening.staff:
        return None
    return reply.redaction.text


def find_entries(context: Context, reply: Reply) -> Retrieval:
    if not reply.pins.kb or not reply.redaction:
        return Retrieval()
    hits = context.knowledge.index(reply.pins.kb).search(reply.redaction.text, reply.pins.day)
    best, second = [*(hit.score for hit in hits), 0.0, 0.0][:2]
    return Retrieval(
        candidates=tuple(Candidate(entry=hit.entry, score=hit.score) for hit in hits),
        confident=best >= SURE_SCORE and best - second >= SURE_MARGIN,
    )
