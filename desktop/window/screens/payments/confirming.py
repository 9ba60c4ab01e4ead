"""The proposals that leave no doubt, in one list that one key confirms."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button, column, label, row, shortcut
from desktop.window.widgets.forms import Dialog
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import booking as words
from desktop.wording import day, matches, money, tr
from engine.api import booking, payments
from engine.api.booking import Confirmed, SureLine
from engine.api.payments import titled


class ConfirmDialog(Dialog):
    """Its list is never refreshed: what is confirmed is what was seen."""

    def __init__(
        self, parent: QWidget, session: Session, lines: Sequence[SureLine], done: Callable[[Confirmed], object]
    ) -> None:
        super().__init__(parent, tr("Confirm the sure proposals"))
        self._session, self._done, self._unticked, self.problem = session, done, set[str](), Banner()
        columns = (
            Column("", lambda line: "☐" if line.id in self._unticked else "☑"),
            Column(tr("Date"), lambda line: day(line.movement.date)),
            Column(tr("Payment"), lambda line: payments.describe(line.movement), wide=True),
            Column(tr("Amount"), lambda line: money(line.movement.amount, line.movement.currency), right=True),
            Column(
                tr("Goes to"),
                lambda line: words.books_to(line.proposal.match, titled(line.proposal.match.account, line.account)),
                wide=True,
            ),
            Column(tr("Proposed by"), words.ground),
        )
        self.grid, self.total, self.why = Grid(self.windowTitle(), columns), label(role="strong"), label(role="small")
        self.grid.show_rows(lines, 0)
        self.grid.clicked.connect(self._clicked)
        self.grid.picked.connect(lambda _: self._add_up())
        self.confirm = button(f"{tr('Confirm')}   Enter", self._confirm, "primary")
        for pressed, act in ((["Return", "Enter"], self._confirm), (["Space"], self._tick)):
            shortcut(self.grid, pressed, act).setContext(Qt.ShortcutContext.WidgetShortcut)
        about = label(
            tr("Each is recorded as your decision, and can be undone. Nothing is posted until an approver signs."),
            "muted",
        )
        keys = label(tr("↑ ↓ choose  ·  Space unticks a line"), "small")
        foot = row(keys, button(tr("Cancel"), self.reject), self.confirm, wide_first=True)
        head = column(label(self.windowTitle(), "title"), about, gap=2)
        self.setLayout(column(head, self.grid, self.why, self.total, self.problem, foot, margin=18, grow=self.grid))
        self.resize(1120, 620)
        self._add_up()
        self.open()
        self.grid.setFocus()

    @property
    def ticked(self) -> list[SureLine]:
        return [line for line in self.grid.rows if line.id not in self._unticked]

    def _clicked(self, cell: QModelIndex) -> None:
        if not cell.column():
            self._tick()

    def _tick(self) -> None:
        if self.grid.chosen and not self.sending:
            self._unticked ^= {self.grid.chosen.id}
            self.grid.viewport().update()
            self._add_up()

    def _add_up(self) -> None:
        line = self.grid.chosen
        self.why.setText(
            f"{line.id}  {payments.describe(line.movement)[:300]}\n{matches.why(line.proposal)}" if line else ""
        )
        self.total.setText(words.total(self.ticked))
        self.confirm.setEnabled(bool(self.ticked) and not self.sending)

    def _confirm(self) -> None:
        if self.confirm.isEnabled():
            self.sending = True
            self.problem.tell("plain", tr("Working…"))
            self._add_up()
            self._session.ask(
                self, booking.confirm({line.id: line.content for line in self.ticked}), self._ended, self._ended
            )

    def _ended(self, outcome: Confirmed | Exception) -> None:
        self.sending = False
        if isinstance(outcome, Exception):
            self.problem.fail(outcome)
            self._add_up()
        else:
            self.accept()
            self._done(outcome)
