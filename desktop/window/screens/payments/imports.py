"""Imports: the statements and lists that have come in, and taking a wrong one back."""

from PySide6.QtWidgets import QWidget

from desktop.window.screens.payments.matching import Matching
from desktop.window.session import Screen, Session
from desktop.window.widgets.case_text import moment
from desktop.window.widgets.controls import Banner, button, column, label, row
from desktop.window.widgets.forms import Form
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import imports as words
from desktop.wording import number, tr
from engine.api import payments
from engine.api.payments import Consequences, Import


class TakeBackDialog(Form):
    """Names the act and what follows from it. Cancel has the focus, and Enter presses nothing."""

    def __init__(self, parent: QWidget, session: Session, found: Import, told: Consequences) -> None:
        title = tr("Take back import {number}?", number=found.number)
        self.consequences = label("\n\n".join(words.consequences(found, told)))
        super().__init__(parent, session, title, words.summary(found), self.consequences)
        self.ask(tr("Take the import back"), lambda: payments.take_back(found.number, told), role="danger")
        self.resize(560, self.heightForWidth(560))
        self.cancel.setFocus()


class ImportsTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._stamp, self._asking = session, -1, False
        self.notice, self.grid = Banner("strip"), Grid(tr("Imports"), _columns(), tr("Nothing has been imported yet."))
        self.grid.picked.connect(self._picked)
        self.take_back = button(tr("Take back…"), self._ask)
        hint = label(tr("A wrong import can be taken back whole while nothing of it is posted or paid."), "muted")
        foot = row(hint, self.take_back, wide_first=True)
        self.summary = label(selectable=True)  # a cell cuts off the sums of several currencies
        self.setLayout(column(self.notice, column(self.grid, self.summary, foot, margin=16), gap=0))
        self.take_back.setVisible(session.may(payments.take_back))
        self._arm()

    def refresh(self) -> None:
        self._session.ask(self, payments.imports_page(self._stamp), self._show, self.notice.fail)

    def _show(self, page: tuple[int, list[Import]] | None) -> None:
        if not page:
            return
        (self._stamp, rows), chosen = page, self.grid.chosen and self.grid.chosen.number
        self.grid.show_rows(rows, next((at for at, each in enumerate(rows) if each.number == chosen), 0))
        self._arm()

    def _picked(self) -> None:
        self.notice.hide()
        self._arm()

    def _arm(self) -> None:
        chosen = self.grid.chosen
        self.summary.setText(words.summary(chosen) if chosen else "")
        self.take_back.setEnabled(bool(chosen and not chosen.taken_back_at))

    def _ask(self) -> None:
        if not self._asking:  # a double click opens one dialog
            self._asking = True
            self.notice.hide()
            self._session.ask(self, payments.preview_take_back(self.grid.chosen.number), self._confirm, self._confirm)

    def _confirm(self, preview: tuple[Import, Consequences] | Exception) -> None:
        self._asking = False
        if isinstance(preview, Exception):
            self.notice.fail(preview)
        else:
            TakeBackDialog(self, self._session, *preview).accepted.connect(lambda: self._taken_back(*preview))

    def _taken_back(self, found: Import, told: Consequences) -> None:
        self.notice.tell("warning" if told.unsure else "good", " ".join(words.taken_back(found, told)))
        self.grid.setFocus()
        # Invoices are free again or gone, and other statements' lines may have come in.
        Matching.of(self._session).start()


def _columns() -> list[Column]:
    return [
        Column(tr("No."), lambda each: str(each.number)),
        Column(tr("Imported"), lambda each: f"{moment(each.at)} · {each.by}"),
        Column(tr("What the file holds"), words.what),
        Column(tr("Rows"), lambda each: number(each.rows), right=True),
        Column(tr("Period"), words.period),
        Column(tr("Amount"), words.sums, wide=True, right=True),
        Column(tr("Standing"), words.standing, tone=lambda each: "warning" if each.taken_back_at else ""),
    ]
