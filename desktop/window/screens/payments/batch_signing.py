"""A batch as its second signer reads it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QLabel, QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, column, frame, label
from desktop.window.widgets.grid import Column, Grid
from desktop.window.widgets.signing import SigningDialog
from desktop.wording import postings as words
from desktop.wording.figures import day, money
from desktop.wording.i18n import tr
from engine.base.person import Person
from engine.payments.batches.data import WAITING
from engine.payments.batches.service import BatchView
from engine.workspace import Workspace

LONGEST = 400


@dataclass(frozen=True)
class Read:
    view: BatchView
    rows: list[words.Row]


def read_batch(workspace: Workspace, by: Person, case_id: str) -> Read:
    view = workspace.batches.view(by, case_id)
    return Read(view, words.rows(view.items, view.accounts, view.again))


def entries_grid() -> Grid:
    def side(sign: int) -> Callable[[words.Row], str]:
        return lambda row: money(abs(row.line.amount), row.entry.currency) if sign * row.line.amount > 0 else ""

    def about(row: words.Row) -> str:
        return " · ".join(filter(None, (row.item.payment, row.entry.memo)))

    made = Grid(
        tr("Ledger entries"),
        [
            Column(tr("Date"), lambda row: day(row.entry.date) if row.first else ""),
            Column(tr("Ledger entry"), lambda row: about(row) if row.first else row.line.memo, wide=True),
            Column(tr("Ledger account"), lambda row: row.account),
            Column(tr("Debit"), side(1), right=True),
            Column(tr("Credit"), side(-1), right=True),
            Column(tr("Matched by"), lambda row: row.who if row.first else "", tone=lambda row: "warning" * row.again),
        ],
    )
    made.empty_text = tr("Nothing is ready to post. Matched payments appear here.")
    return made


def in_full(grid: Grid) -> QLabel:
    """The chosen line's words, which its cell may cut short."""
    made = label(role="muted", selectable=True)
    grid.picked.connect(lambda row: made.setText(" ".join(f"{row.entry.memo[:LONGEST]} → {row.where}".split())))
    grid.model().modelReset.connect(made.clear)
    return made


class BatchDialog(SigningDialog):
    def __init__(self, parent: QWidget, session: Session, read: Read) -> None:
        super().__init__(parent, session, tr("Sign and post"))
        self._batches, self._view, case = session.workspace.batches, read.view, read.view.case
        self.reason.setPlaceholderText(tr("Whoever prepared the batch will read it"))
        self.grid, self.notes = entries_grid(), Banner()
        title = label(f"{case.id} · {words.title(case.data)}", "title")
        means = label(
            tr("Your signature posts exactly these entries. After that they can be reversed, but never edited.")
        )
        body = column(
            title, label(words.summary(case.data), "muted"), means, self.notes, self.grid, in_full(self.grid), margin=16
        )
        self._hold(frame(body), case.data.authors)
        self._show(read)

    def _show(self, read: Read) -> None:
        self._view, notes = read.view, "\n".join(words.notes(read.view.case))
        self.grid.show_rows(read.rows)
        self.notes.tell("warning", notes)
        self.notes.setVisible(bool(notes))
        for control in (self.approve, self.refuse):
            control.setEnabled(read.view.case.state == WAITING)

    def _approval(self) -> Callable[[Person], object]:
        return partial(self._batches.approve, case_id=self._view.case.id, seen=self._view.content)

    def _rejection(self, reason: str) -> Callable[[Person], object]:
        return partial(self._batches.reject, case_id=self._view.case.id, reason=reason, seen=self._view.content)

    def _read_again(self) -> None:
        read = partial(read_batch, self._session.workspace, case_id=self._view.case.id)
        self._session.ask(self, read, self._show, self.problem.fail)
