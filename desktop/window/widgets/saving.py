"""Asking where to save a file, so that none is replaced without a question."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QStandardPaths, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from desktop.wording import tr


def save_path(parent: QWidget, title: str, name: str, suffixes: Sequence[str] = ()) -> Path | None:
    """With `suffixes`, such as "csv", the path ends in one of them. The dialog asks only about the name as typed."""
    kinds = {f"{suffix.upper()} (*.{suffix})": suffix for suffix in suffixes}
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    typed, kind = QFileDialog.getSaveFileName(parent, title, str(Path(folder, name)), ";;".join(kinds))
    if not typed:
        return None
    if not suffixes or typed.lower().endswith(tuple(f".{suffix}" for suffix in suffixes)):
        return Path(typed)
    path = Path(f"{typed}.{kinds.get(kind, suffixes[0])}")
    return path if not os.path.lexists(path) or _may_replace(parent, title, path) else None


def _may_replace(parent: QWidget, title: str, path: Path) -> bool:
    box = QMessageBox(QMessageBox.Icon.Warning, title, tr("{path} exists. Replace it?", path=path.name), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    replace = box.addButton(tr("Replace the file"), QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is replace


class Drops(QObject):
    """Makes `target` take dropped files."""

    def __init__(self, target: QWidget, take: Callable[[list[Path]], object]) -> None:
        super().__init__(target)
        self._take = take
        target.setAcceptDrops(True)
        target.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths:
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete them
            event.accept()
            if event.type() == QEvent.Type.Drop:
                self._take(paths)
        return bool(paths)
