"""What the journal's lists share: pages, an entry shown whole, and saving."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button, column, field, label, row
from desktop.window.widgets.grid import Column, Grid
from desktop.window.widgets.saving import save_path
from desktop.wording import day, tr
from desktop.wording import journal as words
from engine.api import journal
from engine.api.calls import Request

PAGE, TYPING_MS = 200, 300


class Pager(QWidget):
    """Hidden while all fits on one page."""

    turned = Signal(int)  # to the page that begins with this row

    def __init__(self, back: str, on: str) -> None:
        super().__init__()
        self._first, self.place = 0, label(role="muted", wrap=False)
        self.back = button(back, lambda: self.turned.emit(self._first - PAGE))
        self.on = button(on, lambda: self.turned.emit(self._first + PAGE))
        self.setLayout(row(self.place, self.back, self.on))
        self.hide()

    def tell(self, first: int, count: int) -> None:
        self._first, last = first, min(first + PAGE, count)
        self.place.setText(tr("Rows {first}–{last} of {count}", first=first + 1, last=last, count=count))
        self.back.setEnabled(first > 0)
        self.on.setEnabled(last < count)
        self.setVisible(count > PAGE)


class EntryPane(QWidget):
    """`tools` takes buttons that act on the entry."""

    account_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.title, self.about, self.tools = label(role="strong", selectable=True), label(role="muted"), row()
        self.grid = Grid(tr("The entry's lines"), ())
        self.grid.setToolTip(tr("Double-click a line to see its account's ledger."))
        self.grid.opened.connect(lambda line: self.account_wanted.emit(line.account))
        head = row(column(self.title, self.about, gap=0), self.tools, wide_first=True)
        self.setLayout(column(head, self.grid, gap=6, grow=self.grid))

    def tell(self, shown: journal.JournalEntry | None, page: journal.JournalPage | None) -> None:
        if not (shown and page):
            self.title.clear()
            self.about.clear()
            self.grid.show_rows((), columns=())
            return
        entry, code = shown.entry, shown.entry.currency
        name = tr("No. {number}", number=shown.number) if shown.number else shown.origin
        about = day(entry.date), words.kind(shown), code, words.standing(shown)[0], shown.rejection[:300]
        self.title.setText(f"{name}  ·  {entry.memo[:300]}")
        self.about.setText("  ·  ".join(filter(None, about)))
        columns = [
            Column(tr("Account"), lambda line: page.accounts[line.account], wide=True),
            Column(tr("What for"), lambda line: words.about(line, page), wide=True),
            Column(tr("Debit"), lambda line: words.side(line.amount, code), right=True),
            Column(tr("Credit"), lambda line: words.side(-line.amount, code), right=True),
        ]
        self.grid.show_rows(entry.lines, columns=columns)


def narrow(name: str, text: str = "", *, letters: int = 14) -> QLineEdit:
    """A field for a day or a sum, which shows its name while it is empty."""
    made = field(name, text, hint=name)
    metrics = made.fontMetrics()
    made.setMaximumWidth(max(metrics.horizontalAdvance("0" * letters), metrics.horizontalAdvance(name)) + 28)
    return made


def save(owner: QWidget, session: Session, notice: Banner, name: str, request: Callable[[Path], Request[int]]) -> None:
    def saved(count: int) -> None:
        notice.tell("good", tr("{count} line exported.", "{count} lines exported.", count=count))

    if path := save_path(owner, tr("Save as a table"), name, ["xlsx", "csv"]):
        session.ask(owner, request(path), saved, notice.fail)
