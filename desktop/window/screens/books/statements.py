"""Profit and loss, the balance sheet and ageing, for a month of one's choice."""

from datetime import timedelta
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSignalBlocker

from desktop.window.screens.books.ledger_tab import LedgerTab
from desktop.window.session import Session
from desktop.window.widgets.controls import choice, column, frame, label, row
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import N_, day, figure, month_name, tr, translate_message
from engine.api import books
from engine.api.books import AGES, Sheet, SheetLine, month_start
from engine.api.calls import Request

INDENT = "\N{EM SPACE}"
KINDS = {
    "profit": N_("Profit and loss"),
    "balance": N_("Balance sheet"),
    "invoice": N_("Owed to us, by age"),
    "bill": N_("We owe, by age"),
}


class StatementsTab(LedgerTab[Sheet]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._headings: list[str] = []
        self.kind = choice(tr("Financial statement"), {key: tr(title) for key, title in KINDS.items()})
        self.month, self.about = choice(tr("Month"), {}), label(role="muted")
        self.month.setSizeAdjustPolicy(self.month.SizeAdjustPolicy.AdjustToContents)
        for box in (self.kind, self.month):
            box.currentIndexChanged.connect(self.refresh)
        self.grid = Grid(tr("Financial statement"), ())
        self.grid.setSelectionBehavior(Grid.SelectionBehavior.SelectItems)
        self.grid.empty_text = tr("Nothing was owed on that day.")
        self.grid.opened.connect(self._open)
        top = row(self.kind, self.month, self.about, gap=12, shares=(0, 0, 1))
        hint = label(tr("Double-click a figure, or press Enter on it, to see its ledger rows."), "small")
        self.hold(frame(column(top, self.grid, hint, gap=10, margin=14)))

    def request(self) -> Request[Sheet | None]:
        return books.sheet(self.kind.currentData(), self.month.currentData())

    def show_read(self, found: Sheet) -> None:
        month, currency, headings = found.month, found.month.cash.currency, _headings(found)
        if self.month.count() != len(found.months):
            with QSignalBlocker(self.month):
                self.month.clear()
                for first in found.months:
                    self.month.addItem(month_name(first), first)
                self.month.setCurrentIndex(found.months.index(month.first))
        if found.locked:
            state = tr("The month is closed.")
        elif not month.is_over:
            state = tr("The month is not over: figures up to {day}.", day=day(month.last))
        else:
            state = tr("The month is not closed, so its figures may change.")
        self.about.setText(state + " " + tr("Amounts in {currency}.", currency=currency))
        same, at = self._headings == headings, self.grid.currentIndex()
        self._headings, place = headings, (at.row(), at.column())
        self.grid.show_rows(found.lines, columns=_columns(headings))
        if same:
            self.grid.setCurrentIndex(self.grid.model().index(*place))
        else:
            self.grid.scrollToTop()

    def _open(self, line: SheetLine) -> None:
        place = max(self.grid.currentIndex().column(), 1)
        if shown := line.figures[place - 1]:
            self.rows.show_figure(shown, f"{translate_message(line.name)}  ·  {self._headings[place]}")


def _headings(sheet: Sheet) -> list[str]:
    """Of the names, then of each column of figures."""
    first = sheet.month.first
    if sheet.kind == "profit":
        return [tr("Account"), month_name(first), month_name(month_start(first, -1)), tr("Year to date")]
    if sheet.kind == "balance":
        return [tr("Account"), day(sheet.month.last), day(first - timedelta(1))]
    late = [tr("{least}–{most} days late", least=least + 1, most=most) for least, most in pairwise(AGES)]
    late.append(tr("Over {days} days", days=AGES[-1]))
    return [tr("Customer or vendor"), tr("Left to pay"), tr("Not yet due"), *late]


def _columns(headings: list[str]) -> list[Column]:
    def cell(place: int, line: SheetLine) -> str:
        shown = line.figures[place]
        return figure(shown.amount, shown.currency) if shown else ""

    def total(line: SheetLine) -> bool:
        return not isinstance(line.name, str)

    def name(line: SheetLine) -> str:
        return ("" if total(line) else INDENT) + translate_message(line.name)

    names, *sums = headings
    return [
        Column(names, name, wide=True, strong=total),
        *(Column(title, partial(cell, place), right=True, strong=total) for place, title in enumerate(sums)),
    ]
