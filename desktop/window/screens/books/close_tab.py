"""Month-end close: the months, the proposal of the chosen one, and what can be done with it."""

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPushButton, QWidget

from desktop.reports.books import export
from desktop.window.screens.books.proposal import GRAVE, CloseDialog, Proposal
from desktop.window.screens.books.rows import RowsDialog
from desktop.window.session import Screen, Session
from desktop.window.widgets import controls
from desktop.window.widgets.controls import STRETCH, Banner, button, card, choice, clear, column, field, label, row
from desktop.window.widgets.lists import Line, LineList
from desktop.window.widgets.saving import save_path
from desktop.wording import closes as words
from desktop.wording import month_name, tr
from engine.api import EngineError, books
from engine.api.books import ClosePage, CloseState, CloseView, MonthState
from engine.api.calls import Request

TONES = {CloseState.WAITING: "warning", CloseState.POSTED: "info", CloseState.LOCKED: "info", CloseState.CLOSED: "good"}
TONES |= dict.fromkeys(GRAVE, "error")
ORDER = list(words.TYPES)


class CloseTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._wanted = session, ""
        self.page: ClosePage | None = None
        self.list, self.notice, self.proposal = LineList(tr("Months"), 2), Banner("strip"), Proposal()
        self.list.picked.connect(self._pick)
        self.title, self.summary = label(role="title"), label(role="muted", selectable=True)
        self._state, self._actions = row(), row()
        self.rows = RowsDialog(self, session)
        self.proposal.rows_wanted.connect(self.rows.show_figure)
        self.proposal.items.picked.connect(lambda _: self._offer_edits())
        self.account, self._toggle = choice(tr("Move to the account"), {}), button("", self._leave_out)
        self.account.setPlaceholderText(tr("Move to the account…"))
        self.account.setSizeAdjustPolicy(self.account.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.account.setMinimumContentsLength(28)
        self._move = button(tr("Move it"), lambda: self._adjust(self.account.currentData()))
        self.account.currentIndexChanged.connect(lambda place: self._move.setEnabled(place >= 0))
        self.proposal.tools.addLayout(row(self._toggle, self.account, self._move, STRETCH))
        self.reason = field(tr("Why reopen the month"), hint=tr("The approver will read it"))
        ask, cancel = button(tr("Send for signature"), self._reopen, "danger"), button(tr("Cancel"), self._hide_form)
        self.form = card(controls.captioned(self.reason), row(STRETCH, cancel, ask))
        self.form.hide()
        head = row(self.title, self._state, wide_first=True)
        body = column(head, self.summary, self.proposal, STRETCH, self.form, self._actions, margin=16)
        body.setStretch(2, 100)
        self._body = controls.frame(body)
        self.setLayout(controls.list_and_pane(self.list, self.notice, self._body))

    def enter(self, place: str, case: str) -> None:
        self._wanted = case
        self.refresh()

    def refresh(self) -> None:
        wanted = self._wanted

        def arrived(page: ClosePage) -> None:
            if wanted == self._wanted:
                self._wanted = page.month.name if page.month else ""
                if page != self.page:
                    self._show(page)

        self._session.ask(self, books.close_page(wanted), arrived, self.notice.fail)

    def save(self, path: Path) -> None:
        assert self.page and self.page.month

        def write(report: books.ManagementReport) -> None:
            try:
                self._session.ask(self, export(report, path), saved, self.notice.fail)
            except EngineError as error:  # a machine without fonts
                self.notice.fail(error)

        def saved(_: object) -> None:
            self.notice.tell("good", tr("The management report is in {file}.", file=path.name))

        self._session.ask(self, books.report(self.page.month.first), write, self.notice.fail)

    def _pick(self, key: str) -> None:
        self._wanted = key
        self.notice.hide()
        self._hide_form()
        self.refresh()

    def _hide_form(self) -> None:
        self.form.hide()
        self.reason.clear()

    def _show(self, page: ClosePage) -> None:
        self.page, month, view = page, page.month, page.view
        self.list.show_lines([*map(_line, page.months)], month.name if month else "")
        clear(self._state)
        controls.refill(self._actions, [STRETCH, *(self._offers(page.offers, month, view) if month else ())])
        self.proposal.setVisible(view is not None)
        if not month:
            self.title.setText(tr("Month-end close"))
            self.summary.setText(tr("The books are empty. Import invoices or a journal, and their months appear here."))
            return
        tone = TONES.get(view.state, "plain") if view else "plain"
        self._state.addWidget(controls.chip(words.month_state(month), tone))
        if not view:
            self.title.setText(month_name(month.first))
            about = tr(
                "A close scans the month and proposes adjustments. Nothing is posted or locked until a second person"
                " signs it."
            )
            self.summary.setText(words.locked_by(month.locked_by) if month.locked_by else "" if month.locked else about)
            return
        self.title.setText(f"{view.id} · {words.title(view.close)}")
        summary = [words.summary(view.close)]
        if refused := month.refused:
            summary.append(tr("{name} refused to reopen it: {reason}", name=refused[0], reason=refused[1]))
        self.summary.setText(" ".join(summary))
        entries = partial(self.rows.show_entries, view.drift, tr("Changed since"))
        self.proposal.show_close(view, *([button(tr("Show the entries"), entries)] if view.drift else []))
        self._offer_edits()

    def _offers(self, offers: Collection[str], month: MonthState, view: CloseView | None) -> Iterator[QPushButton]:
        if view and "withdraw" in offers:
            yield button(tr("Withdraw"), partial(self._act, books.withdraw_close(view.id, view.content)))
        if view and "sign" in offers:
            yield button(tr("Read and sign…"), lambda: CloseDialog(self, self._session, view).open(), "primary")
        if "reopen" in offers:
            yield button(tr("Reopen the month…"), self._offer_reopening)
        if "report" in offers:
            yield button(tr("Save the report as XLSX…"), partial(self._choose_file, month, "xlsx"))
            yield button(tr("Save the report as PDF…"), partial(self._choose_file, month, "pdf"), "primary")
        if "finish" in offers:
            yield button(tr("Finish the close"), partial(self._act, books.finish_close(month.case)), "primary")
        if "start" in offers:
            text = tr("Scan the month again") if view else tr("Scan the month")
            yield button(text, partial(self._act, books.start_close(month.first)), "primary")

    def _offer_edits(self) -> None:
        view, point = self.page and self.page.view, self.proposal.items.chosen
        item = point.item if point and self.page and "edit" in self.page.offers else None
        self._toggle.setVisible(bool(item and item.entry))
        self._toggle.setText(tr("Put it back") if item and item.left_out else tr("Leave it out"))
        for control in (self.account, self._move):
            control.setVisible(bool(item and item.is_unsorted))
        if view and item and item.is_unsorted:
            self.account.clear()
            for each in sorted(view.choices, key=lambda each: (ORDER.index(each.type), each.title)):
                if each.id != item.fault.lines[-1].account:
                    self.account.addItem(f"{each.title} · {tr(words.TYPES[each.type])}", each.id)
            self.account.setCurrentIndex(self.account.findData(item.chosen))
            self._move.setEnabled(False)

    def _leave_out(self) -> None:
        self._adjust(not self.proposal.items.chosen.item.left_out)

    def _adjust(self, change: bool | str) -> None:
        assert self.page and self.page.view
        view, items = self.page.view, self.proposal.items
        self._act(books.adjust(view.id, items.chosen.number, change, view.content), items)

    def _offer_reopening(self) -> None:
        self.form.show()
        self.reason.setFocus()

    def _reopen(self) -> None:
        self._act(books.reopen(self._wanted, self.reason.text()))

    def _act(self, call: Request[CloseView], focus: QWidget | None = None) -> None:
        def ended(outcome: object) -> None:
            self._body.setEnabled(True)
            (focus or self.list).setFocus()
            if isinstance(outcome, Exception):
                self.notice.fail(outcome)
                self._session.changed.emit()  # a refused close may have become void, or have moved on
            else:
                self._hide_form()

        self.notice.hide()
        self.list.setFocus()  # the pressed button is about to go
        self._body.setEnabled(False)
        self._session.ask(self, call, ended, ended)

    def _choose_file(self, month: MonthState, suffix: str) -> None:
        if path := save_path(self, tr("Save the management report"), f"report-{month.name}.{suffix}", [suffix]):
            self.save(path)


def _line(month: MonthState) -> Line:
    text = " · ".join([words.month_state(month), *([tr("Changed since")] if month.drifted else [])])
    return Line(month.name, month_name(month.first), month.current, text)
