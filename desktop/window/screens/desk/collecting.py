"""A released reply on its way to the customer: where it is, and opening, copying or writing it again."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices

from desktop.window.session import Session
from desktop.window.widgets import case_text
from desktop.window.widgets.clipboard import Clipboard
from desktop.window.widgets.controls import Banner
from desktop.wording import cases
from desktop.wording.i18n import tr
from engine.api.replies import State
from engine.base.person import Person
from engine.replies.outbox.stays import PRESENT, ReplyFile, Way
from engine.replies.views import ReplyView

TONES = {"overdue": "warning", "missed": "warning"}


class Collecting(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, session: Session, problem: Banner) -> None:
        super().__init__(parent)
        self._session, self._outbox, self._problem = session, session.workspace.outbox, problem
        self._case = ""
        self._texts: dict[bool, str] = {}
        self.files: dict[bool, ReplyFile] = {}  # by whether it is the holding reply

    def acts(self) -> dict[str, Callable[[], object]]:
        acts = {"mail": self._mail, "copy": self._copy, "mark_sent": self._mark_sent, "again": self._again}
        return {
            f"{prefix}{name}": partial(act, holding)
            for prefix, holding in (("", False), ("holding_", True))
            for name, act in acts.items()
        } | {"outbox": self._open_folder}

    def follow(self, view: ReplyView) -> None:
        def found(files: list[ReplyFile]) -> None:
            if view.id == self._case and files != list(self.files.values()):
                self.files = {file.holding: file for file in files}
                self.changed.emit()

        if view.id != self._case:
            self._case, self.files = view.id, {}
        self._texts = {False: view.text, True: view.sent_holding.text if view.sent_holding else ""}
        if view.released or view.sent_holding:
            self._session.ask(self, lambda by: list(view.files), found, self._problem.fail)

    def show_in(self, status: Banner, went: Banner, view: ReplyView) -> None:
        if view.released and (signature := view.signature):
            tone, where = ("error", "") if view.state == State.UNDELIVERED else self._where(False)
            signed = tr("Signed by {name}, {time}.", name=signature.by, time=case_text.moment(signature.at))
            status.tell(tone, f"{signed} {where}", title=cases.state(view))
        if holding := view.sent_holding:
            tone, where = self._where(True)
            who, when = holding.signature.by, case_text.moment(holding.signature.at)
            title = tr("Holding reply, released by {name}, {time}", name=who, time=when)
            went.tell(tone, f"{where}\n{' '.join(holding.text.split())}", title=title)

    def put_on_clipboard(self, text: str) -> None:
        Clipboard.of(self._session).put(text)
        self._problem.tell("info", tr("The reply is on the clipboard. Paste it where the customer wrote."))

    def _where(self, holding: bool) -> tuple[str, str]:
        file = self.files.get(holding)
        return (TONES.get(file.state, "plain"), cases.whereabouts(file)) if file else ("plain", "")

    def _copy(self, holding: bool) -> None:
        if holding in self.files:
            self.put_on_clipboard(self._texts[holding])
            self._collect("copied", holding)

    def _mail(self, holding: bool) -> None:
        file = self.files.get(holding)
        if file and file.path.exists() and QDesktopServices.openUrl(QUrl.fromLocalFile(file.path)):
            self._problem.hide()
            self._collect("opened", holding)
        else:
            text = tr("The file is no longer in the outbox, or no program opens it. Copy the reply instead.")
            self._problem.tell("warning", text)
            self._session.changed.emit()

    def _mark_sent(self, holding: bool) -> None:
        self._problem.hide()
        self._collect("said", holding)

    def _again(self, holding: bool) -> None:
        self._problem.hide()
        self._ask(partial(self._outbox.write_again, case_id=self._case, holding=holding))

    def _open_folder(self) -> None:
        if file := next((file for file in self.files.values() if file.state in PRESENT), None):
            QDesktopServices.openUrl(QUrl.fromLocalFile(file.path.parent))

    def _collect(self, way: Way, holding: bool) -> None:
        self._ask(partial(self._outbox.collect, case_id=self._case, way=way, holding=holding))

    def _ask(self, call: Callable[[Person], object]) -> None:
        self._session.ask(self, call, lambda _: self._session.changed.emit(), self._problem.fail)
