"""Getting the models that are missing: nothing is downloaded until a person asks."""

from pathlib import Path
from threading import Event
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from desktop.client.local import Client
from desktop.window.tasks import Tasks
from desktop.wording import tr
from engine.api import CancelledError, setup
from engine.api.admin import ModelChoice
from engine.api.calls import Request


class Installation(QObject):
    """It outlives the pages, so that a change of user, language or theme does not throw a long download away."""

    changed = Signal()
    installed = Signal()

    def __init__(self, parent: QObject, tasks: Tasks, client: Client) -> None:
        super().__init__(parent)
        self._tasks, self._client, self._stop = tasks, client, Event()
        self.missing: list[str] = []
        self.busy = False
        self.progress: tuple[str, str, int] | None = None  # the model, the stage and its thousandths
        self.error: Exception | None = None

    def need(self, choice: ModelChoice) -> None:
        self.missing = choice.missing
        self.changed.emit()

    def download(self, *names: str) -> None:
        """With no names, those that are missing."""
        self._start(setup.pull_models([*(names or self.missing)]))

    def pick_folder(self, parent: QWidget) -> None:
        if folder := QFileDialog.getExistingDirectory(parent, tr("Choose the folder with the models")):
            self.add_from(Path(folder))

    def add_from(self, folder: Path) -> None:
        self._start(setup.add_models(folder))

    def stop(self) -> None:
        self._stop.set()

    def _start(self, request: Request[Any]) -> None:
        self.busy, self.progress, self.error = True, None, None
        self.changed.emit()
        self._stop = self._tasks.ask(self, self._client, request, self._ended, self._ended, self._advance)

    def _advance(self, name: str, stage: str, done: int, total: int) -> None:
        if (progress := (name, stage, 1000 * done // max(total, 1))) != self.progress:
            self.progress = progress
            self.changed.emit()

    def _ended(self, outcome: object) -> None:
        if isinstance(outcome, Exception) and not isinstance(outcome, CancelledError):
            self.error = outcome
        self._tasks.ask(self, self._client, setup.installed_models(), self._counted, self._counted)

    def _counted(self, installed: dict[str, Path] | Exception) -> None:
        self.busy = False
        if isinstance(installed, Exception):
            self.error = installed
        else:
            self.missing = [name for name in self.missing if name not in installed]
        self.changed.emit()
        if not self.missing:
            self.installed.emit()
