"""Getting the models that are missing: nothing is downloaded until a person asks."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from desktop.window.tasks import Tasks
from desktop.wording.i18n import tr
from models.cache import ModelCache, Progress
from models.errors import CancelledError


class Installation(QObject):
    """It outlives the pages, so that a change of user, language or theme does not throw a long download away."""

    changed = Signal()
    installed = Signal()

    def __init__(self, parent: QObject, tasks: Tasks, cache: ModelCache) -> None:
        super().__init__(parent)
        self._tasks, self._cache, self._stop = tasks, cache, Event()
        self._names: Sequence[str] = ()
        self.missing: list[str] = []
        self.busy = False
        self.progress: tuple[str, str, int] | None = None  # the model, the stage and its thousandths
        self.error: Exception | None = None

    def need(self, names: Sequence[str]) -> None:
        self._names = names
        if not self.busy:
            self._look()

    def download(self, *names: str) -> None:
        """With no names, those that are missing."""
        self._start(lambda meter: [self._cache.pull(name, meter(name)) for name in names or self._lacking()])

    def pick_folder(self, parent: QWidget) -> None:
        if folder := QFileDialog.getExistingDirectory(parent, tr("Choose the folder with the models")):
            self.add_from(Path(folder))

    def add_from(self, folder: Path) -> None:
        self._start(lambda meter: self._cache.add(folder, meter(folder.name)))

    def stop(self) -> None:
        self._stop.set()

    def _lacking(self) -> list[str]:
        return [name for name in self._names if not self._cache.has(name)]

    def _look(self, *, ending: bool = False) -> None:
        def found(outcome: list[str] | Exception) -> None:
            self.busy = self.busy and not ending
            if isinstance(outcome, Exception):
                self.error = outcome
            else:
                self.missing = outcome
            self.changed.emit()
            if ending and not self.missing:
                self.installed.emit()

        self._tasks.quick(self, self._lacking, found, found)

    def _start(self, work: Callable[[Callable[[str], Progress]], object]) -> None:
        show = self._tasks.relay(self, self._advance)

        def report(name: str, stage: str, done: int, total: int) -> None:
            if self._stop.is_set():
                raise CancelledError("The installation was stopped.")
            show(name, stage, 1000 * done // max(total, 1))

        self._stop.clear()
        self.busy, self.progress, self.error = True, None, None
        self.changed.emit()
        self._tasks.model(self, lambda: work(lambda name: partial(report, name)), self._ended, self._ended)

    def _advance(self, name: str, stage: str, thousandths: int) -> None:
        if self.progress != (name, stage, thousandths):
            self.progress = name, stage, thousandths
            self.changed.emit()

    def _ended(self, outcome: object) -> None:
        if isinstance(outcome, Exception) and not isinstance(outcome, CancelledError):
            self.error = outcome
        self._look(ending=True)
