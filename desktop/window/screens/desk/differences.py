"""What differs from approved wording, as an approver reads it: a line for each sentence that changed."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame

from desktop.window.widgets.controls import column, label
from desktop.window.widgets.texts import Mark, MarkedText
from desktop.wording import tr
from engine.api.replies import Difference


class Differences(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title = label(role="strong")
        self.lines = MarkedText(tr("What differs from approved wording"))
        self._key = label(tr("Struck out: approved words that are gone. Underlined: words nobody approved."), "small")
        self.setLayout(column(self.title, self.lines, self._key, gap=4, margin=12))

    def show_changes(self, changes: Sequence[Difference]) -> None:
        text, marks = "", []
        for change in changes:
            text += "\n• " if text else "• "
            for run in change:
                start, text = len(text), text + run.text
                if run.kind == "removed":
                    marks.append(Mark(start, len(text), tr("Removed"), "error", struck=True))
                    text += "" if text[-1].isspace() else " "
                elif run.kind == "added":
                    marks.append(Mark(start, len(text), tr("Added"), "warning", underline=True))
        self.lines.show_text(text, marks)
        self.lines.setAccessibleDescription("\n".join(f"{m.name}: {text[m.start : m.end].strip()}" for m in marks))
        self.title.setText(self.lines.accessibleName() if changes else tr("Every word is approved wording."))
        self.lines.setVisible(bool(changes))
        self._key.setVisible(bool(changes))

    def text(self) -> str:
        return self.lines.text()
