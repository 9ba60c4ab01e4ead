"""Shortcuts on a Russian keyboard. Qt finds the Latin letter under a key only if a Latin layout is installed too."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from desktop.window.widgets.controls import FocusFilter

LATIN = str.maketrans("ЙЦУКЕНГШЩЗФЫВАПРОЛДЯЧСМИТЬ", "QWERTYUIOPASDFGHJKLZXCVBNM")


class LatinKeys(FocusFilter):
    """Presses Ctrl+V for Ctrl+М, and so on, in whichever control has the focus."""

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress or event.key() not in LATIN:
            return False
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return False
        latin = QKeyEvent(event.type(), LATIN[event.key()], event.modifiers(), "", event.isAutoRepeat())
        QApplication.sendEvent(target, latin)
        return True
