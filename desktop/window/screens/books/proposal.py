"""A close as its preparer and its second signer read it."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from desktop.window.screens.books.rows import RowsDialog
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, captioned, column, field, frame, label, row, scrolling
from desktop.window.widgets.grid import ROW, Column, Grid
from desktop.window.widgets.signing import SigningDialog
from desktop.wording import N_, figure, money, standing, tr, translate_message
from desktop.wording import closes as words
from engine.api import cases
from engine.api.books import BalanceChange, CloseItem, CloseState, CloseView
from engine.api.calls import Request

LONGEST = 500
CHANGES_IN_SIGHT = 5
REOPENING_HEIGHT = 400
GRAVE = (CloseState.VOID, CloseState.UNVERIFIED, CloseState.LAPSED, CloseState.UNREPORTED)


@dataclass(frozen=True)
class Point:
    """An item of the proposal, or, with no `item`, a statement line that is not posted."""

    number: int
    action: str
    found: str
    amount: str
    remedy: str
    item: CloseItem | None = None
    route: str = ""

    @property
    def tone(self) -> str:
        return "" if self.item and self.item.entry and not self.item.left_out else "warning"


def points(view: CloseView) -> list[Point]:
    found = []
    for number, item in enumerate(view.close.items, 1):
        told = words.action(item), words.found(item), words.amount(item), words.remedy(item, view.accounts)
        found.append(Point(number, *told, item, words.route(item, view.accounts)))
    post = tr("Post it in Payments first. After the close it is booked on the first open day.")
    return found + [
        Point(0, tr("Not posted"), words.unposted(e), translate_message(e.amount), post) for e in view.unposted
    ]


class Proposal(QWidget):
    """`tools` holds buttons for the chosen item."""

    rows_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._case = ""
        self.bank, self.notes, self.detail, self.tools = Banner(), Banner(), label(selectable=True), row()
        self.items = Grid(
            tr("What the scan found"),
            [
                Column("№", lambda point: str(point.number or "")),
                Column(tr("Adjustment"), lambda point: point.action, tone=lambda point: point.tone),
                Column(tr("What the scan found"), lambda point: point.found, wide=True),
                Column(tr("Debit / credit"), lambda point: point.route, wide=True),
                Column(tr("Amount"), lambda point: point.amount, right=True),
            ],
        )
        self.items.empty_text = tr("The scan found nothing to adjust.")
        self.items.picked.connect(self._describe)
        self.items.opened.connect(self._open)
        self.changes = Grid(tr("Before and after"), ())
        self.changes.opened.connect(lambda change: self.rows_wanted.emit(change.now))
        for grid in (self.items, self.changes):
            grid.setToolTip(tr("Double-click a line, or press Enter, to see its ledger rows."))
            grid.setMinimumHeight(3 * ROW)
        self.items.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)  # it takes what is left
        self._tables = frame(column(self.items, self.detail, self.tools, self.changes, grow=self.items))
        layout = column(self.bank, self.notes, self._tables, STRETCH)
        layout.setStretch(2, 100)
        self.setLayout(column(scrolling(layout)))  # many bank accounts must not push the buttons out of sight

    def show_close(self, view: CloseView, *buttons: QPushButton) -> None:
        """The buttons go beside its notes."""
        close, notes = view.close, "\n".join(words.notes(view))
        stands = "\n".join(f"• {each}" for each in words.with_the_bank(close))
        self.bank.tell(standing.tone(close.standing) if close.standing else "info", stands)
        self.notes.tell("error" if view.state in GRAVE else "warning", notes, *buttons)
        self._tables.setVisible(close.purpose == "close")
        place, self._case = self.items.currentIndex().row() if self._case == view.id else 0, view.id
        self.items.show_rows(points(view), max(place, 0))
        self._describe(self.items.chosen)
        # The profit leads, so that it is in sight however many accounts follow.
        self.changes.show_rows(view.changes[-1:] + view.changes[:-1], columns=_columns(close.currency))
        header = self.changes.horizontalHeader().sizeHint().height()
        self.changes.setMaximumHeight(header + ROW * max(min(len(view.changes), CHANGES_IN_SIGHT), 2) + 4)

    def _describe(self, point: Point | None) -> None:
        self.detail.setText(f"{point.found[:LONGEST]}\n{point.remedy[:LONGEST]}" if point else "")
        self.detail.setVisible(point is not None)

    def _open(self, point: Point) -> None:
        if point.item and (figures := point.item.fault.sighting.figures):
            self.rows_wanted.emit(figures.get("both") or figures["amount"])


def _columns(currency: str) -> list[Column]:
    def difference(change: BalanceChange) -> str:
        moved = change.after - change.before
        return ("+" if moved > 0 else "") + figure(moved, currency)

    return [
        Column(tr("Before and after"), words.account_of, wide=True),
        Column(tr("Before"), lambda change: money(change.before, currency), right=True),
        Column(tr("Difference"), difference, right=True),
        Column(tr("After"), lambda change: money(change.after, currency), right=True),
    ]


class CloseDialog(SigningDialog):
    """It follows the case while it is open, so that nobody types a password for a proposal that is void."""

    def __init__(self, parent: QWidget, session: Session, view: CloseView) -> None:
        close = view.close
        super().__init__(parent, session, tr("Sign and close") if close.purpose == "close" else tr("Sign and reopen"))
        self._view = view
        self.proposal, self._summary, self._means = Proposal(), label(role="muted"), label()
        self.proposal.rows_wanted.connect(RowsDialog(self, session).show_figure)
        title = label(f"{view.id} · {words.title(close)}", "title")
        self.why = field(
            tr("Why you sign, though the books do not tie to the bank"),
            hint=tr("The report's first page will quote it"),
        )
        self._why = frame(column(captioned(self.why), margin=(0, 8, 0, 0)))
        body = column(title, self._summary, self._means, self.proposal, self._why, gap=6, margin=16, grow=self.proposal)
        self._hold(frame(body), close.authors)
        if close.purpose == "reopen":
            self.resize(self.width(), REOPENING_HEIGHT)
        self.reason.setPlaceholderText(tr("Whoever prepared it will read it"))
        self._show(view)
        session.changed.connect(self._read_again)
        self._read_again()

    def _show(self, view: CloseView) -> None:
        if view.content != self._view.content:
            self.password.clear()
            said = N_("{case} was edited, or the statements changed, after you read it. Read it again, then decide.")
            self.problem.tell("warning", tr(said, case=view.id) if view.state == CloseState.WAITING else "")
        self._view = view
        self._summary.setText(f"{words.state(view)}. {words.summary(view.close)}")
        self._means.setText(words.meaning(view))
        self._means.setVisible(view.state == CloseState.WAITING)
        self.proposal.show_close(view)
        self._why.setVisible(self._needs_reason)
        for control in (self.name, self.password, self.reason, self.approve, self.refuse):
            control.setEnabled(view.state == CloseState.WAITING)

    @property
    def _needs_reason(self) -> bool:
        stands = self._view.close.standing
        return bool(stands and stands.needs_reason and self._view.state == CloseState.WAITING)

    def _accept(self) -> None:
        if self._needs_reason and not self.why.text().strip():  # before the password is spent
            self.problem.tell("error", tr("Say why you sign, or leave it until the books tie to the bank."))
            self.why.setFocus()
        else:
            super()._accept()

    def _approval(self) -> Request[object]:
        return cases.approve(self._view.id, self._view.content, self.why.text() if self._needs_reason else "")

    def _rejection(self, reason: str) -> Request[object]:
        return cases.reject(self._view.id, reason, self._view.content)

    def _read_again(self) -> None:
        def arrived(view: object) -> None:
            if isinstance(view, CloseView) and view != self._view:
                self._show(view)

        if not self.sending:
            self._session.ask(self, cases.view(self._view.id), arrived, self.problem.fail)
