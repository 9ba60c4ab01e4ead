"""Posting: what would go into the ledger, the batches that wait or went, and the ways back."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from desktop.window.screens.payments.cancelling import CancelDialog
from desktop.window.screens.payments.offsetting import OffsetDialog
from desktop.window.session import Screen, Session
from desktop.window.widgets import controls
from desktop.window.widgets.case_text import moment
from desktop.window.widgets.controls import Banner, button, card, chip, clear, column, field, frame, label, row
from desktop.window.widgets.grid import Column, Grid
from desktop.window.widgets.import_changes import ChangesPane
from desktop.window.widgets.lists import Line, LineList
from desktop.window.widgets.saving import save_path
from desktop.window.widgets.signing import SigningDialog
from desktop.wording import N_, day, figure, money, tr
from desktop.wording import postings as words
from engine.api import payments
from engine.api.calls import Request
from engine.api.payments import PREVIEW, BatchPreview, BatchRow, BatchState, BatchView, Offset, PostingPage

LONGEST = 400
NAMED = 4
LEFT_OUT = N_(
    "{count} payment is left out until the cause is put right.",
    "{count} payments are left out until the cause is put right.",
)


def entry_columns(rows: Sequence[words.Row]) -> list[Column]:
    """One currency is named once, in the headings, which leaves the room to the names."""
    codes = {row.entry.currency for row in rows}
    write, unit = (figure, f", {min(codes)}") if len(codes) == 1 else (money, "")

    def side(sign: int) -> Callable[[words.Row], str]:
        return lambda row: write(abs(row.line.amount), row.entry.currency) if sign * row.line.amount > 0 else ""

    def about(row: words.Row) -> str:
        return " · ".join(filter(None, (row.item.payment, row.entry.memo)))

    return [
        Column(tr("Date"), lambda row: day(row.entry.date) if row.first else ""),
        Column(tr("Ledger entry"), lambda row: about(row) if row.first else row.line.memo, wide=True),
        Column(tr("Ledger account"), lambda row: row.account, wide=True),
        Column(tr("Debit") + unit, side(1), right=True),
        Column(tr("Credit") + unit, side(-1), right=True),
        Column(tr("By whom"), lambda row: row.who if row.first else "", tone=lambda row: "warning" * row.again),
    ]


def in_full(grid: Grid) -> QLabel:
    """The chosen line's words, which its cell may cut short."""
    made = label(role="muted", selectable=True)
    grid.picked.connect(lambda row: made.setText(" ".join(f"{row.entry.memo[:LONGEST]} → {row.where}".split())))
    grid.model().modelReset.connect(made.clear)
    return made


class BatchContent(QWidget):
    """A batch's entries, or what its import changes."""

    def __init__(self) -> None:
        super().__init__()
        self.grid = Grid(tr("Ledger entries"), (), tr("Nothing is ready to post. Matched payments appear here."))
        self.changes, self._remarks = ChangesPane(), label(role="muted", selectable=True)
        self._entries = frame(column(self.grid, in_full(self.grid), grow=self.grid))
        self._import = frame(column(self.changes, self._remarks, grow=self.changes))
        self.setLayout(column(self._entries, self._import))
        self._import.hide()

    def show_batch(self, shown: BatchView | BatchPreview | None, chosen: int | None = None) -> None:
        rows = words.rows(shown.items, shown) if shown else []
        self.grid.show_rows(rows, chosen, entry_columns(rows))
        changes = shown.changes if isinstance(shown, BatchView) else None
        self.changes.show_changes(changes)
        self._remarks.setText(" ".join(words.remarks(shown))[: 3 * LONGEST] if isinstance(shown, BatchView) else "")
        self._remarks.setVisible(bool(self._remarks.text()))
        self._entries.setVisible(not changes)
        self._import.setVisible(bool(changes))


