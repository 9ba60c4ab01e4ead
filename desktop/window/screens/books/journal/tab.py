"""The journal: every entry, those that wait above them, and the ways to make one by hand."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton

from desktop.window.screens.books.journal.account_ledger import ChartDialog, LedgerDialog
from desktop.window.screens.books.journal.editors import Editor, EntryEditor, OpeningEditor
from desktop.window.screens.books.journal.parts import PAGE, TYPING_MS, EntryPane, Pager, narrow, save
from desktop.window.session import Screen, Session
from desktop.window.widgets import controls
from desktop.window.widgets.controls import STRETCH, Banner, button, column, field, row
from desktop.window.widgets.currency import choose_currency
from desktop.window.widgets.forms import Form, typed_amount, typed_day
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import day, money, tr, translate_message
from desktop.wording import journal as words
from engine.api import InputError, books, journal, payments, vat
from engine.api.journal import JournalEntry, JournalPage


class JournalTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._search, self._first, self._wanted = session, journal.Search(), 0, ""
        self._known: object = None
        self._pages: dict[bool, JournalPage] = {}  # by whether their entries are posted
        self.notice, self.warning, self.pane = Banner(), Banner(), EntryPane()
        self.words = field(tr("Find in the journal"), hint=tr("Words, a name, an account or a number"))
        self.amount, self.since, self.until = narrow(tr("Amount")), narrow(tr("First day")), narrow(tr("Last day"))
        self.grid, self.pager = Grid(tr("Journal"), _columns()), Pager(tr("Newer"), tr("Older"))
        self._typing = controls.delayed(self, TYPING_MS, self._typed)
        for box in (self.words, self.amount, self.since, self.until):
            box.textEdited.connect(lambda: self._typing.start())
        self.grid.picked.connect(self._pick)
        self.pager.turned.connect(self._turn)
        self.pane.account_wanted.connect(self._ledger)
        new = button(tr("New entry…"), self.new_entry, "primary", tip="Ctrl+J")
        opening = button(tr("Opening balances…"), self.opening)
        chart, keep = button(tr("Chart of accounts…"), self._chart), button(tr("Save as a table") + "…", self._save)
        tools = row(new, opening, chart, STRETCH, self.pager, keep)
        search = row(self.words, self.amount, self.since, self.until, wide_first=True)
        page = column(tools, self.notice, self.warning, search, self.grid, self.pane, gap=10, margin=14)
        page.setStretchFactor(self.grid, 3)
        page.setStretchFactor(self.pane, 2)
        self.setLayout(page)
        for each in (new, opening):
            each.setVisible(session.may(journal.propose_entry))
        if session.may(journal.propose_entry):
            controls.shortcut(self, ["Ctrl+J"], self.new_entry)

    def refresh(self) -> None:
        self._session.ask(self, journal.unposted(), partial(self._arrived, False), self.notice.fail)
        self._session.ask(self, journal.opening(), self._warn, self.notice.fail)
        self._session.ask(self, books.state(), self._read, self.notice.fail)

    def new_entry(self, like: JournalEntry | None = None) -> None:
        def edit(choices: journal.Choices) -> None:
            editor = EntryEditor(self, self._session, choices)
            if like and page:
                editor.copy(like, page)
            self._open(editor)

        page = self._pages[bool(like.number)] if like else None
        self._with_choices(edit)

    def opening(self) -> None:
        def edit(choices: journal.Choices, state: journal.OpeningState) -> None:
            self._open(OpeningEditor(self, self._session, choices, state))

        self._with_choices(
            lambda found: self._session.ask(self, journal.opening(), partial(edit, found), self.notice.fail)
        )

    def _with_choices(self, then: Callable[[journal.Choices], object]) -> None:
        def read(found: vat.BooksCurrency) -> None:
            if found.currency:
                self._session.ask(self, journal.choices(), then, self.notice.fail)
            else:
                choose_currency(self, self._session, found, partial(self._with_choices, then))

        self._session.ask(self, vat.currency(), read, self.notice.fail)

    def _open(self, editor: Editor) -> None:
        if any(each.isVisible() for each in self.findChildren(Editor)):  # a double click asked twice
            editor.deleteLater()
            return
        editor.sent.connect(self._sent)
        editor.open()

    def _sent(self, batch: str, more: str = "") -> None:
        self._wanted = batch
        told = tr("{case} waits for a second signature under Payments → Posting.", case=batch)
        self.notice.tell("good", f"{told} {more}".strip(), button(tr("Close"), self.notice.hide, "quiet"))

    def _typed(self) -> None:
        try:
            amount = typed_amount(self.amount)
            days = {"since": typed_day(self.since), "until": typed_day(self.until)}
        except InputError as error:
            self.notice.tell("info", controls.explain(error))
            return
        self.notice.hide()
        self._search = journal.Search.model_validate({"words": self.words.text(), "amount": amount, **days})
        self._turn(0)

    def _turn(self, first: int) -> None:
        self._first = first
        self.grid.scrollToTop()
        self.refresh()

    def _read(self, state: books.BooksState) -> None:
        def arrived(page: JournalPage) -> None:
            if known == self._known:
                self.pager.tell(page.first, page.count)
                self._arrived(True, page)

        def failed(error: Exception) -> None:
            self._known = None
            self.notice.fail(error)

        if (known := (state.fingerprint, self._search, self._first)) != self._known:
            self._known = known
            self._session.ask(self, journal.entries(self._search, PAGE, self._first), arrived, failed)

    def _arrived(self, posted: bool, page: JournalPage) -> None:
        self._pages[posted], searching = page, self._search != journal.Search()
        shown = (True,) if searching or self._first else (False, True)
        rows = [entry for each in shown if each in self._pages for entry in self._pages[each].entries]
        self.grid.empty_text = tr("No entry fits the search.") if searching else tr("The journal has no entries yet.")
        chosen = self.grid.chosen
        wanted = next((at for at, each in enumerate(rows) if self._wanted and each.origin == self._wanted), None)
        if rows != self.grid.rows or wanted is not None:
            same = (at for at, each in enumerate(rows) if chosen and each.entry.key == chosen.entry.key)
            self._wanted = self._wanted if wanted is None else ""
            self.grid.show_rows(rows, next(same, 0) if wanted is None else wanted)
            self._pick(self.grid.chosen)
        self.grid.viewport().update()

    def _warn(self, state: journal.OpeningState) -> None:
        again = [button(tr("Opening balances…"), self.opening)] if self._session.may(journal.propose_opening) else []
        self.warning.tell("warning", " ".join(map(translate_message, state.warnings)), *again)

    def _pick(self, shown: JournalEntry | None) -> None:
        self.pane.tell(shown, self._pages[bool(shown.number)] if shown else None)
        controls.refill(self.pane.tools, self._offers(shown) if shown else ())

    def _offers(self, shown: JournalEntry) -> list[QPushButton]:
        offers, case = [], shown.origin
        waits = shown.state == payments.BatchState.WAITING
        if shown.is_typed and self._session.may(journal.propose_entry):
            if shown.entry.kind == "journal":
                offers.append(button(tr("Copy to a new entry…"), partial(self.new_entry, shown)))
            if waits:
                withdraw = partial(self._session.ask, self, payments.withdraw(case), self._gone, self.notice.fail)
                offers.append(button(tr("Withdraw the batch"), withdraw))
            elif shown.number and not shown.reversed_by:
                offers.append(button(tr("Reverse the batch…"), partial(self._reverse, case)))
        if waits:
            offers.append(
                button(tr("Go to its signing"), partial(self._session.wanted.emit, "payments", f"posting/{case}"))
            )
        return offers

    def _gone(self, _: object) -> None:
        self.notice.hide()

    def _reverse(self, case: str) -> None:
        reason = field(tr("What was wrong"), hint=tr("The approver will read it"))
        about = tr("Once signed, all that {case} posted is reversed in the books.", case=case)
        Form(self, self._session, tr("Reversal of a whole batch"), about, reason).ask(
            tr("Send for signature"),
            lambda: payments.reverse(case, reason.text()),
            lambda sent: self._sent(sent.id),
            "danger",
        )

    def _ledger(self, account: str) -> None:
        LedgerDialog(self, self._session, account, self._search.since, self._search.until).open()

    def _chart(self) -> None:
        def show(found: journal.ChartList) -> None:
            dialog = ChartDialog(self, self._session, found)
            dialog.sent.connect(self._sent)
            dialog.open()

        self._session.ask(self, journal.accounts(), show, self.notice.fail)

    def _save(self) -> None:
        save(self, self._session, self.notice, "journal", lambda path: journal.save_entries(path, self._search))


def _columns() -> list[Column]:
    return [
        Column(tr("Date"), lambda each: day(each.entry.date)),
        Column(tr("No."), lambda each: str(each.number or each.origin)),
        Column(tr("Kind of entry"), words.kind),
        Column(tr("What for"), lambda each: each.what, wide=True),
        Column(tr("Amount"), lambda each: money(each.amount, each.entry.currency), right=True),
        Column(tr("Signed"), lambda each: words.standing(each)[0], tone=lambda each: words.standing(each)[1]),
    ]
