"""A table of plain text. Cells are worked out only for rows in sight, so its length costs nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from desktop.drawing import theme
from desktop.window.widgets.lists import Index, paint_empty

Role = Qt.ItemDataRole
Align = Qt.AlignmentFlag
ROW, PAD = 30, 24
MEASURED = 50  # rows at each end whose text sets the columns' widths
NARROWEST, WIDEST = 80, 260


@dataclass(frozen=True)
class Column:
    """`text` and `tone` take a row, which is any object. `wide` columns share the room that the others leave."""

    title: str
    text: Callable[[Any], str]
    right: bool = False
    wide: bool = False
    tone: Callable[[Any], str] | None = None  # one of the theme's, or "" for none
    strong: Callable[[Any], bool] | None = None


class Cells(QAbstractTableModel):
    columns: Sequence[Column] = ()
    rows: Sequence[Any] = ()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, row = self.columns[index.column()], self.rows[index.row()]
        if role == Role.DisplayRole:
            return " ".join(column.text(row).splitlines())
        if role == Role.ForegroundRole and column.tone and (tone := column.tone(row)):
            return QColor(theme.current().tones[tone].ink)
        if role == Role.FontRole and column.strong and column.strong(row):
            return theme.font(bold=True)
        return _alignment(column) if role == Role.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        return {Role.DisplayRole: column.title, Role.TextAlignmentRole: _alignment(column)}.get(Role(role))


def _alignment(column: Column) -> Align:
    return (Align.AlignRight if column.right else Align.AlignLeft) | Align.AlignVCenter


class Grid(QTableView):
    """Signals carry the row. `picked` fires when a person moves to another, never because the table was refreshed."""

    picked = Signal(object)
    opened = Signal(object)  # Enter or a double click

    def __init__(self, name: str, columns: Sequence[Column], empty_text: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.empty_text = empty_text
        self._cells = Cells(self)
        self._cells.columns = columns
        self._widths: list[int] = []
        self._quiet = False
        self.setModel(self._cells)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(ROW)
        self.horizontalHeader().setSectionsClickable(False)
        self.selectionModel().selectionChanged.connect(self._moved)
        self.doubleClicked.connect(lambda index: self.opened.emit(self.rows[index.row()]))
        self.show_rows(())

    @property
    def rows(self) -> Sequence[Any]:
        return self._cells.rows

    @property
    def chosen(self) -> Any:
        """The selected row, or None."""
        selected = self.selectionModel().selectedIndexes()
        return self.rows[selected[0].row()] if selected else None

    def texts(self, place: int) -> list[str]:
        return [column.text(self.rows[place]) for column in self._cells.columns]

    def show_rows(
        self, rows: Sequence[Any], chosen: int | None = None, columns: Sequence[Column] | None = None
    ) -> None:
        """Keeps the scroll position. `chosen` is the place of the row to select."""
        place = self.verticalScrollBar().value()
        self._cells.beginResetModel()
        self._cells.rows = rows
        self._cells.columns = self._cells.columns if columns is None else columns
        self._cells.endResetModel()
        self._widths = [self._measure(column) for column in self._cells.columns]
        self._fit()
        self.updateGeometries()
        self.verticalScrollBar().setValue(place)
        self.select(chosen)

    def select(self, place: int | None) -> None:
        self._quiet = True
        if place is not None and 0 <= place < len(self.rows):
            self.setCurrentIndex(self._cells.index(place, 0))
        else:
            self.clearSelection()
        self._quiet = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.chosen is not None:
            # A second Ctrl+Enter, meant for a dialog that has just closed, must not open a row.
            if not (event.isAutoRepeat() or event.modifiers() & Qt.KeyboardModifier.ControlModifier):
                self.opened.emit(self.chosen)
        elif event.key() == Qt.Key.Key_Down and self.rows and self.chosen is None:
            self.setCurrentIndex(self._cells.index(0, 0))
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            paint_empty(self.viewport(), self.empty_text)

    def _measure(self, column: Column) -> int:
        if column.wide:
            return 0
        texts = [column.title, *map(column.text, (*self.rows[:MEASURED], *self.rows[-MEASURED:]))]
        metrics = QFontMetrics(theme.font(bold=True)) if column.strong else self.fontMetrics()
        width = max(map(metrics.horizontalAdvance, texts)) + PAD
        return max(width, NARROWEST) if column.right else min(width, WIDEST)

    def _fit(self) -> None:
        self.horizontalHeader().setStretchLastSection(0 not in self._widths)  # first: it restores an old width
        spare = (self.viewport().width() - sum(self._widths)) // max(self._widths.count(0), 1)
        for place, width in enumerate(self._widths):
            self.setColumnWidth(place, width or max(spare, NARROWEST))

    def _moved(self) -> None:
        if not self._quiet and self.chosen is not None:
            self.picked.emit(self.chosen)
