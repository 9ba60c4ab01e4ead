"""Picks the detail paragraphs of an entry that a message asks about."""

import re

import numpy as np

from kb.entry import Entry
from kb.message import sentences
from kb.vectors import Memo, kept_vectors
from models.encoder import Encoder

MOST_CLAUSES = 8
NEAR = 0.35
# An extra approved paragraph costs the customer less than a missing one, so a detail need not quite beat the answer.
BEHIND_THE_ANSWER = 0.05
_CLAUSE_END = re.compile(r",? (?:and|и|а также) (?=\w+ \w+ \w+)", re.IGNORECASE)


def asked_details(entry: Entry, message: str, encoder: Encoder, memo: Memo) -> tuple[int, ...]:
    """Those that some clause of the message is nearest to, the entry's first paragraph being the rival."""
    asking_first = sorted(sentences(message), key=lambda sentence: not sentence.asks)
    clauses = [clause for sentence in asking_first for clause in _CLAUSE_END.split(sentence.text)][:MOST_CLAUSES]
    if not entry.details or not clauses:
        return ()
    closeness = encoder.embed(clauses) @ kept_vectors(encoder, [entry.answer, *entry.details], memo, lambda: None).T
    closeness[:, 0] = np.maximum(closeness[:, 0] - BEHIND_THE_ANSWER, NEAR)
    return tuple(sorted({int(best) - 1 for best in closeness.argmax(axis=1) if best}))
