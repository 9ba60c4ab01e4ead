"""The rates, limits or prices that an entry's tool computes with."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from desktop.window.widgets.controls import STRETCH, button, captioned, choice, clear, column, field, frame, label, row
from desktop.wording import N_, tr

KINDS = {
    "": N_("No calculator"),
    "deposit_interest": N_("Interest on a deposit"),
    "loan_payment": N_("Payment on a loan"),
    "price_list": N_("Total from a price list"),
}
NAMES = {
    "min_amount": N_("Smallest amount"),
    "max_amount": N_("Largest amount"),
    "percent": N_("Rate, % a year"),
    "min_months": N_("Shortest term, months"),
    "max_months": N_("Longest term, months"),
    "months": N_("Term, months"),
    "name": N_("Service or product"),
    "price": N_("Its price"),
    "words": N_("Other names, with ; between"),
    "always": N_("Always charged"),
}
LIMITS = "min_amount", "max_amount"
FIGURES = {"deposit_interest": LIMITS, "loan_payment": ("percent", "min_months", "max_months", *LIMITS)}
TABLES = {
    "deposit_interest": ("rates", ("months", "percent")),
    "price_list": ("items", ("name", "price", "words", "always")),
}
Cells = dict[str, QLineEdit | QCheckBox]


class Calculator(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.kind = choice(tr("Calculator"), {code: tr(words) for code, words in KINDS.items()})
        self.currency = choice(tr("Currency"), {code: code for code in ("USD", "EUR", "GBP", "RUB")})
        self._shown = ""
        self.figures: Cells = {}
        self.rows: list[Cells] = []
        self._body, self._currency = column(), frame(captioned(self.currency))
        self.kind.activated.connect(self._rebuild)
        self.currency.activated.connect(self.edited)
        self.setLayout(column(row(captioned(self.kind), self._currency, STRETCH), self._body))

    def value(self) -> dict[str, Any] | None:
        if not (kind := self.kind.currentData()):
            return None
        table = {TABLES[kind][0]: [typed for cells in self.rows if (typed := _read(cells))]} if kind in TABLES else {}
        return {"name": kind, "currency": self.currency.currentData(), **_read(self.figures), **table}

    def show_tool(self, tool: dict[str, Any] | None) -> None:
        tool = tool or {}
        kind = self._shown = tool.get("name", "")
        self.kind.setCurrentIndex(self.kind.findData(kind))
        self.currency.setCurrentIndex(max(0, self.currency.findData(tool.get("currency"))))
        self._currency.setVisible(bool(kind))
        clear(self._body)
        self.figures, self.rows = self._cells(FIGURES.get(kind, ()), tool), []
        self._body.addLayout(row(*map(captioned, self.figures.values())))
        if kind in TABLES:
            key, names = TABLES[kind]
            self._table = column(gap=4)
            self._body.addLayout(self._table)
            for values in tool.get(key) or [{}]:
                self._add_row(names, values)
            more = button(tr("Add a row"), lambda: self._add_row(names, {})[names[0]].setFocus(), "quiet")
            self._body.addLayout(row(more, STRETCH))
        if kind:
            self._body.addWidget(label(tr("Each figure must also stand in the text. Empty a row to drop it."), "small"))

    def _rebuild(self) -> None:
        kind = self.kind.currentData()
        if kind != self._shown:
            self.show_tool({"name": kind, "currency": self.currency.currentData()})
            self.edited.emit()

    def _add_row(self, names: tuple[str, ...], values: dict[str, Any]) -> Cells:
        cells = self._cells(names, values)
        first = not self.rows
        self._table.addLayout(row(*(captioned(c) if first and isinstance(c, QLineEdit) else c for c in cells.values())))
        self.rows.append(cells)
        return cells

    def _cells(self, names: tuple[str, ...], values: dict[str, Any]) -> Cells:
        cells: Cells = {}
        for name in names:
            value = values.get(name, "")
            if name == "always":
                cells[name] = box = QCheckBox(tr(NAMES[name]))
                box.setChecked(bool(value))
                box.clicked.connect(self.edited)
            else:
                cells[name] = line = field(tr(NAMES[name]))
                line.setText("; ".join(value) if name == "words" else str(value))
                line.textEdited.connect(self.edited)
        return cells


def _read(cells: Cells) -> dict[str, Any]:
    typed: dict[str, Any] = {
        n: c.isChecked() if isinstance(c, QCheckBox) else c.text().strip() for n, c in cells.items()
    }
    typed["words"] = [word.strip() for word in typed.get("words", "").split(";") if word.strip()]
    return {name: value for name, value in typed.items() if value}
