"""What the tabs that show the ledger's sums share."""

from datetime import date
from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

from desktop.window.screens.books.rows import RowsDialog
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import Banner, centred, column, frame, label
from desktop.wording.i18n import tr
from engine.base import values
from engine.base.person import Person, Role
from engine.ledger.view import BooksView

T = TypeVar("T")


class LedgerTab(Screen, Generic[T]):
    """Any record in the audit log refreshes a screen, but sums are worked out again only if they can have changed."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.problem, self.rows = session, Banner(), RowsDialog(self, session)
        self.problem.setProperty("role", "strip")
        self.chosen: tuple[str, ...] = ()  # what the person picked here, if `read` depends on it
        self._known: object = None  # only the worker touches it

    def read(self, books: BooksView, today: date, chosen: tuple[str, ...]) -> T:
        """Runs off the interface's thread."""
        raise NotImplementedError

    def show_read(self, found: T) -> None:
        raise NotImplementedError

    def enter(self, place: str, case: str) -> None:
        self.refresh()

    def refresh(self) -> None:
        workspace, chosen = self.session.workspace, self.chosen

        def read(by: Person) -> T | None:
            books, today = workspace.financial_statements.view(by), values.today()
            if (state := (books.fingerprint(), today, chosen)) == self._known:
                return None
            found, self._known = self.read(books, today, chosen), state
            return found

        self.session.ask(self, read, self._arrived, self.problem.fail)

    def _arrived(self, found: T | None) -> None:
        self.problem.hide()
        if found is not None:
            self.show_read(found)


def first_steps(session: Session) -> QWidget:
    if session.has_role(Role.BOOKKEEPER):
        words = tr(
            "Import your chart of accounts, journal, invoices and bills with the button at the top right:"
            " CSV, XLSX or QuickBooks' files. From then on the books are reviewed each day."
        )
    else:
        words = tr("Figures appear here once a bookkeeper has imported the journal, invoices or bills.")
    return centred(frame(column(label(tr("The books are empty"), "title"), label(words, "muted"), gap=12)), 520)
