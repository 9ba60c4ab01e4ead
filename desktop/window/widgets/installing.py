"""The strip that offers to install missing models, and shows how far that has come."""

from PySide6.QtWidgets import QFrame, QWidget

from desktop.window.installation import Installation
from desktop.window.widgets.controls import STRETCH, Banner, button, column, label, progress_bar, row
from desktop.wording import N_, tr
from engine.api.setup import find

STAGES = {
    "download": N_("Downloading {name}…"),
    "convert": N_("Preparing {name}…"),
    "check": N_("Checking {name}…"),
}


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
            size = sum(find(name).download_size for name in state.missing) // 10**6
            offer = N_("Download them once ({size} MB), or add them from a folder on a computer with no network.")
            self.status.setText(tr(offer, size=size))
