"""A text with marked stretches: the customer's message with its hidden details, or a reply with its sources."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QTextCursor
from PySide6.QtWidgets import QLabel, QScrollArea, QTextEdit, QToolTip

from desktop.drawing import theme
from desktop.window.widgets.controls import chip
from desktop.wording import labels, tr
from engine.api.replies import NEW, Part

TONES = {"kb": "good", "tool": "info", "template": None, "model": "error", "staff": "warning"}

# Marks are painted line by line, so that line ends and empty lines stay clear.
WORDS = re.compile(r"\S(?:.*\S)?")


@dataclass(frozen=True)
class Mark:
    start: int  # in code points, as Python counts
    end: int
    name: str
    tone: str | None
    underline: bool = False
    struck: bool = False


class MarkedText(QTextEdit):
    """Grows with its text up to `tallest` pixels, so that the pane around it is the only thing that scrolls."""

    edited = Signal()

    def __init__(self, name: str, *, shortest: int = 24, tallest: int = 4000, role: str = "bare") -> None:
        super().__init__()
        self.setProperty("role", role)
        self.setAccessibleName(name)
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setReadOnly(True)
        self._limits = shortest, tallest
        self._filling = False
        self.marks: Sequence[Mark] = ()
        self._spans: list[tuple[QTextCursor, str]] = []
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.textChanged.connect(self._changed)
        self.cursorPositionChanged.connect(self._follow_cursor)

    def text(self) -> str:
        # toPlainText would turn the no-break spaces in "300 000 ₽" into spaces, which would count as an edit.
        return _as_shown(self.document().toRawText())

    def selection(self) -> tuple[int, int]:
        """In code points."""
        cursor, units = self.textCursor(), self.text().encode("utf-16-le", "surrogatepass")
        start, end = (units[: 2 * place] for place in (cursor.selectionStart(), cursor.selectionEnd()))
        return len(start.decode("utf-16-le", "surrogatepass")), len(end.decode("utf-16-le", "surrogatepass"))

    def show_text(self, text: str, marks: Sequence[Mark] = ()) -> None:
        """The same text keeps its cursor and undo history, and only gets the new marks."""
        if _as_shown(text) != self.text():
            place = self.textCursor().position()
            self._filling = True
            self.setPlainText(text)
            cursor = self.textCursor()
            cursor.setPosition(min(place, self.document().characterCount() - 1))
            self.setTextCursor(cursor)
            self._filling = False
        self.marks = marks
        self._spans = []
        selections = []
        offsets = [0, *accumulate(2 if ord(character) > 0xFFFF else 1 for character in text)]  # Qt counts in UTF-16
        lines = [(mark, line) for mark in marks for line in WORDS.finditer(text, mark.start, mark.end)]
        for mark, line in lines:
            cursor = QTextCursor(self.document())
            cursor.setPosition(offsets[line.start()])
            cursor.setPosition(offsets[line.end()], QTextCursor.MoveMode.KeepAnchor)
            cursor.setKeepPositionOnInsert(True)
            selection = QTextEdit.ExtraSelection()
            selection.cursor = cursor
            if mark.tone:
                selection.format.setBackground(QColor(theme.current().tones[mark.tone].fill))
            selection.format.setFontUnderline(mark.underline)
            selection.format.setFontStrikeOut(mark.struck)
            selections.append(selection)
            self._spans.append((cursor, mark.name))
        self.setExtraSelections(selections)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        at = self.cursorForPosition(event.pos()).position()
        name = next((name for span, name in self._spans if span.selectionStart() <= at < span.selectionEnd()), "")
        QToolTip.showText(event.globalPos(), name and f"<qt>{html.escape(name)}</qt>", self)
        return True

    def _changed(self) -> None:
        if not self._filling:
            self.edited.emit()

    def _fit(self) -> None:
        shortest, tallest = self._limits
        margins = self.contentsMargins()
        wanted = int(self.document().size().height()) + margins.top() + margins.bottom() + 2
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOn if wanted > tallest else policy.ScrollBarAlwaysOff)
        self.setFixedHeight(max(shortest, min(wanted, tallest)))

    def _follow_cursor(self) -> None:
        pane = self.parentWidget()
        while pane and not isinstance(pane, QScrollArea):
            pane = pane.parentWidget()
        if isinstance(pane, QScrollArea) and (page := pane.widget()) and self.hasFocus() and not self._filling:
            point = self.viewport().mapTo(page, self.cursorRect().center())
            pane.ensureVisible(0, point.y(), 0, 32)


def _as_shown(text: str) -> str:
    return text.replace("\u2029", "\n").replace("\u2028", "\n")


def marked(name: str, lines: Sequence[str]) -> MarkedText:
    made, marks, start = MarkedText(name, tallest=260), [], 0
    for line in lines:
        if line[0] in "+-":
            words, tone = (tr("With the change"), "good") if line[0] == "+" else (tr("Without it"), "error")
            marks.append(Mark(start, start + len(line), words, tone))
        start += len(line) + 1
    made.show_text("\n".join(lines), marks)
    return made


def marks(parts: Sequence[Part], start: int = 0) -> Iterator[Mark]:
    """Words that nobody approved are underlined too, so that colour is not the only sign."""
    for part in parts:
        end = start + len(part.text)
        if part.blank and part.source == "kb":
            yield Mark(start, end, tr("A blank to fill"), "error")
        elif part.text.strip():
            yield Mark(start, end, labels.source(part.source), TONES[part.source], part.source in NEW)
        start = end


def legend(parts: Sequence[Part]) -> Iterator[QLabel]:
    for source, tone in TONES.items():
        if any(part.source == source and part.text.strip() for part in parts):
            made = chip(labels.source(source), tone or "outline")
            font = made.font()
            font.setUnderline(source in NEW)
            made.setFont(font)
            yield made
