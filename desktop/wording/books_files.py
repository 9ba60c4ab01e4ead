"""What an import or an export of the books did, in words."""

from desktop.wording import N_, day, tr, translate_message
from engine.api.books import ExportResult, ImportOutcome, Tally

KINDS = {
    "chart": N_("Chart of accounts"),
    "journal": N_("Journal of entries"),
    "invoices": N_("Our invoices to customers"),
    "bills": N_("Vendors' bills to us"),
    "quickbooks": N_("QuickBooks records"),
}
_COUNTS = {
    "accounts": N_("{count} account", "{count} accounts"),
    "parties": N_("{count} customer or vendor", "{count} customers and vendors"),
    "listed": N_("{count} item or tax rate", "{count} items and tax rates"),
    "documents": N_("{count} invoice or bill", "{count} invoices and bills"),
    "entries": N_("{count} journal entry", "{count} journal entries"),
}


def brought(tally: Tally) -> str:
    counts = [tr(words, count=count) for name, words in _COUNTS.items() if (count := getattr(tally, name))]
    return ", ".join(counts) or tr("nothing new")


def days(tally: Tally) -> str:
    return " – ".join(dict.fromkeys(map(day, tally.days)))


def notes(outcome: ImportOutcome) -> list[str]:
    own = [f"{tally.file}: {translate_message(note)}" for tally in outcome.files for note in tally.notes]
    return own + [translate_message(note) for note in outcome.notes]


def imported(outcome: ImportOutcome) -> str:
    return tr("Added to the books: {new}. Already there: {known}.", new=outcome.new, known=outcome.known)


def exported(written: ExportResult) -> str:
    entries = tr("{count} entry exported.", "{count} entries exported.", count=written.entries)
    return "\n".join([entries, *map(translate_message, written.notes)])
