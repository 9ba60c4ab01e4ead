"""A person's own match: the invoices and their amounts, a bank's fee, and where the rest goes."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop.window.session import Session
from desktop.window.widgets import controls
from desktop.window.widgets.controls import button, captioned, choice, column, field, frame, label, row, shortcut
from desktop.window.widgets.forms import Dialog, amount_field, typed
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import day, figure, money, tr
from desktop.wording.payments import implied_rate, rest_goes_to
from engine.api import InputError, payments
from engine.api.payments import Account, Document, Match, PaymentView, Share

TYPING_MS = 200
Submit = Callable[[Match, Callable[[Exception | None], object]], object]


class ShareLine(QWidget):
    def __init__(self, item: Document, amount: int, remove: Callable[[], object]) -> None:
        super().__init__()
        self.item, self.box = item, amount_field(item.number)
        self.put(amount)
        left = tr("{amount} open", amount=money(item.open, item.currency))
        self.remove = button(tr("Remove"), remove, "quiet")
        words = label(f"{item.number}  ·  {item.party}"), label(left, "muted", wrap=False)
        self.setLayout(row(*words, self.box, self.remove, wide_first=True))

    def put(self, amount: int) -> None:
        self.box.setText(figure(amount, self.item.currency, grouped=False))


class SplitDialog(Dialog):
    """Starts from `match`, and stays open with what was typed until the engine has agreed."""

    def __init__(self, parent: QWidget, session: Session, view: PaymentView, match: Match, submit: Submit) -> None:
        super().__init__(parent, tr("Match payment {case}", case=view.id))
        self._session, self._view, self._movement, self._submit = session, view, view.movement, submit
        self._answered, self._take_first = "", False
        self._account, self._vat_rate, self._worth_typed = match.account, match.vat_rate, bool(match.worth)
        self.lines: list[ShareLine] = []
        self._set_up_search()
        self._shares, self.remainder = column(gap=4), controls.Banner()
        self.fee, self.worth = amount_field(tr("Bank fee")), amount_field(tr("Worth in the invoices' currency"))
        self.party = field(tr("Customer") if view.movement.amount > 0 else tr("Vendor"), match.party)
        self.rest = choice(tr("The rest goes to"), {"": ""})
        self.rest.setSizeAdjustPolicy(self.rest.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

        self._worth = frame(captioned(self.worth))
        self.confirm = button(tr("Match"), self._confirm, "primary")
        self._lay_out()
        self._fill(match, view.items)
        for box in (self.fee, self.worth, self.party):
            box.textChanged.connect(self._add_up)
        self.worth.textEdited.connect(self._follow_worth)
        self.rest.currentIndexChanged.connect(self._add_up)
        shortcut(self, ["Ctrl+Return", "Ctrl+Enter"], self._confirm)
        shortcut(self, ["Ctrl+F"], lambda: self.search.setFocus(Qt.FocusReason.ShortcutFocusReason))
        session.ask(self, payments.accounts(), self._offer, self.remainder.fail)
        self._search()

    def ask(self) -> None:
        self.open()
        first = self.worth if self._foreign else self.lines[0].box if self.lines else self.search
        first.setFocus()
        first.selectAll()

    def _set_up_search(self) -> None:
        incoming = self._movement.amount > 0
        name = tr("Search the open invoices") if incoming else tr("Search the open bills")
        self.search = field(name, hint=tr("{search}: number, name or amount", search=name))
        self.search.setMaxLength(payments.MAX_QUERY)
        columns = (
            Column(tr("Number"), lambda item: item.number),
            Column(tr("Customer") if incoming else tr("Vendor"), lambda item: item.party, wide=True),
            Column(tr("Due"), lambda item: day(item.due)),
            Column(tr("Left to pay"), lambda item: money(item.open, item.currency), right=True),
        )
        self.found = Grid(name, columns, tr("Nothing open was found."))
        self.found.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.found.opened.connect(self._take)
        self._typing = controls.delayed(self, TYPING_MS, self._search)
        self.search.textEdited.connect(lambda _: self._typing.start())
        self.search.returnPressed.connect(self._take_found)
        for key, step in (("Up", -1), ("Down", 1)):
            shortcut(self.search, [key], partial(self._step, step)).setContext(Qt.ShortcutContext.WidgetShortcut)

    def _lay_out(self) -> None:
        movement = self._movement
        title = label(money(movement.amount, movement.currency), "title")
        head = column(title, label(payments.describe(movement)[:300], "muted"), gap=2)
        shares = controls.scrolling(column(self._shares, controls.STRETCH))
        shares.setMinimumHeight(76)
        rest = row(self._worth, *map(captioned, (self.fee, self.party, self.rest)), gap=12, shares=(0, 0, 1, 1))
        keys = label(tr("↑ ↓ choose  ·  Enter adds  ·  Ctrl+F searches  ·  Ctrl+Enter matches"), "small")
        foot = row(keys, button(tr("Cancel"), self.reject), self.confirm, wide_first=True)
        heading = label(tr("This payment settles"), "heading")
        page = column(head, self.search, self.found, heading, shares, rest, self.remainder, foot, margin=18)
        page.setStretchFactor(self.found, 3)
        page.setStretchFactor(shares, 2)
        self.setLayout(page)
        self.party.ensurePolished()
        self.rest.setMinimumHeight(self.party.sizeHint().height())
        self.resize(860, 640)

    def _fill(self, match: Match, items: Mapping[int, Document]) -> None:
        for share in match.shares:
            self._add(items[share.document], share.amount)
        for box, amount in ((self.fee, match.fee), (self.worth, match.worth)):
            box.setText(figure(amount, self._currency, grouped=False) if amount else "")
        self._offer_worth()
        self._add_up()

    def _offer_worth(self) -> None:
        """Until the person types another: all that is open on the chosen invoices."""
        if self._foreign and not self._worth_typed:
            self.worth.setText(figure(sum(line.item.open for line in self.lines), self._currency, grouped=False))

    def _offer(self, accounts: Sequence[Account]) -> None:
        for each in accounts:
            self.rest.addItem(each.title, each.id)
        self.rest.setCurrentIndex(max(self.rest.findData(self._account), 0))

    @property
    def _currency(self) -> str:
        return self.lines[0].item.currency if self.lines else self._movement.currency

    @property
    def _foreign(self) -> bool:
        return self._currency != self._movement.currency

    def _search(self) -> None:
        self._typing.stop()
        text = self.search.text()

        def show(items: list[Document]) -> None:
            if text == self.search.text():
                self._answered = text
                self.found.show_rows(items, 0)
                if self._take_first:
                    self._take_found()

        self._session.ask(self, payments.search(self._view.id, text), show, self.remainder.fail)

    def _step(self, step: int) -> None:
        if 0 <= (place := self.found.currentIndex().row() + step) < len(self.found.rows):
            self.found.select(place)

    def _take_found(self) -> None:
        """Enter may come before the answer to what was typed, and must not take a line of the one before."""
        self._take_first = self._answered != self.search.text()
        if self._take_first:
            self._search()
        elif self.found.chosen:
            self._take(self.found.chosen)

    def _take(self, item: Document) -> None:
        if all(line.item.id != item.id for line in self.lines):
            try:
                left = self._read()[1] if item.currency == self._movement.currency else 0
            except InputError:
                left = 0
            if not self.lines:
                self.party.setText(item.party)
            self._add(item, min(left, item.open) if left > 0 else item.open)
            self._offer_worth()
            self._add_up()
        self.search.selectAll()

    def _add(self, item: Document, amount: int) -> None:
        line: ShareLine = ShareLine(item, amount, lambda: self._remove(line))
        line.box.textChanged.connect(self._add_up)
        self.lines.append(line)
        self._shares.addWidget(line)
        order = [self.search, *(part for each in self.lines for part in (each.box, each.remove))]
        for before, after in pairwise(order):
            self.setTabOrder(before, after)

    def _remove(self, line: ShareLine) -> None:
        self.lines.remove(line)
        self.search.setFocus()
        line.hide()
        line.deleteLater()
        self._offer_worth()
        self._add_up()

    def _follow_worth(self) -> None:
        """With one invoice there is no doubt about where the worth goes."""
        self._worth_typed = True
        if len(self.lines) == 1:
            with suppress(InputError):  # the remainder names it
                self.lines[0].put(min(typed(self.worth, self._currency), self.lines[0].item.open))

    def _read(self) -> tuple[Match, int]:
        """What is typed, and what it leaves of the payment."""
        shares = tuple(
            Share(document=line.item.id, number=line.item.number, amount=typed(line.box, line.item.currency))
            for line in self.lines
        )
        match = Match(
            shares=shares,
            party=self.party.text().strip(),
            fee=typed(self.fee, self._currency),
            account=self.rest.currentData(),
            vat_rate=self._vat_rate if self.rest.currentData() == self._account else None,
            worth=typed(self.worth, self._currency) if self._foreign else None,
        )
        return match, payments.left_over(self._movement, match)

    def _add_up(self) -> Match | None:
        self._worth.setVisible(self._foreign)
        self.rest.setItemText(0, rest_goes_to(self.party.text().strip(), self._movement.amount))
        match, tone, words = self._judge()
        if match and match.worth:
            words += " " + tr(
                "The rate that this implies: {rate}.", rate=implied_rate(self._movement, match.worth, self._currency)
            )
        self.remainder.tell(tone, words)
        self.confirm.setEnabled(bool(match) and not self.sending)
        return match

    def _judge(self) -> tuple[Match | None, str, str]:
        try:
            match, left = self._read()
            if match.worth == 0:
                paid = money(abs(self._movement.amount), self._movement.currency)
                return None, "warning", tr("Type what {amount} is worth in {code}.", amount=paid, code=self._currency)
            if left < 0:
                over = money(-left, self._currency)
                words = tr("{amount} more than the payment. Lower an amount, or book it as a bank fee.", amount=over)
                return None, "warning", words
            payments.check_match(self._movement, match, {line.item.id: line.item for line in self.lines})
        except InputError as error:
            return None, "warning", controls.explain(error)
        if not left:
            return match, "good", tr("Nothing is left over.")
        amount, place = money(left, self._currency), self.rest.currentText()
        return match, "info", tr("Left over: {amount} → {place}", amount=amount, place=place)

    def _confirm(self) -> None:
        if not self.sending and (match := self._add_up()):
            self.sending = True
            self.confirm.setEnabled(False)
            self._submit(match, self._ended)

    def _ended(self, error: Exception | None) -> None:
        self.sending = False
        if error:
            self.confirm.setEnabled(True)
            self.remainder.fail(error)
        else:
            self.accept()
