"""Reviews in the background. They belong to the session, so a change of language or user does not lose one."""

from PySide6.QtCore import QObject, Signal

from desktop.window.session import Session
from engine.api import books


class Reviewing(QObject):
    moved = Signal()  # one began or ended

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._again = self.running = False

    @classmethod
    def of(cls, session: Session) -> "Reviewing":
        return session.findChild(cls) or cls(session)

    def when_idle(self) -> None:
        """Loading the models and drafting go first."""
        if not (self._session.loading or self._session.drafting):
            self.if_due()

    def if_due(self) -> None:
        def tried(review: books.Review | None) -> None:
            if review:
                self._ended(review)
                self._session.changed.emit()

        if self._session.may(books.daily_review) and not self.running:
            self._session.ask(self, books.daily_review(), tried, self._ended, self._began)

    def now(self) -> None:
        """Asked for during a review, it runs once more afterwards, for what was imported meanwhile."""
        self._again = self.running
        if not self.running:
            self._session.ask(self, books.review(), self._ended, self._ended)
            self._began()

    def _began(self) -> None:
        self.running = True
        self.moved.emit()

    def _ended(self, outcome: books.Review | Exception) -> None:
        self.running = False
        if isinstance(outcome, Exception):
            self._session.failed.emit(outcome)
        if self._again:
            self.now()
        self.moved.emit()
