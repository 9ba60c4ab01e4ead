"""Tells what a file holds from its content, and reads it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from engine.base import InputError
from engine.formats.currencies import read_currency
from engine.formats.days import is_day
from engine.formats.iif import is_iif
from engine.formats.invoices import columns as lists
from engine.formats.tables.finding import table_among
from engine.formats.tables.header import headings_in, labels_of
from engine.formats.tables.headings import Vocabulary
from engine.formats.tables.layout import NO_ANSWERS, Answers, Layout
from engine.formats.tables.sheets import WORKBOOK, Sheet, sheets_of
from engine.formats.text import decode
from engine.ledger.importing.chart_table import CHART, read_chart
from engine.ledger.importing.journal_table import JOURNAL, is_journal, is_paired, read_journal
from engine.ledger.importing.parsed_books import TABLE_KINDS, NoCurrencyError, ParsedFile, UnknownKindError
from engine.ledger.importing.quickbooks import read_quickbooks
from engine.ledger.importing.quickbooks_desktop import read_iif
from engine.ledger.invoice_files import read_papers

_VOCABULARIES = {
    "chart": CHART,
    "journal": JOURNAL,
    "invoices": lists.VOCABULARIES["invoice"],
    "bills": lists.VOCABULARIES["bill"],
}
_KINDS = {vocabulary.kind: kind for kind, vocabulary in _VOCABULARIES.items()}
_SIDES = Vocabulary(
    "either",
    {"bills": f"{lists.SUPPLIERS}, bill number, bill no, bill date, {lists.BILLABLE}", "invoices": lists.CUSTOMERS},
)
_EITHER = "invoices or bills"
Reader = Callable[[str], ParsedFile]  # takes the currency for amounts that name none


def read_contents(
    files: Sequence[tuple[str, bytes]],
    kind: str | None,
    currency: str,
    answers: Mapping[str, Answers],
    earlier: tuple[Layout, ...],
) -> list[ParsedFile]:
    """`kind` is for a single file, or for those of several that do not show theirs. `answers` go by a file's name."""
    if kind and kind not in TABLE_KINDS:
        raise InputError("A file's kind is one of: {kinds}.", kinds=", ".join(TABLE_KINDS))
    readers = [
        reader
        for name, data in files
        for reader in _readers(name, data, answers.get(name, NO_ANSWERS).but(earlier=earlier), kind, len(files) == 1)
    ]
    currency = read_currency(currency.upper())
    read: dict[int, ParsedFile] = {}
    for place, reader in enumerate(readers):
        with suppress(NoCurrencyError):
            read[place] = reader(currency)
    currency = currency or commonest_currency(list(read.values()))
    return [read.get(place) or reader(currency) for place, reader in enumerate(readers)]


def commonest_currency(files: Sequence[ParsedFile]) -> str:
    counts = Counter(code for found in files for code in found.currencies())
    return max(counts, key=counts.__getitem__, default="")


def _readers(file: str, data: bytes, answers: Answers, kind: str | None, forced: bool) -> list[Reader]:
    if data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in (b"{", b"["):
        return [partial(read_quickbooks, decode(data, file, answers.encoding), file)]
    if is_iif(data):
        return [partial(read_iif, decode(data, file, answers.encoding), file, day_first=answers.day_first)]
    sheets = sheets_of(data, file, answers.encoding)
    kinds = [_kind(headings_in(sheet, JOURNAL), answers) for sheet in sheets]
    known = [(sheet, shown) for sheet, shown in zip(sheets, kinds, strict=True) if shown and not sheet.hidden]
    known = [each for each in known if each[0].name == answers.sheet] or (
        [] if answers.sheet and not answers.shared else known
    )
    if not known or not data.startswith(WORKBOOK):
        shown = min((shown for _, shown in known), key=lambda shown: shown == "chart", default="")
        return [partial(_read, sheets, file, _chosen(file, shown, kind, forced), answers, [])]
    alone = forced and len(known) == 1
    others = [sheet.name for sheet in sheets if not any(sheet is each for each, _ in known)]
    return [
        partial(_read, [sheet], file, _chosen(file, shown, kind, alone), answers, [] if place else others)
        for place, (sheet, shown) in enumerate(known)
    ]


def _kind(rows: Sequence[list[str]], answers: Answers) -> str:
    """As it was last imported, else as its headings show."""
    headers = {labels_of([*filter(None, row)]) for row in rows}
    for layout in answers.earlier:
        if layout.kind in _KINDS and layout.headings in headers:
            return _KINDS[layout.kind]
    kinds = [_kind_of_header([cell.strip() for cell in row]) for row in rows if sum(map(bool, row)) > 1]
    dated = any(is_day(cell) for row in rows for cell in row[:3] if sum(map(bool, row)) > 2)
    return next((kind for kind in kinds if kind and kind != "chart"), "chart" if "chart" in kinds and not dated else "")


def _kind_of_header(row: list[str]) -> str:
    journal, sides = JOURNAL.recognise(row), _SIDES.recognise(row)
    side = "bills" if "bills" in sides else "invoices" if sides else ""
    listed = (vocabulary := _VOCABULARIES[side or "invoices"]).recognise(row)
    is_list = not vocabulary.missing(listed)
    if is_journal(journal):
        plainly = is_paired(journal) or {"debit", "entry", "side", "counter"} & set(journal)
        if plainly or not is_list or not (side or {"due", "open", "terms", "status"} & set(listed)):
            return "journal"
    if is_list or (side and len(listed) > 2 and not {"debit", "credit"} & set(journal)):
        return side or _EITHER
    return "" if "date" in journal or CHART.missing(CHART.recognise(row)) else "chart"


def _chosen(file: str, shown: str, kind: str | None, forced: bool) -> str:
    if kind and (forced or shown not in TABLE_KINDS):
        return kind
    if shown == _EITHER:
        raise UnknownKindError(
            "{file} could hold invoices or bills. Say which, or head its names Customer or Vendor.", file=file
        )
    if not shown:
        raise UnknownKindError(
            "{file} has no headings of a chart of accounts, a journal, invoices or bills. Say which it is, to see"
            " which columns are missing.",
            file=file,
        )
    return shown


def _read(sheets: list[Sheet], file: str, kind: str, answers: Answers, others: list[str], currency: str) -> ParsedFile:
    """`others` are the workbook's sheets that hold no known table."""
    table = table_among(sheets, file, _VOCABULARIES[kind], answers, others)
    if kind == "chart":
        found = read_chart(table)
    elif kind == "journal":
        found = read_journal(table, currency)
    else:
        found = read_papers(table, "invoice" if kind == "invoices" else "bill", currency)
    found.coverage = table.coverage()
    return found
