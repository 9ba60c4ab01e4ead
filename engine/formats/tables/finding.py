"""Finds the table in a CSV or XLSX file: its separator or sheet, its rows and columns, and the answers that apply."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path

from engine.base import InputError, Note
from engine.formats.amounts import take_apart
from engine.formats.currencies import find_currency
from engine.formats.tables.contents import FIGURES, Content
from engine.formats.tables.coverage import QuestionError, spans
from engine.formats.tables.header import Header, find_header, has_day
from engine.formats.tables.headings import Vocabulary, key, words
from engine.formats.tables.layout import NO_ANSWERS, Answers, Layout
from engine.formats.tables.sheets import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, SHEET_ROWS, Sheet, check_size, sheets_of
from engine.formats.tables.table import AS_SAID, Row, Table
from engine.formats.text import check_length, read_bytes
from kb.dates import is_month

_CUT_AMOUNT = re.compile(r"^\D?[\d. ]+\n(?:\d{3}(?:\.\d+)?|\d\d)$", re.MULTILINE)
_EMPTY, _ABOVE, _HEADER = Note("empty"), Note("above the table"), Note("headings")


def find_table(data: bytes, file: str, vocabulary: Vocabulary, answers: Answers = NO_ANSWERS) -> Table:
    check_length(data, file, MAX_BYTES)
    return table_among(sheets_of(data, file, answers.encoding), file, vocabulary, answers)


def read_table(path: Path, vocabulary: Vocabulary, answers: Answers = NO_ANSWERS) -> Table:
    return find_table(read_bytes(path, MAX_BYTES), path.name, vocabulary, answers)


def table_among(
    sheets: Sequence[Sheet], file: str, vocabulary: Vocabulary, answers: Answers, unread: Sequence[str] = ()
) -> Table:
    """Its columns are placed as far as headings, values and answers go; its reader may place more.

    `unread` names further sheets of the file that nobody reads."""
    if answers.shared and not any(sheet.name == answers.sheet for sheet in sheets):
        answers = answers.but(sheet="")
    open_to = [sheet for sheet in sheets if (sheet.name == answers.sheet if answers.sheet else not sheet.hidden)]
    if answers.sheet and not open_to:
        raise InputError("{file} has no sheet of that name.", file=file)
    headers = [header for sheet in open_to if (header := find_header(sheet, vocabulary, answers))]
    if not headers:
        raise InputError("{file} has no table with headings or dates. Check that it is the right file.", file=file)
    headers.sort(key=lambda header: (not header.known, -len(header.places), not header.dated, -len(header.names)))
    best = headers[0]
    alike = [each for each in headers if each.sheet.name and _alike(each, best, vocabulary)] or [best]
    tables = [_table(file, header, vocabulary, answers) for header in alike]
    filled = [table for table in tables if table.rows] or tables[:1]
    if len(filled) > 1:
        error = QuestionError("{file} has such a table on more than one sheet. Import them one by one.", file=file)
        raise error.about("sheet", None, {table.sheet.name: "" for table in filled})
    table = filled[0]
    if others := [*(sheet.name for sheet in sheets if sheet.name != table.sheet.name), *unread]:
        table.notes.append(Note("Other sheets, left out: {names}.", names=", ".join(others)))
    _recall(table)
    _place(table)
    _screen(table)
    return table


def _alike(header: Header, best: Header, vocabulary: Vocabulary) -> bool:
    return header.names == best.names or not (vocabulary.missing(header.places) or best.known)


def _table(file: str, header: Header, vocabulary: Vocabulary, answers: Answers) -> Table:
    check_size(file, 0, len(header.names))
    table = Table(file, vocabulary, answers, header.sheet, header.names, header.labels)
    width, number, skipping = len(header.names), 0, False  # a second table, or a section, is left out whole
    # A long file repeats its header on each page, and a printed form numbers its columns.
    repeated = [[str(place) for place in range(1, sum(map(bool, header.names)) + 1)]]
    try:
        for number, raw in enumerate(header.sheet.rows, 1):
            cells = [cell.strip() for cell in raw[: MAX_COLUMNS + 1]]
            filled = list(filter(None, cells))
            check_size(file, MAX_ROWS + 1 if number > SHEET_ROWS else 0, len(raw) if any(raw[MAX_COLUMNS:]) else 0)
            if not filled:
                table.leave(number, _EMPTY)
            elif number <= header.start:
                table.preamble.append(Row(number, cells, {}))
                table.leave(number, _ABOVE)
            elif number <= header.end:
                repeated.append(filled)
                width = max(width, len(cells))
                table.leave(number, _HEADER)
            elif filled in repeated and (filled != repeated[0] or len(filled) > 2):
                skipping = False
                table.leave(number, _HEADER)
            elif answers.rows.get(number) == "skip" or (skipping and len(filled) > 1):
                heads = len(filled) == 1 or _heads_a_table(cells, header.names)
                skipping = skipping or (heads and "date" in vocabulary.names)
                table.leave(number, AS_SAID)
            else:
                skipping = False
                _check_cells(file, number, cells, width if header.sheet.separator else MAX_COLUMNS)
                table.rows.append(Row(number, cells + [""] * (width - len(cells)), table.places))
                check_size(file, len(table.rows), width)
    except csv.Error:
        raise InputError(
            "{file} has a stray quote or an overlong cell after row {row}. Correct it, or save the file as XLSX.",
            file=file,
            row=number,
        ) from None
    if absent := [each for each in answers.rows if not 0 < each <= number]:
        raise InputError("{file} has no row {row}.", file=file, row=absent[0])
    usual = min((len(row.cells) for row in table.rows), default=0)
    for row in table.rows:  # an unquoted 1,200.00 pushes out only an empty cell, where the row ends in one
        if len(row.cells) > usual and _CUT_AMOUNT.search("\n".join(row.cells)):
            raise _too_wide(file, row.number)
    table.survey()
    return table


def _check_cells(file: str, number: int, cells: list[str], width: int) -> None:
    if any(cells[width:]):
        raise _too_wide(file, number)
    if any("\n" in cell and _holds_a_row(cell, len(cells)) for cell in cells):
        raise InputError(
            "{file}, row {row}, has a stray quote that swallows the next rows. Remove it.", file=file, row=number
        )


def _holds_a_row(cell: str, width: int) -> bool:
    """Two stray quotes make one cell of all that lies between them."""
    marks = [mark for mark in ";,\t|" if cell.count(mark) - cell.count(f"{mark} ") >= max(width - 1, 2)]
    return any(has_day(line.split(mark)) for mark in marks for line in cell.split("\n"))


def _too_wide(file: str, row: int) -> InputError:
    return InputError(
        "{file}, row {row}, has more cells than the header. Put text that holds the separator in quotes.",
        file=file,
        row=row,
    )


def _recall(table: Table) -> None:
    if table.answers.shared:
        table.answers = table.answers.within(table.headings)
    keys, marks = list(map(key, table.headings)), _marks(table)
    for layout in table.answers.earlier:
        if layout.kind == table.kind and layout.marks in ("", marks) and list(map(key, layout.headings)) == keys:
            table.notes.append(Note("The answers that were remembered for this layout are used."))
            break
    else:
        layout = Layout(kind=table.kind, headings=table.headings)
    table.layout = layout.under(table.answers).but(marks=marks)


def _marks(table: Table) -> str:
    """Date, Description and Amount head the files of many banks, so the currency, separator and title count too."""
    rows, units = table.rows[:200], Counter[str]()
    for place, content in enumerate(table.contents):
        cells = [row.cells[place] for row in rows if row.cells[place]]
        if content == Content.CURRENCY and 2 * len(cells) > len(rows):
            units.update(map(find_currency, cells))
        elif content in FIGURES:
            units.update(find_currency(written.unit) for written in map(take_apart, cells) if written and written.unit)
    title = words(" ".join(table.preamble[0].cells)).split() if table.preamble else []
    shape = " ".join([word for word in title if word.isalpha() and not is_month(word)][:2])
    if not any(table.names):
        shape += "+" * any(cell.startswith("+") for row in rows for cell in row.cells)
        shape += "".join("d" if each == Content.DAY else "." for each in table.contents)
        shape += re.sub(r"\d+", "0", next(chain((c for row in rows for c in row.cells if has_day([c])), [""])))[:3]
    return f"{table.sheet.separator or 'XLSX'} {max(units, key=units.__getitem__, default='')} {shape}"


def _place(table: Table) -> None:
    """Which field each column is: as the person said, else by its heading and its values together."""
    vocabulary, layout = table.vocabulary, table.layout
    for name, headings in layout.columns.items():
        if name not in vocabulary.fields:
            raise InputError("A column can be one of: {fields}.", fields=", ".join(vocabulary.fields))
        places = [_find(table, heading) for heading in headings.splitlines()]
        if len(places) > 1 and name not in vocabulary.joined:
            raise InputError("Only one column can be read as {field}.", field=name)
        table.places.update({name: places} if places else {})
    for heading in layout.ignored:
        table.dismiss(_find(table, heading), AS_SAID)
    taken = {*chain(*table.places.values()), *table.dismissed}
    names = ["" if at in taken else name for at, name in enumerate(table.names)]
    for name, places in vocabulary.recognise(names, table.contents).items():
        if name not in layout.columns:
            table.places[name] = places if name in vocabulary.joined else _one(table, name, places)
    hinted: dict[str, list[int]] = {}
    for at in table.free():
        hinted.setdefault(vocabulary.hinted(table.names[at], table.contents[at]), []).append(at)
    for name, places in hinted.items():
        if name in vocabulary.joined and name not in layout.columns:
            table.places.setdefault(name, places)
        elif name and (len(places) == 1 or table.contents[places[0]] in (Content.DAY, Content.TEXT)):
            table.adopt(name, places[0])


def _find(table: Table, heading: str) -> int:
    for same in (str.strip, key):
        for at, each in enumerate(table.headings):
            if same(each) == same(heading) != "":
                return at
    raise InputError(
        "{file} has no column with the heading {heading}. Its headings are: {headings}.",
        file=table.file,
        heading=heading[:100],
        headings=", ".join(table.headings),
    )


def _one(table: Table, name: str, places: list[int]) -> list[int]:
    """Of two columns under one heading neither is preferred, if the table stands on it and they differ."""
    if len(places) > 1 and table.contents[places[0]] in FIGURES:  # Amount (total) beside an Amount (tip) of zeros
        places = [at for at in places if re.search("[1-9]", "".join(table.column(at)))] or places
    needed = any(name in group for group in table.vocabulary.needs)
    differ = any(row.cells[at] != row.cells[places[0]] for at in places[1:] for row in table.rows)
    if needed and differ and table.contents[places[0]] != Content.DAY:
        table.rivals[name] = places
    return places[:1]


def _screen(table: Table) -> None:
    """Rows that the sheet marks, or that belong to another table."""
    sheet, vocabulary = table.sheet, table.vocabulary
    used = set(chain(*table.places.values()))
    struck = {number for number, place in sheet.struck if place in used}
    error = table.question("{file} has rows that are struck through. Say whether they count.")
    table.ask_rows([row for row in table.rows if row.number in struck], error)
    if corrected := sorted(sheet.corrected):
        table.notes.append(Note("Words that are struck through are left out, in rows: {rows}.", rows=spans(corrected)))
    if "date" not in vocabulary.names:
        return
    filled = min((sum(map(bool, row.cells)) for row in table.rows[:50] if row.is_dated), default=MAX_COLUMNS)
    error = table.question(
        "{file} has rows with a date and a sum above its headings. Move them below, or leave them out."
    )
    table.ask_rows([row for row in table.preamble if _is_data(row.cells, table, filled)], error, ("skip",))
    for row, below in pairwise(table.rows):
        if _heads_a_table(row.cells, table.names) and has_day(below.cells):
            known = vocabulary.recognise(row.cells).items()
            moved = any(table.places.get(name, places)[0] != places[0] for name, places in known)
            error = table.question(
                "{file} has a second table from row {row}, which may hold pending payments. Say whether it counts, or"
                " save it by itself.",
                row=row.number,
            )
            table.ask_rows([row], error, ("skip",) if moved else ("keep", "skip"))
            table.leave(row.number, _HEADER)
    table.rows = [row for row in table.rows if not table.is_settled(row)]


def _heads_a_table(cells: list[str], names: list[str]) -> bool:
    filled = sum(any(map(str.isalpha, cell)) for cell in cells) if not re.search(r"\d", "".join(cells)) else 0
    return filled >= max(3, 0.6 * sum(map(bool, names)))


def _is_data(cells: list[str], table: Table, filled: int) -> bool:
    day = cells[table.places["date"][0] :][:1] if "date" in table else []
    return has_day(day) and sum(map(bool, cells)) >= max(filled, 3) and any(map(take_apart, set(cells) - set(day)))
