"""What a person sees in a workbook: no hidden or struck text passes for a cell's value unmarked."""

import io
import re
import warnings
import zipfile
from datetime import datetime, time
from functools import cache
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.cell.rich_text import CellRichText
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from engine.base import InputError
from engine.formats.currencies import find_currency
from engine.formats.tables.sheets import MAX_CELLS, SHEET_ROWS, Sheet, check_size
from engine.formats.text import MEGABYTE
from kb.text import plain_lines

MAX_UNPACKED = 200 * MEGABYTE
_AROUND = 100  # rows for titles, the header and totals, over the limit on the table's own
_YES = ("1", "true")


class _Parser(WorkSheetParser):
    """openpyxl's streaming mode passes on neither hidden rows, nor rich text, nor a formula that was never run."""

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        cell["unsaved"] = cell["value"] is None and element.get("t") != "str" and element.find(FORMULA_TAG) is not None
        return cell


def read_workbook(data: bytes, file: str) -> list[Sheet]:
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED:
            raise InputError(
                "{file} is larger than {limit} MB when unpacked. Split it.", file=file, limit=MAX_UNPACKED // MEGABYTE
            )
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions that we do not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, rich_text=True)
            sheets, cells = [], 0
            for page in book.worksheets:
                sheets.append(sheet := _sheet(book, page, file))
                if (cells := cells + sum(len(row) or 1 for row in sheet.rows)) > MAX_CELLS:
                    check_size(file, 1, 1, cells)
            return [sheet for sheet in sheets if sheet.rows]
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        raise InputError("{file} is damaged or is not a workbook. Save it again as XLSX or CSV.", file=file) from None


def _sheet(book: Any, page: Any, file: str) -> Sheet:
    @cache
    def look(style: int) -> tuple[str, bool, str]:
        cell = ReadOnlyCell(page, 1, 1, None, style_id=style)
        return cell.number_format or "", bool(cell.font.strike), _unit(cell.number_format or "")

    rows: list[list[str]] = []
    sheet, filled, width = Sheet(rows, page.title, hidden=page.sheet_state != "visible"), 0, 0
    with page._get_source() as source:
        formats = book._date_formats, book._timedelta_formats
        parser = _Parser(source, page._shared_strings, True, book.epoch, *formats, rich_text=True)
        for number, cells in parser.parse():
            hidden, texts = parser.row_dimensions.pop(str(number), {}).get("hidden") in _YES, {}
            for cell in cells:
                value, place = cell["value"], cell["column"] - 1
                if cell["unsaved"]:
                    sheet.unsaved.add((number, place))
                if value is None:
                    continue
                number_format, struck, unit = look(cell["style_id"])
                if isinstance(value, CellRichText):
                    value, struck = _unstruck(value, struck, sheet, number)
                if text := _text(value, number_format):
                    texts[place] = text
                    if unit:
                        sheet.units[number, place] = unit
                    sheet.struck.update([(number, place)] if struck else [])
            if texts:
                filled, width = filled + 1, max(width, max(texts) + 1)
                check_size(file, filled - _AROUND, width)
                if not len(rows) < number <= SHEET_ROWS:
                    raise ValueError("rows out of order")
                rows += [[]] * (number - 1 - len(rows))
                rows.append([texts.get(place, "") for place in range(max(texts) + 1)])
                sheet.hidden_rows.update([number] if hidden else [])
    for row in filter(None, rows):
        row += [""] * (width - len(row))
    return sheet


def _unit(number_format: str) -> str:
    """Of `[$€-407]#,##0.00`, `0.00 "руб."` or `$0.00`. A sign after an underscore only takes up room."""
    bare = re.sub(r"_.|\[\$-[^\]]*\]", "", number_format.replace("\\", ""))
    marks = re.findall(r'\[\$([^-\]]+)|"([^"]+)"|([$€£₽])', bare)
    return next((unit for mark in marks if find_currency(unit := "".join(mark))), "")


def _unstruck(value: CellRichText, struck: bool, sheet: Sheet, number: int) -> tuple[str, bool]:
    """The text, and whether all of it is struck. A run with no font of its own has the cell's."""
    kept = "".join(str(run) for run in value if not (struck if isinstance(run, str) else run.font.strike))
    if not kept.strip():
        return str(value), True
    if kept != str(value):
        sheet.corrected.add(number)
        kept = re.sub("  +", " ", kept)
    return kept, False


def _text(value: object, number_format: str) -> str:
    """What the person saw in the cell, where the stored value would say something else."""
    match value:
        case datetime() if value.time() == time.min:
            return value.date().isoformat()
        case time() if not value.second:
            return value.isoformat("minutes")
        case int() | float() if "%" in number_format:
            return f"{value * 100:.13g}%"
        case int() if re.fullmatch("0{2,40}", number_format):
            return str(value).zfill(len(number_format))
        case float():
            return f"{value:.15g}"
    return plain_lines(str(value).replace("_x000D_", "\r"))
