"""A table's cells as dates and money, each read by what its whole column shows."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache

from engine.base import InputError, Note
from engine.formats.amounts import ROUNDED, Written, decimal_mark, read_amount, take_apart
from engine.formats.currencies import find_currency, mentioned, read_currency
from engine.formats.days import is_ambiguous, read_day, shown_order
from engine.formats.tables.contents import Content
from engine.formats.tables.headings import unit_of, words
from engine.formats.tables.table import Row, Table

Values = list[Decimal | None]
_SHORT = re.compile(r"(\d\d)[./-]\d\d[./-](\d\d)\b")
_CURRENCY_LINE = re.compile(r"(?:currency|währung|валюта(?: сч[её]та)?)\W+([^\s,;]+)", re.I)


@lru_cache(maxsize=256)
def _is_scaled(heading: str) -> bool:
    return bool(re.search(r"\b(?:cents|pence|minor|thousands|000s?|копейк\w+|тыс|млн)\b", words(heading)))


class Figures:
    """A column's order or mark is settled by its own cells, else by the other columns, else by the person."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._marks: dict[int, str] = {}
        self._orders: dict[int, set[bool]] = {}
        self._decided: dict[int, bool | None] = {}
        self._checked: set[str] = set()
        self._assumed = False  # the default currency is not the file's own word, and the person has not been told

    def day(self, row: Row, name: str) -> date:
        if not row[name]:
            raise InputError("The date is missing.")
        if name not in self._checked:
            self._checked.add(name)
            self._expect_year_last(name)
        return read_day(row[name], self._order(row, name) if is_ambiguous(row[name]) else None)

    def amount(self, row: Row, name: str) -> Decimal:
        """Zero where the cell is empty."""
        if not row[name]:
            return Decimal(0)
        if _is_scaled(heading := self.table.heading(name)):
            raise InputError(
                "The column {heading} is not in whole units of its currency. Write sums like 1234.50.", heading=heading
            )
        if len(row[name]) < 6 and row[name][-1].isdigit() and "." not in row[name]:
            self._expect_uncut(row, name)
        written = take_apart(row[name])
        if not written and ROUNDED.fullmatch(row[name]):
            raise InputError("An amount has an exponent, so it may be rounded. Format its column as numbers.")
        return self.value(written, name, row.number)

    def value(self, written: Written | None, name: str, number: int) -> Decimal:
        """An amount from anywhere in the file, read as the column `name` is."""
        table = self.table
        mark = self._mark(table.places[name][0]) if written and written.undecided else ""
        if written and written.undecided and not mark:
            error = table.question(
                "{file}, row {row}: the mark in the amount could set off decimals or thousands, and the other"
                " amounts do not settle it. Say which is the decimal mark, or write amounts like 1234.50.",
                row=number,
            )
            raise table.ask("decimal_mark", error, [(table.heading(name), written.digits)])
        return read_amount(written, mark)

    def trial(self, rows: Iterable[Row], place: int) -> Values:
        """Any column as amounts, to try arithmetic on. It never asks or refuses."""
        cells = (take_apart(row.cells[place]) if row.cells[place] else None for row in rows)
        return [cell and cell.value(self._mark(place) or "?" if cell.undecided else "") for cell in cells]

    def stated_currency(self, amounts: Sequence[str], default: str) -> str:
        """What the headings, or the lines above them, say of the whole table."""
        table, lines = self.table, [" ".join(row.cells)[:500] for row in self.table.preamble]
        named = mentioned("\n".join(lines))
        units = [unit_of(table.heading(name)) for name in (*amounts, "balance")]
        units += [found[1] for line in lines if (found := _CURRENCY_LINE.search(line))]
        expected = min(named) if len(named) == 1 else default
        stated = next(filter(None, (find_currency(unit, expected) for unit in units)), "")
        self._assumed = not stated and len(named) != 1
        return stated or expected

    def currency(self, row: Row, amounts: Sequence[str], default: str) -> str:
        """`default` is what `stated_currency` gave."""
        table = self.table
        named = read_currency(row["currency"], default)
        for written in (take_apart(row[name]) for name in amounts if row[name]):
            if written and written.unit:
                signed = find_currency(written.unit, named)
                if row["currency"] and signed != named:
                    raise InputError("The amount and the currency column name different currencies.")
                return signed
        if row["currency"]:
            return named
        shown = (table.sheet.units.get((row.number, table.places[name][0])) for name in amounts if row[name])
        if unit := next(filter(None, shown), "") or self._sections.get(row.number):
            return find_currency(unit, default)
        if self._assumed and default:
            table.notes.append(Note("Amounts that name no currency are read as {currency}.", currency=default))
            self._assumed = False
        return default

    @cached_property
    def _sections(self) -> dict[int, str]:
        """For each row below a title within the table that names a currency, that currency."""
        table, found, current = self.table, {}, ""
        for row in table.rows:
            if table.why(row.number) and sum(map(bool, row.cells)) <= 2 and not row.is_dated:
                named = mentioned(" ".join(row.cells)[:500])
                current = min(named) if len(named) == 1 else current
            elif current:
                found[row.number] = current
        return found

    def _expect_uncut(self, row: Row, name: str) -> None:
        """An unquoted 1,250.00 takes two cells, and nothing else shows it where the row lacks its last one."""
        table, after = self.table, self.table.places[name][0] + 1
        if table.sheet.separator == "," and re.fullmatch(r"\d{3}\.\d\d", "".join(row.cells[after : after + 1])):
            figures = (field for field, holds in table.vocabulary.holds.items() if Content.AMOUNT in holds)
            if not any(table.places.get(field) == [after] for field in figures) and self._mark(after - 1) == ".":
                raise InputError("An amount seems to be cut in two by its comma. Put it in quotes.")

    def _expect_year_last(self, name: str) -> None:
        """26/03/05, 26/03/09 and 26/03/17 are one month, not the same day of three years."""
        parts = [
            found.groups()
            for cell in set(self.table.column(self.table.places[name][0]))
            if (found := _SHORT.match(cell))
        ]
        years = [int(last) for _, last in parts]
        if len({first for first, _ in parts}) == 1 and max(years) - min(years) > 1:
            raise InputError("The dates seem to begin with the year. Write it in four digits, like 2027-12-31.")

    def _order(self, row: Row, name: str) -> bool:
        table, place = self.table, self.table.places[name][0]
        if place not in self._decided:
            others = [at for at, content in enumerate(table.contents) if content == Content.DAY]
            shown = self._shown(place) or set().union(*map(self._shown, others))
            shown = shown or shown_order(word for row in table.preamble for word in " ".join(row.cells).split()[:100])
            self._decided[place] = order = next(iter(shown)) if len(shown) == 1 else table.layout.day_first
            if len(shown) != 1 and order is not None:
                told = Note("Dates are read with the day first.") if order else None
                table.notes.append(told or Note("Dates are read with the month first."))
        if (order := self._decided[place]) is None:
            error = table.question(
                "{file}, row {row}: the day and month of the date could be either way round, and the other dates"
                " do not settle it. Say which comes first, or write dates like 2027-12-31.",
                row=row.number,
            )
            raise table.ask("day_first", error, [(table.heading(name), row[name])])
        return order

    def _shown(self, place: int) -> set[bool]:
        if place not in self._orders:
            self._orders[place] = shown_order(set(self.table.column(place)))
        return self._orders[place]

    def _mark(self, place: int) -> str:
        if place not in self._marks:
            table = self.table
            others = (at for at, content in enumerate(table.contents) if content == Content.AMOUNT)
            own = decimal_mark(map(take_apart, set(table.column(place))))
            shown = own or decimal_mark(take_apart(cell) for at in others for cell in set(table.column(at)))
            self._marks[place] = shown or table.layout.decimal_mark
        return self._marks[place]
