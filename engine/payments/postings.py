"""The entries that a matched payment makes. Nothing here writes."""

from collections.abc import Callable, Mapping
from fractions import Fraction

from engine.base import InputError
from engine.base.money import rounded
from engine.formats.bank.statement import Movement
from engine.ledger.chart import standard
from engine.ledger.entry_rules import no_document, other_currency, over_allocated
from engine.ledger.records import COUNTED, EXCHANGED, Document, Entry, Line, OpenItem, PartyKind, side
from engine.payments.records import Match


def check_match(movement: Movement, match: Match, items: Mapping[int, OpenItem]) -> int:
    """What the shares leave of the payment. `items` holds at least the documents that they name.

    Where the match states a `worth`, its fee and what is left are in the documents' currency.
    """
    if not movement.amount:
        raise InputError("A payment of zero has nothing to post. Set it aside.")
    if any(share.document not in items for share in match.shares):
        raise no_document()
    if len({share.document for share in match.shares}) < len(match.shares):
        raise InputError("An invoice or a bill can appear only once in a match.")
    currency, direction, settled = _currency(movement, match, items), _direction(movement), 0
    if match.worth is not None and (match.worth <= 0 or currency == movement.currency):
        raise InputError("A worth is a sum above zero, for a payment that settles invoices in another currency.")
    for share in match.shares:
        item = items[share.document]
        if item.currency != currency:
            raise other_currency(item.number, item.currency)
        if share.amount * item.amount <= 0:
            raise InputError(
                "Give {number} a sum above zero, or below zero if it is a credit note.", number=item.number
            )
        if not min(0, item.open) <= share.amount <= max(0, item.open):
            raise over_allocated(item.number)
        settled += direction * side(item.kind) * share.amount
    if settled < 0:
        raise InputError("Money in settles invoices, and money out settles bills.")
    if match.account in (standard("receivable"), standard("payable")):
        raise InputError(
            "Receivables and payables move only with an invoice or a bill. Choose one, or another account."
        )
    if match.fee < 0:
        raise InputError("A fee cannot be below zero.")
    left = available(movement, match) - settled
    if left < 0:
        raise InputError("The shares add up to more than the payment. Lower one, or book the difference as a fee.")
    return left


def available(movement: Movement, match: Match) -> int:
    """What the shares may add up to. A fee was kept from money in on its way, and is part of money out."""
    return (match.worth or abs(movement.amount)) + _direction(movement) * match.fee


def left_over(movement: Movement, match: Match) -> int:
    """Below zero where the shares take too much, which `check_match` refuses without saying by how much."""
    return available(movement, match) - sum(share.amount for share in match.shares)


def vat_in(left: int, match: Match) -> int:
    """The tax within what goes to its account."""
    rate = Fraction(match.vat_rate or 0)
    return rounded(left * rate / (100 + rate))


def entries(
    key: str,
    movement: Movement,
    match: Match,
    items: Mapping[int, Document],
    party: int | None = None,
    into: str = "",
    usual: Callable[[str], str] = standard,
) -> tuple[Entry, ...]:
    """One entry; or across currencies one in each, joined by the exchange account.

    `party` is `match.party`'s id, and `into` the bank's account, whose line comes first. `usual` gives the
    account for a use.
    """
    left, direction = check_match(movement, match, items), _direction(movement)
    lines = [Line(account=usual("bank_fees"), amount=match.fee)] if match.fee else []
    for share in match.shares:
        item = items[share.document]
        amount = -side(item.kind) * share.amount
        memo = f"{item.number} · {item.party}"
        lines.append(Line(account=item.control, amount=amount, party=item.party_id, document=item.id, memo=memo))
    if left:
        use = ("customer_credit" if direction > 0 else "vendor_credit") if match.party else "suspense"
        account = match.account or usual(use)
        rest, tax = Line(account=account, amount=-direction * left, party=party, memo=match.party), vat_in(left, match)
        lines.append(rest.but(amount=-direction * (left - tax)))
        lines += [rest.but(account=match.vat_account, amount=-direction * tax)] if tax else []
    bank, memo = Line(account=into or standard("bank"), amount=movement.amount), describe(movement)
    first = Entry(
        key=key, date=movement.date, currency=movement.currency, kind="payment", memo=memo, lines=(bank, *lines)
    )
    if match.worth is None:
        return (first,)
    sold = Line(account=standard("exchange"), amount=-movement.amount)
    bought = sold.but(amount=direction * match.worth)
    currency = _currency(movement, match, items)
    return first.but(lines=(bank, sold)), first.but(key=keys(key)[1], currency=currency, lines=(bought, *lines))


def party_kind(movement: Movement, use: str) -> PartyKind:
    """A refund goes against the direction of its party's payments, and is told by the use of its account."""
    refunds: dict[str, PartyKind] = {"customer_credit": "customer", "vendor_credit": "vendor"}
    return refunds.get(use, "customer" if movement.amount > 0 else "vendor")


def keys(key: str) -> tuple[str, ...]:
    """Of every entry that `entries` may make, and of their offsets in the opening balances."""
    return key, key + EXCHANGED, key + COUNTED, key + COUNTED + EXCHANGED


def describe(movement: Movement) -> str:
    return ": ".join(filter(None, (movement.counterparty, movement.reference)))


def _direction(movement: Movement) -> int:
    return 1 if movement.amount > 0 else -1


def _currency(movement: Movement, match: Match, items: Mapping[int, OpenItem]) -> str:
    if match.worth is None:
        return movement.currency
    return items[match.shares[0].document].currency if match.shares else match.currency or movement.currency
