"""What was copied does not outlast the person at the desk."""

from time import monotonic

from PySide6.QtCore import QObject
from PySide6.QtGui import QClipboard, QGuiApplication

from desktop.window.session import Session
from desktop.window.widgets.controls import application

PASTE_SECONDS = 120


class Clipboard(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._system = QGuiApplication.clipboard()
        self._reply, self._copied_at = "", monotonic()
        self._system.dataChanged.connect(self._changed)
        application().aboutToQuit.connect(self.on_quit)

    @classmethod
    def of(cls, session: Session) -> "Clipboard":
        return session.findChild(cls) or cls(session)

    def put(self, reply: str) -> None:
        self._system.setText(reply)
        self._reply, self._copied_at = reply, monotonic()

    def clear(self) -> None:
        """Whichever program filled it: a customer's message is copied in the mail program."""
        self._reply = ""
        self._system.clear()
        if self._system.supportsSelection():
            self._system.clear(QClipboard.Mode.Selection)

    def on_quit(self) -> None:
        """Someone who copies a reply and closes the window is about to paste it. Other programs' copies stay too."""
        ours = self._system.ownsClipboard() or (self._reply and self._system.text() == self._reply)
        if ours and monotonic() - self._copied_at >= PASTE_SECONDS:
            self._system.clear()
        if self._system.ownsSelection():
            self._system.clear(QClipboard.Mode.Selection)

    def _changed(self) -> None:
        if self._system.ownsClipboard():
            self._copied_at = monotonic()
