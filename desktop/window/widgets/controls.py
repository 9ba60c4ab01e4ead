"""Small parts that every screen is made of. None of them reads its text as HTML."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QDialog,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from desktop.wording import tr, translate_message
from engine.api import cause_of

INPUT = {QEvent.Type.KeyPress, QEvent.Type.InputMethod, QEvent.Type.MouseButtonPress, QEvent.Type.Wheel}

STRETCH = None
Item = QWidget | QLayout | None
Margin = int | tuple[int, int, int, int]  # left, top, right, bottom


def label(text: str = "", role: str = "", *, wrap: bool = True, selectable: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if selectable:
        made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def chip(text: str, tone: str) -> QLabel:
    made = label(text, wrap=False)
    made.setProperty("chip", tone)
    return made


def button(text: str, act: Callable[[], object], role: str = "", *, tip: str = "") -> QPushButton:
    made = QPushButton(text.replace("&", "&&"))
    made.setToolTip(tip)
    made.setProperty("role", role)
    made.setAutoDefault(False)  # Enter in a dialog never presses a button that nobody chose
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: act())
    return made


def field(name: str, text: str = "", *, hint: str = "", secret: bool = False) -> QLineEdit:
    made = QLineEdit(text)
    made.setAccessibleName(name)
    made.setPlaceholderText(hint)
    if secret:
        made.setEchoMode(QLineEdit.EchoMode.Password)
    return made


def choice(name: str, options: dict[str, str]) -> QComboBox:
    made = QComboBox()
    made.setAccessibleName(name)
    for code, text in options.items():
        made.addItem(text, code)
    return made


def captioned(control: QWidget) -> QVBoxLayout:
    """The control under its accessible name."""
    return column(label(control.accessibleName(), "heading"), control, gap=4)


def progress_bar(steps: int) -> QProgressBar:
    """It moves only when work does, so nothing is repainted while the model needs the processor."""
    made = QProgressBar()
    made.setRange(0, steps)
    made.setTextVisible(False)
    return made


def shortcut(owner: QWidget, keys: list[str], act: Callable[[], object]) -> QShortcut:
    made = QShortcut(owner)
    made.setKeys([QKeySequence(each) for each in keys])
    made.setAutoRepeat(False)  # a key held down must not act on the next case too
    made.activated.connect(act)
    return made


def delayed(owner: QObject, milliseconds: int, act: Callable[[], object]) -> QTimer:
    """Each `start` puts `act` off anew."""
    made = QTimer(owner, singleShot=True, interval=milliseconds)
    made.timeout.connect(act)
    return made


def row(
    *items: Item, gap: int = 8, margin: Margin = 0, wide_first: bool = False, shares: Sequence[int] = ()
) -> QHBoxLayout:
    """The leading items divide the spare width by their `shares`."""
    made = QHBoxLayout()
    _set_up(made, items, gap, margin)
    for place, share in enumerate((1,) if wide_first else shares):
        made.setStretch(place, share)
    return made


def column(*items: Item, gap: int = 8, margin: Margin = 0, grow: Item = None) -> QVBoxLayout:
    """`grow` is the item that takes the spare height."""
    made = QVBoxLayout()
    _set_up(made, items, gap, margin)
    if grow is not None:
        made.setStretchFactor(grow, 1)
    return made


def _set_up(layout: QBoxLayout, items: Iterable[Item], gap: int, margin: Margin) -> None:
    layout.setSpacing(gap)
    layout.setContentsMargins(*((margin,) * 4 if isinstance(margin, int) else margin))
    for item in items:
        _add(layout, item)


def _add(layout: QBoxLayout, item: Item) -> None:
    if item is None:
        layout.addStretch(1)
    elif isinstance(item, QLayout):
        layout.addLayout(item)
    else:
        layout.addWidget(item)


def refill(layout: QBoxLayout, items: Iterable[Item]) -> None:
    """Widgets are shown at once. Left to the layout they would blink, and a page would shrink and lose its place."""
    clear(layout)
    for item in items:
        _add(layout, item)
        if isinstance(item, QWidget):
            item.show()


def frame(layout: QLayout, role: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def card(*items: Item, gap: int = 8, margin: int = 14) -> QFrame:
    return frame(column(*items, gap=gap, margin=margin), "card")


def scrolling(layout: QLayout) -> QScrollArea:
    made = QScrollArea()
    made.setWidgetResizable(True)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setWidget(frame(layout))
    return made


def centred(content: QWidget, widest: int) -> QScrollArea:
    content.setMaximumWidth(widest)
    across = row(STRETCH, content, STRETCH)
    across.setStretchFactor(content, 100)
    return scrolling(column(STRETCH, across, STRETCH, margin=16))


def stack(*pages: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for page in pages:
        made.addWidget(page)
    return made


def splitter(left: QWidget, right: QWidget, widths: list[int]) -> QSplitter:
    made = QSplitter(childrenCollapsible=False, handleWidth=1)
    made.addWidget(left)
    made.addWidget(right)
    made.setSizes(widths)
    return made


def list_and_pane(listing: Item, *pane: QWidget, width: int = 280) -> QVBoxLayout:
    split = splitter(frame(column(listing, margin=6), "column"), frame(column(*pane, gap=0)), [width, 1150 - width])
    split.setStretchFactor(1, 1)
    return column(split)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def repolish(*widgets: QWidget) -> None:
    """After a change of a property that the style sheet reads."""
    for widget in widgets:
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def application() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


class FocusFilter(QObject):
    """Its `eventFilter` sees the events of every control that has had the focus."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        application().focusChanged.connect(self._watch)

    def _watch(self, _old: QWidget | None, new: QWidget | None) -> None:
        if new:
            new.installEventFilter(self)


