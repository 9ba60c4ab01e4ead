"""Writing spreadsheets. A workbook is built in memory, with no temporary file, and its text is no formula or link."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

Cell = str | int | float | date | Decimal | None
MAX_ROWS, MAX_TEXT = 1_048_575, 32_767  # a spreadsheet's own limits: rows under a header, characters in a cell
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BOLD, _RIGHT = {"bold": True, "text_wrap": True}, {"align": "right"}
_FIRST_DAY = date(1900, 3, 1)  # spreadsheets disagree on earlier ones


class Workbook:
    """`xlsx` is XlsxWriter's own workbook, for charts."""

    def __init__(self) -> None:
        import xlsxwriter

        self._file = io.BytesIO()
        self.xlsx = xlsxwriter.Workbook(self._file, {"in_memory": True})
        self._style = cache(lambda **properties: self.xlsx.add_format(properties))

    def table(
        self,
        name: str,
        widths: Mapping[str, int],
        rows: Iterable[Sequence[Cell]],
        wrapped: Collection[str] = (),
        bold: Collection[int] = (),
        right: Collection[str] = (),
    ) -> Any:
        """Adds a sheet headed by the keys of `widths`, and returns XlsxWriter's. A Decimal shows all its decimals.

        `bold` holds numbers of rows, the header's being 0, and `right` the headings that stand over numbers.
        """
        sheet = self.xlsx.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for column, (heading, width) in enumerate(widths.items()):
            sheet.set_column(
                column, column, width, self._style(text_wrap=True, valign="top") if heading in wrapped else None
            )
            self._write(sheet, 0, column, heading, **_BOLD if 0 in bold else {}, **_RIGHT if heading in right else {})
        for number, row in enumerate(rows, 1):
            if number > MAX_ROWS:  # XlsxWriter would drop it silently
                raise ValueError(f"a sheet holds up to {MAX_ROWS} rows")
            for column, cell in enumerate(row):
                if cell is not None and cell != "":
                    self._write(sheet, number, column, cell, **_BOLD if number in bold else {})
        return sheet

    def finish(self) -> bytes:
        self.xlsx.close()
        return self._file.getvalue()

    def _write(self, sheet: Any, row: int, column: int, cell: Cell, **look: object) -> None:
        style = [self._style(**look)] if look else []
        if isinstance(cell, Decimal):
            decimals = "0" * len(f"{cell:f}".partition(".")[2])
            sheet.write_number(row, column, cell, self._style(num_format=f"#,##0.{decimals}".rstrip("."), **look))
        elif isinstance(cell, int | float):
            sheet.write_number(row, column, cell, *style)
        elif isinstance(cell, date) and cell >= _FIRST_DAY:
            sheet.write_datetime(row, column, cell, self._style(num_format="yyyy-mm-dd", **look))
        elif (text := _NOT_XML.sub(" ", str(cell)[:MAX_TEXT])).startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would copy such a string into the file as markup. In pieces it is escaped.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
        else:
            sheet.write_string(row, column, text, *style)


def csv_text(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def inert(cell: str) -> str:
    """No formula starts here, even in a spreadsheet that splits the cell at the other separator."""
    return re.sub(r"(^|[,;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])", r"\1'", cell)
