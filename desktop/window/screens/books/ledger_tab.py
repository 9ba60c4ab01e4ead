"""What the tabs that show the ledger's sums share."""

from typing import Generic, TypeVar

from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop.window.screens.books.rows import RowsDialog
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import Banner, centred, column, frame, label
from desktop.wording import tr, vat
from engine.api import books
from engine.api.calls import Request

T = TypeVar("T")


class LedgerTab(Screen, Generic[T]):
    """Any record in the audit log refreshes a screen, but sums are worked out again only if they can have changed."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.problem, self.rows = session, Banner("strip"), RowsDialog(self, session)
        self._known: object = None
        self.blank, self._body = first_steps(session), QStackedWidget()
        self.left_out = Banner("strip")
        self.setLayout(column(self.problem, self.left_out, self._body, gap=0))

    def hold(self, work: QWidget) -> None:
        """What it shows unless the books are empty."""
        for page in (QWidget(), work, self.blank):
            self._body.addWidget(page)

    def request(self) -> Request[T | None]:
        raise NotImplementedError

    def show_read(self, found: T) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self.session.ask(self, books.state(), self._read, self._failed)

    def _read(self, state: books.BooksState) -> None:
        where = tr("See “To correct” on the VAT tab.")
        self.left_out.tell("warning", f"{vat.left_out(state.left_out)} {where}" if state.left_out else "")
        if (known := (state, self.request())) != self._known:
            self._known = known
            self.session.ask(self, self.request(), self._arrived, self._failed)

    def _arrived(self, found: T | None) -> None:
        self.problem.hide()
        self._body.setCurrentIndex(1 if found else 2)
        if found:
            self.show_read(found)

    def _failed(self, error: Exception) -> None:
        self._known = None
        self.problem.fail(error)


def first_steps(session: Session) -> QWidget:
    if session.may(books.preview_import):
        words = tr(
            "Import your chart of accounts, journal, invoices and bills with the button at the top right:"
            " CSV, XLSX or QuickBooks' files. From then on the books are reviewed each day."
        )
    else:
        words = tr("Figures appear here once a bookkeeper has imported the journal, invoices or bills.")
    return centred(frame(column(label(tr("The books are empty"), "title"), label(words, "muted"), gap=12)), 520)
