"""A batch as its second signer reads it."""

from collections.abc import Callable

from PySide6.QtWidgets import QLabel, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, column, frame, label
from desktop.window.widgets.grid import Column, Grid
from desktop.window.widgets.signing import SigningDialog
from desktop.wording import day, money, tr
from desktop.wording import postings as words
from engine.api import payments
from engine.api.calls import Request
from engine.api.payments import BatchView

LONGEST = 400


def entries_grid() -> Grid:
    def side(sign: int) -> Callable[[words.Row], str]:
        return lambda row: money(abs(row.line.amount), row.entry.currency) if sign * row.line.amount > 0 else ""

    def about(row: words.Row) -> str:
        return " · ".join(filter(None, (row.item.payment, row.entry.memo)))

    return Grid(
        tr("Ledger entries"),
        [
            Column(tr("Date"), lambda row: day(row.entry.date) if row.first else ""),
            Column(tr("Ledger entry"), lambda row: about(row) if row.first else row.line.memo, wide=True),
            Column(tr("Ledger account"), lambda row: row.account),
            Column(tr("Debit"), side(1), right=True),
            Column(tr("Credit"), side(-1), right=True),
            Column(tr("Matched by"), lambda row: row.who if row.first else "", tone=lambda row: "warning" * row.again),
        ],
        tr("Nothing is ready to post. Matched payments appear here."),
    )


def in_full(grid: Grid) -> QLabel:
    """The chosen line's words, which its cell may cut short."""
    made = label(role="muted", selectable=True)
    grid.picked.connect(lambda row: made.setText(" ".join(f"{row.entry.memo[:LONGEST]} → {row.where}".split())))
    grid.model().modelReset.connect(made.clear)
    return made


class BatchDialog(SigningDialog):
    def __init__(self, parent: QWidget, session: Session, view: BatchView) -> None:
        super().__init__(parent, session, tr("Sign and post"))
        self.reason.setPlaceholderText(tr("Whoever prepared the batch will read it"))
        self.grid, self.notes = entries_grid(), Banner()
        head = label(f"{view.id} · {words.title(view.data)}", "title"), label(words.summary(view.data), "muted")
        means = tr("Your signature posts exactly these entries. After that they can be reversed, but never edited.")
        body = column(*head, label(means), self.notes, self.grid, in_full(self.grid), margin=16)
        self._hold(frame(body), view.data.authors)
        self._show(view)

    def _show(self, view: BatchView) -> None:
        self._view, notes = view, "\n".join(words.notes(view))
        self.grid.show_rows(words.rows(view.items, view))
        self.notes.tell("warning", notes)
        for control in (self.approve, self.refuse):
            control.setEnabled("batch_approve" in view.actions)

    def _approval(self) -> Request[BatchView]:
        return payments.approve_batch(self._view.id, self._view.content)

    def _rejection(self, reason: str) -> Request[BatchView]:
        return payments.reject_batch(self._view.id, reason, self._view.content)

    def _read_again(self) -> None:
        self._session.ask(self, payments.batch(self._view.id), self._show, self.problem.fail)
