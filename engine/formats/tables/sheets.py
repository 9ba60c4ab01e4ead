"""A file's cells as text: a workbook's sheets, or a text cut at each separator."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from engine.base import InputError
from engine.formats.text import MEGABYTE, decode

MAX_BYTES = 20 * MEGABYTE
MAX_ROWS = 200_000
MAX_COLUMNS = 200
MAX_CELLS = 10_000_000
SHEET_ROWS = 1_048_576  # with the empty ones
WORKBOOK = b"PK\x03\x04"


@dataclass
class Sheet:
    """Rows count from 1 and columns from 0. Only a workbook's sheet has a name, or any of the sets."""

    rows: Iterable[list[str]]
    name: str = ""
    separator: str = ""
    hidden: bool = False
    hidden_rows: set[int] = field(default_factory=set)
    struck: set[tuple[int, int]] = field(default_factory=set)  # cells that are struck through whole
    corrected: set[int] = field(default_factory=set)  # rows from which struck words were taken out
    unsaved: set[tuple[int, int]] = field(default_factory=set)  # formulas with no result
    units: dict[tuple[int, int], str] = field(default_factory=dict)  # the currency that a number's format shows


@dataclass(frozen=True)
class _Cut:
    """Can be gone through again."""

    text: str
    separator: str

    def __iter__(self) -> Iterator[list[str]]:
        lines = io.StringIO(self.text)
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)


def sheets_of(data: bytes, file: str, encoding: str = "") -> list[Sheet]:
    if data.startswith(WORKBOOK):
        from engine.formats.tables.xlsx import read_workbook  # openpyxl is slow to import

        return read_workbook(data, file)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("{file} is an old or password-protected workbook. Save it as XLSX or CSV.", file=file)
    if data.startswith(b"%PDF"):
        raise InputError("{file} is a PDF, not a table. Export the list as XLSX or CSV.", file=file)
    text = decode(data, file, encoding)
    return [Sheet(_Cut(text, separator), separator=separator) for separator in ",;\t|"]


def check_size(file: str, rows: int, columns: int, cells: int = 0) -> None:
    if columns > MAX_COLUMNS:
        raise InputError("{file} has more than {limit} columns. Remove some.", file=file, limit=MAX_COLUMNS)
    if rows > MAX_ROWS:
        raise InputError("{file} has more than {limit} rows. Split it.", file=file, limit=MAX_ROWS)
    if (cells or rows * columns) > MAX_CELLS:
        raise InputError("{file} has more than {limit} cells. Split it.", file=file, limit=MAX_CELLS)
