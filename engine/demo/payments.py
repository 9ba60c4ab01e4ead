"""The demo's payments. They are written to files, then imported, calibrated on and matched as a user's would be."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from pathlib import Path

from engine.base import Person, today
from engine.base.money import to_decimal
from engine.demo.receipts import LONGEST_WAIT, TERM, Receipts
from engine.formats.workbook import csv_text
from engine.ledger.records import DocumentRow
from engine.payments.records import PastPayment
from engine.store.files import disk_errors, write_atomically
from engine.workspace import Workspace

FOLDER = "sample-files"
STATEMENT, NEXT_STATEMENT, INVOICES = "statement.csv", "next-statement.csv", "invoices.csv"
HISTORY, PAST_INVOICES = "history.csv", "history-invoices.csv"
PAYMENTS, LATER, OVERLAP, PAST = 200, 15, 10, 2400
_DAY, _DONE = "demo_day", "demo_payments"
PAYMENT_HEADINGS = {
    "en": ("Date", "Amount", "Currency", "Counterparty", "Reference", "Counterparty account", "Invoices"),
    "ru": ("Дата", "Сумма", "Валюта", "Контрагент", "Назначение платежа", "Счёт контрагента", "Счета"),
}
_INVOICE_HEADINGS = {
    "en": ("Number", "Customer", "Date", "Due date", "Amount", "Currency", "Bank account"),
    "ru": ("Номер", "Контрагент", "Дата", "Срок оплаты", "Сумма", "Валюта", "Расчётный счёт"),
}


def add_payments(workspace: Workspace, by: Person, language: str) -> None:
    """Each step can be repeated, and the first day is kept, so a demo that was interrupted ends up the same."""
    store, folder = workspace.store, workspace.home / FOLDER
    if store.setting(_DONE):
        return
    write_files(folder, language, making_day(workspace))
    workspace.invoices.import_file(by, folder / INVOICES, "invoice")
    workspace.match_calibration.calibrate(by, folder / HISTORY, folder / PAST_INVOICES)
    workspace.statements.commit(by, workspace.statements.preview(by, folder / STATEMENT).id)
    workspace.payments.match(by)
    store.set_setting(_DONE, True)


def making_day(workspace: Workspace) -> date:
    made = date.fromisoformat(workspace.store.setting(_DAY, today().isoformat()))
    workspace.store.set_setting(_DAY, made.isoformat())
    return made


def recent_receipts(language: str, made: date) -> Receipts:
    """Of so few days that none of their invoices is overdue while the payments wait to be posted."""
    return Receipts(
        language, seed=7, last=made, days=TERM.days - LONGEST_WAIT, count=PAYMENTS + LATER, first_number=9100
    )


def write_files(folder: Path, language: str, made: date) -> None:
    """The next statement overlaps the first, and is left for the user to import."""
    recent = recent_receipts(language, made)
    past = Receipts(language, seed=8, last=made - timedelta(45), days=504, count=PAST, first_number=1000)
    paid, billed = PAYMENT_HEADINGS[language], _INVOICE_HEADINGS[language]
    tables = {
        INVOICES: [billed, *map(_invoice_row, recent.invoices)],
        STATEMENT: [row[:-1] for row in (paid, *map(payment_row, recent.payments[:PAYMENTS]))],
        NEXT_STATEMENT: [row[:-1] for row in (paid, *map(payment_row, recent.payments[PAYMENTS - OVERLAP :]))],
        PAST_INVOICES: [billed, *map(_invoice_row, past.invoices)],
        HISTORY: [paid, *map(payment_row, past.payments)],
    }
    write_tables(folder, tables)


def write_tables(folder: Path, tables: Mapping[str, Iterable[Sequence[object]]]) -> None:
    with disk_errors():
        folder.mkdir(exist_ok=True)
    for name, rows in tables.items():
        write_atomically(folder / name, csv_text(rows).encode("utf-8-sig"))  # the mark makes Excel read it as UTF-8


def payment_row(payment: PastPayment) -> Sequence[object]:
    line = payment.movement
    amount, invoices = to_decimal(line.amount, line.currency), "; ".join(payment.invoices)
    return line.date, amount, line.currency, line.counterparty, line.reference, line.bank_account, invoices


def _invoice_row(row: DocumentRow) -> Sequence[object]:
    amount = to_decimal(row.amount, row.currency)
    return row.number, row.party, row.date, row.due, amount, row.currency, row.bank_account
