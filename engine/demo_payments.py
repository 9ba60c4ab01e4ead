"""The demo's payments. They are written to files, then imported, calibrated on and matched as a user's would be."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from pathlib import Path

from engine.books.money import to_decimal
from engine.books.records import DocumentRow
from engine.demo_takings import Takings
from engine.payments.records import PastPayment
from engine.store.files import disk_errors, write_atomically
from engine.values import today
from engine.workspace import Workspace

FOLDER = "sample-files"
STATEMENT, NEXT_STATEMENT, INVOICES = "statement.csv", "next-statement.csv", "invoices.csv"
HISTORY, PAST_INVOICES = "history.csv", "history-invoices.csv"
PAYMENTS, LATER, OVERLAP, PAST = 200, 15, 10, 2400
_DAY, _DONE = "demo_day", "demo_payments"
_PAYMENT_HEADINGS = {
    "en": ("Date", "Amount", "Currency", "Counterparty", "Reference", "Counterparty account", "Invoices"),
    "ru": ("Дата", "Сумма", "Валюта", "Контрагент", "Назначение платежа", "Счёт контрагента", "Счета"),
}
_INVOICE_HEADINGS = {
    "en": ("Number", "Customer", "Date", "Due date", "Amount", "Currency", "Bank account"),
    "ru": ("Номер", "Контрагент", "Дата", "Срок оплаты", "Сумма", "Валюта", "Расчётный счёт"),
}


def add_payments(workspace: Workspace, language: str) -> None:
    """Each step can be repeated, and the first day is kept, so a demo that was interrupted ends up the same."""
    store, by, folder = workspace.store, workspace.user, workspace.home / FOLDER
    if store.setting(_DONE):
        return
    made = date.fromisoformat(store.setting(_DAY, today().isoformat()))
    store.set_setting(_DAY, made.isoformat())
    write_files(folder, language, made)
    workspace.documents.import_file(by, folder / INVOICES, "invoice")
    workspace.calibrating.calibrate(by, folder / HISTORY, folder / PAST_INVOICES)
    workspace.statements.take(by, workspace.statements.preview(by, folder / STATEMENT))
    workspace.payments.match(by)
    store.set_setting(_DONE, True)


def write_files(folder: Path, language: str, made: date) -> None:
    """The next statement overlaps the first, and is left for the user to import."""
    recent = Takings(language, seed=7, last=made, days=42, count=PAYMENTS + LATER, first_number=9100)
    past = Takings(language, seed=8, last=made - timedelta(45), days=504, count=PAST, first_number=1000)
    paid, billed = _PAYMENT_HEADINGS[language], _INVOICE_HEADINGS[language]
    tables = {
        INVOICES: [billed, *map(_invoice_row, recent.invoices)],
        STATEMENT: [row[:-1] for row in (paid, *map(_payment_row, recent.payments[:PAYMENTS]))],
        NEXT_STATEMENT: [row[:-1] for row in (paid, *map(_payment_row, recent.payments[PAYMENTS - OVERLAP :]))],
        PAST_INVOICES: [billed, *map(_invoice_row, past.invoices)],
        HISTORY: [paid, *map(_payment_row, past.payments)],
    }
    with disk_errors():
        folder.mkdir(exist_ok=True)
    for name, rows in tables.items():
        write_atomically(folder / name, _csv(rows))


def _payment_row(payment: PastPayment) -> Sequence[object]:
    line = payment.movement
    amount, invoices = to_decimal(line.amount, line.currency), "; ".join(payment.invoices)
    return line.date, amount, line.currency, line.counterparty, line.reference, line.bank_account, invoices


def _invoice_row(row: DocumentRow) -> Sequence[object]:
    amount = to_decimal(row.amount, row.currency)
    return row.number, row.party, row.date, row.due, amount, row.currency, row.bank_account


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")  # the mark makes Excel read it as UTF-8
