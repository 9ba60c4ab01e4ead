"""A matching run in the background. It belongs to the session, so a change of language or user does not lose it."""

from threading import Event

from PySide6.QtCore import QObject, Signal

from desktop.window.session import Session
from engine.payments.service import Matched


class Matching(QObject):
    moved = Signal()
    ended = Signal(object)  # Matched, or an error

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._again = session, False
        self.running, self.done, self.total = False, 0, 0
        self.cancel = Event()

    def start(self) -> None:
        """Asked for during a run, it runs once more afterwards, for what was imported meanwhile."""
        self._again = self.running
        if self.running:
            return
        session, by, cancel = self._session, self._session.person, Event()
        self.running, self.done, self.total, self.cancel = True, 0, 0, cancel
        tell = session.tasks.relay(self, self._progressed)

        def progress(stage: str, done: int, total: int) -> None:
            if stage == "match":
                tell(done, total)
            if not session.tasks.give_way():
                cancel.set()

        def run() -> Matched:
            return session.workspace.payments.match(by, progress, cancel)

        session.tasks.model(self, run, self._ended, self._ended, backlog=True)
        self.moved.emit()

    def stop(self) -> None:
        self._again = False
        self.cancel.set()
        self.moved.emit()

    def _progressed(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        self.moved.emit()

    def _ended(self, outcome: Matched | Exception) -> None:
        self.running = False
        self.ended.emit(outcome)
        self._session.changed.emit()
        if self._again:
            self.start()
