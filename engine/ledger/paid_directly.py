"""A payment that was booked straight to income or a cost, and an unpaid invoice or bill that books the same again."""

import json
from collections import defaultdict
from datetime import date
from typing import NamedTuple

from engine.ledger.names import fold
from engine.ledger.records import DOCUMENT, NOT_REVERSED
from engine.store import Store
from engine.store.connection import AMONG

BEFORE, AFTER = 10, 90  # days between a document and its payment: a receipt may follow a card payment
_TELLING = 3  # characters, in a number or a name that a payment's words are searched for
_PAYMENTS = (
    "SELECT entries.id, entries.date, entries.currency, bank.amount, entries.memo, own.party, own.memo"
    " FROM entries CROSS JOIN lines AS bank ON bank.entry = entries.id AND bank.position = 0"
    " CROSS JOIN lines AS own ON own.entry = entries.id"
    " WHERE kind = 'payment' AND own.account IN (SELECT id FROM ledger_accounts WHERE type IN ('income', 'expense'))"
    " AND NOT EXISTS (SELECT 1 FROM lines WHERE entry = entries.id AND document IS NOT NULL)"
    f" AND {NOT_REVERSED} GROUP BY entries.id"
)
_UNPAID = (
    "SELECT documents.id, entries.id, number, party, name, documents.date, documents.currency, raised FROM documents"
    f" CROSS JOIN parties ON parties.id = party CROSS JOIN entries ON key = '{DOCUMENT}' || documents.id"
    f" WHERE documents.id > ? AND raised {AMONG}"
    " AND raised = (SELECT sum(amount) FROM lines WHERE document = documents.id) ORDER BY documents.date, documents.id"
)


class PaidDirectly(NamedTuple):
    document: int
    booking: int  # the document's entry
    number: str
    party: str
    payment: int  # its entry
    paid: date
    day: date  # the later of the two


def paid_directly(store: Store, after: int = 0) -> list[PaidDirectly]:
    """Among the documents whose ids are above `after`. Each payment counts for one, the oldest."""
    payments: dict[tuple[str, int], list[tuple[int, date, int | None, str]]] = defaultdict(list)
    for entry, day, currency, amount, memo, party, own in store.db.execute(_PAYMENTS):
        payments[currency, amount].append((entry, date.fromisoformat(day), party, fold(f"{memo} {own}")))
    found, sums = [], json.dumps([amount for _, amount in payments])
    for document, booking, number, party, name, day, *money in store.db.execute(_UNPAID, [after, sums]):
        issued, signs = date.fromisoformat(day), [each for each in map(fold, (name, number)) if len(each) >= _TELLING]
        for payment in (same := payments.get(tuple(money), [])):
            entry, paid, whose, words = payment
            if -BEFORE <= (paid - issued).days <= AFTER and (whose == party or any(each in words for each in signs)):
                found.append(PaidDirectly(document, booking, number, name, entry, paid, max(paid, issued)))
                same.remove(payment)
                break
    return found
