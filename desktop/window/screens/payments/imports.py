"""Imports: the statements and lists that have come in, and taking a wrong one back."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from desktop.window.screens.payments.matching import Matching
from desktop.window.session import Screen, Session
from desktop.window.widgets.case_text import moment
from desktop.window.widgets.controls import STRETCH, Banner, button, column, label, row
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import imports as words
from desktop.wording.i18n import tr
from engine.base.person import Person, Role
from engine.ledger.imports import Consequences, Import


class TakeBackDialog(QDialog):
    """Names the act and what follows from it. Cancel has the focus, and Enter presses nothing."""

    taken_back = Signal()

    def __init__(self, parent: QWidget, session: Session, found: Import, told: Consequences) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Take back import {number}?", number=found.number))
        self._session, self._number, self._told = session, found.number, told
        self.problem, self.consequences = Banner(), label("\n\n".join(words.consequences(found, told)))
        self.cancel = button(tr("Cancel"), self.reject)
        self.confirm = button(tr("Take the import back"), self._go, "danger")
        head = label(self.windowTitle(), "title"), label(words.summary(found), "muted")
        buttons = row(STRETCH, self.cancel, self.confirm)
        self.setLayout(column(*head, self.consequences, self.problem, STRETCH, buttons, gap=12, margin=20))
        self.setMinimumWidth(560)
        self.cancel.setFocus()

    def reject(self) -> None:
        if self.cancel.isEnabled():  # once it has begun, closing would only hide the result
            super().reject()

    def _go(self) -> None:
        session, by = self._session, self._session.person
        self.confirm.setEnabled(False)
        self.cancel.setEnabled(False)
        self.problem.tell("plain", tr("Working…"))
        session.tasks.model(
            self, lambda: session.workspace.imports.take_back(by, self._number, self._told), self._done, self._failed
        )

    def _done(self, _: Consequences) -> None:
        self.taken_back.emit()
        self.accept()

    def _failed(self, error: Exception) -> None:
        self.cancel.setEnabled(True)
        self.cancel.setFocus()
        self.problem.fail(error)


class ImportsTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._imports = session, session.workspace.imports
        self._stamp, self._asking = -1, False
        self.notice, self.grid = Banner(), Grid(tr("Imports"), _columns())
        self.notice.setProperty("role", "strip")
        self.grid.empty_text = tr("Nothing has been imported yet.")
        self.grid.picked.connect(self._picked)
        self.take_back = button(tr("Take back…"), self._ask)
        hint = label(tr("A wrong import can be taken back whole while nothing of it is posted or paid."), "muted")
        foot = row(hint, self.take_back)
        foot.setStretch(0, 1)
        self.summary = label(selectable=True)  # a cell cuts off the sums of several currencies
        self.setLayout(column(self.notice, column(self.grid, self.summary, foot, margin=16), gap=0))
        self.take_back.setVisible(session.has_role(Role.BOOKKEEPER))
        self._arm()

    def enter(self, place: str, case: str) -> None:
        self.refresh()

    def refresh(self) -> None:
        shown, history = self._stamp, self._session.workspace.log_reader

        def read(by: Person) -> tuple[int, list[Import] | None]:
            stamp = history.length()  # which every change moves
            return stamp, None if stamp == shown else self._imports.listing(by)

        self._session.ask(self, read, lambda found: self._show(*found), self.notice.fail)

    def _show(self, stamp: int, rows: list[Import] | None) -> None:
        if rows is None:
            return
        self._stamp, chosen = stamp, self.grid.chosen and self.grid.chosen.number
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
        def confirm(preview: tuple[Import, Consequences]) -> None:
            self._asking = False
            dialog = TakeBackDialog(self, self._session, *preview)
            dialog.taken_back.connect(lambda: self._taken_back(*preview))
            dialog.open()

        def refused(error: Exception) -> None:
            self._asking = False
            self.notice.fail(error)

        if not self._asking:  # a double click opens one dialog
            self._asking, number = True, self.grid.chosen.number
            self.notice.hide()
            self._session.ask(self, lambda by: self._imports.preview(by, number), confirm, refused)

    def _taken_back(self, found: Import, told: Consequences) -> None:
        self.notice.tell("warning" if told.unsure else "good", " ".join(words.taken_back(found, told)))
        self.grid.setFocus()
        self._session.changed.emit()
        # Invoices are free again or gone, and other statements' lines may have come in.
        (self._session.findChild(Matching) or Matching(self._session)).start()


def _columns() -> list[Column]:
    return [
        Column(tr("No."), lambda each: str(each.number)),
        Column(tr("Imported"), lambda each: f"{moment(each.at)} · {each.by}"),
        Column(tr("What the file holds"), words.what),
        Column(tr("Rows"), lambda each: str(each.rows), right=True),
        Column(tr("Period"), words.period),
        Column(tr("Amount"), words.sums, wide=True, right=True),
        Column(tr("Standing"), words.standing, tone=lambda each: "warning" if each.taken_back_at else ""),
    ]
