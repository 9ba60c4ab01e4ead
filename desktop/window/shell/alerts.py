"""Tells a person that work has come for them. It gives only counts, since the system may show or keep a notice."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QStyle, QSystemTrayIcon

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button
from desktop.wording.i18n import N_, tr
from engine.base.person import STAFF, Person, Role
from engine.replies.case_search import Errand

NEWS: dict[Errand, str] = {
    "returned": N_("Returned to you with a reason: {count}."),
    "clinician": N_("Waiting for a clinician: {count}."),
    "sign": N_("Waiting for your signature: {count}."),
    "payments": N_("Batches of postings waiting for your signature: {count}."),
    "books": N_("Month-end closes waiting for your signature: {count}."),
}
TABS = {"payments": "posting", "books": "close"}


class Alerts(Banner):
    """`in_view` gives the place and the case on screen, which need no notice in the window."""

    def __init__(self, session: Session, in_view: Callable[[], tuple[str, str]]) -> None:
        super().__init__()
        self._session, self._in_view = session, in_view
        self._known: dict[Errand, set[str]] | None = None
        self._unseen: dict[Errand, set[str]] = {}
        self.tray = QSystemTrayIcon(self)
        self.tray.setToolTip("Countersign")
        self.tray.messageClicked.connect(self._raise)
        self.tray.activated.connect(self._raise)

    def refresh(self) -> None:
        workspace = self._session.workspace

        def errands(by: Person) -> dict[Errand, set[str]]:
            if Role.APPROVER not in by.roles:
                return workspace.case_search.errands(by)
            return workspace.case_search.errands(by) | {
                "payments": workspace.batches.to_sign(by),
                "books": workspace.closes.to_sign(by),
            }

        if self._session.has_role(*STAFF):
            self._session.ask(self, errands, self._compare, self._session.failed.emit)

    def _compare(self, errands: dict[Errand, set[str]]) -> None:
        place, case = self._in_view()
        known, self._known = self._known, errands
        fresh = {kind: cases - (known or {}).get(kind, set()) for kind, cases in errands.items()}
        unseen = {
            kind: left
            for kind, cases in errands.items()
            if kind != place and (left := (self._unseen.get(kind, set()) | fresh[kind]) & cases - {case})
        }
        if unseen != self._unseen:
            self._show(unseen)
        waiting = len(set().union(*errands.values()))
        self.window().setWindowTitle(f"({waiting}) Countersign" if waiting else "Countersign")
        if known is not None and any(fresh.values()) and not self.window().isActiveWindow():
            self._call(_words({kind: errands[kind] for kind in errands if fresh[kind]}))
        elif not waiting:
            self.tray.hide()

    def _show(self, unseen: dict[Errand, set[str]]) -> None:
        self._unseen = unseen
        if unseen:
            later_on = button(tr("Not now"), lambda: self._show({}), "quiet")
            self.tell("info", _words(unseen), button(tr("Show them"), self._follow, "quiet"), later_on)
        else:
            self.hide()

    def _call(self, words: str) -> None:
        QApplication.alert(self.window())
        icon = self.window().windowIcon()
        plain = self.style().standardIcon(QStyle.StandardPixmap.SP_MessageBoxInformation)
        self.tray.setIcon(plain if icon.isNull() else icon)
        self.tray.setVisible(QSystemTrayIcon.isSystemTrayAvailable())
        self.tray.showMessage("Countersign", words)

    def _follow(self) -> None:
        if place := next((kind for kind in NEWS if kind in self._unseen), None):
            self._session.wanted.emit(place, TABS.get(place, ""))

    def _raise(self) -> None:
        self.window().raise_()
        self.window().activateWindow()


def _words(errands: dict[Errand, set[str]]) -> str:
    return " ".join(tr(words, count=len(errands[kind])) for kind, words in NEWS.items() if kind in errands)
