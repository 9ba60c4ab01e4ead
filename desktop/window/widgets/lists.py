"""A list of two- or three-line items, as in a mail client. Only visible lines are painted, and as plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from desktop.drawing import theme

Index = QModelIndex | QPersistentModelIndex
LINE, PAD, RULE = 21, 12, 11
ALIGN = Qt.AlignmentFlag


@dataclass(frozen=True)
class Line:
    key: str
    title: str
    corner: str = ""
    text: str = ""
    tags: tuple[tuple[str, str], ...] = ()  # each is words and a tone
    apart: bool = False  # it begins a group, under a thin rule


class Lines(QAbstractListModel):
    lines: Sequence[Line] = ()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        line = self.lines[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return line.title
        return ". ".join(filter(None, (line.title, line.corner, line.text, *(words for words, _ in line.tags))))


class LineList(QListView):
    """`picked` fires when a person moves to another line, never because the list was refreshed."""

    picked = Signal(str)
    opened = Signal(str)
    reached_end = Signal()

    def __init__(self, name: str, height: int, empty_text: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.empty_text = empty_text
        self._lines = Lines(self)
        self._quiet = False
        self.setModel(self._lines)
        self.setItemDelegate(LinePainter(self, height))
        self.setUniformItemSizes(height > 1)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().selectionChanged.connect(self._moved)
        self.activated.connect(lambda index: self.opened.emit(self.lines[index.row()].key))
        self.verticalScrollBar().valueChanged.connect(self._scrolled)

    @property
    def lines(self) -> Sequence[Line]:
        return self._lines.lines

    @property
    def key(self) -> str | None:
        chosen = self.selectedIndexes()
        return self.lines[chosen[0].row()].key if chosen else None

    def show_lines(self, lines: Sequence[Line], key: str | None) -> None:
        place, before, row = self.verticalScrollBar().value(), self.key, self.currentIndex().row()
        self._quiet = True
        if [line.key for line in lines] == [line.key for line in self.lines]:
            self._lines.lines = lines
        else:
            self._lines.beginResetModel()
            self._lines.lines = lines
            self._lines.endResetModel()
            self.doItemsLayout()
        self.select(key)
        self._quiet = True
        if self.key is None and 0 <= row < len(lines):  # the line that took the place of one that left is next
            self.selectionModel().setCurrentIndex(self._lines.index(row), QItemSelectionModel.SelectionFlag.NoUpdate)
        self.verticalScrollBar().setValue(place)
        if self.key not in (None, before):
            self.scrollTo(self.currentIndex())
        self._quiet = False
        self.viewport().update()

    def select(self, key: str | None) -> None:
        self._quiet = True
        place = next((n for n, line in enumerate(self.lines) if line.key == key), None)
        if place is None:
            self.clearSelection()
        else:
            self.setCurrentIndex(self._lines.index(place))
        self._quiet = False

    def rewind(self) -> None:
        """Call before showing another list."""
        self.selectionModel().clear()
        self.scrollToTop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.lines and self.key is None:
            self.setCurrentIndex(self._lines.index(max(self.currentIndex().row(), 0)))  # Qt would step past it
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        was_in_sight = (
            self.key is not None and 0 <= self.visualRect(self.currentIndex()).top() < event.oldSize().height()
        )
        super().resizeEvent(event)
        if was_in_sight:
            self.doItemsLayout()
            self.scrollTo(self.currentIndex())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.lines:
            paint_empty(self.viewport(), self.empty_text)

    def _moved(self) -> None:
        if not self._quiet and self.key is not None:
            self.picked.emit(self.key)

    def _scrolled(self, place: int) -> None:
        if not self._quiet and place and place == self.verticalScrollBar().maximum():
            self.reached_end.emit()


class LinePainter(QStyledItemDelegate):
    """`height` counts rows of text: the title, then the text, then the tags."""

    def __init__(self, view: LineList, height: int) -> None:
        super().__init__(view)
        self._view, self._height = view, height

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        rule = RULE if self._view.lines[index.row()].apart else 0
        return QSize(120, rule + self._height * LINE + (8 if self._height == 1 else 20))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line, look = self._view.lines[index.row()], theme.current()
        chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        painter.save()
        box = option.rect.adjusted(1, 1 + RULE * line.apart, -1, -1)
        if line.apart:
            painter.fillRect(
                box.left() + PAD, option.rect.top() + RULE // 2, box.width() - 2 * PAD, 1, QColor(look.border)
            )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        painter.setPen(QColor(look.accent if focused else Qt.GlobalColor.transparent))
        plain = look.surface if self._height == 1 else look.tones["info"].fill
        painter.setBrush(QColor(plain if chosen else Qt.GlobalColor.transparent))
        painter.drawRoundedRect(box, 6, 6)

        area = QRect(box.left() + PAD, box.center().y() + 1 - self._height * LINE // 2, box.width() - 2 * PAD, LINE)
        used = _write(painter, area, line.corner, theme.font(theme.SMALL), look.muted, ALIGN.AlignRight)
        strong = theme.font(bold=chosen or self._height > 1)
        _write(painter, area.adjusted(0, 0, -used - 8, 0), line.title, strong, look.text)
        if self._height > 1:
            _write(painter, area.translated(0, LINE), line.text, theme.font(), look.muted)
        if self._height > 2:
            _tags(painter, area.translated(0, 2 * LINE + 2), line.tags)
        painter.restore()


def paint_empty(viewport: QWidget, text: str) -> None:
    with QPainter(viewport) as painter:
        painter.setPen(QColor(theme.current().muted))
        painter.drawText(viewport.rect().adjusted(24, 32, -24, 0), ALIGN.AlignHCenter | Qt.TextFlag.TextWordWrap, text)


def _write(painter: QPainter, area: QRect, text: str, font: QFont, colour: str, side: ALIGN = ALIGN.AlignLeft) -> int:
    metrics = QFontMetrics(font)
    shown = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, area.width())
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(area, side | ALIGN.AlignVCenter, shown)
    return metrics.horizontalAdvance(shown)


def _tags(painter: QPainter, area: QRect, tags: tuple[tuple[str, str], ...]) -> None:
    font, left = theme.font(theme.SMALL), area.left()
    for words, name in tags:
        tone = theme.current().tones[name]
        box = QRect(left, area.top(), min(QFontMetrics(font).horizontalAdvance(words) + 14, area.right() - left), 19)
        if box.width() < 32:
            return
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(tone.fill))
        painter.drawRoundedRect(box, 4, 4)
        _write(painter, box.adjusted(6, 0, -5, 0), words, font, tone.ink)
        left = box.right() + 6
