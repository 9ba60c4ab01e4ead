"""The line in which staff jot what was done, to have the whole reply written from it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame

from desktop.window.widgets.controls import button, field, label, row, shortcut
from desktop.wording import tr
from engine.api.replies import ReplyView

# In the customer's language, not the window's: the note's words go into the reply.
EXAMPLES = {"en": "moved to Tue 14:30, no fee", "ru": "перенесли на вт 14:30, без доплаты"}


class ShorthandBar(QFrame):
    written = Signal(str, bool)  # the note, and whether the model may polish it

    def __init__(self) -> None:
        super().__init__()
        self.text = field(tr("Shorthand for the reply"))
        self.polish = QCheckBox(tr("Model polishes"))
        self.polish.setChecked(True)
        self.polish.setToolTip(tr("The model may turn shorthand into sentences. Its words need a second signature."))
        self._case = self._stored = self._sent = ""
        self._source = ""  # what was typed for the stored note, which is worded for the customer
        self._unsent: dict[str, str] = {}  # by case, so that looking at another one loses nothing
        write = button(tr("Write the reply"), self._write)
        self.text.returnPressed.connect(self._write)
        self.setLayout(row(label(tr("Shorthand (F2)"), "heading", wrap=False), self.text, self.polish, write))
        shortcut(self, ["F2"], self.text.setFocus)

    @property
    def pending(self) -> bool:
        """Something is typed here that the reply does not say yet."""
        said = {"", self._stored, self._source}
        return not self.isHidden() and self.text.isModified() and self.text.text().strip() not in said

    def show_view(self, view: ReplyView, *, usable: bool, busy: bool) -> None:
        if view.id != self._case:
            if self.pending:
                self._unsent[self._case] = self.text.text()
            unsent = self._unsent.pop(view.id, None)
            self.text.setText(unsent or view.note)
            self.text.setModified(bool(unsent))
            self._source = ""
        elif view.note != self._stored and (not self.text.isModified() or self.text.text() == self._sent):
            self._source = self._sent.strip() if self.text.text() == self._sent else ""
            self.text.setText(view.note)
        self._case, self._stored = view.id, view.note
        example = EXAMPLES.get(view.entry.language if view.entry else view.language, EXAMPLES["en"])
        self.text.setPlaceholderText(tr("for example: {note}", note=example))
        self.text.setReadOnly(busy)
        self.polish.setVisible(view.may_polish)
        self.setVisible(usable)

    def _write(self) -> None:
        if self.text.text().strip() and not self.text.isReadOnly():
            self._sent = self.text.text()
            self.written.emit(self._sent, self.polish.isChecked())
        else:
            self.text.setFocus()
