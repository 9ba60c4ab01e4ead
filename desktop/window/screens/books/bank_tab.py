"""Each bank account beside the bank's own balance, and the movements that are booked once."""

from datetime import date

from PySide6.QtCore import QSignalBlocker

from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import STRETCH, Banner, button, choice, column, field, label, row, scrolling
from desktop.window.widgets.forms import Form, typed_amount, typed_day
from desktop.window.widgets.grid import ROW, Column, Grid
from desktop.wording import N_, day, money, month_name, tr
from desktop.wording import bank as words
from engine.api import InputError, bank, books, payments, today, vat
from engine.api.calls import Request

ACTS = {
    "maybe_journal": N_("It is the same payment"),
    "maybe_transfer": N_("It is a transfer"),
    "maybe_twice": N_("Reverse the posting"),
}
MOST_ROWS = 4


class BankTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._may = session, session.may(bank.say_account)
        self._page: bank.BankPage | None = None
        self.month, self.notice, self.asking = choice(tr("Month"), {}), Banner(), Banner()
        self.month.setSizeAdjustPolicy(self.month.SizeAdjustPolicy.AdjustToContents)
        self.month.currentIndexChanged.connect(self.refresh)
        empty = tr("Import a statement under Payments. Its bank account is then compared with the books here.")
        self.accounts = Grid(tr("Bank accounts"), _accounts(), empty)
        self.accounts.picked.connect(self._explain)
        self.explanation, self.about = label(selectable=True), label(role="muted")
        self.items = Grid(tr("What explains it"), ())
        self.pairs = Grid(tr("Booked once"), _pairs(), tr("No transfers, and no lines that a journal has too."))
        self.pairs.picked.connect(self._offer)
        self.decide = button("", self._decide)
        self.correct = button(tr("Send the corrections for signature"), self._correct, "primary")
        self.balance = button(tr("Type the bank's balance…"), self._balance)
        self.statements = button(tr("Statements' accounts…"), self._say)
        title = row(label(tr("What explains it"), "strong", wrap=False), STRETCH, self.correct)
        left = column(title, scrolling(column(self.explanation, STRETCH)), self.items)
        foot = row(self.about, self.decide, wide_first=True)
        right = column(label(tr("Booked once"), "strong"), self.pairs, foot, grow=self.pairs)
        top, halves = row(self.month, STRETCH, self.balance, self.statements), row(left, right, gap=16, shares=(1, 1))
        self.setLayout(column(top, self.notice, self.asking, self.accounts, halves, gap=10, margin=14, grow=halves))
        for control in (self.balance, self.statements):
            control.setVisible(self._may)
            control.setEnabled(False)
        self._explain(None)
        self._offer(None)

    def refresh(self) -> None:
        month = date.fromisoformat(chosen) if (chosen := self.month.currentData()) else None
        self._session.ask(self, bank.page(month), self._show, self.notice.fail)

    def _show(self, page: bank.BankPage) -> None:
        if page == self._page or self.month.currentData() not in (None, page.month.isoformat()):
            return
        self._page, account, pair = page, self.accounts.currentIndex().row(), self.pairs.currentIndex().row()
        with QSignalBlocker(self.month):
            self.month.clear()
            for each in page.months:
                self.month.addItem(month_name(each), each.isoformat())
            self.month.setCurrentIndex(page.months.index(page.month))
        self.accounts.setFixedHeight(ROW * (min(len(page.accounts), MOST_ROWS) or 2) + ROW + 8)
        self.accounts.show_rows(page.accounts, min(max(account, 0), len(page.accounts) - 1))
        self.pairs.show_rows(page.pairs, min(max(pair, 0), len(page.pairs) - 1))
        self._explain(self.accounts.chosen)
        self._offer(self.pairs.chosen)
        self.balance.setEnabled(True)
        self.statements.setEnabled(bool(page.statements))
        unsaid = sum(not each.source.account for each in page.statements)
        told = tr(
            "{count} statement has no bank account yet, so its lines cannot be posted.",
            "{count} statements have no bank account yet, so their lines cannot be posted.",
            count=unsaid,
        )
        say = [button(tr("Say the account…"), self._say)] if unsaid and self._may else []
        self.asking.tell("warning", told if unsaid else "", *say)

    def _explain(self, found: bank.Reconciliation | None) -> None:
        self.explanation.setText("\n\n".join(words.explanation(found)) or words.standing(found)[0] if found else "")
        self.correct.setVisible(bool(found and self._may and found.cause("wrong_account").count))
        rows = (
            [(cause, item) for cause in found.causes for item in cause.items if words.reference(item)] if found else []
        )
        self.items.setVisible(bool(rows))
        self.items.show_rows(rows, columns=_items(found.currency if found else ""))

    def _offer(self, pair: bank.Pair | None) -> None:
        self.about.setText(words.pair(pair) if pair else "")
        self.decide.setText(tr(ACTS.get(pair.kind if pair else "", N_("They are two payments"))))
        self.decide.setVisible(bool(pair and self._may))

    def _decide(self) -> None:
        pair, ask = self.pairs.chosen, self._session.ask
        if pair.kind == "maybe_transfer":
            ask(
                self,
                payments.accept(pair.case, payments.Match(account=pair.account), pair.revision),
                self._done,
                self.notice.fail,
            )
        elif pair.kind == "maybe_journal":
            ask(self, bank.pair(pair.case, pair.entry, pair.revision, pair.together), self._done, self.notice.fail)
        elif pair.kind == "maybe_twice":
            ask(self, payments.reverse(pair.case, tr("Booked twice")), self._done, self.notice.fail)
        else:
            ask(self, bank.unpair(pair.case, pair.revision), self._done, self.notice.fail)

    def _done(self, made: object) -> None:
        if isinstance(made, payments.BatchRow):
            self.notice.tell("good", tr("{case} waits for a second signature under Payments → Posting.", case=made.id))
        else:
            self.notice.hide()

    def _correct(self) -> None:
        def read(found: vat.CorrectionList) -> None:
            numbers = [number for number, each in enumerate(found.items, 1) if each.kind == "wrong_bank"]
            if numbers:
                self._session.ask(
                    self, vat.propose_corrections(numbers, seen=found.digest), self._done, self.notice.fail
                )
            else:
                self.notice.tell("info", tr("They are corrected already, in a later month."))

        self._session.ask(self, vat.corrections(), read, self.notice.fail)

    def _balance(self) -> None:
        assert self._page
        shown, account = self.accounts.chosen, choice(tr("Bank account"), self._page.choices)
        account.setCurrentIndex(max(account.findData(shown.account), 0) if shown else 0)
        on = field(tr("At the end of the day"), day(min(books.month_end(self._page.month), today())))
        amount = field(tr("By the bank"))
        currency = field(tr("Currency"), shown.currency if shown else "", hint=tr("A code, such as EUR"))
        account.currentIndexChanged.connect(currency.clear)
        about = tr("Take it from the bank's own statement or site. To remove a balance that was typed, leave it empty.")
        Form(self, self._session, tr("The bank's balance"), about, account, on, amount, currency).ask(
            tr("Save"),
            lambda: bank.type_balance(
                account.currentData(),
                typed_day(on) or today(),
                typed_amount(amount),
                currency.text(),
            ),
        )
        amount.setFocus()

    def _say(self) -> None:
        def follow(of: bank.StatementRow) -> None:
            account.setCurrentIndex(account.findData(of.source.account))

        def request() -> Request[int]:
            if not (listed.chosen and account.currentData()):
                raise InputError("Choose a statement and its bank account.")
            of = listed.chosen.source
            return bank.say_account(of.statement, account.currentData(), of.label, seen=of.account)

        assert self._page
        listed, account = Grid(tr("Bank statement"), _statements()), choice(tr("Bank account"), self._page.choices)
        listed.show_rows(self._page.statements, 0)
        listed.picked.connect(follow)
        follow(listed.chosen)
        about = tr("The answer holds for every statement with the same account number, from now on too.")
        form = Form(self, self._session, tr("Statements' accounts…").rstrip("…"), about, listed, account)
        form.setMinimumWidth(860)
        form.ask(tr("Save"), request, lambda moved: self.notice.tell("warning", words.misplaced(moved)))


