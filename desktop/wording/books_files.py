"""What an import or an export of the books did, in words."""

from typing import TYPE_CHECKING

from desktop.wording.figures import day
from desktop.wording.i18n import N_, tr, translate_message

if TYPE_CHECKING:
    from engine.ledger.exporting.export_result import Written
    from engine.ledger.importing.booking import Outcome, Tally

KINDS = {
    "chart": N_("Chart of accounts"),
    "journal": N_("Journal of entries"),
    "invoices": N_("Our invoices to customers"),
    "bills": N_("Vendors' bills to us"),
    "quickbooks": N_("QuickBooks records"),
}
_COUNTS = {
    "accounts": N_("accounts: {count}"),
    "parties": N_("customers and vendors: {count}"),
    "listed": N_("items and tax rates: {count}"),
    "documents": N_("invoices and bills: {count}"),
    "entries": N_("journal entries: {count}"),
}


def brought(tally: "Tally") -> str:
    counts = [tr(words, count=count) for name, words in _COUNTS.items() if (count := getattr(tally, name))]
    return ", ".join(counts) or tr("nothing new")


def days(tally: "Tally") -> str:
    return " – ".join(dict.fromkeys(map(day, tally.days)))


def notes(outcome: "Outcome") -> list[str]:
    own = [f"{tally.file}: {translate_message(note)}" for tally in outcome.files for note in tally.notes]
    return own + [translate_message(note) for note in outcome.notes]


def imported(outcome: "Outcome") -> str:
    return tr(
        "Added to the books: {new}. Already there: {known}.",
        new=outcome.new,
        known=sum(each.known for each in outcome.files),
    )


def exported(written: "Written") -> str:
    return "\n".join(
        [tr("Entries exported: {count}.", count=written.entries), *(translate_message(n) for n in written.notes)]
    )
