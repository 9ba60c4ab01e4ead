"""How the latest review ended, and whether it still speaks for the books."""

from functools import partial

from PySide6.QtCore import Signal

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button
from desktop.wording import findings, tr
from engine.api import books
from engine.api.books import BooksState, Review, ReviewState


def verdict(review: Review | None, now: BooksState) -> tuple[str, str]:
    """A tone and words."""
    if not review:
        return "warning", tr("The books have not been reviewed yet.")
    words = findings.status(review)
    if review.status != ReviewState.COMPLETE:
        return "warning" if review.status == ReviewState.PARTIAL else "error", words
    if review.books != now.fingerprint:
        return "info", words + " " + tr("The books have changed since.")
    if review.as_of != now.day:
        return "info", words + " " + tr("That is not today's review.")
    return "plain", words


class ReviewStrip(Banner):
    """`quiet` keeps it out of sight while today's review is whole and the books are as it read them."""

    news = Signal()  # another review, other books or another day

    def __init__(self, session: Session, *, quiet: bool = False) -> None:
        super().__init__("strip")
        self._session, self._quiet = session, quiet
        self._state: object = None
        self.again = button(tr("Review now"), lambda: session.send(books.start_review()), tip="F5")
        if layout := self.layout():
            layout.addWidget(self.again)  # the same button always, so that a refresh takes no click or focus from it

    def refresh(self) -> None:
        def read(review: Review | None) -> None:
            self._session.ask(self, books.state(), partial(self._show, review), self.fail)

        self._session.ask(self, books.latest_review(), read, self.fail)

    def _show(self, review: Review | None, now: BooksState) -> None:
        if (review, now) != self._state:
            self._state = review, now
            self.news.emit()
        tone, words = verdict(review, now)
        if books.REVIEWING in self._session.busy:
            tone, words = "info", tr("Reviewing the books…")
        if self._quiet and tone == "plain":
            self.hide()
        else:
            self.tell(tone, words)
