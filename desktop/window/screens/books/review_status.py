"""How the latest review ended, and whether it still speaks for the books."""

from PySide6.QtCore import Signal

from desktop.window.screens.books.daily import Reviewing
from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button
from desktop.wording import findings
from desktop.wording.i18n import tr
from engine.base import values
from engine.base.person import Person
from engine.books.review.records import Review


def standing(review: Review | None, books: str) -> tuple[str, str]:
    """A tone and words. `books` is the ledger's fingerprint now."""
    if not review:
        return "warning", tr("The books have not been reviewed yet.")
    words = findings.status(review)
    if review.status != "complete":
        return "warning" if review.status == "partial" else "error", words
    if review.books != books:
        return "info", words + " " + tr("The books have changed since.")
    if review.as_of != values.today():
        return "info", words + " " + tr("That is not today's review.")
    return "plain", words


class ReviewStrip(Banner):
    """`quiet` keeps it out of sight while today's review is whole and the books are as it read them."""

    news = Signal()  # another review, other books or another day

    def __init__(self, session: Session, *, quiet: bool = False) -> None:
        super().__init__()
        self.setProperty("role", "strip")
        self._session, self._quiet, self._reviewing = session, quiet, Reviewing.of(session)
        self._state: object = None
        self.again = button(tr("Review now"), self._reviewing.now)
        self.again.setToolTip("F5")
        if layout := self.layout():
            layout.addWidget(self.again)  # the same button always, so that a refresh takes no click or focus from it
        self._reviewing.moved.connect(self.refresh)

    def refresh(self) -> None:
        workspace = self._session.workspace

        def read(by: Person) -> tuple[Review | None, str]:
            return workspace.reviews.latest(by), workspace.financial_statements.view(by).fingerprint()

        self._session.ask(self, read, lambda found: self._show(*found), self.fail)

    def _show(self, review: Review | None, books: str) -> None:
        if (state := (review, books, values.today())) != self._state:
            self._state = state
            self.news.emit()
        tone, words = standing(review, books)
        if self._reviewing.running:
            tone, words = "info", tr("Reviewing the books…")
        if self._quiet and tone == "plain":
            self.hide()
        else:
            self.tell(tone, words)
