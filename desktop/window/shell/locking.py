"""The signed-in person's own guards: the idle lock, and changing their password."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QDialog, QWidget
from shiboken6 import isValid

from desktop.window.session import Session
from desktop.window.shell.sign_in import Page
from desktop.window.widgets.clipboard import Clipboard
from desktop.window.widgets.controls import (
    INPUT,
    STRETCH,
    Banner,
    FocusFilter,
    application,
    button,
    captioned,
    column,
    field,
    frame,
    row,
    shortcut,
)
from desktop.window.widgets.forms import Form, NewPassword
from desktop.wording import tr
from engine.api import SignInError, admin, sessions
from engine.api.admin import wrong_password

if TYPE_CHECKING:
    from desktop.window.shell.frame import Shell

TICK_MS, NEWS_MS = 5000, 8000


def change_password(parent: QWidget, session: Session, done: Callable[[object], object]) -> None:
    old, new = field(tr("Current password"), secret=True), NewPassword(tr("New password"))
    about = tr("Backups made before now still open with the old password.")
    form = Form(parent, session, tr("Change your password"), about, old, *new.boxes)
    form.ask(tr("Save"), lambda: admin.change_password(old.text(), new.typed()), done)


class Cover(Page):
    def __init__(self, name: str, unlock: Callable[[], object], switch: Callable[[], object]) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.password = field(tr("Password"), secret=True)
        self.password.returnPressed.connect(unlock)
        self.lay_out(
            tr("The desk is locked"),
            tr("{name} is signed in. Everything is as it was left.", name=name),
            captioned(self.password),
            self.problem,
            button(tr("Unlock"), unlock, "primary"),
            row(STRETCH, button(tr("Switch user"), switch, "quiet"), STRETCH),
        )

    def refused(self, error: Exception) -> None:
        super().refused(wrong_password() if isinstance(error, SignInError) else error)
        self.password.clear()
        self.password.setFocus()


class Lock(FocusFilter):
    """Hides the shell and its dialogs instead of closing them, so that nothing typed is lost."""

    def __init__(self, shell: "Shell", session: Session) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, session
        self.cover: Cover | None = None
        self.minutes = 0
        self._clipboard = Clipboard.of(session)
        shell.leaving.connect(self._clipboard.clear)
        self._note_input()
        self._pointer, self._focus = QCursor.pos(), QApplication.focusWidget()
        self._dialogs: dict[QDialog, Qt.WindowModality] = {}
        lock = button(tr("Lock now"), self.lock, "quiet", tip="Ctrl+L")
        password = button(tr("Password"), lambda: change_password(shell, session, self._password_changed), "quiet")
        password.setAccessibleName(tr("Change your password"))
        self.news = Banner()
        self.buttons = frame(column(self.news, row(lock, STRETCH, password, gap=0)))
        shortcut(shell, ["Ctrl+L"], self.lock)
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self.check)
        self._timer.start()

    def check(self) -> None:
        if self._is_idle():
            self.lock()
        elif QCursor.pos() != self._pointer:
            self._pointer = QCursor.pos()
            self._note_input()

    def lock(self) -> None:
        if self.cover or not self._shell.isVisible():
            return
        window = self._shell.window()
        self._focus = QApplication.focusWidget()
        self.cover = Cover(self._session.user.name, self._unlock, self._switch)
        for each in window.findChildren(QWidget):
            if each.isWindow() and each.isVisible():
                self._conceal(each)
        self._shell.hide()
        self._session.send(sessions.attend(False))
        self._clipboard.clear()
        self.cover.setParent(window)
        self.cover.setGeometry(window.rect())
        self.cover.show()
        self.cover.password.setFocus()
        application().installEventFilter(self)  # only while locked, as it costs a call for every event

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in INPUT and not self.cover and self._is_idle():  # the computer has just woken, ahead of the timer
            QTimer.singleShot(0, self, self.lock)
            return True
        if kind in INPUT:
            self._note_input()
        elif self.cover and kind == QEvent.Type.Resize and watched is self._shell.window():
            self.cover.setGeometry(self._shell.window().rect())
        elif self.cover and kind == QEvent.Type.Show and isinstance(watched, QDialog):
            QTimer.singleShot(0, self, partial(self._conceal, watched))  # opened by work that ended after the lock
        return False

    def _note_input(self) -> None:
        self.last_input, self._last_input_steady = time.time(), time.monotonic()

    def _is_idle(self) -> bool:
        """The wall clock can be set back, and the steady one may stop while the computer sleeps, so either counts."""
        idle = max(abs(time.time() - self.last_input), time.monotonic() - self._last_input_steady)
        return bool(self.minutes) and idle >= 60 * self.minutes

    def _password_changed(self, _: object) -> None:
        self.news.tell("good", tr("Your password is changed."))
        QTimer.singleShot(NEWS_MS, self.news, self.news.hide)

    def _conceal(self, popup: QWidget) -> None:
        if self.cover and isValid(popup) and popup.isVisible():
            if isinstance(popup, QDialog):
                self._dialogs[popup] = popup.windowModality()
            popup.hide()

    def _unlock(self) -> None:
        assert self.cover
        signing_in = sessions.sign_in(self._session.user.name, self.cover.password.text())
        self.cover.wait()
        self._session.ask(self.cover, signing_in, self._reveal, self.cover.refused)

    def _reveal(self, seat: sessions.Seat) -> None:
        self._session.client.sign_out()
        self._session.client = self._session.client.seated(seat)
        self._uncover()
        self._shell.show()
        self._session.send(sessions.attend(True))
        for dialog, modality in self._dialogs.items():
            if isValid(dialog):
                dialog.setWindowModality(modality)
                dialog.show()
        self._dialogs = {}
        if self._focus and isValid(self._focus):
            self._focus.setFocus()

    def _switch(self) -> None:
        assert self.cover
        text = tr("{name} left work that is not saved.", name=self._session.user.name)
        self.cover.problem.tell("warning", text, button(tr("Discard and go on"), self._sign_out))
        if not any(map(isValid, self._dialogs)):
            self._shell.settle(self._sign_out)

    def _sign_out(self) -> None:
        if self.cover:
            self._uncover()
            self._shell.leaving.emit()

    def _uncover(self) -> None:
        assert self.cover
        application().removeEventFilter(self)
        self.cover.hide()
        self.cover.deleteLater()
        self.cover = None
        self._note_input()
