"""One invoice or bill, by its number."""

import re

from engine.books.questions.records import Answer, CannotTell, Query, Statement
from engine.books.questions.snapshot import LISTED, Snapshot
from engine.ledger.invoices import entry_key
from engine.ledger.records import Document, Rows, side


def document(view: Snapshot, query: Query) -> Answer:
    """Digits alone also find the numbers that end in them, if none is just that."""
    asked, numbers = _parts(query.number), view.financials.store.db.execute("SELECT id, number FROM standing_documents")
    known = {each: _parts(number) for each, number in numbers}
    ids = [each for each, parts in known.items() if parts == asked]
    ids = ids or [each for each, parts in known.items() if parts[-1:] == asked]
    found = [
        each
        for each in view.financials.invoices.items(ids).values()
        if each.date <= view.today and (not query.parties or view.spelt(each.party) in query.parties)
    ]
    if not found:
        raise CannotTell("no_document", number=query.number)
    facts = [line for each in reversed(found[-LISTED:]) for line in _described(view, each)]
    return Answer(facts=[*facts, Statement("more", count=len(found) - LISTED)] if len(found) > LISTED else facts)


def _parts(number: str) -> list[str]:
    return [part.lstrip("0") for part in re.findall(r"\d+|[^\W\d_]+", number.casefold())]


def _described(view: Snapshot, found: Document) -> list[Statement]:
    rows, sign = Rows(currency=found.currency, until=view.today, documents=(found.id,)), side(found.kind)
    raising = view.financials.store.db.execute("SELECT id FROM entries WHERE key = ?", [entry_key(found.id)])
    amount = view.figure(rows.but(entries=tuple(entry for (entry,) in raising)), sign)
    left = view.figure(rows, sign)
    if found.cancelled:
        state = Statement("cancelled")
    elif not left.amount:
        state = Statement("settled", day=view.financials.lines(rows, 1)[0].date)
    else:
        state = Statement("unpaid_late" if left.amount > 0 and found.due < view.today else "unpaid", amount=left)
    named = Statement(found.kind, number=found.number, name=found.party, day=found.date, due=found.due, amount=amount)
    return [named, state]
