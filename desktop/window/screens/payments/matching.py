"""A matching run in the background. It belongs to the session, so a change of language or user does not lose it."""

from threading import Event

from PySide6.QtCore import QObject, Signal

from desktop.window.session import Session
from engine.api import payments


class Matching(QObject):
    moved = Signal()
    ended = Signal(object)  # Matched, or an error

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._again = session, False
        self.running, self.done, self.total = False, 0, 0
        self.cancel = Event()

    @classmethod
    def of(cls, session: Session) -> "Matching":
        return session.findChild(cls) or cls(session)

    def start(self) -> None:
        """Asked for during a run, it runs once more afterwards, for what was imported meanwhile."""
        self._again = self.running
        if not self.running:
            self.running, self.done, self.total = True, 0, 0
            self.cancel = self._session.ask(self, payments.match(), self._ended, self._ended, self._progressed)
            self.moved.emit()

    def stop(self) -> None:
        self._again = False
        self.cancel.set()
        self.moved.emit()

    def _progressed(self, stage: str, done: int, total: int) -> None:
        if stage == "match":
            self.done, self.total = done, total
            self.moved.emit()

    def _ended(self, outcome: payments.Matched | Exception) -> None:
        self.running = False
        self.ended.emit(outcome)
        if self._again:
            self.start()
