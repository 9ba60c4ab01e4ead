"""Profit and loss, the balance sheet, ageing and the trial balance, for a month of one's choice."""

from datetime import date, timedelta
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSignalBlocker

from desktop.window.screens.books.journal.account_ledger import LedgerDialog
from desktop.window.screens.books.journal.parts import save
from desktop.window.screens.books.ledger_tab import LedgerTab
from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button, choice, column, frame, label, row
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import N_, day, figure, month_name, tr, translate_message
from desktop.wording.journal import TRIAL_HEADINGS
from engine.api import books, journal
from engine.api.books import AGES, Sheet, SheetLine, month_start
from engine.api.calls import Request

INDENT = "\N{EM SPACE}"
KINDS = {
    "profit": N_("Profit and loss"),
    "balance": N_("Balance sheet"),
    "invoice": N_("Owed to us, by age"),
    "bill": N_("We owe, by age"),
    "trial": N_("Trial balance"),
    "trial_year": N_("Trial balance, year to date"),
}
TRIAL = ("trial", "trial_year")


class StatementsTab(LedgerTab[Sheet]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._headings: list[str] = []
        self._sheet: Sheet | None = None
        self.kind = choice(tr("Financial statement"), {key: tr(title) for key, title in KINDS.items()})
        self.month, self.about = choice(tr("Month"), {}), label(role="muted")
        self.month.setSizeAdjustPolicy(self.month.SizeAdjustPolicy.AdjustToContents)
        for box in (self.kind, self.month):
            box.currentIndexChanged.connect(self.refresh)
        self.grid = Grid(tr("Financial statement"), ())
        self.grid.setSelectionBehavior(Grid.SelectionBehavior.SelectItems)
        self.grid.empty_text = tr("Nothing was owed on that day.")
        self.grid.opened.connect(self._open)
        self.save, self.notice = button(tr("Save as a table") + "…", self._save), Banner()
        top = row(self.kind, self.month, self.about, self.save, gap=12, shares=(0, 0, 1))
        hint = tr("Double-click a figure, or press Enter on it, to see its ledger rows.")
        hint += " " + tr("An account's name opens its ledger.")
        self.hold(frame(column(top, self.notice, self.grid, label(hint, "small"), gap=10, margin=14)))

    def request(self) -> Request[Sheet | None]:
        return books.sheet(self.kind.currentData(), self.month.currentData())

    def show_read(self, found: Sheet) -> None:
        month, currency, headings = found.month, found.month.cash.currency, _headings(found)
        self._sheet = found
        self.save.setVisible(found.kind in TRIAL)
        self.notice.hide()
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
        if line.account and not self.grid.currentIndex().column():
            LedgerDialog(self, self.session, line.account, *self._days()).open()
        elif shown := line.figures[place - 1]:
            self.rows.show_figure(shown, f"{translate_message(line.name)}  ·  {self._headings[place]}")

    def _days(self) -> tuple[date, date]:
        assert self._sheet
        month = self._sheet.month
        return month.first.replace(month=1) if self._sheet.kind == "trial_year" else month.first, month.last

    def _save(self) -> None:
        save(
            self,
            self.session,
            self.notice,
            "trial-balance",
            lambda path: journal.save_trial_balance(path, *self._days()),
        )


def _headings(sheet: Sheet) -> list[str]:
    """Of the names, then of each column of figures."""
    first = sheet.month.first
    if sheet.kind == "profit":
        return [tr("Account"), month_name(first), month_name(month_start(first, -1)), tr("Year to date")]
    if sheet.kind == "balance":
        return [tr("Account"), day(sheet.month.last), day(first - timedelta(1))]
    if sheet.kind in TRIAL:
        return [tr("Account"), *map(tr, TRIAL_HEADINGS)]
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
