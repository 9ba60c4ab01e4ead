"""QuickBooks Desktop's IIF. A row's first cell is its kind, and a row such as !TRNS names the columns of that kind."""

import csv
import re
from collections import defaultdict
from dataclasses import dataclass, field

from engine.base import InputError
from engine.formats.notes import located

MAX_ROWS = 200_000
_START = re.compile(r'^"?![A-Z][A-Z ]{2,30}"?([\t,;])', re.M | re.I)
_QUOTED = re.compile(r'"(.*)"')


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: dict[str, str]

    def __getitem__(self, heading: str) -> str:
        return self.cells.get(heading, "")


@dataclass
class Contents:
    lists: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))  # by kind, such as ACCNT
    transactions: list[list[Row]] = field(default_factory=list)  # each is its TRNS row, then its SPL rows


def is_iif(data: bytes) -> bool:
    """The marks are ASCII, so they show in every encoding once UTF-16's zeros are gone."""
    head = data[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n,;")
    return bool(_START.match(head.decode("latin-1")))


def read(text: str, file: str) -> Contents:
    if text.count("\n") > MAX_ROWS:
        raise InputError("{file} has more than {limit} rows. Split it.", file=file, limit=MAX_ROWS)
    separator = start[1] if (start := _START.search(text)) else "\t"
    contents, inside = Contents(), False
    headings: dict[str, list[str]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        with located("{file}, row {row}: {cause}", file=file, row=number):
            kind, *cells = _cells(line, separator)
            kind = kind.upper()
            if kind.startswith("!"):
                headings[kind[1:]] = [cell.upper() for cell in cells]
            elif kind == "ENDTRNS":
                inside = False
            elif kind or any(cells):
                if kind not in headings:
                    raise InputError("Its kind has no row of headings, such as !TRNS, above it. IIF needs one.")
                row = Row(number, {name: cell for name, cell in zip(headings[kind], cells, strict=False) if cell})
                if kind == "TRNS":
                    contents.transactions.append([row])
                    inside = True
                elif kind != "SPL":
                    contents.lists[kind].append(row)
                elif inside:
                    contents.transactions[-1].append(row)
                else:
                    raise InputError("An SPL row stands outside a transaction. IIF needs a TRNS row before it.")
    if inside:
        raise InputError("{file} ends in the middle of a transaction, with no ENDTRNS. Export it again.", file=file)
    return contents


def _cells(line: str, separator: str) -> list[str]:
    """QuickBooks quotes a cell that has a comma, and leaves an inch mark as it is. A spreadsheet writes CSV."""
    if separator == "\t":
        cells = [each[1].replace('""', '"') if (each := _QUOTED.fullmatch(cell)) else cell for cell in line.split("\t")]
    else:
        try:
            cells = next(csv.reader([line], delimiter=separator)) or [""]
        except csv.Error:
            raise InputError("Its cells cannot be told apart. Save the file with tabs between them.") from None
    return [cell.strip() for cell in cells]