def explain(error: Exception) -> str:
    return translate_message(cause_of(error))


def _make_room(dialog: QDialog) -> None:
    """Qt does not grow a window for wrapped text, and squashes its fields instead."""
    if layout := dialog.layout():
        dialog.resize(dialog.width(), max(dialog.height(), layout.minimumHeightForWidth(dialog.width())))


class Banner(QFrame):
    """A pale inline message with optional buttons, hidden while it has nothing to say."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        self._title = label(role="strong")
        self._text = label(selectable=True)
        self._buttons = row()
        words = column(self._title, self._text, gap=2)
        self.setLayout(row(words, self._buttons, gap=12, margin=(12, 8, 12, 8), wide_first=True))
        self.hide()

    def tell(self, tone: str, text: str, *buttons: QPushButton, title: str = "") -> None:
        self.setProperty("tone", tone)
        for line, words in ((self._title, title), (self._text, text)):
            line.setText(words)
            line.setVisible(bool(words))
        refill(self._buttons, buttons)
        repolish(self, self._title, self._text)
        self.setAccessibleName(self.text())
        if self.text() and not self.parent():  # showing it now would flash a window of its own
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, False)
        else:
            self.setVisible(bool(self.text()))
        if isinstance(dialog := self.window(), QDialog) and dialog.isVisible():
            QTimer.singleShot(0, dialog, partial(_make_room, dialog))

    def confirm(self, text: str, yes: str, act: Callable[[], object], title: str = "") -> None:
        self.tell("warning", text, button(tr("Cancel"), self.hide), button(yes, act), title=title)

    def fail(self, error: Exception) -> None:
        self.tell("error", explain(error))

    def text(self) -> str:
        return "\n".join(filter(None, (self._title.text(), self._text.text())))


def table(rows: Sequence[Sequence[str]]) -> QGridLayout:
    """The first row is the heading."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(24)
    grid.setColumnStretch(len(rows[0]), 1)
    for line, cells in enumerate(rows):
        for place, cell in enumerate(cells):
            grid.addWidget(label(cell, "" if line else "heading", wrap=False), line, place)
    return grid
