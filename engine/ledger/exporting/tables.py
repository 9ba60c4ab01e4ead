"""A table of the books as a CSV or XLSX file. Headings are fixed English words, for other programs to read."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from pathlib import Path

from engine.base import InputError, Person
from engine.core import Core
from engine.formats.workbook import MAX_ROWS, Cell, Workbook, csv_text, inert
from engine.ledger.journal import Ledger
from engine.store.exports import check_target
from engine.store.files import write_atomically


class TableFile:
    """Make it before the work, so that nobody waits for a refusal."""

    def __init__(self, core: Core, ledger: Ledger, path: Path) -> None:
        self._core, self._ledger, self._path = core, ledger, path
        self._kind = path.suffix.lower().removeprefix(".")
        if self._kind not in ("csv", "xlsx"):
            raise InputError("End the file's name with .csv or .xlsx.")
        if not path.parent.is_dir():
            raise InputError("Name a file in a folder that exists, such as postings.csv.")
        check_target(path, core.store.home)

    def save(
        self, by: Person, name: str, widths: Mapping[str, int], rows: Sequence[Sequence[Cell]], batch: str | None = None
    ) -> int:
        """How many rows. The record commits before the file exists, so that no export goes unrecorded."""
        if not rows:
            raise InputError("Nothing has been posted for this choice, so there is nothing to export.")
        russian = self._core.settings.language == "ru"
        content = _workbook(name, widths, rows) if self._kind == "xlsx" else _text(widths, rows, russian=russian)
        details, marks = {"format": self._kind, "count": len(rows)}, {"books": self._ledger.fingerprint()}
        step, table = ("postings_export", {}) if name == "postings" else ("books_export", {"table": name})
        self._core.audit_log.record(
            by.name, step, "done", case=batch, fingerprints=marks, details=details | table, signer=by
        )
        write_atomically(self._path.resolve(), content)
        return len(rows)


def _text(headings: Iterable[str], rows: Iterable[Sequence[Cell]], *, russian: bool) -> bytes:
    """A spreadsheet with Russian settings splits at semicolons and expects a decimal comma."""

    def written(cell: Cell) -> Cell:
        if isinstance(cell, Decimal):
            return f"{cell:f}".replace(".", "," if russian else ".")
        return inert(cell) if isinstance(cell, str) else cell

    return csv_text([headings, *(map(written, row) for row in rows)], ";" if russian else ",").encode("utf-8-sig")


def _workbook(name: str, widths: Mapping[str, int], rows: Sequence[Sequence[Cell]]) -> bytes:
    if len(rows) > MAX_ROWS:
        raise InputError("A sheet holds up to {limit} lines. Choose fewer days, or CSV.", limit=MAX_ROWS)
    book = Workbook()
    book.table(name, widths, rows)
    return book.finish()
