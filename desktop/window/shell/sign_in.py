"""The pages before the desk: first-run set-up, sign-in, and the ways back in by the recovery code or a restore."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QFileDialog, QRadioButton, QWidget

from desktop.client.local import Client
from desktop.window.tasks import Tasks
from desktop.window.widgets.controls import (
    STRETCH,
    Banner,
    Item,
    button,
    captioned,
    card,
    centred,
    column,
    field,
    frame,
    label,
    row,
)
from desktop.window.widgets.forms import NewPassword
from desktop.wording import N_, current_language, tr
from desktop.wording import backup as words
from engine.api import NoTombstonesError, setup
from engine.api.setup import Demo, DemoUser, Founding, Login

STEPS = 5  # of the first run
STARTS = {
    ("clinic", ""): N_("A clinic: I will import our own answers"),
    ("bank", ""): N_("A bank: I will import our own answers"),
    ("clinic", "clinic"): N_("Sample clinic"),
    ("bank", "bank"): N_("Sample bank"),
}
Leave = Callable[[str], object]  # takes what to tell the person on the next page


class Page(QWidget):
    """A card in the middle of the window, which cannot be used while its answer is awaited."""

    def __init__(self) -> None:
        super().__init__()
        self.problem = Banner()

    def lay_out(self, title: str, about: str, *items: Item, foot: QWidget | None = None, step: int = 0) -> None:
        top = column(label(title, "display"), label(about, "muted"), gap=4)
        if step:
            top.insertWidget(0, label(tr("Step {step} of {steps}", step=step, steps=STEPS), "heading"))
        form = card(top, *items, gap=14, margin=28)
        below = row(STRETCH, foot, STRETCH) if foot else row()
        self.setLayout(column(centred(frame(column(form, below)), 500)))

    def wait(self) -> None:
        self.problem.hide()
        self.setEnabled(False)

    def refused(self, error: Exception) -> None:
        self.setEnabled(True)
        self.problem.fail(error)


class SignIn(Page):
    recovering, restoring = Signal(), Signal()

    def __init__(self, submit: Callable[[str, str], object], demo: Demo | None, preferences: QWidget) -> None:
        super().__init__()
        self._submit = submit
        self.name, self.password = field(tr("Name")), field(tr("Password"), secret=True)
        self.enter = button(tr("Sign in"), self._sign_in, "primary")
        self.name.returnPressed.connect(self.password.setFocus)
        self.password.returnPressed.connect(self._sign_in)
        items: list[Item] = [captioned(self.name), captioned(self.password), self.problem, self.enter]
        self.demo_buttons = {}
        forgotten = button(tr("Forgot your password?"), self.recovering.emit, "quiet")
        items.append(row(forgotten, STRETCH, button(tr("Restore a backup"), self.restoring.emit, "quiet")))
        if demo:
            lines = column(label(tr("Demo users and their passwords"), "strong"), gap=2, margin=12)
            for login in demo.logins:
                self.demo_buttons[login.name] = button(tr("Sign in"), partial(self._use, login), "quiet")
                words = label(f"{login.name}: {login.password}", wrap=False, selectable=True)
                lines.addLayout(row(words, STRETCH, self.demo_buttons[login.name]))
            box = frame(lines)
            box.setProperty("tone", "info")
            items.append(box)
        self.lay_out("Countersign", tr("Sign in to open the desk."), *items, foot=preferences)
        self.setFocusProxy(self.name)

    def refused(self, error: Exception) -> None:
        super().refused(error)
        self.password.clear()
        self.password.setFocus()

    def _use(self, login: DemoUser) -> None:
        self.name.setText(login.name)
        self.password.setText(login.password)
        self._sign_in()

    def _sign_in(self) -> None:
        self.wait()
        self._submit(self.name.text(), self.password.text())


class SetUp(Page):
    restoring = Signal()

    def __init__(self, submit: Callable[[Founding], object], typed: Founding, preferences: QWidget) -> None:
        super().__init__()
        self._submit = submit
        hint = tr("As it should stand under each reply")
        self.organisation = field(tr("Organisation"), typed.organisation, hint=hint)
        self.name = field(tr("Your name"), typed.name)
        self._new_password = NewPassword()
        self.password, self.again = self._new_password.boxes
        self.starts = {key: QRadioButton(tr(title)) for key, title in STARTS.items()}
        self.starts[typed.office or "clinic", (typed.sample or "").partition("-")[0]].setChecked(True)
        self.found = button(tr("Create the workspace"), self._found, "primary")
        self.again.returnPressed.connect(self.focusNextChild)  # the knowledge base is still to choose
        self.lay_out(
            tr("Welcome"),
            tr("Set up an encrypted workspace on this computer. You will be its first user, with every role."),
            captioned(self.organisation),
            captioned(self.name),
            row(captioned(self.password), captioned(self.again), gap=12),
            column(label(tr("Your office, and the answers to start with"), "heading"), *self.starts.values(), gap=4),
            self.problem,
            self.found,
            row(STRETCH, button(tr("Restore a backup"), self.restoring.emit, "quiet"), STRETCH),
            foot=preferences,
            step=1,
        )
        self.setFocusProxy(self.organisation)

    def typed(self) -> Founding:
        office, sample = next(key for key, choice in self.starts.items() if choice.isChecked())
        name, password, language = self.name.text(), self.password.text(), current_language()
        return Founding(
            name, password, self.organisation.text(), language, f"{sample}-{language}" if sample else None, office
        )

    def _found(self) -> None:
        if self._new_password.agrees(self.problem):
            self.wait()
            self._submit(self.typed())


class RecoveryCode(Page):
    def __init__(self, code: str, done: Callable[[], object]) -> None:
        super().__init__()
        self.code = label(code, "title", selectable=True)
        self.kept = QCheckBox(tr("I have put the code somewhere safe"))
        self.go_on = button(tr("Next step"), done, "primary")
        self.go_on.setEnabled(False)
        self.kept.toggled.connect(self.go_on.setEnabled)
        copy = button(tr("Copy the code"), lambda: QGuiApplication.clipboard().setText(code))
        box = frame(column(self.code, margin=14))
        box.setProperty("tone", "plain")
        about = tr("It is shown only now. If every password is lost, nothing else can open the workspace.")
        self.lay_out(tr("Recovery code"), about, box, row(copy, STRETCH), self.kept, self.problem, self.go_on, step=2)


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