def _accounts() -> list[Column]:
    return [
        Column(tr("Bank account"), words.name, wide=True),
        Column(tr("By the bank"), lambda each: words.sums(each)[0], right=True),
        Column(tr("By the books"), lambda each: words.sums(each)[1], right=True),
        Column(tr("Difference"), lambda each: words.sums(each)[2], right=True, strong=lambda _: True),
        Column(tr("Status"), lambda each: words.standing(each)[0], tone=lambda each: words.standing(each)[1]),
    ]


def _items(currency: str) -> list[Column]:
    return [
        Column(tr("Date"), lambda each: day(each[1].date)),
        Column(tr("What for"), lambda each: f"{words.reference(each[1])}  {each[1].what}", wide=True),
        Column(tr("Amount"), lambda each: money(each[1].amount, currency), right=True),
        Column("", lambda each: tr(words.CAUSES[each[0].kind][0])),
    ]


def _pairs() -> list[Column]:
    return [
        Column(tr("Date"), lambda each: day(each.date)),
        Column(tr("What for"), lambda each: f"{', '.join(each.cases)}  {each.what}", wide=True),
        Column(tr("Amount"), lambda each: money(each.amount, each.currency), right=True),
        Column("", lambda each: tr(words.PAIRS[each.kind][0]), tone=lambda each: "warning" if each.is_open else ""),
    ]


def _statements() -> list[Column]:
    return [
        Column(tr("Number"), lambda each: f"{each.source.statement}  {words.source(each.source)}", wide=True),
        Column(tr("Period"), words.days),
        Column(
            tr("Bank account"),
            lambda each: each.name or tr("Account not said yet"),
            wide=True,
            tone=lambda each: "" if each.name else "warning",
        ),
    ]
