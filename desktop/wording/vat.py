"""VAT, currencies and corrections, in words."""

from collections.abc import Iterable
from decimal import Decimal

from desktop.wording import N_, day, money, number, tr, translate_message
from engine.api import to_minor, vat
from engine.api.payments import titled

KINDS = {
    "tax_unsplit": N_("VAT is booked as income or a cost"),
    "tax_misplaced": N_("VAT is not on its own account"),
    "wrong_bank": N_("On another bank account"),
    "no_worth": N_("Left out of the totals"),
}


def left_out(found: Iterable[vat.NoRate]) -> str:
    """Goes with every total."""
    told = N_(
        "The totals leave out {count} entry for {amount}, which has no rate yet.",
        "The totals leave out {count} entries for {amount}, which have no rate yet.",
    )
    return " ".join(tr(told, count=each.count, amount=money(each.amount, each.currency)) for each in found)


def currency(found: vat.BooksCurrency) -> str:
    if found.chosen:
        return tr("The books are kept in {currency}.", currency=found.currency)
    if not found.currency:
        return tr("The books' currency is not chosen yet.")
    return tr("The books' currency is not chosen yet. Until it is, totals are in {currency}.", currency=found.currency)


def rate(code: str, worth: Decimal, own: str) -> str:
    return f"1 {code} = {number(float(worth), max(2, min(9, -int(worth.normalize().as_tuple().exponent))))} {own}"


def period(of: vat.VatPeriod) -> str:
    return f"{day(of.first)} – {day(of.last)}"


def amount(of: vat.Correction) -> str:
    return money(to_minor(of.amount.amount, of.amount.currency), of.amount.currency)


def remedy(of: vat.Correction, accounts: dict[str, str]) -> str:
    if of.problem:
        return translate_message(of.problem)
    if of.batch:
        return tr("Waits for a signature in {case}.", case=of.batch)
    return "; ".join(
        f"{tr('Debit') if line.amount > 0 else tr('Credit')} {titled(line.account, accounts[line.account])}"
        f" {money(abs(line.amount), entry.currency)}"
        for entry in of.entries
        for line in entry.lines
        if line.amount
    )
