"""The pages before the desk: first-run set-up, the recovery code, and sign-in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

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
from engine.api.setup import Demo, DemoUser, Founding

STEPS = 5  # of the first run
STARTS = {
    ("clinic", ""): N_("A clinic: I will import our own answers"),
    ("bank", ""): N_("A bank: I will import our own answers"),
    ("clinic", "clinic"): N_("Sample clinic"),
    ("bank", "bank"): N_("Sample bank"),
}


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
