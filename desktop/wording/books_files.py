"""What an import or an export of the books did, in words."""

from desktop.wording import N_, day_span, tr, translate_message
from desktop.wording.import_changes import Row, Table
from desktop.wording.imports import numbered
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
    "changed": N_("{count} account with another name or use", "{count} accounts with other names or uses"),
    "updated": N_("{count} known invoice or bill updated", "{count} known invoices and bills updated"),
}


def brought(tally: Tally) -> str:
    counts = [tr(words, count=count) for name, words in _COUNTS.items() if (count := getattr(tally, name))]
    return ", ".join(counts) or tr("nothing new")


def days(tally: Tally) -> str:
    return day_span(*tally.days)


def files_table(outcome: ImportOutcome) -> Table:
    headings = tr("File"), tr("What the file holds"), tr("To be added"), tr("Dates"), tr("Already there")
    rows = [Row((e.file, tr(KINDS[e.kind]), brought(e), days(e), str(e.known))) for e in outcome.files]
    return Table("files", tr("Files"), headings, rows, 1, len(rows))


def notes(outcome: ImportOutcome) -> list[str]:
    own = [f"{tally.file}: {translate_message(note)}" for tally in outcome.files for note in tally.notes]
    return own + [translate_message(note) for note in outcome.notes]


def imported(outcome: ImportOutcome) -> str:
    if outcome.batch:
        return tr(
            "The import waits for a second signature, as {case}. Until then the books stay as they are.",
            case=outcome.batch,
        )
    added = tr("Added to the books: {new}. Already there: {known}.", new=outcome.new, known=outcome.known)
    return f"{added} {numbered(outcome.number)}" if outcome.number else added


def exported(written: ExportResult) -> str:
    entries = tr("{count} entry exported.", "{count} entries exported.", count=written.entries)
    return "\n".join([entries, *map(translate_message, written.notes)])
