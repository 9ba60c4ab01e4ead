"""Overpayments, advances and credit notes, and the entry that sets them against an invoice or a bill."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from engine.base import InputError
from engine.ledger.chart import ADVANCE_USE, standard
from engine.ledger.names import fold
from engine.ledger.opening import OPENING_ENTRIES
from engine.ledger.records import Document, DocumentKind, Entry, Line, side
from engine.store import Store

PAID_AHEAD = standard("customer_credit")
OFFSET = "offset:"
# An advance may come before the party's first invoice. Its line then has no party, and the name in its memo.
# An entry by hand may name the party only by the invoice that it settles.
_PAID_AHEAD = f"""
SELECT coalesce(name, memo), party, currency, account, sum(amount), max(date) FROM (
    SELECT entry, currency, account, amount, date, iif(entry IN {OPENING_ENTRIES}, '', memo) AS memo,
        coalesce(party, (
            SELECT iif(min(party) = max(party), min(party), NULL) FROM lines AS settled
            WHERE lines.memo = '' AND settled.entry = lines.entry AND +settled.document
        )) AS party
    FROM lines WHERE account IN (SELECT id FROM ledger_accounts WHERE use = ?) AND original_currency IS NULL
) LEFT JOIN parties ON parties.id = party GROUP BY 1, 2, 3, 4 ORDER BY min(entry)
"""


@dataclass(frozen=True)
class Credit:
    name: str  # the customer's or the vendor's
    party: int | None
    currency: str
    amount: int
    date: date
    account: str
    note: Document | None = None  # the credit note, where it is one


def paid_ahead(store: Store, kind: DocumentKind = "invoice") -> list[Credit]:
    """Each party's overpayments and advances by account, less what has been applied or refunded from any of them."""
    held: dict[tuple[str, str], list[Credit]] = defaultdict(list)
    for name, party, currency, account, amount, day in store.db.execute(_PAID_AHEAD, [ADVANCE_USE[kind]]):
        part = Credit(name, party, currency, -side(kind) * amount, date.fromisoformat(day), account)
        held[fold(name), currency].append(part)
    found = []
    for parts in held.values():
        sums = Counter[str]()
        for each in parts:
            sums[each.account] += each.amount
        left, last, day = sums.total(), parts[-1], max(each.date for each in parts)
        party = next((each.party for each in parts if each.party), None)
        for account, amount in sums.most_common():
            if taken := min(left, amount) if left > 0 else left:
                found.append(Credit(last.name, party, last.currency, taken, day, account))
                left -= taken
    return found


def of_note(note: Document) -> Credit:
    return Credit(note.party, note.party_id, note.currency, -note.open, note.date, note.control, note)


def offset(key: str, invoice: Document, credits: Sequence[Credit], amount: int | None) -> Entry:
    """Takes `amount`, or as much as fits, from these credits of the invoice's own party and currency, in order."""
    own, sign = [each for each in credits if each.amount > 0], side(invoice.kind)
    if invoice.open <= 0:
        raise InputError(
            "Nothing is left to pay on {number}, once matched payments are counted.", number=invoice.number
        )
    if not own:
        raise InputError("{name} has no credit in {currency}.", name=invoice.party, currency=invoice.currency)
    most = min(invoice.open, sum(each.amount for each in own))
    if amount is not None and not 0 < amount <= most:
        raise InputError("Give a sum above zero, within both the credit and what is left to pay.")
    left = total = amount or most
    lines, day, party = [], invoice.date, invoice.party_id
    for credit in own:
        if part := min(left, credit.amount):
            line = Line(account=credit.account, amount=sign * part, party=party, memo=invoice.party)
            if fold(credit.name) != fold(invoice.party):  # the credit stands under the bank's spelling
                line = line.but(party=credit.party, memo=credit.name)
            if note := credit.note:
                line = line.but(document=note.id, memo=f"{note.number} · {note.party}")
            lines.append(line)
            left, day = left - part, max(day, credit.date)
    memo = f"{invoice.number} · {invoice.party}"
    lines.append(Line(account=invoice.control, amount=-sign * total, party=party, document=invoice.id, memo=memo))
    return Entry(key=key, date=day, currency=invoice.currency, kind="offset", memo=memo, lines=tuple(lines))
