"""Shortcuts on a Russian keyboard. Qt finds the Latin letter under a key only if a Latin layout is installed too."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

LATIN = str.maketrans("ЙЦУКЕНГШЩЗФЫВАПРОЛДЯЧСМИТЬ", "QWERTYUIOPASDFGHJKLZXCVBNM")


class LatinKeys(QObject):
    """Presses Ctrl+V for Ctrl+М, and so on, in whichever control has the focus."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress or event.key() not in LATIN:
            return False
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        latin = QKeyEvent(event.type(), LATIN[event.key()], event.modifiers(), "", event.isAutoRepeat())
        QApplication.sendEvent(target, latin)
        return True

    def _follow(self, _old: QWidget | None, new: QWidget | None) -> None:
        if new:
            new.installEventFilter(self)
