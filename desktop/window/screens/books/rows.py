"""The ledger rows behind a figure, a page at a time, with the sum of them all."""

from datetime import date

from PySide6.QtWidgets import QDialog, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, column, label, row
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import day, figure, money, tr
from engine.api import books, to_minor
from engine.api.books import Figure, LedgerRow, Rows, Turnover

PAGE = 200


def _columns(currency: str) -> list[Column]:
    def side(sign: int, line: LedgerRow) -> str:
        return figure(abs(line.amount), currency) if sign * line.amount > 0 else ""

    def what_for(line: LedgerRow) -> str:
        of = line.original
        foreign = money(abs(to_minor(of.amount, of.currency)), of.currency) if of else ""
        return " · ".join(filter(None, (foreign, line.memo, line.origin)))

    return [
        Column(tr("Date"), lambda line: day(line.date)),
        Column(tr("Entry no."), lambda line: str(line.entry), right=True),
        Column(tr("Account"), lambda line: line.account_name),
        Column(tr("Customer or vendor"), lambda line: line.party),
        Column(tr("What for"), what_for, wide=True),
        Column(tr("Debit"), lambda line: side(1, line), right=True),
        Column(tr("Credit"), lambda line: side(-1, line), right=True),
    ]


def _period(rows: Rows) -> str:
    if rows.until == date.max:
        return "" if rows.since == date.min else tr("From {first}", first=day(rows.since))
    if rows.since == date.min:
        return tr("Up to {last}", last=day(rows.until))
    return f"{day(rows.since)} – {day(rows.until)}"


class RowsDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Ledger rows"))
        self._session, self._asked = session, 0
        self._figure: Figure | None = None
        self._first = 0
        self.amount, self.about = label(role="title", selectable=True), label(role="muted")
        self.notice, self.sum, self.place = Banner(), label(role="strong", selectable=True), label(wrap=False)
        self.grid = Grid(tr("Ledger rows"), ())
        self.newer = button(tr("Newer"), lambda: self._read(self._first - PAGE))
        self.older = button(tr("Older"), lambda: self._read(self._first + PAGE))
        foot = row(self.place, self.newer, self.older, STRETCH, button(tr("Close"), self.reject))
        head = column(self.amount, self.about, gap=2)
        self.setLayout(column(head, self.notice, self.grid, self.sum, foot, gap=10, margin=16))
        self.resize(1040, 560)

    def show_figure(self, figure: Figure, name: str = "") -> None:
        self._figure = figure
        self.amount.setText(money(figure.amount, figure.currency))
        self.about.setText("  ·  ".join(filter(None, (name, _period(figure.rows)))))
        self.grid.empty_text = ""
        self.grid.show_rows((), columns=_columns(figure.currency))
        for each in (self.sum, self.place):
            each.clear()
        for part in (self.notice, self.newer, self.older):
            part.hide()
        self._read(0)
        self.open()
        self.grid.setFocus()

    def show_entries(self, entries: tuple[int, ...], name: str = "") -> None:
        def show(state: books.BooksState) -> None:
            rows = Rows(currency=state.currency, entries=entries)
            self.show_figure(Figure(amount=0, rows=rows), name)  # entries balance
            self.amount.setText(tr("{count} journal entry", "{count} journal entries", count=len(entries)))

        self._session.ask(self, books.state(), show, self._session.failed.emit)

    def _read(self, first: int) -> None:
        assert self._figure
        self._asked += 1
        asked, shown = self._asked, self._figure

        def arrived(page: tuple[list[LedgerRow], Turnover]) -> None:
            if asked == self._asked:
                self._show(shown, first, *page)

        self._session.ask(self, books.rows(shown.rows, PAGE, first), arrived, self.notice.fail)

    def _show(self, shown: Figure, first: int, lines: list[LedgerRow], whole: Turnover) -> None:
        self._first, currency, net = first, shown.currency, whole.debits - whole.credits
        self.grid.empty_text = tr("The ledger has no rows for this figure.")
        self.grid.show_rows(lines)
        self.grid.scrollToTop()
        sums = {"debits": figure(whole.debits, currency), "credits": figure(whole.credits, currency)}
        self.sum.setText(
            tr("All rows: debits {debits}, credits {credits}, difference {net}", net=money(abs(net), currency), **sums)
        )
        if lines:
            self.place.setText(
                tr("Rows {first}–{last} of {count}", first=first + 1, last=first + len(lines), count=whole.count)
            )
        for each, possible in ((self.newer, first > 0), (self.older, first + PAGE < whole.count)):
            if each.hasFocus() and not possible:
                self.grid.setFocus()
            each.setVisible(whole.count > PAGE)
            each.setEnabled(possible)
        if abs(net) != abs(shown.amount):
            self.notice.tell("warning", tr("The books have changed since this figure. These are its rows as of now."))
