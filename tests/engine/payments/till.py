"""An office with invoices and statements, for the payment workflow's tests."""

from datetime import date

from engine.core.calibration.curve import Threshold, Trial
from engine.core.calibration.thresholds import measure
from engine.formats.bank.reading import Statement
from engine.formats.bank.statement import Movement
from engine.ledger.records import DocumentRow

DAY = date(2026, 3, 2)


def invoice(office, number, amount, party="Nova Dental Ltd", kind="invoice"):
    row = DocumentRow(kind=kind, number=number, party=party, date=DAY, due=DAY, amount=amount, currency="EUR")
    office.workspace.invoices.add(office.drafter, [row])


def movement(amount, reference="", payer="Nova Dental Ltd", **more):
    return Movement(date=DAY, amount=amount, currency="EUR", counterparty=payer, reference=reference, **more)


def preview(office, *movements, **more):
    return office.workspace.statements.preview_of(office.drafter, Statement("CSV", movements, **more))


def pay(office, *movements):
    return office.workspace.statements.commit(office.drafter, preview(office, *movements).id).cases


def allow(office, score=0.8, margin=0.1):
    measured = measure(
        [Trial(score=score, margin=margin, right=True)], {"middle": 1}, Threshold(score=1, margin=1), "", {}
    )
    return office.workspace.match_calibration.thresholds.choose(office.admin, "middle", measured)


def run(office):
    """Each payment's state, and its invoices."""
    payments = office.workspace.payments
    payments.match(office.drafter)
    return {row.id: (row.state, *row.invoices) for row in payments.listing(office.drafter)}
