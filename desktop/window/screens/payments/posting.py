"""Posting: what would go into the ledger, the batches that wait or went, and the ways back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QPushButton

from desktop.window.screens.payments.batch_signing import BatchDialog, Read, entries_grid, in_full, read_batch
from desktop.window.session import Screen, Session
from desktop.window.widgets.case_text import moment
from desktop.window.widgets.controls import (
    STRETCH,
    Banner,
    button,
    captioned,
    card,
    chip,
    clear,
    column,
    field,
    frame,
    label,
    list_and_pane,
    row,
)
from desktop.window.widgets.lists import Line, LineList
from desktop.window.widgets.saving import save_path
from desktop.wording import postings as words
from desktop.wording.i18n import tr
from engine.base.person import Person, Role
from engine.core.workflow.definition import Case
from engine.payments.batches.builder import Preview
from engine.payments.batches.data import WAITING, Batch

PREVIEW = "preview"
LISTED, NAMED = 200, 4
POSTED = ("verified", "unverified")
TONES = {WAITING: "warning", "posted": "info", "verified": "good", "unverified": "error"}


@dataclass(frozen=True)
class Page:
    key: str
    stamp: int  # the audit log's length, which every change moves
    batches: list[Case[Batch]]
    ready: int
    rows: list[words.Row]
    preview: Preview | None = None
    read: Read | None = None


class PostingTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._batches = session, session.workspace.batches
        self._wanted, self._undoing = "", ""
        self.page: Page | None = None
        self.buttons: dict[str, QPushButton] = {}
        self.list, self.notice, self.notes = LineList(tr("Batches"), 3), Banner(), Banner()
        self.list.picked.connect(self._pick)
        self.notice.setProperty("role", "strip")
        self.title, self.summary = label(role="title"), label(role="muted", selectable=True)
        self.grid, self._state, self._actions = entries_grid(), row(), row()
        self.grid.picked.connect(lambda _: self.form.hide())
        self.number, self.reason = (
            field(tr("Invoice number")),
            field(tr("What was wrong"), hint=tr("The approver will read it")),
        )
        self._means, self._number = label(), frame(captioned(self.number))
        self.ask = button(tr("Send for signature"), self._undo, "danger")
        fields = row(self._number, captioned(self.reason))
        fields.setStretch(1, 1)
        self.form: QFrame = card(
            self._means, fields, row(STRETCH, button(tr("Cancel"), lambda: self.form.hide()), self.ask)
        )
        self.form.hide()
        head = row(self.title, self._state)
        head.setStretch(0, 1)
        self._body = frame(
            column(head, self.summary, self.notes, self.grid, in_full(self.grid), self.form, self._actions, margin=16)
        )
        self.setLayout(list_and_pane(self.list, self.notice, self._body))

    def enter(self, place: str, case: str) -> None:
        self._wanted = case
        self.refresh()

    def refresh(self) -> None:
        wanted, shown, workspace = self._wanted, self.page, self._session.workspace

        def read(by: Person) -> Page:
            stamp, key = workspace.log_reader.length(), wanted or min(self._batches.to_sign(by), default=PREVIEW)
            if shown and (shown.key, shown.stamp) == (key, stamp):
                return shown
            about = key, stamp, self._batches.listing(by, LISTED), self._batches.ready(by)
            if key != PREVIEW:
                found = read_batch(workspace, by, key)
                return Page(*about, found.rows, read=found)
            preview, accounts = self._batches.preview(by), workspace.financial_statements.view(by).account_names()
            return Page(*about, words.rows(preview.items, accounts, preview.again), preview)

        def arrived(page: Page) -> None:
            if wanted == self._wanted:
                self._wanted = page.key
                if page is not self.page:
                    self._show(page)

        self._session.ask(self, read, arrived, self.notice.fail)

    def export(self, path: Path, batch: str | None = None) -> None:
        def saved(count: int) -> None:
            self.notice.tell("good", tr("Lines exported: {count}.", count=count))

        self._session.ask(self, lambda by: self._batches.export(by, path, batch=batch), saved, self.notice.fail)

    def _pick(self, key: str) -> None:
        self._wanted = key
        self.notice.hide()
        self.form.hide()
        self.refresh()

    def _show(self, page: Page) -> None:
        same = self.page and self.page.key == page.key and self.grid.chosen is not None
        self.page = page
        first = Line(PREVIEW, tr("Ready to post"), "", tr("Matched payments: {count}", count=page.ready))
        self.list.show_lines([first, *map(_line, page.batches)], page.key)
        self.grid.show_rows(page.rows, self.grid.currentIndex().row() if same else None)
        clear(self._state)
        clear(self._actions)
        self.buttons = dict(self._offers(page))
        self._actions.addStretch(1)
        for each in self.buttons.values():
            self._actions.addWidget(each)
        if page.read:
            case = page.read.view.case
            self._state.addWidget(chip(words.state(case), TONES.get(case.state, "plain")))
            signed = f" {tr('Signed by {name}.', name=case.data.decided_by)}" if case.state in POSTED else ""
            tone = "error" if case.state == "unverified" else "warning"
            self._tell(
                f"{case.id} · {words.title(case.data)}", words.summary(case.data) + signed, tone, *words.notes(case)
            )
        elif preview := page.preview:
            notes = [words.posted_before(len(preview.again))] if preview.again else []
            if left := preview.left_out:
                notes.append(tr("Left out until the cause is put right: {count}.", count=len(left)))
                notes += map(words.left_out, left[:NAMED])
            self._tell(
                tr(words.TITLES["post"], count=len(preview.items)), words.sums(preview.totals), "warning", *notes
            )

    def _tell(self, title: str, summary: str, tone: str, *notes: str) -> None:
        self.title.setText(title)
        self.summary.setText(summary)
        self.notes.tell(tone, "\n".join(notes))
        self.notes.setVisible(bool(notes))

    def _offers(self, page: Page) -> Iterator[tuple[str, QPushButton]]:
        drafts, batches = self._session.has_role(Role.BOOKKEEPER), self._batches
        if not page.read:
            yield "export", button(tr("Export the ledger…"), self._choose_file)
            if drafts:
                yield "cancel", button(tr("Cancel an invoice…"), self._offer_cancelling)
            if drafts and (preview := page.preview) and preview.items:
                prepare = partial(self._act, lambda by: batches.prepare(by, preview.digest))
                yield "prepare", button(tr("Send for signature"), prepare, "primary")
            return
        case = page.read.view.case
        if case.state in POSTED:
            yield "export", button(tr("Export this batch…"), partial(self._choose_file, case.id))
            if drafts and case.data.purpose == "post":
                yield "reverse", button(tr("Reverse the payment…"), self._offer_reversing)
        if case.state in ("posted", "unverified") and self._session.has_role(Role.BOOKKEEPER, Role.APPROVER):
            yield "recheck", button(tr("Read back again"), partial(self._act, lambda by: batches.recheck(by, case.id)))
        if case.state == WAITING:
            if drafts:
                withdraw = partial(self._act, lambda by: batches.withdraw(by, case.id))
                yield "withdraw", button(tr("Withdraw the batch"), withdraw)
            yield "sign", button(tr("Read and sign…"), partial(self._sign, page.read), "primary")

    def _sign(self, read: Read) -> None:
        BatchDialog(self, self._session, read).open()

    def _offer_cancelling(self) -> None:
        means = tr("Once signed, the invoice is reversed in the books, and a corrected one can take its number.")
        self._offer("", means)

    def _offer_reversing(self) -> None:
        if chosen := self.grid.chosen:
            payment = chosen.item.payment
            self._offer(
                payment, tr("Once signed, {case} is reversed in the books and returns to review.", case=payment)
            )
        else:
            self.notice.tell("info", tr("Choose a line of the payment in the table first."))

    def _offer(self, payment: str, means: str) -> None:
        self._undoing = payment
        self._means.setText(means)
        self._number.setVisible(not payment)
        self.notice.hide()
        self.form.show()
        (self.reason if payment else self.number).setFocus()

    def _undo(self) -> None:
        payment, number, reason, batches = self._undoing, self.number.text(), self.reason.text(), self._batches
        if payment:
            self._act(lambda by: batches.reverse(by, payment, reason))
        else:
            measures = self._session.workspace.financial_statements
            self._act(lambda by: batches.cancel(by, measures.view(by).invoice(number).id, reason))

    def _act(self, call: Callable[[Person], Case[Batch]]) -> None:
        def done(case: Case[Batch]) -> None:
            self._body.setEnabled(True)
            self.number.clear()
            self.reason.clear()
            self._pick(case.id)
            self._session.changed.emit()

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


def _line(case: Case[Batch]) -> Line:
    tag = words.state(case), TONES.get(case.state, "plain")
    return Line(case.id, f"{case.id} · {case.created_by}", moment(case.created_at), words.title(case.data), (tag,))
