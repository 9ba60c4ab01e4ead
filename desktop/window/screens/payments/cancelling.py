"""Cancelling an invoice or a bill, which is chosen from a list since vendors' numbers repeat."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from desktop.window.session import Session
from desktop.window.widgets.controls import field
from desktop.window.widgets.forms import Call, Form
from desktop.window.widgets.grid import Column, Grid
from desktop.wording import day, money, tr
from engine.api import InputError, payments
from engine.api.payments import BatchRow, Document


class CancelDialog(Form):
    def __init__(self, parent: QWidget, session: Session, done: Callable[[BatchRow], object]) -> None:
        columns = (
            Column(tr("Number"), lambda each: each.number),
            Column(tr("Customer"), lambda each: each.party if each.kind == "invoice" else "", wide=True),
            Column(tr("Vendor"), lambda each: each.party if each.kind == "bill" else "", wide=True),
            Column(tr("Date"), lambda each: day(each.date)),
            Column(tr("Amount"), lambda each: money(each.amount, each.currency), right=True),
        )
        self.search, self.reason = (
            field(tr("Number or name")),
            field(tr("What was wrong"), hint=tr("The approver will read it")),
        )
        self.found = Grid(tr("Open invoices and bills"), columns, tr("Nothing open was found."))
        about = tr("Once signed, it is reversed in the books, and a corrected one can take its number.")
        super().__init__(
            parent, session, tr("Cancel an invoice or a bill"), about, self.search, self.found, self.reason
        )
        self._open: list[Document] = []
        self.search.textChanged.connect(lambda _: self._show([]))
        for kind in ("invoice", "bill"):
            session.ask(self, payments.invoices(kind, only_open=True), self._show, self.problem.fail)
        self.resize(820, 560)
        self.ask(tr("Send for signature"), self._call, done, "danger")

    def _show(self, more: list[Document]) -> None:
        self._open += more
        typed = self.search.text().casefold().split()
        found = [each for each in self._open if all(word in f"{each.number} {each.party}".casefold() for word in typed)]
        self.found.show_rows(found, 0 if typed and len(found) == 1 else None)

    def _call(self) -> Call:
        if not (chosen := self.found.chosen):
            raise InputError("Choose an invoice or a bill in the list.")
        return payments.cancel_invoice(chosen.number, self.reason.text(), chosen.date.year, chosen.kind, chosen.party)
