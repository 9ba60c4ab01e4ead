"""CSV and XLSX tables. A size is a number of rows, or of columns where the name says so."""

from datetime import date, timedelta

from engine.formats.bank.reading import read_statement
from engine.formats.faq import read_faq
from engine.formats.workbook import Workbook
from engine.ledger.invoice_files import read_document_file
from tests.benchmarks.readers import Case
from tests.support.bookkeeping import read_files

HEADINGS = ("Date", "Name", "Reference", "Amount", "Balance")


def day(n: int) -> str:
    return str(date(2026, 1, 1) + timedelta(n // 200))


def payments(size: int) -> list[tuple[str, ...]]:
    rows, balance = [], 0
    for n in range(size):
        balance += (amount := (n % 900 + 1) * (-1 if n % 3 else 2))
        rows.append((day(n), f"Firm {n}", f"Invoice {n}", f"{amount}.00", f"{balance}.00"))
    return rows


def text(*rows: tuple[object, ...]) -> bytes:
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


def workbook(size: int) -> bytes:
    book = Workbook()
    book.table("statement", dict.fromkeys(HEADINGS, 12), payments(size))
    return book.finish()


def wide(size: int) -> bytes:
    more = range(size - len(HEADINGS))
    return text((*HEADINGS, *(f"c{n}" for n in more)), *((*row, *(f"{n}.5" for n in more)) for row in payments(1000)))


def invoices(size: int) -> bytes:
    rows = ((n, f"Firm {n}", day(n), f"{n + 1}0.00", f"{2 * n + 2}.00", f"{12 * n + 12}.00") for n in range(size))
    return text(("Number", "Customer", "Date", "Net", "VAT", "Total"), *rows)


def audit_log(size: int) -> bytes:
    return text(
        ("Date", "Debit account", "Credit account", "Amount"), *((day(n), 1000, 4000, n + 1) for n in range(size))
    )


def faq(size: int) -> bytes:
    return text(("question", "answer"), *((f"What does item {n} cost?", f"Item {n} is free.") for n in range(size)))


CASES = [
    Case("CSV statement", lambda size: text(HEADINGS, *payments(size)), read_statement, 20_000, 200_001, "table.csv"),
    Case("CSV columns", wide, read_statement, 200, 201, "table.csv"),
    Case("XLSX statement", workbook, read_statement, 20_000, file="table.xlsx"),
    Case("invoices", invoices, read_document_file, 20_000, file="table.csv"),
    Case("journal", audit_log, lambda path: read_files([path], None, "EUR"), 20_000, file="table.csv"),
    Case("FAQ", faq, lambda path: read_faq(path, "FAQ"), 5000, 10_001, "table.csv"),
]
