"""Reviews in the background. They belong to the session, so a change of language or user does not lose one."""

from collections.abc import Callable
from datetime import date

from PySide6.QtCore import QObject, Signal

from desktop.window.session import Session
from engine.base import values
from engine.base.person import Person
from engine.books.review.records import Review
from engine.ledger.invoices import READERS


class Reviewing(QObject):
    moved = Signal()  # one began or ended

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._reviews = session, session.workspace.reviews
        self._tried: date | None = None
        self._again = self.running = False

    @classmethod
    def of(cls, session: Session) -> "Reviewing":
        return session.findChild(cls) or cls(session)

    def when_idle(self) -> None:
        """Loading the models and drafting go first."""
        if not (self._session.loading or self._session.drafting):
            self.if_due()

    def if_due(self) -> None:
        """One try a day: a review that fails ends in a change, which must not start the next."""

        def used(in_use: bool) -> None:
            if in_use and self._tried != values.today() and not self.running:
                self._start(self._reviews.run_if_due)

        if self._tried != values.today() and self._session.has_role(*READERS):
            self._session.ask(self, self._has_books, used, self._session.failed.emit)

    def now(self) -> None:
        """Asked for during a review, it runs once more afterwards, for what was imported meanwhile."""
        self._again = self.running
        if not self.running:
            self._start(self._reviews.run)

    def _has_books(self, by: Person) -> bool:
        """A review counts as use, so one of empty books would keep an admin from switching them off again."""
        workspace = self._session.workspace
        in_use = bool(workspace.financial_statements.view(by).currency) and self._reviews.in_use()
        return in_use and not workspace.calendar.doubt(by)

    def _start(self, run: Callable[[Person], Review | None]) -> None:
        self.running, self._tried, by = True, values.today(), self._session.person
        self._session.tasks.aside(self, lambda: run(by), self._ended, self._ended)
        self.moved.emit()

    def _ended(self, outcome: Review | Exception | None) -> None:
        self.running = False
        if isinstance(outcome, Exception):
            self._session.failed.emit(outcome)
        if self._again:
            self.now()
        self.moved.emit()
        if outcome:
            self._session.changed.emit()
