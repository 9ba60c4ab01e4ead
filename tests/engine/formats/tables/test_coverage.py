"""For each reader of tables: the rows read and the rows named are the file's rows, and so are the columns."""

import csv
import random

import pytest

from engine.formats.bank.reading import read_statement
from engine.formats.faq import read_faq
from engine.formats.workbook import Workbook
from engine.ledger.invoice_files import read_document_file
from engine.payments.history_file import read_history
from engine.quality.evaluation.golden import read_golden
from tests.support.bookkeeping import read_files


def counted(records, coverage):
    return len(records), coverage


def statement(path):
    return counted((found := read_statement(path, currency="EUR")).movements, found.coverage)


def invoices(path):
    return counted((found := read_document_file(path, "invoice", "EUR")).rows, found.coverage)


def books(kind, records):
    return lambda path: counted(getattr(found := read_files([path], kind, "EUR")[0], records), found.coverage)


def faq(path):
    return counted((found := read_faq(path, "T")).base.entries, found.coverage)


def golden(path):
    found, coverage = read_golden(path)
    return len(found.items), coverage


DAY = "2026-03-{n:02}"
READERS = {  # the cells of record n, by heading
    "statement": (statement, {"Date": DAY, "Name": "Firm {n}", "Amount": "-{n}1.50"}),
    "history": (lambda path: counted(*read_history(path)), {"Date": DAY, "Amount": "{n}1.50", "Invoices": "{n}"}),
    "invoices": (invoices, {"Number": "A{n}", "Customer": "Firm {n}", "Date": DAY, "Total": "{n}1.50"}),
    "bills": (books("bills", "papers"), {"Number": "A{n}", "Vendor": "Firm {n}", "Date": DAY, "Total": "{n}1.50"}),
    "journal": (
        books("journal", "vouchers"),
        {"Date": DAY, "Debit account": "Bank", "Credit account": "Sales", "Amount": "{n}1.50"},
    ),
    "chart": (books("chart", "accounts"), {"Code": "1{n}", "Name": "Till {n}", "Type": "asset"}),
    "faq": (faq, {"Question": "What is {n}?", "Answer": "It is {n}."}),
    "golden": (golden, {"text": "What is {n}?", "entries": "entry-{n}"}),
}
EXTRAS = {"Clerk": "Clerk {n} of the day", "Spare": "", "Batch": "000{n}", "": ""}


def messy(columns, chance):
    """The rows of a file, and the numbers of those that hold a record."""
    columns = [*columns.items(), *chance.sample(sorted(EXTRAS.items()), chance.randrange(4))]
    chance.shuffle(columns)
    columns.sort(key=lambda column: not column[0])
    header, records = [heading for heading, _ in columns], []
    rows = [*chance.sample([["Report for March"], [], ["Printed by", "the office"]], chance.randrange(4)), header]
    for n in range(1, chance.randrange(2, 12)):
        rows += chance.choices([[], [""] * len(header), header], k=chance.randrange(3) // 2)
        rows.append([cell.format(n=n) for _, cell in columns])
        records.append(len(rows))
    return rows, list(filter(None, header)), records


@pytest.mark.parametrize("name", READERS)
def test_every_row_and_column_is_read_or_named(tmp_path, name):
    read, columns = READERS[name]
    for seed in range(25):
        chance = random.Random(seed)
        rows, header, records = messy(columns, chance)
        if seed % 8:
            with (path := tmp_path / "table.csv").open("w", newline="") as file:
                csv.writer(file, delimiter=chance.choice(",;\t")).writerows(rows)
        else:
            book = Workbook()
            sheet = book.xlsx.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            (path := tmp_path / "table.xlsx").write_bytes(book.finish())
        count, coverage = read(path)
        named = sorted(number for each in coverage.left_out for number in each.numbers)
        assert named == [number for number in range(1, len(rows) + 1) if number not in records], seed
        assert count == coverage.read == len(records), seed
        assert [use.heading for use in coverage.columns] == header, seed
        assert all(bool(use.field) != bool(use.why) for use in coverage.columns), seed
        assert {use.heading for use in coverage.columns if use.field} >= set(columns), seed
