"""The lines of an editor: an account, a debit or a credit, and what else a line may say. All by the keyboard."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, repeat

from PySide6.QtCore import QStringListModel, Qt, QTimer, Signal
from PySide6.QtWidgets import QCompleter, QGridLayout, QLineEdit, QWidget
from shiboken6 import isValid

from desktop.window.widgets.controls import STRETCH, column, field, label, scrolling
from desktop.window.widgets.forms import amount_field
from desktop.wording import figure, tr
from engine.api import InputError, journal, to_minor
from engine.api.books import Account, fold

Row = dict[str, QLineEdit]
SIDES = ("debit", "credit")


class Suggestions(QCompleter):
    """Finds what is typed anywhere in a text."""

    def __init__(self, parent: QWidget, texts: Sequence[str]) -> None:
        super().__init__(parent)
        self.setModel(QStringListModel(list(texts), self))
        self.setFilterMode(Qt.MatchFlag.MatchContains)
        self.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setMaxVisibleItems(12)
        if popup := self.popup():
            popup.setMinimumWidth(460)


class Lines(QWidget):
    """It always ends with an empty line. `more` has the further fields' names."""

    changed = Signal()
    left = Signal(object, str)  # a row, and the field in which typing has ended

    def __init__(self, accounts: Sequence[Account], more: Mapping[str, str]) -> None:
        super().__init__()
        titles = Counter(each.title for each in accounts)
        self.accounts = {each.title + f" ({each.id})" * (titles[each.title] > 1): each for each in accounts}
        self._names = {"account": tr("Account"), "debit": tr("Debit"), "credit": tr("Credit"), **more}
        self.suggestions = {"account": Suggestions(self, list(self.accounts))}
        self.currency, self.rows, self._grid = "", list[Row](), QGridLayout()
        self._grid.setSpacing(6)
        for place, (name, title) in enumerate(self._names.items(), 1):
            self._grid.addWidget(label(title, "heading", wrap=False), 0, place)
            self._grid.setColumnStretch(place, {"account": 5, "party": 3}.get(name, 2))
        self._area = scrolling(column(self._grid, STRETCH))
        self.setLayout(column(self._area))

    def fill(self, lines: Sequence[Mapping[str, str]]) -> None:
        """An account is given by its id."""
        titles = {each.id: title for title, each in self.accounts.items()}
        while len(self.rows) < max(len(lines) + 1, 2):
            self._add()
        for row, line in zip(self.rows, chain(lines, repeat(dict[str, str]())), strict=False):
            for name, box in row.items():
                text = line.get(name, "")
                box.setText(titles.get(text, text) if name == "account" else text)
                box.setCursorPosition(0)
            self._tidy(row)
        self.changed.emit()

    def typed(self) -> list[dict[str, str]]:
        """Empty lines are closed up first, so that a refusal's number of a line is the one beside it."""
        texts = [{name: box.text().strip() for name, box in row.items()} for row in self.rows]
        lines = [each | {"account": self.account_id(each["account"])} for each in texts if any(each.values())]
        if not all(any(each.values()) for each in texts[: len(lines)]):
            self.fill(lines)
        return lines

    def account_id(self, text: str) -> str:
        return self.accounts[text].id if text in self.accounts else text

    def sums(self) -> tuple[int, int]:
        """Of the debits and of the credits that can be read."""
        return sum(self._minor(row["debit"]) or 0 for row in self.rows), sum(
            self._minor(row["credit"]) or 0 for row in self.rows
        )

    def difference(self) -> str:
        debits, credits = self.sums()
        sums = {"debits": debits, "credits": credits, "net": abs(debits - credits)}
        shown = {name: figure(amount, self.currency) for name, amount in sums.items()}
        return tr("Debits {debits}, credits {credits}, difference {net}", **shown)

    def _minor(self, box: QLineEdit) -> int | None:
        try:
            amount, code = journal.read_sum(box.text(), self.currency)
            return to_minor(amount, self.currency) if code in ("", self.currency) else None
        except InputError:
            return None

    def _add(self) -> None:
        number, row = len(self.rows) + 1, Row()
        self._grid.addWidget(label(str(number), "muted", wrap=False), number, 0)
        before = [*self.rows[-1].values()][-1] if self.rows else None
        for place, (name, title) in enumerate(self._names.items(), 1):
            box = row[name] = (amount_field if name in SIDES else field)(f"{title} {number}")
            self._grid.addWidget(box, number, place)
            if name in self.suggestions:
                box.setCompleter(self.suggestions[name])
            box.textEdited.connect(partial(self._edited, row, name))
            box.editingFinished.connect(partial(self._finished, row, name))
            box.returnPressed.connect(self.focusNextChild)
            if before:
                QWidget.setTabOrder(before, box)
            before = box
        row["account"].setPlaceholderText(tr("Its number or name"))
        self.rows.append(row)

    def _edited(self, row: Row, name: str, text: str) -> None:
        if name in SIDES and text.strip():
            row["credit" if name == "debit" else "debit"].clear()
        if row is self.rows[-1]:
            self._add()
            QTimer.singleShot(0, self, lambda: self._area.ensureWidgetVisible(self.rows[-1]["account"]))
        self.changed.emit()

    def _finished(self, row: Row, name: str) -> None:
        if not (isValid(self) and self.isVisible()):  # a field also loses the focus when its dialog is destroyed
            return
        if name == "account":
            self._complete(row["account"])
        self._tidy(row)
        self.left.emit(row, name)
        self.changed.emit()

    def _complete(self, box: QLineEdit) -> None:
        """A number, or a part of a name that only one account has."""
        if (text := fold(box.text())) and box.text() not in self.accounts:
            exact = [title for title, each in self.accounts.items() if text in (fold(each.id), fold(each.name))]
            partly = [] if text[0].isdigit() else [title for title in self.accounts if text in fold(title)]
            if len(found := exact or partly) == 1:
                box.setText(found[0])
                box.setCursorPosition(0)

    def _tidy(self, row: Row) -> None:
        """An amount is shown as it was understood."""
        for box in map(row.__getitem__, SIDES):
            if (minor := self._minor(box)) and not re.search(r"[^\d\s.,'’]", box.text()):
                box.setText(figure(minor, self.currency))
