"""Small dialogs and their fields. A dialog stays open, with what was typed, until the engine has agreed."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, captioned, column, field, label, row
from desktop.wording import figure, tr
from engine.api import InputError, Lane, parse_amount, places, read_day, to_minor, today
from engine.api.admin import MIN_PASSWORD
from engine.api.calls import Request

Call = Request[Any]
T = TypeVar("T")


class Dialog(QDialog):
    """For one use. While it is `sending` it cannot be closed, so that it has the outcome to show."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.sending = False

    def reject(self) -> None:
        if not self.sending:
            super().reject()


class FileDialog(Dialog):
    """An import or an export. It says what it is doing, since a big file takes seconds."""

    def __init__(self, parent: QWidget, session: Session, title: str) -> None:
        super().__init__(parent, title)
        self._session, self.notice, self.busy = session, Banner(), False

    def work(self, request: Request[T], done: Callable[[T], object], told: str = "") -> None:
        def ended(then: Callable[[Any], object], outcome: object) -> None:
            self.busy = self.sending = False
            self.notice.hide()
            then(outcome)
            self.arm()

        self.busy = True
        self.notice.tell("plain", told or tr("Reading the file…"))
        self.arm()
        self._session.ask(self, request, partial(ended, done), partial(ended, self.failed))

    def arm(self) -> None:
        raise NotImplementedError

    def failed(self, error: Exception) -> None:
        self.notice.fail(error)


class Form(Dialog):
    """`prepare` reads the controls on the UI thread, and returns the engine call."""

    def __init__(self, parent: QWidget, session: Session, title: str, about: str, *controls: QWidget) -> None:
        super().__init__(parent, title)
        self._session, self.controls, self.problem = session, controls, Banner()
        self.cancel = button(tr("Cancel"), self.reject)
        self._buttons = row(STRETCH, self.cancel)
        top = label(title, "title"), label(about, "muted")
        self.setLayout(column(*top, *map(captioned, controls), self.problem, self._buttons, gap=12, margin=20))
        self.setMinimumWidth(520)

    def ask(
        self, verb: str, prepare: Callable[[], Call], done: Callable[[Any], object] | None = None, role: str = "primary"
    ) -> None:
        def agreed(result: object) -> None:
            if done:
                done(result)
            self.accept()

        def refused(error: Exception) -> None:
            confirm.setEnabled(True)
            self.sending = False
            self.cancel.setEnabled(True)
            self.problem.fail(error)

        def submit() -> None:
            confirm.setEnabled(False)
            try:
                call = prepare()
            except InputError as error:
                refused(error)
                return
            if call.lane != Lane.QUICK:
                self.sending = True
                self.cancel.setEnabled(False)
                self.problem.tell("plain", tr("Working…"))
            self._session.ask(self, call, agreed, refused)

        confirm = button(verb, submit, role)
        self._buttons.addWidget(confirm)
        self.open()
        (self.controls[0] if self.controls else self.cancel).setFocus()


def typed_day(box: QLineEdit) -> date | None:
    text = box.text().strip()
    try:
        return read_day(text, day_first=True if "." in text else None) if text else None
    except InputError:
        raise InputError("Write a date like {example}.", example=today()) from None


def typed_amount(box: QLineEdit) -> Decimal | None:
    return parse_amount(box.text()) if box.text().strip() else None


class PathBox(QWidget):
    """A path to type or to choose."""

    def __init__(self, name: str, *, folder: bool, text: str = "", hint: str = "") -> None:
        super().__init__()
        self.box, self._folder = field(name, text, hint=hint), folder
        self.setAccessibleName(name)
        self.setFocusProxy(self.box)
        self.setLayout(row(self.box, button(tr("Choose…"), self._choose)))

    def path(self) -> Path | None:
        text = self.box.text().strip().strip('"')  # Windows copies a path with quotes
        return Path(text).expanduser() if text else None

    def needed(self) -> Path:
        if not (path := self.path()):
            raise InputError("Choose a folder.")
        return path

    def _choose(self) -> None:
        where = self, self.accessibleName(), self.box.text()
        chosen = QFileDialog.getExistingDirectory(*where) if self._folder else QFileDialog.getOpenFileName(*where)[0]
        if chosen:
            self.box.setText(chosen)


class NewPassword:
    def __init__(self, name: str = "") -> None:
        hint = tr("{count} characters or more", count=MIN_PASSWORD)
        self.boxes = field(name or tr("Password"), hint=hint, secret=True), field(tr("Password again"), secret=True)

    def typed(self) -> str:
        first, again = (box.text() for box in self.boxes)
        if first != again:
            raise InputError("The two passwords differ. Type them again.")
        return first

    def agrees(self, problem: Banner) -> bool:
        try:
            self.typed()
        except InputError as error:
            problem.fail(error)
            return False
        return True


def amount_field(name: str) -> QLineEdit:
    made = field(name)
    made.setAlignment(Qt.AlignmentFlag.AlignRight)
    made.setMaximumWidth(made.fontMetrics().horizontalAdvance("0" * 18))
    return made


def typed(box: QLineEdit, currency: str) -> int:
    # 1,234 is a question where amounts have two decimals. With three, it is read as this dialog writes it.
    mark = figure(0, currency)[1] if places(currency) == 3 else ""
    try:
        return to_minor(parse_amount(box.text(), mark), currency) if box.text().strip() else 0
    except InputError as error:
        raise InputError("{field}: {cause}", field=box.accessibleName(), cause=error) from None
