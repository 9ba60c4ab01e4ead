"""A person's own choice of invoices: finding them, and spreading a payment over them."""

from collections.abc import Sequence
from decimal import Decimal

from engine.base import InputError
from engine.base.money import to_decimal, to_minor
from engine.formats.bank.statement import Movement
from engine.ledger.records import Document
from engine.payments.postings import available
from engine.payments.records import Match, Share
from kb.text import fold

MAX_FOUND = 50
MAX_QUERY = 200


def search(movement: Movement, items: Sequence[Document], text: str) -> list[Document]:
    if len(text) > MAX_QUERY:
        raise InputError("Search for a few words, up to {limit} characters.", limit=MAX_QUERY)
    words, whole = _folded(text).split(), _folded(text.strip())

    def has_words(item: Document) -> bool:
        amounts = f"{to_decimal(item.open, item.currency)} {to_decimal(item.amount, item.currency)}"
        known = _folded(f"{item.number} {item.party} {item.tax_id} {amounts}")
        return all(word in known for word in words)

    def distance(item: Document) -> tuple[bool, bool, int, int]:
        gap = abs(item.open - abs(movement.amount))
        return _folded(item.number) != whole, item.currency != movement.currency, gap, item.id

    return sorted((item for item in items if item.open and has_words(item)), key=distance)[:MAX_FOUND]


def split(
    movement: Movement, items: Sequence[Document], wanted: Sequence[tuple[str, Decimal | None]], rest: Match
) -> Match:
    """Stated amounts and credit notes come first. Each other invoice, in order, takes what it can of what is left."""
    chosen = [(_named(items, number, rest.party), amount) for number, amount in wanted]
    fixed = {
        place: item.open if amount is None else to_minor(amount, item.currency)
        for place, (item, amount) in enumerate(chosen)
        if amount is not None or item.open < 0
    }
    left = available(movement, rest) - sum(fixed.values())
    shares = []
    for place, (item, _) in enumerate(chosen):
        if place not in fixed:
            if left <= 0:
                raise InputError("The payment is used up before {number}. Give each an amount.", number=item.number)
            fixed[place] = min(left, item.open or left)  # with nothing open, `accept` names who took it
            left -= fixed[place]
        shares.append(Share(document=item.id, number=item.number, amount=fixed[place]))
    return rest.but(shares=tuple(shares))


def _named(items: Sequence[Document], number: str, party: str) -> Document:
    found = [item for item in items if item.number.casefold() == number.strip().casefold()]
    if len(found) > 1:
        found = [item for item in found if item.party.casefold() == party.casefold()] or found
        found = [item for item in found if item.open] or found
    if not found:
        raise InputError("No open invoice or bill has the number {number}. Search for it.", number=number)
    if len(found) > 1:
        raise InputError("Several open documents have the number {number}. Name the party too.", number=number)
    return found[0]


def _folded(text: str) -> str:
    return fold(text).replace(",", ".")
