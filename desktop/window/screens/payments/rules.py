"""Rules: where payments that pay no invoice or bill go, and the habits that could become rules."""

from PySide6.QtWidgets import QWidget

from desktop.window.screens.payments.accounts import AccountPicker, vat_field
from desktop.window.session import Screen, Session
from desktop.window.widgets.controls import (
    STRETCH,
    Banner,
    button,
    captioned,
    choice,
    column,
    delayed,
    explain,
    field,
    label,
    row,
    shortcut,
)
from desktop.window.widgets.forms import Dialog, Form, typed_amount
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import booking as words
from desktop.wording import day, money, number, tr
from desktop.wording.payments import plain
from engine.api import InputError, booking, payments
from engine.api.booking import Rule, RuleRow, Terms, Trial

TYPING_MS = 300


class RuleDialog(Dialog):
    """Shows, while it is typed, which waiting lines the rule would take. A rule with no number is new."""

    def __init__(self, parent: QWidget, session: Session, rule: Rule) -> None:
        super().__init__(parent, tr("Rule {number}", number=rule.number) if rule.number else tr("New rule"))
        self._session, self._rule, self.problem, terms = session, rule, Banner(), rule.terms
        self.direction = choice(tr("Direction"), {key: tr(text) for key, text in words.DIRECTIONS.items()})
        self.direction.setCurrentIndex(self.direction.findData(terms.direction))
        self.counterparty = field(tr("The name has these words"), terms.counterparty, hint=tr("Any name"))
        self.words = field(tr("The reference has these words"), terms.words, hint=tr("Any reference"))
        self.least = field(tr("Amount from"), plain(terms.least) if terms.least else "")
        self.most = field(tr("Amount up to"), plain(terms.most) if terms.most else "")
        self.currency = field(tr("Currency"), terms.currency)
        self.picker = AccountPicker(session, booking.accounts(), self.problem, terms.account, terms.direction == "in")
        self.party, self.vat = field(tr("Vendor or customer"), terms.party), vat_field(terms.match)
        columns = (
            Column(tr("Date"), lambda each: day(each.movement.date)),
            Column(tr("Payment"), lambda each: payments.describe(each.movement), wide=True),
            Column(tr("Amount"), lambda each: money(each.movement.amount, each.movement.currency), right=True),
            Column(
                tr("Proposed by"),
                lambda each: tr(words.INSTEAD[each.instead]),
                tone=lambda each: "warning" if each.instead else "",
            ),
        )
        self.taken, self.count = Grid(tr("Waiting lines that it takes"), columns), label(role="muted")
        self.confirm = button(tr("Save"), self._save, "primary")
        self._lay_out()
        typing = delayed(self, TYPING_MS, self.try_out)
        for box in (self.counterparty, self.words, self.least, self.most, self.currency, self.party, self.vat):
            box.setMaxLength(booking.MAX_TEXT)
            box.textChanged.connect(lambda _: typing.start())
        for signal in (self.direction.currentIndexChanged, self.picker.changed):
            signal.connect(lambda *_: typing.start())
        shortcut(self, ["Ctrl+Return", "Ctrl+Enter"], self._save)
        self.open()
        self.counterparty.setFocus()

    def _lay_out(self) -> None:
        sums = row(*map(captioned, (self.least, self.most, self.currency)), shares=(2, 2, 1))
        takes = column(*map(captioned, (self.direction, self.counterparty, self.words)), sums, STRETCH)
        books = column(captioned(self.picker), row(captioned(self.party), captioned(self.vat), shares=(3, 2)))
        self.picker.setMaximumHeight(200)
        foot = row(self.count, button(tr("Cancel"), self.reject), self.confirm, wide_first=True)
        top = label(self.windowTitle(), "title"), row(takes, books, gap=24, shares=(1, 1))
        lines = captioned(self.taken)
        self.setLayout(column(*top, lines, self.problem, foot, gap=10, margin=18, grow=lines))
        self.resize(900, 640)

    def _read(self) -> Terms:
        return Terms(
            direction=self.direction.currentData(),
            counterparty=self.counterparty.text(),
            words=self.words.text(),
            least=typed_amount(self.least),
            most=typed_amount(self.most),
            currency=self.currency.text(),
            account=self.picker.account,
            party=self.party.text(),
            vat_rate=payments.parse_percent(self.vat.text()),
        )

    def try_out(self) -> None:
        def show(found: Trial | Exception) -> None:
            self.taken.show_rows(() if isinstance(found, Exception) else found.lines)
            self.count.setText(explain(found) if isinstance(found, Exception) else words.trial(found.count))

        def answered(found: Trial | Exception) -> None:
            if asked is self._asked:
                show(found)

        self._asked = asked = object()
        try:
            self._session.ask(self, booking.try_rule(self._read(), self._rule.number), answered, answered)
        except InputError as error:
            show(error)

    def _save(self) -> None:
        def refused(error: Exception) -> None:
            self.sending = False
            self.problem.fail(error)

        if self.sending:
            return
        try:
            terms, rule = self._read(), self._rule
        except InputError as error:
            refused(error)
            return
        self.sending = True
        call = booking.change_rule(rule.number, terms, rule.revision) if rule.number else booking.add_rule(terms)
        self._session.ask(self, call, lambda _: self.accept(), refused)


