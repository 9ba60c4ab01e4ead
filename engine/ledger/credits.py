"""What we owe customers: overpayments, advances and credit notes, and the entry that sets them against an invoice."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from engine.base import InputError
from engine.ledger.chart import standard
from engine.ledger.names import fold
from engine.ledger.records import Document, Entry, Line
from engine.store import Store

PAID_AHEAD = standard("customer_credit")
# An advance may come before the customer's first invoice. Its line then has no party, and the name in its memo.
_PAID_AHEAD = (
    "SELECT coalesce(name, memo), party, currency, -sum(amount), max(date)"
    " FROM lines LEFT JOIN parties ON parties.id = party WHERE account = ? AND original_currency IS NULL"
    " GROUP BY 1, 2, 3 ORDER BY min(entry)"
)


@dataclass(frozen=True)
class Credit:
    customer: str
    party: int | None
    currency: str
    amount: int
    date: date
    note: Document | None = None  # the credit note, where it is one


def paid_ahead(store: Store) -> list[Credit]:
    """Each customer's overpayments and advances, less what has been applied or refunded."""
    held: dict[tuple[str, str], list[Credit]] = {}
    for name, party, currency, amount, day in store.db.execute(_PAID_AHEAD, [PAID_AHEAD]):
        held.setdefault((fold(name), currency), []).append(
            Credit(name, party, currency, amount, date.fromisoformat(day))
        )
    return [
        Credit(
            parts[-1].customer,
            next((each.party for each in parts if each.party), None),
            parts[0].currency,
            total,
            max(each.date for each in parts),
        )
        for parts in held.values()
        if (total := sum(each.amount for each in parts))
    ]


def of_note(note: Document) -> Credit:
    return Credit(note.party, note.party_id, note.currency, -note.open, note.date, note)


def offset(key: str, invoice: Document, credits: Sequence[Credit], amount: int | None) -> Entry:
    """Takes `amount`, or as much as fits, from the credits of the invoice's own customer and currency, in order."""
    own = [
        each
        for each in credits
        if each.amount > 0 and each.currency == invoice.currency and fold(each.customer) == fold(invoice.party)
    ]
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
            line = Line(account=PAID_AHEAD, amount=part, party=party, memo=invoice.party)
            if note := credit.note:
                line = line.but(account=note.control, document=note.id, memo=f"{note.number} · {note.party}")
            lines.append(line)
            left, day = left - part, max(day, credit.date)
    memo = f"{invoice.number} · {invoice.party}"
    lines.append(Line(account=invoice.control, amount=-total, party=party, document=invoice.id, memo=memo))
    return Entry(key=key, date=day, currency=invoice.currency, kind="offset", memo=memo, lines=tuple(lines))
