"""Long work under a screen, with its progress and a way to stop it."""

from collections.abc import Callable
from functools import partial
from threading import Event
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button, label, progress_bar, row
from desktop.wording import N_, tr
from engine.api import CancelledError, QuestionError
from engine.api.calls import Request

T = TypeVar("T")


class Runner(QFrame):
    """One run at a time."""

    counting, stopped = N_("Tried {done} of {count}…"), N_("Stopped. Nothing has changed.")
    found = Signal(object)  # whatever the work hands over with its progress

    def __init__(self, session: Session, notice: Banner) -> None:
        super().__init__()
        self._session, self._notice, self._cancel, self.busy = session, notice, Event(), False
        self.status, self.bar = label(wrap=False), progress_bar(1000)
        self.setProperty("role", "bar")
        self.setLayout(row(self.status, self.bar, button(tr("Stop"), lambda: self._cancel.set()), gap=12, margin=12))
        self.hide()

    def start(
        self, request: Request[T], done: Callable[[T], object], ask: Callable[[QuestionError], object] | None = None
    ) -> None:
        """`ask` puts a table's question to the person."""

        def ended(then: Callable[..., object], outcome: object) -> None:
            self.busy = False
            self.hide()
            then(outcome)

        def failed(error: Exception) -> None:
            if ask and isinstance(error, QuestionError):
                ask(error)
            elif isinstance(error, CancelledError):
                self._notice.tell("info", tr(self.stopped))
            else:
                self._notice.fail(error)
            self._session.changed.emit()  # what was on show may be why it failed

        if not self.busy:
            self.busy = True
            self._notice.hide()
            self._advance(0, 0)
            self.show()
            self._cancel = self._session.ask(self, request, partial(ended, done), partial(ended, failed), self._advance)
            self.destroyed.connect(partial(Event.set, self._cancel))

    def _advance(self, finished: int, count: int, found: object = None) -> None:
        self.bar.setValue(1000 * finished // max(count, 1))
        self.status.setText(tr(self.counting, done=finished, count=count) if count else tr("Getting ready…"))
        if found:
            self.found.emit(found)
