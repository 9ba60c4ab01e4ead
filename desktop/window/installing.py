"""Getting the models that are missing: nothing is downloaded until a person asks."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QFrame

from desktop.i18n import later, tr
from desktop.window.tasks import Tasks
from desktop.window.widgets import STRETCH, Banner, busy_bar, button, column, label, row
from models.cache import ModelCache, Progress
from models.catalogue import find
from models.errors import CancelledError

STAGES = {
    "download": later("Downloading {name}…"),
    "convert": later("Preparing {name}…"),
    "check": later("Checking {name}…"),
}


class Installer(QFrame):
    """Shows itself only while one of `names` is missing from the cache."""

    installed = Signal()

    def __init__(self, tasks: Tasks, cache: ModelCache, names: Sequence[str]) -> None:
        super().__init__()
        self._tasks, self._cache, self._names = tasks, cache, names
        self._stop = Event()
        self.destroyed.connect(self._stop.set)
        self.setProperty("tone", "warning")
        self.status, self.bar, self.problem = label(), busy_bar(), Banner()
        self.download = button(tr("Download"), self._download)
        self.folder = button(tr("Add from a folder…"), self._pick_folder)
        self.cancel = button(tr("Stop"), self._stop.set)
        words = column(label(tr("The models are not installed yet"), "strong"), self.status, gap=2)
        line = row(words, STRETCH, self.download, self.folder, self.cancel)
        line.setStretch(0, 100)
        self.setLayout(column(line, self.bar, self.problem, margin=12))
        self.hide()
        self._look()

    def stop(self) -> None:
        self._stop.set()

    def add_from(self, folder: Path) -> None:
        self._start(lambda meter: self._cache.add(folder, meter(folder.name)))

    def _missing(self) -> list[str]:
        return [name for name in self._names if not self._cache.has(name)]

    def _look(self) -> None:
        self._tasks.quick(self, self._missing, self._offer, self.problem.fail)

    def _offer(self, missing: list[str]) -> None:
        was_busy = not self.bar.isHidden() and not self.isHidden()
        self._set_busy(False)
        self.setVisible(bool(missing))
        self.status.setText(
            tr(
                "Download them once ({size} MB), or add them from a folder on a computer with no network.",
                size=sum(find(name).download_size for name in missing) // 10**6,
            )
        )
        if was_busy and not missing:
            self.installed.emit()

    def _download(self) -> None:
        self._start(lambda meter: [self._cache.pull(name, meter(name)) for name in self._missing()])

    def _pick_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose the folder with the models")):
            self.add_from(Path(folder))

    def _start(self, work: Callable[[Callable[[str], Progress]], object]) -> None:
        show, stop = self._tasks.relay(self, self._show_progress), self._stop

        def report(name: str, stage: str, done: int, total: int) -> None:
            if stop.is_set():
                raise CancelledError("The installation was stopped.")
            show(name, stage, 1000 * done // max(total, 1))

        stop.clear()
        self.problem.hide()
        self.bar.setRange(0, 0)
        self._set_busy(True)
        self._tasks.model(self, lambda: work(lambda name: partial(report, name)), lambda _: self._look(), self._failed)

    def _show_progress(self, name: str, stage: str, thousandths: int) -> None:
        self.status.setText(tr(STAGES[stage], name=name))
        self.bar.setRange(0, 1000)
        self.bar.setValue(thousandths)

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, CancelledError):
            self.problem.fail(error)
        self._look()

    def _set_busy(self, busy: bool) -> None:
        for widget in (self.bar, self.cancel):
            widget.setVisible(busy)
        for widget in (self.download, self.folder):
            widget.setVisible(not busy)
