"""The ledger's lines as a spreadsheet, one row each. Headings are fixed English words, for other programs to read."""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from engine.base import Person
from engine.base.money import to_decimal
from engine.core import Core
from engine.formats.workbook import Cell
from engine.ledger.exporting.tables import TableFile
from engine.ledger.invoices import Invoices
from engine.ledger.journal import Ledger
from engine.ledger.records import Posted
from engine.ledger.trial_balance import period
from engine.payments.batches.posting import Books

COLUMNS = {  # with their widths
    "entry": 8,
    "date": 12,
    "kind": 10,
    "account": 20,
    "account_name": 26,
    "debit": 14,
    "credit": 14,
    "currency": 9,
    "party": 28,
    "document": 16,
    "memo": 48,
    "batch": 9,
    "reverses": 9,
    "key": 36,
}


def export(core: Core, books: Books, by: Person, path: Path, since: date, until: date, batch: str | None) -> int:
    file, (since, until) = TableFile(core, books.ledger, path), period(since, until)
    found = rows(books.ledger, books.invoices, list(books.ledger.entries(since, until, batch)))
    return file.save(by, "postings", COLUMNS, list(found), batch)


def rows(ledger: Ledger, invoices: Invoices, entries: Sequence[Posted]) -> Iterator[list[Cell]]:
    accounts, parties = ledger.chart.names(), ledger.parties.names()
    named = invoices.items({line.document for each in entries for line in each.entry.lines if line.document})
    for posted in entries:
        entry = posted.entry
        for line in entry.lines:
            amount = to_decimal(abs(line.amount), entry.currency)
            yield [
                posted.id,
                entry.date,
                entry.kind,
                line.account,
                accounts[line.account],
                amount if line.amount > 0 else None,
                amount if line.amount < 0 else None,
                entry.currency,
                parties.get(line.party or 0, ""),
                named[line.document].number if line.document else "",
                " · ".join(filter(None, (entry.memo, "" if line.document or line.memo in entry.memo else line.memo))),
                posted.origin,
                entry.reverses,
                entry.key,
            ]
