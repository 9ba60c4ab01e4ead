"""The tables of what an import changes, one in sight at a time."""

from functools import partial

from PySide6.QtWidgets import QTabBar, QWidget

from desktop.window.widgets.controls import column, label
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import import_changes as words
from desktop.wording import tr
from engine.api.books import Changes

_WIDE = {"balances": (0,), "accounts": (2, 3), "months": (0,), "settled": (1,), "lines": (1,)}


class ChangesPane(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._tables: list[words.Table] = []
        self.summary, self._cut = label(role="strong", selectable=True), label(role="muted")
        self.bar, self.grid = QTabBar(drawBase=False, expanding=False), Grid(tr("What it changes"), ())
        self.bar.setAccessibleName(tr("What it changes"))
        self.bar.currentChanged.connect(self._turn)
        self.setLayout(column(self.summary, self.bar, self.grid, self._cut, gap=4, grow=self.grid))

    def show_changes(self, changes: Changes | None, *first: words.Table) -> None:
        """Stays on the table that was in sight."""
        keys, at = [each.key for each in self._tables], self.bar.currentIndex()
        tables = [*first, *(words.tables(changes) if changes else ())]
        self._tables = []
        while self.bar.count():
            self.bar.removeTab(0)
        for each in tables:
            self.bar.addTab(f"{each.title} · {each.in_all}")
        self._tables = tables
        self.bar.setCurrentIndex(at if keys == [each.key for each in tables] else 0)
        self.summary.setText(words.in_short(changes) if changes else "")
        self.summary.setVisible(bool(self.summary.text()))
        self._turn()

    @property
    def key(self) -> str:
        return self._tables[self.bar.currentIndex()].key if self._tables else ""

    def _turn(self) -> None:
        if not self._tables:
            self.grid.show_rows((), columns=())
            self._cut.hide()
            return
        table = self._tables[self.bar.currentIndex()]
        columns = [
            Column(
                heading,
                partial(lambda at, row: row.cells[at], at),
                right=at >= len(table.headings) - table.sums,
                wide=at in _WIDE.get(table.key, (len(table.headings) // 2,)),
                tone=lambda row: "warning" * row.striking,
            )
            for at, heading in enumerate(table.headings)
        ]
        self.grid.show_rows(table.rows, columns=columns)
        self._cut.setText(table.cut)
        self._cut.setVisible(bool(table.cut))
