"""Choosing the entry to answer from: one of the best three, or any other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from desktop.window.widgets.case_text import readable
from desktop.window.widgets.controls import STRETCH, button, card, column, field, label, row, shortcut
from desktop.window.widgets.forms import Dialog
from desktop.window.widgets.lists import Line, LineList
from desktop.window.widgets.texts import MarkedText
from desktop.wording import tr
from engine.api.replies import Entry, fold

BEST = 3


class Suggestions(QFrame):
    """The keys 1, 2 and 3 work while this is on screen and no text field has the cursor."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._entries: Sequence[Entry] = ()
        self._list = LineList(tr("Closest answers"), 2)
        self._list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setCursor(Qt.CursorShape.PointingHandCursor)
        self._list.clicked.connect(lambda index: self._choose(index.row()))
        self._list.opened.connect(self.chosen)
        for place in range(BEST):
            shortcut(self, [str(place + 1)], partial(self._choose, place))
        hint = label(tr("Which answer fits? Click one or press its number, or write the reply below."), "heading")
        self.setLayout(column(hint, self._list, gap=2, margin=8))

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self._entries = entries[:BEST]
        lines = [Line(e.id, f"{n}. {e.title}", text=readable(e.answer)) for n, e in enumerate(self._entries, 1)]
        self._list.show_lines(lines, None)
        self._list.setFixedHeight(max(self._list.sizeHintForRow(0), 0) * len(lines))
        self.setVisible(bool(lines))

    def _choose(self, place: int) -> None:
        if place < len(self._entries):
            self.chosen.emit(self._entries[place].id)


@dataclass(frozen=True)
class Choice:
    key: str
    title: str
    text: str
    also: str = ""  # searched, and not shown
    corner: str = ""


def choice_of(entry: Entry, key: str) -> Choice:
    return Choice(key, entry.title, readable(entry.answer), " ".join((*entry.questions, *entry.details)))


class Finder(QWidget):
    """A search field, what it finds, and the chosen text in full. The arrow keys work from the field."""

    moved = Signal()
    taken = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._choices: dict[str, tuple[Choice, str]] = {}
        self.search = field(name, hint=name)
        self.list = LineList(tr("Entries"), 2, tr("No entry has these words."))
        self.text = MarkedText(tr("Approved wording"), shortest=84, tallest=84)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self.taken)
        self.list.picked.connect(self._moved)
        self.list.opened.connect(self.taken)
        for key, step in (("Up", -1), ("Down", 1)):
            shortcut(self.search, [key], partial(self._step, step)).setContext(Qt.ShortcutContext.WidgetShortcut)
        self.setLayout(column(self.search, card(self.list, margin=4), self.text, gap=10))

    @property
    def key(self) -> str:
        return self.list.key or ""

    def offer(self, choices: Sequence[Choice], *, ordered: bool = False) -> None:
        choices = choices if ordered else sorted(choices, key=lambda each: each.title)
        self._choices = {each.key: (each, fold(f"{each.title} {each.text} {each.also}")) for each in choices}
        self._filter()

    def preview(self, more: Sequence[str] = ()) -> None:
        self.text.show_text("\n".join((self._choices[self.key][0].text, *more)) if self.key else "")

    def _filter(self) -> None:
        words = fold(self.search.text()).split()
        found = [each for each, text in self._choices.values() if all(word in text for word in words)]
        found.sort(key=lambda each: not all(word in fold(each.title) for word in words))
        lines = [Line(each.key, each.title, each.corner, each.text) for each in found]
        self.list.show_lines(lines, found[0].key if found else None)
        self.list.scrollToTop()
        self._moved()

    def _step(self, step: int) -> None:
        if 0 <= (place := self.list.currentIndex().row() + step) < len(self.list.lines):
            self.list.select(self.list.lines[place].key)
            self._moved()

    def _moved(self) -> None:
        self.preview()
        self.moved.emit()


class ChoiceDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, hint: str, verb: str, choose: Callable[[str], object]) -> None:
        super().__init__(parent, title)
        self._choose, self.finder, use = choose, Finder(hint), button(verb, self._use, "primary")
        self.finder.moved.connect(lambda: use.setEnabled(bool(self.finder.key)))
        self.finder.taken.connect(self._use)
        self._buttons = row(STRETCH, button(tr("Cancel"), self.reject), use)
        self.setLayout(column(self.finder, self._buttons, gap=12, margin=20))
        self.resize(680, 580)
        self.finder.search.setFocus()

    def _use(self) -> None:
        if (key := self.finder.key) and self.isVisible():
            self.accept()
            self._choose(key)


def ask_for_entry(parent: QWidget, entries: Sequence[Entry], choose: Callable[[str], object]) -> None:
    dialog = ChoiceDialog(parent, tr("Choose an answer"), tr("Search the answers"), tr("Use this answer"), choose)
    dialog.finder.offer([choice_of(entry, entry.id) for entry in entries])
    dialog.open()
