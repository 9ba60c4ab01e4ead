"""Tells a person that work has come for them. It gives only counts, since the system may show or keep a notice."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QStyle, QSystemTrayIcon

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button
from desktop.wording import N_, tr

NEWS = {
    "returned": N_("{count} reply came back to you with a reason.", "{count} replies came back to you with a reason."),
    "clinician": N_("{count} message waits for a clinician.", "{count} messages wait for a clinician."),
    "sign": N_("{count} reply waits for your signature.", "{count} replies wait for your signature."),
    "payments": N_(
        "{count} batch of postings waits for your signature.", "{count} batches of postings wait for your signature."
    ),
    "books": N_(
        "{count} month-end close waits for your signature.", "{count} month-end closes wait for your signature."
    ),
}
TABS = {"payments": "posting", "books": "close"}


class Alerts(Banner):
    """`in_view` gives the place and the case on screen, which need no notice in the window."""

    def __init__(self, session: Session, in_view: Callable[[], tuple[str, str]]) -> None:
        super().__init__()
        self._session, self._in_view = session, in_view
        self._known: dict[str, set[str]] | None = None
        self._unseen: dict[str, set[str]] = {}
        self.tray = QSystemTrayIcon(self)
        self.tray.setToolTip("Countersign")
        self.tray.messageClicked.connect(self._raise)
        self.tray.activated.connect(self._raise)

    def compare(self, errands: dict[str, set[str]]) -> None:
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

    def _show(self, unseen: dict[str, set[str]]) -> None:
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


def _words(errands: dict[str, set[str]]) -> str:
    return " ".join(tr(words, count=len(errands[kind])) for kind, words in NEWS.items() if kind in errands)
