"""VAT by period, the books' currency and rates, and what must be corrected for lack of either."""

from collections.abc import Callable
from functools import partial

from desktop.window.screens.books.ledger_tab import LedgerTab
from desktop.window.session import Session
from desktop.window.widgets.controls import STRETCH, Banner, button, choice, column, field, frame, label, row
from desktop.window.widgets.currency import choose_currency, with_currency
from desktop.window.widgets.forms import Form, typed_day
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import N_, day, figure, tr, translate_message
from desktop.wording import vat as words
from engine.api import payments, today, vat
from engine.api.calls import Request

EVERY = {"quarter": N_("By quarter"), "month": N_("By month"), "year": N_("By year")}
BOUGHT = (3, 4)  # the columns of purchases


class VatTab(LedgerTab[vat.VatSummary]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._listed: vat.CorrectionList | None = None
        self.every = choice(tr("Period"), {key: tr(title) for key, title in EVERY.items()})
        self.every.currentIndexChanged.connect(self.refresh)
        self.about, self.notice, self.remedy = label(role="muted"), Banner(), label(role="muted", selectable=True)
        self.periods = Grid(tr("VAT by period"), (), tr("No sales or purchases yet."))
        self.periods.setSelectionBehavior(Grid.SelectionBehavior.SelectItems)
        self.periods.opened.connect(self._open)
        self.corrections = Grid(tr("To correct"), _corrections(), tr("Nothing needs correcting."))
        self.corrections.picked.connect(self._explain)
        currency = button(tr("Currency…"), self._currency)
        tools = button(tr("Rates…"), self._rates), button(tr("VAT accounts…"), self._accounts)
        self.send_one = button(tr("Send this one"), partial(self._propose, False))
        self.send_all = button(tr("Send all for signature"), partial(self._propose, True), "primary")
        top = row(self.every, self.about, currency, *tools, gap=12, shares=(0, 1))
        heading = row(label(tr("To correct"), "strong", wrap=False), STRETCH, self.send_one, self.send_all)
        parts = top, self.periods, heading, self.notice, self.corrections, self.remedy
        self.hold(frame(column(*parts, gap=10, margin=14)))
        currency.setVisible(session.may(vat.choose_currency))
        for control in (*tools, self.send_one, self.send_all):
            control.setVisible(session.may(vat.propose_corrections))

    def request(self) -> Request[vat.VatSummary | None]:
        return vat.summary(self.every.currentData())

    def refresh(self) -> None:
        super().refresh()
        # A rate or a batch changes these, though no figure moves.
        self.session.ask(self, vat.corrections(), self._list, self.notice.fail)

    def show_read(self, found: vat.VatSummary) -> None:
        def sums(title: str, amount: Callable[[vat.VatPeriod], int], strong: bool = False) -> Column:
            return Column(title, lambda each: figure(amount(each), found.currency), right=True, strong=lambda _: strong)

        columns = [
            Column(tr("Period"), words.period, wide=True),
            sums(tr("Sales, net"), lambda each: each.sales),
            sums(tr("VAT on sales"), lambda each: each.output.amount),
            sums(tr("Purchases, net"), lambda each: each.purchases),
            sums(tr("VAT on purchases"), lambda each: each.input.amount),
            sums(tr("VAT to pay"), lambda each: each.payable, strong=True),
        ]
        self.periods.show_rows(found.periods, columns=columns)
        self.about.setText(tr("Amounts in {currency}.", currency=found.currency) if found.currency else "")

    def _open(self, period: vat.VatPeriod) -> None:
        bought = self.periods.currentIndex().column() in BOUGHT
        name = tr("VAT on purchases") if bought else tr("VAT on sales")
        self.rows.show_figure(period.input if bought else period.output, f"{name}  ·  {words.period(period)}")

    def _list(self, found: vat.CorrectionList) -> None:
        if found != self._listed:
            self._listed = found
            if not any(each.batch for each in found.items):
                self.notice.hide()
            self.corrections.show_rows(found.items, 0)
            self.send_all.setEnabled(any(map(_is_ready, found.items)))
            self._explain(self.corrections.chosen)

    def _explain(self, item: vat.Correction | None) -> None:
        assert self._listed
        self.remedy.setText(words.remedy(item, self._listed.accounts) if item else "")
        self.send_one.setEnabled(bool(item and _is_ready(item)))

    def _propose(self, every: bool) -> None:
        def sent(batch: payments.BatchRow) -> None:
            self.notice.tell("good", tr("{case} waits for a second signature under Payments → Posting.", case=batch.id))

        assert self._listed
        numbers = () if every else (self.corrections.currentIndex().row() + 1,)
        self.session.ask(self, vat.propose_corrections(numbers, seen=self._listed.digest), sent, self.notice.fail)

    def _currency(self) -> None:
        self.session.ask(self, vat.currency(), partial(choose_currency, self, self.session), self.notice.fail)

    def _rates(self) -> None:
        def read(found: vat.BooksCurrency) -> None:
            self.session.ask(self, vat.rates(), partial(self._give, found.currency), self.notice.fail)

        with_currency(self, self.session, lambda: self.session.ask(self, vat.currency(), read, self.notice.fail))

    def _give(self, own: str, rates: list[vat.Rate]) -> None:
        lacking = [e for e in (self.corrections.chosen, *self.corrections.rows) if e and e.problem]
        wanted = next((each for each in lacking if each.kind == "no_worth"), None)
        code = field(tr("Currency"), wanted.amount.currency if wanted else "", hint=tr("A code, such as EUR"))
        since = field(tr("From the day"), day(wanted.date if wanted else today()))
        rate = field(tr("One unit of it is worth, in {currency}", currency=own))
        columns = [
            Column(tr("From the day"), lambda each: day(each.day)),
            Column(tr("Exchange rate"), lambda each: words.rate(each.currency, each.rate, own), wide=True),
            Column(tr("Recorded by"), lambda each: each.given_by),
        ]
        (given := Grid(tr("Rates given so far"), columns, tr("No rate has been given yet."))).show_rows(rates)
        about = tr("A rate holds until the next one, and for {days} days at most.", days=vat.RATE_DAYS)
        Form(self, self.session, tr("Exchange rate"), about, code, rate, since, given).ask(
            tr("Save"), lambda: vat.give_rate(code.text(), vat.parse_rate(rate.text()), typed_day(since))
        )
        (rate if wanted else code).setFocus()

    def _accounts(self) -> None:
        def read(found: vat.VatAccounts) -> None:
            options = {each.id: each.title for each in found.choices}
            boxes = choice(tr("VAT on sales"), options), choice(tr("VAT on purchases"), options)
            for box, account in zip(boxes, (found.output, found.input), strict=True):
                box.setCurrentIndex(box.findData(account.id) if account else -1)
            about = [*map(translate_message, found.doubts), tr("They take the VAT of invoices and bills from now on.")]
            Form(self, self.session, tr("VAT accounts"), " ".join(about), *boxes).ask(
                tr("Save"),
                lambda: vat.choose_accounts(boxes[0].currentData() or "", boxes[1].currentData() or "", seen=found),
            )

        self.session.ask(self, vat.accounts(), read, self.notice.fail)


def _is_ready(item: vat.Correction) -> bool:
    return bool(item.entries and not item.batch)


def _corrections() -> list[Column]:
    def standing(item: vat.Correction) -> str:
        if item.problem:
            return tr("Needs a rate") if item.kind == "no_worth" else tr("Needs an account")
        return tr("Needs a second signature") if item.batch else tr("Ready to send")

    return [
        Column(tr("Date"), lambda each: day(each.date)),
        Column(tr("What for"), lambda each: each.what, wide=True),
        Column(tr("Amount"), words.amount, right=True),
        Column(tr("What was wrong"), lambda each: tr(words.KINDS[each.kind])),
        Column(tr("Status"), standing, tone=lambda each: "warning" if each.problem else ""),
    ]
