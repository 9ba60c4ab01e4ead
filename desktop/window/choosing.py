"""Choosing the entry to answer from: one of the best three, or any other."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QFrame, QWidget

from desktop.i18n import tr
from desktop.window.lists import Line, LineList
from desktop.window.widgets import STRETCH, button, card, column, field, label, row, shortcut
from kb.entry import Entry

BEST = 3


class Suggestions(QFrame):
    """The keys 1, 2 and 3 work while this is on screen and no text field has the cursor."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._entries: Sequence[Entry] = ()
        self._list = LineList(tr("Closest entries"), 2)
        self._list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setCursor(Qt.CursorShape.PointingHandCursor)
        self._list.clicked.connect(lambda index: self._choose(index.row()))
        self._list.opened.connect(self.chosen)
        for place in range(BEST):
            shortcut(self, [str(place + 1)], partial(self._choose, place))
        hint = label(
            tr("Which entry answers this? Click one or press its number, or write the reply below."), "heading"
        )
        self.setLayout(column(hint, self._list, gap=4, margin=12))

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self._entries = entries[:BEST]
        lines = [Line(e.id, f"{n}. {e.title}", text=e.answer) for n, e in enumerate(self._entries, 1)]
        self._list.show_lines(lines, None)
        self._list.setFixedHeight(max(self._list.sizeHintForRow(0), 0) * len(lines))
        self.setVisible(bool(lines))

    def _choose(self, place: int) -> None:
        if place < len(self._entries):
            self.chosen.emit(self._entries[place].id)


class EntryDialog(QDialog):
    def __init__(self, parent: QWidget, entries: Sequence[Entry], choose: Callable[[str], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Choose an entry"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._entries, self._choose = {entry.id: entry for entry in entries}, choose
        self.search = field(tr("Search the entries"), hint=tr("Search the entries"))
        self.list = LineList(tr("Entries"), 2)
        self.list.empty_text = tr("No entry has these words.")
        self._answer = label(selectable=True)
        self.use = button(tr("Use this entry"), self._use, "primary")
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._use)
        self.list.picked.connect(self._preview)
        self.list.opened.connect(self._use)
        buttons = row(STRETCH, button(tr("Cancel"), self.reject), self.use)
        self.setLayout(column(self.search, card(self.list, margin=4), self._answer, buttons, gap=12, margin=20))
        self.resize(680, 580)
        self._filter()

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        texts = {e.id: " ".join((e.title, e.answer, *e.questions)).casefold() for e in self._entries.values()}
        found = [e for e in self._entries.values() if all(word in texts[e.id] for word in words)]
        found.sort(key=lambda e: (not all(word in e.title.casefold() for word in words), e.title))
        self.list.show_lines([Line(e.id, e.title, text=e.answer) for e in found], found[0].id if found else None)
        self._preview()

    def _preview(self) -> None:
        self._answer.setText(self._entries[self.list.key].answer if self.list.key else "")
        self.use.setEnabled(self.list.key is not None)

    def _use(self) -> None:
        if (entry := self.list.key) and self.isVisible():
            self.accept()
            self._choose(entry)
