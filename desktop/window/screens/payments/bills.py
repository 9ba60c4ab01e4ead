"""Cancelling a vendor's bill, which is chosen from a list since vendors' numbers repeat."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import field
from desktop.window.widgets.forms import Call, Form
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import day, money, tr
from engine.api import InputError, payments
from engine.api.payments import BatchRow, Document


class CancelBillDialog(Form):
    def __init__(self, parent: QWidget, session: Session, done: Callable[[BatchRow], object]) -> None:
        columns = (
            Column(tr("Number"), lambda bill: bill.number),
            Column(tr("Vendor"), lambda bill: bill.party, wide=True),
            Column(tr("Date"), lambda bill: day(bill.date)),
            Column(tr("Amount"), lambda bill: money(bill.amount, bill.currency), right=True),
        )
        self.search, self.reason = field(tr("Search the open bills")), field(tr("Reason"))
        self.found = Grid(tr("Vendors' bills to us"), columns, tr("Nothing open was found."))
        about = tr("Once signed, the bill is reversed in the books, and a corrected one can take its number.")
        super().__init__(parent, session, tr("Cancel a bill"), about, self.search, self.found, self.reason)
        self._bills: Sequence[Document] = ()
        self.search.textChanged.connect(lambda _: self._show(self._bills))
        session.ask(self, payments.invoices("bill", only_open=True), self._show, self.problem.fail)
        self.resize(680, 560)
        self.ask(tr("Send for signature"), self._call, done)

    def _show(self, bills: Sequence[Document]) -> None:
        self._bills, typed = bills, self.search.text().casefold().split()
        found = [each for each in bills if all(word in f"{each.number} {each.party}".casefold() for word in typed)]
        self.found.show_rows(found, 0 if len(found) == 1 else None)

    def _call(self) -> Call:
        if not (bill := self.found.chosen):
            raise InputError("Choose a bill.")
        return payments.cancel_invoice(bill.number, self.reason.text(), bill.date.year, "bill", bill.party)
