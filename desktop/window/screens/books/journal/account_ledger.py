"""An account's ledger, and the chart from which one is chosen."""

from datetime import date
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from desktop.window.screens.books.journal.parts import PAGE, TYPING_MS, EntryPane, Pager, narrow, save
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, choice, column, delayed, explain, field, label, row
from desktop.window.widgets.forms import Dialog, Form, typed_day
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import current_language, day, tr, vat
from desktop.wording import journal as words
from engine.api import InputError, books, journal


class LedgerDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, account: str, since: date | None = None, until: date | None = None
    ) -> None:
        super().__init__(parent, tr("Account's ledger"))
        self._session, self._account, self._asked = session, account, 0
        self._days = journal.Search(since=since, until=until)
        self.title, self.sums = label(role="title"), label(role="strong", selectable=True)
        self.since, self.until = (
            narrow(tr("First day"), day(since) if since else ""),
            narrow(tr("Last day"), day(until) if until else ""),
        )
        self.currency, self.notice, self.left_out = choice(tr("Currency"), {}), Banner(), Banner()
        self.grid, self.pager = Grid(tr("Account's ledger"), ()), Pager(tr("Older"), tr("Newer"))
        self._typing = delayed(self, TYPING_MS, self._typed)
        for box in (self.since, self.until):
            box.textEdited.connect(lambda: self._typing.start())
        self.currency.currentIndexChanged.connect(lambda: self._read(None))
        self.pager.turned.connect(self._read)
        self.grid.opened.connect(
            lambda line: session.ask(self, journal.entry(line.entry), self._entry, self.notice.fail)
        )
        head = row(self.title, self.since, self.until, self.currency, wide_first=True)
        foot = row(
            self.pager, STRETCH, button(tr("Save as a table") + "…", self._save), button(tr("Close"), self.reject)
        )
        parts = head, self.sums, self.notice, self.left_out, self.grid, foot
        self.setLayout(column(*parts, gap=10, margin=16, grow=self.grid))
        self.currency.hide()
        self.resize(1260, 620)
        self._read(None)
        self.grid.setFocus()

    def _typed(self) -> None:
        try:
            self._days = journal.Search(since=typed_day(self.since), until=typed_day(self.until))
        except InputError as error:
            self.notice.tell("info", explain(error))
        else:
            self._read(None)

    def _read(self, first: int | None) -> None:
        self._asked += 1
        request = journal.ledger(self._account, self._days, self.currency.currentData() or "", PAGE, first)
        self._session.ask(self, request, partial(self._show, self._asked, first is None), self.notice.fail)

    def _show(self, asked: int, at_end: bool, found: journal.AccountLedger) -> None:
        if asked != self._asked:
            return
        code = found.currency
        self.notice.hide()
        self.title.setText(found.account.title)
        self.sums.setText(f"{words.ledger_sums(found)} {words.held_abroad(found)}".strip())
        self.left_out.tell("warning", vat.left_out(found.left_out))
        with QSignalBlocker(self.currency):
            self.currency.clear()
            for each in dict.fromkeys([*found.held, code]):
                self.currency.addItem(each, each)
            self.currency.setCurrentText(code)
        self.currency.setVisible(self.currency.count() > 1)
        columns = [
            Column(tr("Date"), lambda line: day(line.date)),
            Column(tr("No."), lambda line: str(line.entry)),
            Column(tr("What for"), lambda e: " · ".join(filter(None, (words.foreign(e), e.memo, e.party))), wide=True),
            Column(tr("Other side"), lambda line: words.against(line, found)),
            Column(tr("Signed"), lambda line: words.signed(line.origin, line.signed_by)),
            Column(tr("Debit"), lambda line: words.side(line.amount, code), right=True),
            Column(tr("Credit"), lambda line: words.side(-line.amount, code), right=True),
            Column(tr("Account balance"), lambda line: words.balance(line.balance, code), right=True),
        ]
        self.grid.empty_text = tr("The account has no entries in these days.")
        self.grid.show_rows(found.lines, columns=columns)
        (self.grid.scrollToBottom if at_end else self.grid.scrollToTop)()
        self.pager.tell(found.first, found.turnover.count)

    def _entry(self, page: journal.JournalPage) -> None:
        dialog, pane = Dialog(self, tr("Ledger entry")), EntryPane()
        pane.tell(page.entries[0], page)
        pane.account_wanted.connect(lambda account: LedgerDialog(dialog, self._session, account).open())
        dialog.setLayout(column(pane, row(STRETCH, button(tr("Close"), dialog.reject)), margin=16))
        dialog.resize(900, 340)
        dialog.open()

    def _save(self) -> None:
        wanted = self._account, self._days, self.currency.currentData() or ""
        save(self, self._session, self.notice, "ledger", lambda path: journal.save_ledger(path, *wanted))


class ChartDialog(Dialog):
    sent = Signal(str)  # the batch of a new account

    def __init__(self, parent: QWidget, session: Session, found: journal.ChartList) -> None:
        super().__init__(parent, tr("Chart of accounts"))
        self._session, self._accounts = session, found.accounts

        def balance(account: books.Account) -> str:
            return words.balance(held, found.currency) if (held := found.balances.get(account.id)) else ""

        columns = [
            Column(tr("Account"), lambda each: each.title, wide=True),
            Column(tr("Account's type"), words.account_type),
            Column(f"{tr('Account balance')}, {found.currency}".strip(", "), balance, right=True),
        ]
        self.search, left_out = field(tr("Find an account"), hint=tr("Its number or name")), Banner()
        self.grid = Grid(tr("Chart of accounts"), columns, tr("No account has that number or name."))
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self._open)
        self.grid.opened.connect(self._open)
        add, show = button(tr("Add an account…"), self._add), button(tr("Account's ledger"), self._open, "primary")
        foot = row(add, STRETCH, button(tr("Close"), self.reject), show)
        parts = label(self.windowTitle(), "title"), self.search, left_out, self.grid, foot
        self.setLayout(column(*parts, gap=10, margin=16, grow=self.grid))
        add.setVisible(session.may(journal.add_account))
        left_out.tell("warning", vat.left_out(found.left_out))
        self.resize(820, 600)
        self._find("")

    def _find(self, text: str) -> None:
        self.grid.show_rows([each for each in self._accounts if books.fold(text) in books.fold(each.title)], 0)

    def _open(self) -> None:
        if self.grid.chosen:
            LedgerDialog(self, self._session, self.grid.chosen.id).open()

    def _add(self) -> None:
        def sent(batch: str) -> None:
            self.sent.emit(batch)
            self.accept()

        name, number = field(tr("Account's name")), field(tr("Account's number"), hint=tr("Optional"))
        types = {"": tr("By its number in the Russian standard chart")} | {k: tr(v) for k, v in words.TYPES.items()}
        kind = choice(tr("Account's type"), types)
        kind.setCurrentIndex(0 if current_language() == "ru" else kind.findData("expense"))
        about = tr("It joins the chart once a second person has signed.")
        Form(self, self._session, tr("A new account"), about, name, number, kind).ask(
            tr("Send for signature"), lambda: journal.add_account(name.text(), number.text(), kind.currentData()), sent
        )
