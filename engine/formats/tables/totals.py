"""Tells a table's totals from its rows, by their words and by adding up."""

import re
from collections.abc import Sequence
from decimal import Decimal

from engine.base import Note
from engine.formats.tables.coverage import spans
from engine.formats.tables.figures import Figures
from engine.formats.tables.table import Row, Table

_WORD = r"(?:(?:grand |sub-? ?)?totals?|sum|итого?|всего|обороты?|(?:gesamt|zwischen)?summe|gesamt)\b"
_BEGINS = re.compile(_WORD, re.I)
_MENTIONS = re.compile(rf"\b{_WORD}", re.I)
_LABEL = re.compile(
    rf"{_WORD}(?: (?:for|of|за|по|на|für) .*| ?(?:amount|due|debits?|credits?|in|out|оборот\w*|приход|расход|операций"
    r"|поступлений|списаний|к оплате))?[\W\d]*",
    re.I,
)
TOTAL, FOOTER = Note("a total"), Note("a heading or a footer")


def begins_as_total(*cells: str) -> bool:
    return any(map(_BEGINS.match, cells))


def ask_about_totals(table: Table, rows: Sequence[Row], options: Sequence[str] = ("keep", "skip")) -> None:
    error = table.question("{file} has rows that may be totals. Say whether they count.")
    table.ask_rows(rows, error, options)


class Totals:
    """`money` are the fields that a total adds up, and `naming` those that say whose a row is."""

    def __init__(self, figures: Figures, money: Sequence[str], naming: Sequence[str]) -> None:
        self._figures, self._table, self._naming = figures, figures.table, naming
        self._places = [self._table.places[name][0] for name in money if name in self._table]
        self._waiting: list[Row] = []
        self._count = 0  # of the rows since the last total
        # For each column, its pluses and its minuses: since the last total, and since the top.
        self._section = {place: [Decimal(0)] * 2 for place in self._places}
        self._whole = {place: [Decimal(0)] * 2 for place in self._places}
        self._doubted: list[Row] = []
        self._differing: list[int] = []

    def take(self, row: Row, *, sure: bool = False) -> bool:
        """Whether this, the next row, is a total or may be one; its reader may be `sure` that it is none.

        Call `settle` after the last."""
        if sure or self._table.answers.rows.get(row.number) or not self._is_total(row):
            self._waiting.append(row)
            self._count += 1
            return False
        self._add_up()
        self._table.leave(row.number, TOTAL)
        self._section, self._count = {place: [Decimal(0)] * 2 for place in self._places}, 0
        return True

    def settle(self) -> None:
        table = self._table
        ask_about_totals(table, self._doubted)
        if self._differing:
            words = Note("Totals that are not the sum of the rows above them: {rows}.", rows=spans(self._differing))
            table.notes.append(words)

    def _is_total(self, row: Row) -> bool:
        begun = [cell for cell in row.cells if cell and _BEGINS.match(cell)]
        labelled = any(len(cell) < 200 and _LABEL.fullmatch(cell) for cell in begun)
        if row.is_dated:  # Total is also a company, and two payments can add up to a third
            doubted = any(map(_MENTIONS.search, row.cells)) and self._adds_up(row)
            doubted = doubted and (labelled or self._count > 1)
            self._doubted += [row] if doubted else []
            return doubted
        names = [row[name] for name in self._naming if row[name]]
        if not any(self._figures.trial([row], place)[0] for place in self._places):
            return labelled
        if not begun:
            return not names and self._count > 1 and self._adds_up(row)
        if not self._adds_up(row):
            plain = all(_LABEL.fullmatch(name[:200]) for name in names)
            self._doubted += [] if plain else [row]
            self._differing += [row.number] if plain else []
        return True

    def _adds_up(self, row: Row) -> bool:
        self._add_up()
        stated = [abs(value) for place in self._places if (value := self._figures.trial([row], place)[0])]
        sums = [*self._section.values(), *self._whole.values()]
        return any(value in (plus, -minus, abs(plus + minus), plus - minus) for value in stated for plus, minus in sums)

    def _add_up(self) -> None:
        for place in self._places:
            for value in filter(None, self._figures.trial(self._waiting, place)):
                self._section[place][value < 0] += value
                self._whole[place][value < 0] += value
        self._waiting = []