class BatchDialog(SigningDialog):
    """A batch as its second signer reads it."""

    def __init__(self, parent: QWidget, session: Session, view: BatchView) -> None:
        super().__init__(parent, session, tr("Sign and post"))
        self.reason.setPlaceholderText(tr("Whoever prepared the batch will read it"))
        self.content, self.notes = BatchContent(), Banner()
        self.grid = self.content.grid
        head = label(f"{view.id} · {words.title(view.data)}", "title"), label(words.summary(view.data), "muted")
        means = tr("Your signature posts exactly these entries. After that they can be reversed, but never edited.")
        body = column(*head, label(means), self.notes, self.content, margin=16, grow=self.content)
        self._hold(frame(body), view.data.authors)
        self._show(view)

    def _show(self, view: BatchView) -> None:
        self._view, notes = view, "\n".join(words.notes(view))
        self.content.show_batch(view)
        self.notes.tell("warning", notes)
        for control in (self.approve, self.refuse):
            control.setEnabled("batch_approve" in view.actions)

    def _approval(self) -> Request[BatchView]:
        return payments.approve_batch(self._view.id, self._view.content)

    def _rejection(self, reason: str) -> Request[BatchView]:
        return payments.reject_batch(self._view.id, reason, self._view.content)

    def _read_again(self) -> None:
        self._session.ask(self, payments.batch(self._view.id), self._show, self.problem.fail)


class PostingTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._wanted, self._undoing = session, "", ""
        self.page: PostingPage | None = None
        self.buttons: dict[str, QPushButton] = {}
        self.list, self.notice, self.notes = LineList(tr("Batches"), 3), Banner("strip"), Banner()
        self.list.picked.connect(self._pick)
        self.title, self.summary = label(role="title"), label(role="muted", selectable=True)
        self.content, self._state, self._actions = BatchContent(), row(), row()
        self.grid = self.content.grid
        self.grid.picked.connect(lambda _: self.form.hide())
        self.reason = field(tr("What was wrong"), hint=tr("The approver will read it"))
        self._means = label()
        self.ask = button(tr("Send for signature"), self._undo, "danger")
        fields = controls.captioned(self.reason)
        cancel = button(tr("Cancel"), lambda: self.form.hide())
        self.form: QFrame = card(self._means, fields, row(controls.STRETCH, cancel, self.ask))
        self.form.hide()
        head = row(self.title, self._state, wide_first=True)
        self.credit = Banner()
        parts = head, self.summary, self.notes, self.credit, self.content, self.form, self._actions
        self._body = frame(column(*parts, margin=16, grow=self.content))
        self.setLayout(controls.list_and_pane(self.list, self.notice, self._body, width=230))

    def enter(self, place: str, case: str) -> None:
        self._wanted = case
        self.refresh()

    def refresh(self) -> None:
        def arrived(page: PostingPage | None) -> None:
            if page and wanted == self._wanted:
                self._wanted = page.key
                self._show(page)

        wanted, stamp = self._wanted, self.page.stamp if self.page and self.page.key == self._wanted else -1
        self._session.ask(self, payments.posting_page(wanted, stamp), arrived, self.notice.fail)

    def export(self, path: Path, batch: str | None = None) -> None:
        def saved(count: int) -> None:
            self.notice.tell("good", tr("{count} line exported.", "{count} lines exported.", count=count))

        self._session.ask(self, payments.export(path, batch=batch), saved, self.notice.fail)

    def _pick(self, key: str) -> None:
        self._wanted = key
        self.notice.hide()
        self.form.hide()
        self.refresh()

    def _show(self, page: PostingPage) -> None:
        same = self.page and self.page.key == page.key and self.grid.chosen is not None
        self.page = page
        ready = tr("{count} matched payment", "{count} matched payments", count=page.ready)
        self.list.show_lines([Line(PREVIEW, tr("Ready to post"), "", ready), *map(_line, page.batches)], page.key)
        self.content.show_batch(page.batch or page.preview, self.grid.currentIndex().row() if same else None)
        self._offer_credit(page.offsets)
        clear(self._state)
        self.buttons = dict(self._offers(page))
        controls.refill(self._actions, [controls.STRETCH, *self.buttons.values()])
        if case := page.batch:
            self._state.addWidget(chip(*words.state(case.state)))
            signed = f" {tr('Signed by {name}.', name=case.data.decided_by)}" if "export" in case.actions else ""
            tone = "error" if case.state == BatchState.UNVERIFIED else "warning"
            title, summary = f"{case.id} · {words.title(case.data)}", words.summary(case.data) + signed
            self._tell(title, summary, tone, *words.notes(case))
        elif preview := page.preview:
            notes = [words.posted_before(len(preview.again))] if preview.again else []
            notes += words.postponed(preview.items)
            if left := preview.left_out:
                notes += [tr(LEFT_OUT, count=len(left)), *map(words.left_out, left[:NAMED])]
            title = tr(words.TITLES["post"], count=len(preview.items))
            self._tell(title, words.sums(preview.totals), "warning", *notes)

    def _offer_credit(self, offsets: Sequence[Offset]) -> None:
        names = list(dict.fromkeys(each.document.party[:60] for each in offsets))
        told = tr(
            "An advance or a credit note can be set against a debt: {names}.",
            names=", ".join(names[:NAMED]) + "…" * (len(names) > NAMED),
        )
        ask = partial(OffsetDialog, self, self._session, offsets, lambda made: self._pick(made.id))
        buttons = [button(tr("Apply credit…"), ask)] if self._session.may(payments.apply_credit) else []
        self.credit.tell("info", told if names else "", *buttons)

    def _tell(self, title: str, summary: str, tone: str, *notes: str) -> None:
        self.title.setText(title)
        self.summary.setText(summary)
        self.notes.tell(tone, "\n".join(notes))

    def _offers(self, page: PostingPage) -> Iterator[tuple[str, QPushButton]]:
        may, case = self._session.may, page.batch
        if not case:
            yield "export", button(tr("Export the ledger…"), self._choose_file)
            if may(payments.cancel_invoice):
                cancel = partial(CancelDialog, self, self._session, lambda made: self._pick(made.id))
                yield "cancel", button(tr("Cancel an invoice or a bill…"), cancel)
            if may(payments.prepare) and page.preview and page.preview.items:
                prepare = partial(self._act, payments.prepare(page.preview.digest))
                yield "prepare", button(tr("Send for signature"), prepare, "primary")
            return
        if "export" in case.actions:
            yield "export", button(tr("Export this batch…"), partial(self._choose_file, case.id))
        if "reverse" in case.actions and may(payments.reverse):
            yield "reverse", button(tr("Reverse the payment…"), self._offer_reversing)
        if "undo" in case.actions and may(payments.reverse) and not case.reversed_by:
            means = tr("Once signed, all that {case} posted is reversed in the books.", case=case.id)
            yield "undo", button(tr("Reverse the batch…"), partial(self._offer, case.id, means))
        if "recheck" in case.actions and may(payments.recheck):
            yield "recheck", button(tr("Read back again"), partial(self._act, payments.recheck(case.id)))
        if "batch_withdraw" in case.actions and may(payments.withdraw):
            yield "withdraw", button(tr("Withdraw the batch"), partial(self._act, payments.withdraw(case.id)))
        if "batch_approve" in case.actions:
            yield "sign", button(tr("Read and sign…"), lambda: BatchDialog(self, self._session, case).open(), "primary")

    def _offer_reversing(self) -> None:
        if case := self.grid.chosen and self.grid.chosen.item.payment:
            self._offer(case, tr("Once signed, {case} is reversed in the books and returns to review.", case=case))
        else:
            self.notice.tell("info", tr("Choose a line of the payment in the table first."))

    def _offer(self, payment: str, means: str) -> None:
        self._undoing = payment
        self._means.setText(means)
        self.notice.hide()
        self.form.show()
        self.reason.setFocus()

    def _undo(self) -> None:
        self._act(payments.reverse(self._undoing, self.reason.text()))

    def _act(self, call: Request[BatchRow]) -> None:
        def done(case: BatchRow) -> None:
            self._body.setEnabled(True)
            self.reason.clear()
            self._pick(case.id)

        def failed(error: Exception) -> None:
            self._body.setEnabled(True)
            self.notice.fail(error)
            self.refresh()

        self.list.setFocus()  # the pressed button is about to go
        self._body.setEnabled(False)
        self._session.ask(self, call, done, failed)

    def _choose_file(self, batch: str | None = None) -> None:
        start = f"postings-{batch}" if batch else "postings"
        if path := save_path(self, tr("Export postings"), start, ["xlsx", "csv"]):
            self.export(path, batch)


def _line(case: BatchRow) -> Line:
    tags = (words.state(case.state),)
    return Line(case.id, f"{case.id} · {case.created_by}", moment(case.created_at), words.title(case.data), tags)
