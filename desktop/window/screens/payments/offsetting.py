"""Setting an advance, an overpayment or a credit note against its party's invoice or bill."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from desktop.window.session import Session
from desktop.window.widgets.forms import Call, Form, amount_field, typed
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import day, figure, money, tr
from engine.api import InputError, payments, to_decimal
from engine.api.payments import BatchRow, Offset


class OffsetDialog(Form):
    def __init__(
        self, parent: QWidget, session: Session, offsets: Sequence[Offset], done: Callable[[BatchRow], object]
    ) -> None:
        columns = (
            Column(tr("Number"), lambda each: each.document.number),
            Column(tr("Date"), lambda each: day(each.document.date)),
            Column(tr("Customer or vendor"), lambda each: each.document.party, wide=True),
            Column(tr("Left to pay"), lambda each: money(each.document.open, each.document.currency), right=True),
            Column(tr("Credit held"), lambda each: money(each.credit, each.document.currency), right=True),
        )
        self.found, self.amount = Grid(tr("Open invoices and bills"), columns), amount_field(tr("Amount to apply"))
        about = tr("Once signed, the credit settles this much of the invoice or bill. No money moves.")
        super().__init__(parent, session, tr("Credit set against an invoice or a bill"), about, self.found, self.amount)
        self.found.show_rows(offsets, 0)
        self.found.picked.connect(self._offer)
        self._offer(offsets[0])
        self.resize(820, 460)
        self.ask(tr("Send for signature"), self._call, done)

    def _offer(self, chosen: Offset) -> None:
        self.amount.setText(figure(chosen.amount, chosen.document.currency, grouped=False))

    def _call(self) -> Call:
        if not self.found.chosen:
            raise InputError("Choose an invoice or a bill in the list.")
        debt = self.found.chosen.document
        amount = to_decimal(typed(self.amount, debt.currency), debt.currency)
        return payments.apply_credit(debt.number, amount, debt.date.year, debt.kind, debt.party)
