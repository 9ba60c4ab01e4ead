"""A released reply on its way to the customer: opening, copying or writing it again."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices

from desktop.window.session import Session
from desktop.window.widgets.clipboard import Clipboard
from desktop.window.widgets.controls import Banner
from desktop.wording import tr
from engine.api import replies
from engine.api.calls import Request
from engine.api.replies import PRESENT, ReplyFile, ReplyView


class ReleasedFiles(QObject):
    def __init__(self, parent: QObject, session: Session, problem: Banner, shown: Callable[[], ReplyView]) -> None:
        super().__init__(parent)
        self._session, self._problem, self._shown = session, problem, shown

    def acts(self) -> dict[str, Callable[[], object]]:
        def on_file(act: Callable[[ReplyFile], None], holding: bool) -> None:
            self._problem.hide()
            if file := next((file for file in self._shown().files if file.holding == holding), None):
                act(file)

        acts: dict[str, Callable[[ReplyFile], None]] = {
            "mail": self._mail,
            "copy": self._copy,
            "mark_sent": lambda file: self._ask(replies.collect(file.case, "said", holding=file.holding)),
            "again": lambda file: self._ask(replies.write_again(file.case, holding=file.holding)),
        }
        return {
            f"{prefix}{name}": partial(on_file, act, bool(prefix))
            for prefix in ("", "holding_")
            for name, act in acts.items()
        } | {"outbox": self._open_folder}

    def put_on_clipboard(self, text: str) -> None:
        Clipboard.of(self._session).put(text)
        self._problem.tell("info", tr("The reply is on the clipboard. Paste it where the customer wrote."))

    def _copy(self, file: ReplyFile) -> None:
        view = self._shown()
        self.put_on_clipboard(view.sent_holding.text if file.holding and view.sent_holding else view.text)
        self._ask(replies.collect(file.case, "copied", holding=file.holding))

    def _mail(self, file: ReplyFile) -> None:
        if file.path.exists() and QDesktopServices.openUrl(QUrl.fromLocalFile(file.path)):
            self._ask(replies.collect(file.case, "opened", holding=file.holding))
        else:
            text = tr("The file is no longer in the outbox, or no program opens it. Copy the reply instead.")
            self._problem.tell("warning", text)
            self._session.changed.emit()

    def _open_folder(self) -> None:
        if file := next((file for file in self._shown().files if file.state in PRESENT), None):
            QDesktopServices.openUrl(QUrl.fromLocalFile(file.path.parent))

    def _ask(self, request: Request[ReplyFile]) -> None:
        self._session.ask(self, request, lambda _: None, self._problem.fail)
