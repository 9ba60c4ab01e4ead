"""The assistant's lines, in which each figure is a link to its ledger rows."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QWidget

from desktop.drawing import theme
from desktop.window.widgets.controls import Banner, clear, column, label
from desktop.wording.books_answers import AnswerLine, worded


class AnswerView(QWidget):
    rows_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._lines: Sequence[AnswerLine] = ()
        self._column = column(gap=6)
        self.setLayout(self._column)

    def say(self, lines: Sequence[AnswerLine]) -> None:
        if lines != self._lines:  # drawing them again would take the keyboard's focus away
            self._lines = lines
            self._draw()

    def text(self) -> str:
        return "\n".join(map(str, self._lines))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._lines and self._accent != theme.current().accent:
            self._draw()
        super().changeEvent(event)

    def _draw(self) -> None:
        self._accent = theme.current().accent
        clear(self._column)
        previous: QWidget = self
        for line in self._lines:
            if line.role == "heading":
                self._column.addSpacing(4)
            self._column.addWidget(made := self._widget(line))
            made.show()  # left to the layout, it could not take the focus until the next round of events
            if line.figures:
                self._follow(previous, made)
                previous = made

    def _follow(self, previous: QWidget, made: QWidget) -> None:
        """Tab would otherwise reach a new line last in the whole window."""
        policy = previous.focusPolicy()
        previous.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # Qt orders only what can take the focus
        QWidget.setTabOrder(previous, made)
        previous.setFocusPolicy(policy)

    def _widget(self, line: AnswerLine) -> QWidget:
        if line.role == "doubt":
            banner = Banner()
            banner.setParent(self)
            banner.tell("warning", str(line))
            return banner
        made = label(str(line), line.role, selectable=True)
        if line.figures:
            link = f'<a href="{{}}" style="color: {self._accent}">{{}}</a>'
            parts = (
                escape(part) if isinstance(part, str) else link.format(place, escape(worded(part)))
                for place, part in enumerate(line.parts)
            )
            made.setTextFormat(Qt.TextFormat.RichText)
            made.setText("".join(parts))
            made.setAccessibleName(str(line))
            made.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
            made.linkActivated.connect(lambda place: self.rows_wanted.emit(line.parts[int(place)]))
        return made
