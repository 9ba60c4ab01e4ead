"""Long work under a screen, with its progress and a way to stop it."""

from collections.abc import Callable
from functools import partial
from threading import Event
from typing import TypeVar

from PySide6.QtWidgets import QFrame

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button, label, progress_bar, row
from desktop.wording.i18n import N_, tr
from engine.base.person import Person
from engine.formats.tables.coverage import QuestionError
from engine.quality.evaluation.service import Progress
from models.errors import CancelledError

T = TypeVar("T")
TRIED = N_("Tried {done} of {count}…")


class Runner(QFrame):
    """One run at a time on the model worker, which lets customers' messages go first between two items."""

    def __init__(self, session: Session, notice: Banner, counting: str = TRIED) -> None:
        super().__init__()
        self._counting = counting
        self._session, self._notice, self._cancel = session, notice, Event()
        self.busy = False
        self.status, self.bar = label(wrap=False), progress_bar(1000)
        self.setProperty("role", "bar")
        self.setLayout(row(self.status, self.bar, button(tr("Stop"), self._cancel.set), gap=12, margin=12))
        self.destroyed.connect(partial(Event.set, self._cancel))
        self.hide()

    def start(
        self,
        work: Callable[[Person, Progress, Event], T],
        done: Callable[[T], object],
        ask: Callable[[QuestionError], object] | None = None,
    ) -> None:
        """`ask` puts a table's question to the person."""
        if self.busy:
            return
        tasks, by, cancel = self._session.tasks, self._session.person, self._cancel
        show = tasks.relay(self, self._advance)

        def report_progress(finished: int, count: int) -> None:
            show(finished, count)
            if not tasks.give_way():
                cancel.set()

        def ended(then: Callable[..., object], outcome: object) -> None:
            self.busy = False
            self.hide()
            then(outcome)
            self._session.changed.emit()

        self.busy = True
        cancel.clear()
        self._notice.hide()
        self._advance(0, 0)
        self.show()
        run = partial(work, by, report_progress, cancel)
        tasks.model(self, run, partial(ended, done), partial(ended, partial(self._failed, ask)), backlog=True)

    def _advance(self, finished: int, count: int) -> None:
        self.bar.setValue(1000 * finished // max(count, 1))
        self.status.setText(tr(self._counting, done=finished, count=count) if count else tr("Getting ready…"))

    def _failed(self, ask: Callable[[QuestionError], object] | None, error: Exception) -> None:
        if ask and isinstance(error, QuestionError):
            ask(error)
        elif isinstance(error, CancelledError):
            self._notice.tell("info", tr("Stopped. Nothing has changed."))
        else:
            self._notice.fail(error)
