"""A box for a customer's message, for when it is typed or comes with a sender."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from desktop.window.widgets.controls import STRETCH, Banner, button, captioned, column, field, label, row, shortcut
from desktop.wording import tr
from engine.api.replies import Message


class ComposeDialog(QDialog):
    """Closing it keeps what was typed. It empties only when `taken` says that the message is stored."""

    outgoing = Signal()  # the person wants to write to a customer instead

    def __init__(self, parent: QWidget, submit: Callable[[Message], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("New message"))
        self._submit = submit
        self.text = QPlainTextEdit()
        self.text.setAccessibleName(tr("Customer's message"))
        self.text.setTabChangesFocus(True)
        self.sender_box = field(tr("From (optional)"), hint=tr("Email address or phone number"))
        self.problem = Banner()
        self.draft = button(tr("Draft a reply"), self._send, "primary", tip="Ctrl+Enter")
        shortcut(self, ["Ctrl+Return", "Ctrl+Enter"], self.draft.click)
        write = button(tr("Write to a customer…"), self._write_first, "quiet", tip="Ctrl+Shift+N")
        buttons = row(write, STRETCH, button(tr("Close"), self.reject), self.draft)
        title = label(tr("New message"), "title")
        self.setLayout(
            column(title, captioned(self.text), captioned(self.sender_box), self.problem, buttons, gap=12, margin=20)
        )
        self.resize(620, 440)

    def ask(self) -> None:
        self.problem.hide()
        self.open()
        self.text.setFocus()

    def typed(self) -> Message:
        return Message(text=self.text.toPlainText(), sender=self.sender_box.text())

    def restore(self, message: Message) -> None:
        self.text.setPlainText(message.text)
        self.sender_box.setText(message.sender)

    def taken(self) -> None:
        self.restore(Message(text=""))
        self._set_sending(False)
        self.accept()

    def refused(self, error: Exception) -> None:
        self._set_sending(False)
        self.problem.fail(error)

    def _write_first(self) -> None:
        self.reject()
        self.outgoing.emit()

    def _send(self) -> None:
        self._set_sending(True)
        self._submit(self.typed())

    def _set_sending(self, sending: bool) -> None:
        """Words typed after the message has left would be cleared with it, so none can be."""
        self.draft.setEnabled(not sending)
        self.text.setReadOnly(sending)
        self.sender_box.setReadOnly(sending)
