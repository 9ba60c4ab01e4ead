"""Picks the detail paragraphs of an entry that a message asks about."""

from kb.content.entry import Entry
from kb.messages.own_text import Sentence, clauses, sentences
from kb.search.vectors import Embedder, Floats, Memo, kept_vectors
from kb.words import stems

MOST_CLAUSES = 8
NEAR = 0.35
# An extra approved paragraph costs the customer less than a missing one, so a detail need not quite beat the answer.
BEHIND_THE_ANSWER = 0.05


def asked_details(entry: Entry, message: str, encoder: Embedder, memo: Memo) -> tuple[int, ...]:
    """Those that some clause of the message is nearest to, the entry's first paragraph being the rival."""
    asking_first = sorted(clauses(sentences(message)), key=lambda clause: not clause.asks)[:MOST_CLAUSES]
    if not entry.details or not asking_first:
        return ()
    table = encoder.embed([clause.text for clause in asking_first]) @ paragraphs(entry, encoder, memo).T
    picked = {asked_detail(entry, clause, closeness) for clause, closeness in zip(asking_first, table, strict=True)}
    return tuple(sorted(detail for detail in picked if detail is not None))


def asked_detail(entry: Entry, clause: Sentence, closeness: Floats) -> int | None:
    """`closeness` is the clause's to each of the entry's `paragraphs`."""
    if entry.details and closeness[1:].max() > max(closeness[0] - BEHIND_THE_ANSWER, NEAR):
        return int(closeness[1:].argmax())
    # The encoders miss some terms, above all Russian ones, that a detail has to the letter.
    wanted = stems(" ".join(clause.subject)) - stems(entry.answer)
    named = (number for number, detail in enumerate(entry.details) if wanted <= stems(detail))
    return next(named, None) if wanted and clause.asks else None


def paragraphs(entry: Entry, encoder: Embedder, memo: Memo) -> Floats:
    return kept_vectors(encoder, [entry.answer, *entry.details], memo, lambda: None)
