"""Signed adjustments and manual entries as the CSV that QuickBooks Online's journal import takes."""

from collections import Counter
from datetime import date

from engine.base import InputError
from engine.base.money import to_decimal
from engine.formats.notes import naming
from engine.formats.workbook import csv_text, inert
from engine.ledger.chart import BUILT_IN
from engine.ledger.exporting import ExportResult
from engine.ledger.financial_statements import month_end, month_start
from engine.ledger.journal import Ledger
from engine.ledger.names import fold
from engine.ledger.records import ADJUSTING
from kb.text import one_line

EXPORTED = "CS-"  # before an entry's id: by this number an import knows it when it comes back
COLUMNS = ("Journal No.", "Journal Date", "Account Name", "Debits", "Credits", "Description", "Name", "Currency")


def adjustments(ledger: Ledger, month: date | None, day_first: bool) -> tuple[str, ExportResult]:
    since, until = (month_start(month), month_end(month)) if month else (date.min, date.max)
    # With an accrual goes the entry that reverses it, or the other books would keep the cost twice.
    keys = ledger.store.db.execute(
        f"WITH own AS (SELECT id FROM entries WHERE {ADJUSTING} AND date BETWEEN ? AND ?)"
        " SELECT key FROM entries WHERE id IN own OR (kind != 'adjustment' AND reverses IN own)",
        [since.isoformat(), until.isoformat()],
    )
    entries = list(ledger.read([key for (key,) in keys]).values())
    if not entries:
        raise InputError("No adjustment has been signed for this choice, so there is nothing to export.")
    chart, parties = {each.id: each for each in ledger.chart.accounts()}, ledger.parties.names()
    rows = []
    for posted in entries:
        entry = posted.entry
        for line in (line for line in entry.lines if line.amount):
            amount = f"{to_decimal(abs(line.amount), entry.currency):f}"
            words = " · ".join(dict.fromkeys(filter(None, (entry.memo, line.memo))))
            texts = (chart[line.account].name, words, parties.get(line.party or 0, ""))
            account, memo, party = (inert(one_line(each)) for each in texts)
            day = entry.date.strftime("%d/%m/%Y" if day_first else "%m/%d/%Y")
            sides = (amount, "") if line.amount > 0 else ("", amount)
            rows.append([f"{EXPORTED}{posted.id}", day, account, *sides, memo, party, entry.currency])
    used = [chart[key] for key in dict.fromkeys(line.account for each in entries for line in each.entry.lines)]
    own = Counter(fold(each.name) for each in chart.values() if not each.id.startswith(BUILT_IN))
    notes = naming(
        "QuickBooks finds an account by its name. Add these there first, if it lacks them: {names} ({count} in all).",
        [each.name for each in used if not own[fold(each.name)]],
    ) + naming(
        "Several accounts share these names, so check which one QuickBooks takes: {names} ({count} in all).",
        list(dict.fromkeys(each.name for each in used if own[fold(each.name)] > 1)),
    )
    return csv_text([COLUMNS, *rows]), ExportResult(entries=len(entries), notes=tuple(notes))
