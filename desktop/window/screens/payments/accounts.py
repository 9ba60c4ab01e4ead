"""Booking a payment to an account by keyboard: a few letters of its name, and Enter."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from desktop.window.screens.payments.split import Submit
from desktop.window.session import Session
from desktop.window.widgets.controls import Banner, button, captioned, column, field, label, row, shortcut
from desktop.window.widgets.forms import Dialog
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import money, tr
from desktop.wording.payments import plain
from engine.api import InputError, payments
from engine.api.calls import Request
from engine.api.payments import Account, Match, PaymentView


class AccountPicker(QWidget):
    """Nothing is chosen until something is typed, so that a stray Enter books nothing."""

    changed = Signal()

    def __init__(
        self, session: Session, offered: Request[list[Account]], problem: Banner, chosen: str, incoming: bool
    ) -> None:
        super().__init__()
        self._accounts: Sequence[Account] = ()
        self._first, self._likely = chosen, "income" if incoming else "expense"
        self._refund = "vendor_credit" if incoming else "customer_credit"  # rarer than the advance of the other side
        self.search = field(tr("Account"), hint=tr("Type a few letters of the account"))
        columns = [Column(tr("Account"), lambda each: each.title, wide=True)]
        self.found = Grid(tr("Account"), columns, tr("No account has these letters."))
        self.found.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.found.horizontalHeader().hide()
        self.found.picked.connect(lambda _: self.changed.emit())
        self.search.textChanged.connect(self._narrow)
        for key, step in (("Up", -1), ("Down", 1)):
            shortcut(self.search, [key], partial(self._step, step)).setContext(Qt.ShortcutContext.WidgetShortcut)
        self.setAccessibleName(tr("Account"))
        self.setFocusProxy(self.search)
        self.setLayout(column(self.search, self.found, gap=4))
        session.ask(self, offered, self._offer, problem.fail)

    @property
    def account(self) -> str:
        return str(self.found.chosen.id) if self.found.chosen else ""

    def _offer(self, accounts: Sequence[Account]) -> None:
        self._accounts = accounts
        self._narrow()

    def _narrow(self) -> None:
        typed = _folded(self.search.text()).split()

        def order(each: Account) -> tuple[bool, ...]:
            words = _folded(f"{each.name} {_code(each)}").split()
            begun = all(any(word.startswith(part) for word in words) for part in typed)
            unlikely = each.type != self._likely, each.use == self._refund
            return not begun, *unlikely, not _code(each), not words[0].startswith("".join(typed[:1]))

        found = [
            each for each in self._accounts if all(part in _folded(f"{each.name} {_code(each)}") for part in typed)
        ]
        found.sort(key=order)
        self.found.show_rows(
            found, 0 if typed else next((at for at, e in enumerate(found) if e.id == self._first), None)
        )
        self.changed.emit()

    def _step(self, step: int) -> None:
        place = self.found.currentIndex().row() + step if self.found.chosen else 0
        if 0 <= place < len(self.found.rows):
            self.found.select(place)
            self.changed.emit()


def vat_field(match: Match) -> QLineEdit:
    return field(tr("VAT included, %"), plain(match.vat_rate) if match.vat_rate else "", hint=tr("No VAT"))


class BookDialog(Dialog):
    """It stays open with what was typed until the engine has agreed."""

    def __init__(self, parent: QWidget, session: Session, view: PaymentView, match: Match, submit: Submit) -> None:
        super().__init__(parent, tr("Book {case} to an account", case=view.id))
        movement, self._submit, self.problem = view.movement, submit, Banner()
        match = Match() if match.shares else match
        self.picker = AccountPicker(session, payments.accounts(), self.problem, match.account, movement.amount > 0)
        self.party = field(tr("Customer") if movement.amount > 0 else tr("Vendor"), match.party)
        self.vat, self.confirm = vat_field(match), button(tr("Book it"), self._confirm, "primary")
        for box in (self.picker.search, self.party, self.vat):
            box.returnPressed.connect(self._confirm)
        self.picker.found.opened.connect(lambda _: self._confirm())
        title = label(money(movement.amount, movement.currency), "title")
        head = column(title, label(payments.describe(movement)[:300], "muted"), gap=2)
        more = row(captioned(self.party), captioned(self.vat), gap=12, shares=(2, 1))
        keys = label(tr("↑ ↓ choose  ·  Enter books"), "small")
        foot = row(keys, button(tr("Cancel"), self.reject), self.confirm, wide_first=True)
        self.setLayout(column(head, self.picker, more, self.problem, foot, gap=10, margin=18, grow=self.picker))
        self.resize(560, 520)

    def ask(self) -> None:
        self.open()
        self.picker.setFocus()

    def _confirm(self) -> None:
        if self.sending:
            return
        try:
            if not self.picker.account:
                raise InputError("Choose an account.")
            rate = payments.parse_percent(self.vat.text())
        except InputError as error:
            self.problem.fail(error)
            return
        self.sending = True
        self._submit(Match(account=self.picker.account, party=self.party.text(), vat_rate=rate), self._ended)

    def _ended(self, error: Exception | None) -> None:
        self.sending = False
        if error:
            self.problem.fail(error)
        else:
            self.accept()


def _code(account: Account) -> str:
    return "" if account.id.startswith(payments.BUILT_IN) or account.id == account.name else account.id


def _folded(text: str) -> str:
    return text.casefold().replace("ё", "е")
