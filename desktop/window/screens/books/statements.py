"""Profit and loss, the balance sheet and ageing, for a month of one's choice."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QStackedWidget

from desktop.window.screens.books import sheets
from desktop.window.screens.books.ledger_tab import LedgerTab, first_steps
from desktop.window.screens.books.sheets import Sheet, SheetLine
from desktop.window.session import Session
from desktop.window.widgets.controls import choice, column, frame, label, row
from desktop.window.widgets.grid import Column, Grid
from desktop.wording.figures import day, figure, month_name
from desktop.wording.i18n import N_, tr
from engine.ledger.financial_statements import Month, month_end
from engine.ledger.periods import month_of
from engine.ledger.view import BooksView

MONTHS = 240
INDENT = "\N{EM SPACE}"
KINDS: dict[str, tuple[str, Callable[[BooksView, date], Sheet]]] = {
    "profit": (N_("Profit and loss"), sheets.profit_and_loss),
    "balance": (N_("Balance sheet"), sheets.balance_sheet),
    "invoice": (N_("Owed to us, by age"), partial(sheets.ageing, "invoice")),
    "bill": (N_("We owe, by age"), partial(sheets.ageing, "bill")),
}


@dataclass(frozen=True)
class Shown:
    months: list[Month]  # the newest first
    month: Month | None = None
    sheet: Sheet | None = None
    locked: bool = False


class StatementsTab(LedgerTab[Shown]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chosen = "profit", ""
        self._headings: list[str] = []
        self.kind = choice(tr("Financial statement"), {key: tr(title) for key, (title, _) in KINDS.items()})
        self.month, self.about = choice(tr("Month"), {}), label(role="muted")
        self.month.setSizeAdjustPolicy(self.month.SizeAdjustPolicy.AdjustToContents)
        for box in (self.kind, self.month):
            box.currentIndexChanged.connect(self._choose)
        self.grid = Grid(tr("Financial statement"), ())
        self.grid.setSelectionBehavior(Grid.SelectionBehavior.SelectItems)
        self.grid.empty_text = tr("Nothing was owed on that day.")
        self.grid.opened.connect(self._open)
        top = row(self.kind, self.month, self.about, gap=12)
        top.setStretch(2, 1)
        hint = label(tr("Double-click a figure, or press Enter on it, to see its ledger rows."), "small")
        self._work, self.blank = frame(column(top, self.grid, hint, gap=10, margin=14)), first_steps(session)
        self._body = QStackedWidget()
        for page in (self._work, self.blank):
            self._body.addWidget(page)
        self.setLayout(column(self.problem, self._body, gap=0))

    def read(self, books: BooksView, today: date, chosen: tuple[str, ...]) -> Shown:
        (kind, name), months = chosen, books.months(today, MONTHS)[::-1]
        if not months:
            return Shown(months)
        named = (each for each in months if month_of(each.first) == name)
        busy = (each for each in months if each.income.amount or each.expenses.amount)
        month = next(named, None) or next(busy, months[0])
        locked = books.is_locked(month.first)
        return Shown(months, month, KINDS[kind][1](books, month.last), locked)

    def show_read(self, found: Shown) -> None:
        self._body.setCurrentWidget(self._work if found.months else self.blank)
        if not (found.month and found.sheet):
            return
        month, currency = found.month, found.month.cash.currency
        if self.month.count() != len(found.months):
            with QSignalBlocker(self.month):
                self.month.clear()
                for each in found.months:
                    self.month.addItem(month_name(each.first), month_of(each.first))
                self.month.setCurrentIndex(found.months.index(month))
            self.chosen = self.chosen[0], month_of(month.first)
        if found.locked:
            state = tr("The month is closed.")
        elif month.last < month_end(month.first):
            state = tr("The month is not over: figures up to {day}.", day=day(month.last))
        else:
            state = tr("The month is not closed, so its figures may change.")
        self.about.setText(state + " " + tr("Amounts in {currency}.", currency=currency))
        same, at = self._headings == list(found.sheet.headings), self.grid.currentIndex()
        self._headings, place = list(found.sheet.headings), (at.row(), at.column())
        self.grid.show_rows(found.sheet.lines, columns=_columns(found.sheet))
        if same:
            self.grid.setCurrentIndex(self.grid.model().index(*place))
        else:
            self.grid.scrollToTop()

    def _choose(self) -> None:
        self.chosen = self.kind.currentData(), self.month.currentData()
        self.refresh()

    def _open(self, line: SheetLine) -> None:
        place = max(self.grid.currentIndex().column(), 1)
        if shown := line.figures[place - 1]:
            self.rows.show_figure(shown, f"{line.name}  ·  {self._headings[place]}")


def _columns(sheet: Sheet) -> list[Column]:
    def cell(place: int, line: SheetLine) -> str:
        shown = line.figures[place]
        return figure(shown.amount, shown.currency) if shown else ""

    def total(line: SheetLine) -> bool:
        return line.total

    names, *sums = sheet.headings
    return [
        Column(names, lambda line: line.name if line.total else INDENT + line.name, wide=True, strong=total),
        *(Column(title, partial(cell, place), right=True, strong=total) for place, title in enumerate(sums)),
    ]
