"""The ways back in when sign-in fails: a new password by the recovery code, and a restore."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFileDialog

from desktop.client.local import Client
from desktop.window.shell.sign_in import Page
from desktop.window.tasks import Tasks
from desktop.window.widgets.controls import STRETCH, button, captioned, column, field, frame, row
from desktop.window.widgets.forms import NewPassword
from desktop.wording import backup as words
from desktop.wording import tr
from engine.api import NoTombstonesError, setup
from engine.api.setup import Login

Leave = Callable[[str], object]  # takes what to tell the person on the next page


class CodePage(Page):
    """The fields that set a password with the recovery code."""

    def __init__(self, tasks: Tasks, client: Client, leave: Leave) -> None:
        super().__init__()
        self.ask, self.leave = partial(tasks.ask, self, client, failed=self.refused), leave
        self.back = button(tr("Go back"), lambda: leave(""), "quiet")
        self.name, self.code = field(tr("Name")), field(tr("Recovery code"))
        self._new_password = NewPassword(tr("New password"))
        self.new, self.again = self._new_password.boxes
        self.by_code = frame(
            column(captioned(self.code), row(captioned(self.new), captioned(self.again), gap=12), gap=14)
        )
        self.setFocusProxy(self.name)

    def code_is_filled(self) -> bool:
        if not self.code.text().strip():
            self.problem.tell("error", tr("Type the recovery code that was shown at set-up."))
            return False
        return self._new_password.agrees(self.problem)


class Recover(CodePage):
    def __init__(self, tasks: Tasks, client: Client, leave: Leave) -> None:
        super().__init__(tasks, client, leave)
        self.again.returnPressed.connect(self._recover)
        self.lay_out(
            tr("A forgotten password"),
            tr("Your admin keeps the recovery code. Its use is recorded."),
            captioned(self.name),
            self.by_code,
            self.problem,
            button(tr("Set the password"), self._recover, "primary"),
            foot=self.back,
        )

    def _recover(self) -> None:
        if self.code_is_filled():
            self.wait()
            request = setup.recover(self.code.text(), self.name.text(), self.new.text())
            self.ask(request, lambda _: self.leave(tr("Password changed")))


class Restore(CodePage):
    def __init__(self, tasks: Tasks, client: Client, leave: Leave) -> None:
        super().__init__(tasks, client, leave)
        self.file, self.password = field(tr("Backup file")), field(tr("Password"), secret=True)
        self.with_code = QCheckBox(tr("Use the recovery code"))
        by_password = frame(captioned(self.password))
        self.with_code.toggled.connect(self.by_code.setVisible)
        self.with_code.toggled.connect(by_password.setHidden)
        self.risk = QCheckBox(tr("Restore without tombstones"))
        self._folder: Path | None = None
        self._stones = frame(column(row(button(tr("Find the checkpoint folder"), self._find), STRETCH), self.risk))
        chosen = row(self.file, button(tr("Choose a file"), lambda: self.ask(setup.own_backup_folder(), self._choose)))
        self.lay_out(
            tr("Restore a backup"),
            tr(
                "For an admin. The workspace returns to the time of the backup, and its present database is kept aside."
            ),
            chosen,
            captioned(self.name),
            by_password,
            self.by_code,
            self.with_code,
            self.problem,
            self._stones,
            button(tr("Verify and restore"), self._restore, "primary"),
            foot=self.back,
        )
        self.file.setPlaceholderText(self.file.accessibleName())
        self.by_code.hide()
        self._stones.hide()

    def refused(self, error: Exception) -> None:
        super().refused(error)
        if isinstance(error, NoTombstonesError):
            self._stones.show()

    def _choose(self, folder: Path) -> None:
        name, _ = QFileDialog.getOpenFileName(self, tr("Backup file"), str(folder), f"*{setup.SUFFIX}")
        if name:
            self.file.setText(name)

    def _find(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, tr("Find the checkpoint folder")):
            self._folder = Path(folder)
            self.problem.tell("info", tr("Tombstones will be read from {folder}.", folder=folder))

    def _restore(self) -> None:
        if not (file := self.file.text().strip().strip('"')):  # Windows copies a path in quotes
            self.problem.tell("error", tr("Choose the backup file first."))
            return
        login = Login(self.name.text(), self.password.text())
        if self.with_code.isChecked():
            if not self.code_is_filled():
                return
            login = Login(self.name.text(), self.new.text(), self.code.text())
        self.wait()
        self.problem.tell("info", tr("Verifying the backup…"))
        request = setup.restore(Path(file), login, self._folder, self.risk.isChecked())
        self.ask(request, lambda result: self.leave("\n".join(words.restored(result))))
