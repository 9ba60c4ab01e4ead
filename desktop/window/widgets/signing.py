"""The second signature. The approver gives their own password, so whoever is signed in stays signed in."""

from collections.abc import Collection

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, captioned, column, field, frame, label, row
from desktop.window.widgets.forms import Call, Dialog
from desktop.wording import tr
from engine.api import ConflictError, InputError, Role, rejection_reason


class SigningDialog(Dialog):
    """No button is the default, and only `approve` and `refuse` decide anything."""

    def __init__(self, parent: QWidget, session: Session, approve: str) -> None:
        super().__init__(parent, tr("Second signature"))
        self._session, self.problem = session, Banner()
        self.name, self.password = field(tr("Approver's name")), field(tr("Approver's password"), secret=True)
        self.reason = field(tr("Reason, if you reject"), hint=tr("The author will read it"))
        self.later = button(tr("Later"), self.reject)
        self.refuse = button(tr("Reject"), self._refuse)
        self.approve = button(approve, self._accept, "primary")
        self.name.returnPressed.connect(self.password.setFocus)
        self.resize(QSize(1080, 700).boundedTo(parent.window().size() - QSize(24, 24)))

    def _approval(self) -> Call:
        """The engine's call for what is on show now."""
        raise NotImplementedError

    def _rejection(self, reason: str) -> Call:
        raise NotImplementedError

    def _read_again(self) -> None:
        raise NotImplementedError

    def _hold(self, body: QWidget, authors: Collection[str]) -> None:
        fields = row(captioned(self.name), captioned(self.password), captioned(self.reason), gap=12, shares=(2, 2, 3))
        login = self._session.demo and self._session.demo.approver
        hint = tr("Demo: {name}, password {password}", name=login.name, password=login.password) if login else ""
        buttons = row(label(hint, "small", wrap=False, selectable=True), STRETCH, self.later, self.refuse, self.approve)
        self._foot = frame(column(self.problem, fields, buttons, gap=12, margin=16), "bar")
        self.setLayout(column(body, self._foot, gap=0))
        if self._session.has_role(Role.APPROVER) and self._session.user.name not in authors:
            self.name.setText(self._session.user.name)
        (self.password if self.name.text() else self.name).setFocus()

    def _accept(self) -> None:
        self._decide(self._approval())

    def _refuse(self) -> None:
        try:
            rejection_reason(self.reason.text())  # before the password is spent
        except InputError as error:
            self.problem.fail(error)
            self.reason.setFocus()
        else:
            self._decide(self._rejection(self.reason.text()))

    def _decide(self, decision: Call) -> None:
        name, password = self.name.text(), self.password.text()
        if not (name.strip() and password):
            self.problem.tell("error", tr("Type the approver's name and password."))
            (self.password if name.strip() else self.name).setFocus()
            return
        self.password.clear()
        self.problem.hide()
        self._set_deciding(True)
        self._session.ask_as(name, password, self, decision, lambda _: self.accept(), self._failed)

    def _set_deciding(self, deciding: bool) -> None:
        self.sending = deciding
        self._foot.setEnabled(not deciding)

    def _failed(self, error: Exception) -> None:
        self._set_deciding(False)
        self.problem.fail(error)
        self.password.setFocus()
        if isinstance(error, ConflictError):
            self._read_again()
