"""A table of texts, such as a FAQ, where a row stands alone and a hidden one is not meant to be seen."""

from engine.base import Note
from engine.formats.tables.table import Row, Table


def listed(table: Table) -> list[Row]:
    """The rows that hold anything in a column that is read."""
    table.expect_columns()
    rows = []
    for row in table.rows:
        if row.number in table.sheet.hidden_rows and table.answers.rows.get(row.number) != "keep":
            table.leave(row.number, Note("hidden"))
        elif not any(row.raw(name) for name in table.places):
            table.leave(row.number, Note("nothing in the columns that are read"))
        else:
            table.use(row)
            rows.append(row)
    return rows
