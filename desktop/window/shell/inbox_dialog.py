"""The admin's choice of the watched folder, and of what becomes of its files."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFileDialog, QRadioButton, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, column, label, row
from desktop.wording import cases, tr
from engine.api import intake
from engine.api.intake import Watch


class InboxDialog(QDialog):
    """Nothing is chosen for the admin, and nothing holds until Save."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._folder: Path | None = None
        self._move_to: Path | None = None
        self.setWindowTitle(tr("Inbox folder"))
        self.folder, self.destination = label(role="strong", selectable=True), label(role="muted", selectable=True)
        self.moving, self.deleting = QRadioButton(tr("Move it to another folder")), QRadioButton(tr("Delete it"))
        self.problem = Banner()
        self.off = button(tr("Stop watching"), partial(self._store, None))
        about = tr("Files saved into this folder become cases while a drafter is signed in.")
        watched = row(self.folder, button(tr("Choose a folder to watch…"), self._pick), wide_first=True)
        where = button(tr("Where to…"), self._pick_destination)
        moved = row(column(self.moving, self.destination, gap=2), where, wide_first=True)
        spared = tr(
            "This covers the files that are in the folder now. A file that could not be read stays, "
            "and one with an attachment that its case does not hold is never deleted."
        )
        buttons = row(self.off, STRETCH, button(tr("Cancel"), self.reject), button(tr("Save"), self._save, "primary"))
        afterwards = label(tr("Once a file's messages are cases"), "heading"), moved, self.deleting
        top = label(tr("Inbox folder"), "title"), label(about, "muted"), watched
        self.setLayout(column(*top, *afterwards, label(spared, "muted"), self.problem, buttons, gap=12, margin=20))
        self.setMinimumWidth(560)

    def ask(self) -> None:
        self._session.ask(self, intake.watched(), self._load, self.problem.fail)
        self.open()

    def _load(self, watch: Watch | None) -> None:
        self._folder, self._move_to = (watch.folder, watch.move_to) if watch else (None, None)
        for option, chosen in ((self.moving, self._move_to), (self.deleting, watch and watch.delete)):
            option.setAutoExclusive(False)  # or the last one could not be unchecked
            option.setChecked(bool(chosen))
            option.setAutoExclusive(True)
        self.off.setEnabled(bool(watch))
        self._render()
        if watch and not watch.clears:
            self.problem.tell("warning", cases.afterwards(watch))

    def _render(self) -> None:
        self.problem.hide()
        self.folder.setText(str(self._folder) if self._folder else tr("No folder is watched."))
        self.destination.setText(
            str(self._move_to or tr("Files stay unencrypted there, and erasure does not reach them."))
        )

    def _pick(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose the inbox folder")):
            self._folder = Path(folder)
            self._render()

    def _pick_destination(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Choose the folder to move files to")):
            self._move_to = Path(folder)
            self.moving.setChecked(True)
            self._render()

    def _save(self) -> None:
        if not self._folder:
            self.problem.tell("warning", tr("Choose the inbox folder"))
        elif self.moving.isChecked() and not self._move_to:
            self.problem.tell("warning", tr("Choose the folder to move files to"))
        else:
            self._store(
                Watch(self._folder, self._move_to if self.moving.isChecked() else None, self.deleting.isChecked())
            )

    def _store(self, watch: Watch | None) -> None:
        self._session.ask(self, intake.watch(watch), lambda _: self.accept(), self.problem.fail)
