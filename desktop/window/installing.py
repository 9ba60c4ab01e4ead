"""Getting the models that are missing: nothing is downloaded until a person asks."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QFrame, QWidget

from desktop.i18n import later, tr
from desktop.window.tasks import Tasks
from desktop.window.widgets import STRETCH, Banner, button, column, label, progress_bar, row
from models.cache import ModelCache, Progress
from models.catalogue import find
from models.errors import CancelledError

STAGES = {
    "download": later("Downloading {name}…"),
    "convert": later("Preparing {name}…"),
    "check": later("Checking {name}…"),
}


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


class Installer(QFrame):
    """Shows itself only while a model is missing or being installed."""

    def __init__(self, parent: QWidget, installation: Installation, *, narrow: bool = False) -> None:
        super().__init__(parent)
        self._installation = installation
        self.setProperty("tone", "warning")
        self.status, self.bar, self.problem = label(), progress_bar(1000), Banner()
        self.download = button(tr("Download"), installation.download)
        self.folder = button(tr("Add from a folder…"), lambda: installation.pick_folder(self))
        self.cancel = button(tr("Stop"), installation.stop)
        self._title = label(tr("The models are not installed yet"), "strong")
        words, buttons = column(self._title, self.status, gap=2), (self.download, self.folder, self.cancel)
        line = column(words, row(*buttons, STRETCH)) if narrow else row(words, STRETCH, *buttons)
        line.setStretch(0, 100)
        self.setLayout(column(line, self.bar, self.problem, margin=12))
        installation.changed.connect(self._render)
        self._render()

    def _render(self) -> None:
        state = self._installation
        self.setVisible(bool(state.missing) or state.busy)
        self._title.setVisible(bool(state.missing))
        for widget in (self.bar, self.cancel):
            widget.setVisible(state.busy)
        for widget in (self.download, self.folder):
            widget.setVisible(not state.busy)
        if state.error:
            self.problem.fail(state.error)
        else:
            self.problem.hide()
        if state.busy and state.progress:
            name, stage, thousandths = state.progress
            self.status.setText(tr(STAGES[stage], name=name))
            self.bar.setValue(thousandths)
        elif state.busy:
            self.bar.setValue(0)
            self.status.setText(tr("Working…"))
        else:
            self.status.setText(
                tr(
                    "Download them once ({size} MB), or add them from a folder on a computer with no network.",
                    size=sum(find(name).download_size for name in state.missing) // 10**6,
                )
            )
