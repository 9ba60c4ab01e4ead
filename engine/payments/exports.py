"""The ledger's lines as a spreadsheet, one row each. Headings are fixed English words, for other programs to read."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path

from engine.base import InputError, Person
from engine.base.money import to_decimal
from engine.core import Core
from engine.formats.workbook import MAX_ROWS, Cell, Workbook, csv_text, inert
from engine.ledger.records import Posted
from engine.payments.batches.posting import Books
from engine.store.exports import check_target
from engine.store.files import write_atomically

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
    """The record commits before the file exists, so that no export goes unrecorded."""
    store, kind = core.store, path.suffix.lower().removeprefix(".")
    if kind not in ("csv", "xlsx"):
        raise InputError("End the file's name with .csv or .xlsx.")
    if since > until:
        raise InputError("The first day is after the last. Swap them.")
    if not path.parent.is_dir():
        raise InputError("Name a file in a folder that exists, such as postings.csv.")
    check_target(path, store.home)
    rows = list(_rows(books, list(books.ledger.entries(since, until, batch))))
    if not rows:
        raise InputError("Nothing has been posted for this choice, so there is nothing to export.")
    content = _workbook(rows) if kind == "xlsx" else _text(rows, russian=core.settings.language == "ru")
    details, marks = {"format": kind, "count": len(rows)}, {"books": books.ledger.fingerprint()}
    core.audit_log.record(
        by.name, "postings_export", "done", case=batch, fingerprints=marks, details=details, signer=by
    )
    write_atomically(path.resolve(), content)
    return len(rows)


def _rows(books: Books, entries: Sequence[Posted]) -> Iterator[list[Cell]]:
    accounts, parties = books.ledger.chart.names(), books.ledger.parties.names()
    named = books.invoices.items({line.document for each in entries for line in each.entry.lines if line.document})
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


def _text(rows: Iterable[Sequence[Cell]], *, russian: bool) -> bytes:
    """A spreadsheet with Russian settings splits at semicolons and expects a decimal comma."""

    def written(cell: Cell) -> Cell:
        if isinstance(cell, Decimal):
            return f"{cell:f}".replace(".", "," if russian else ".")
        return inert(cell) if isinstance(cell, str) else cell

    return csv_text([COLUMNS, *(map(written, row) for row in rows)], ";" if russian else ",").encode("utf-8-sig")


def _workbook(rows: Sequence[Sequence[Cell]]) -> bytes:
    if len(rows) > MAX_ROWS:
        raise InputError("A sheet holds up to {limit} lines. Choose fewer days, or CSV.", limit=MAX_ROWS)
    book = Workbook()
    book.table("postings", COLUMNS, rows)
    return book.finish()