class RulesTab(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.notice, self._keeper = session, Banner("strip"), session.may(booking.add_rule)
        empty = tr("No rules yet. Book a payment to an account, and the same is proposed next time.")
        self.grid = Grid(tr("Rules"), _columns(), empty)
        self.grid.picked.connect(lambda _: self._arm())
        self.grid.opened.connect(lambda _: self._edit())
        self.new = button(tr("New rule…"), lambda: RuleDialog(self, session, Rule(number=0, terms=Terms())))
        self.edit, self.remove = button("", self._edit, "primary"), button(tr("Remove the rule…"), self._remove)
        about = tr(
            "A rule only proposes. An open bill comes before a rule, and a narrower rule before a wider one or a habit."
        )
        foot = row(label(about, "muted"), self.new, self.remove, self.edit, wide_first=True)
        self.whole = label(selectable=True)  # a cell cuts off a long rule
        self.setLayout(column(self.notice, column(self.grid, self.whole, foot, margin=16), gap=0))
        self.new.setVisible(self._keeper)
        self._arm()

    def refresh(self) -> None:
        self._session.ask(self, booking.rules(), self._show, self.notice.fail)

    def _show(self, rows: list[RuleRow]) -> None:
        was = self.grid.chosen and (self.grid.chosen.rule.number, self.grid.chosen.case)
        self.grid.show_rows(rows, next((at for at, each in enumerate(rows) if (each.rule.number, each.case) == was), 0))
        self._arm()

    def _arm(self) -> None:
        self.whole.setText(
            words.whole(self.grid.chosen.rule.terms, self.grid.chosen.account) if self.grid.chosen else ""
        )
        chosen = self.grid.chosen if self._keeper else None
        self.edit.setText(tr("Change the rule…") if chosen and chosen.rule.number else tr("Make it a rule…"))
        self.edit.setVisible(bool(chosen))
        self.remove.setVisible(bool(chosen and chosen.rule.number))

    def _edit(self) -> None:
        if self._keeper and self.grid.chosen:
            RuleDialog(self, self._session, self.grid.chosen.rule)

    def _remove(self) -> None:
        rule = self.grid.chosen.rule
        about = f"{words.takes(rule.terms)}\n\n{tr('What people have confirmed stays, and still counts as a habit.')}"
        form = Form(self, self._session, tr("Remove rule {number}?", number=rule.number), about)
        form.ask(tr("Remove the rule"), lambda: booking.remove_rule(rule.number, rule.revision), role="danger")


def _columns() -> list[Column]:
    return [
        Column(tr("Proposed by"), words.source, strong=lambda each: bool(each.rule.number)),
        Column(tr("Direction"), lambda each: tr(words.DIRECTIONS[each.rule.terms.direction])),
        Column(tr("Payments that it takes"), lambda each: words.takes(each.rule.terms), wide=True),
        Column(
            tr("Goes to"),
            lambda each: words.books_to(each.rule.terms.match, payments.titled(each.rule.terms.account, each.account)),
            wide=True,
        ),
        Column(tr("Waiting lines"), lambda each: number(each.waiting), right=True),
    ]
