import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from engine.formats.bank.reading import read_statement
from engine.formats.faq import read_faq
from engine.formats.tables.layout import Answers
from engine.ledger.invoice_files import read_document_file
from tests import ROOT
from tests.support.bookkeeping import read_files
from tests.support.fuzzing import fuzz

INPUTS = ROOT / "tests/fixtures" / "inputs"
SAID = Answers(day_first=True, decimal_mark=".", right_kind=True)  # so that fewer inputs stop at a question
STATEMENT = """Account;DE89370400440532013000 (EUR)
Opening balance;10,00
Date;Type;Payee;Memo;Amount;Fee;Currency;X;Status;Balance
13.01.2026;Credit;Nova;Inv 17;1.234,50;0;EUR;;Posted;1.244,50
;;;goes on
14.01.2026;Debit;Rent;May;20,00;;EUR;22,00;Posted;1.224,50
15.01.2026;Debit;Shop;;5,00;;EUR;;Pending;
Total;;;;1.254,50"""
INVOICES = """Number,Type,Customer,Date,Due,Item,Net,VAT,VAT rate,Total,Amount paid,Date paid,Status
1,Invoice,Nova,2026-03-02,Net 30,Tea,100.00,20.00,20%,120.00,20,,Partly paid
2,Credit note,Oak,13/03/2026,2026-04-30,Cups,50.00,10.00,20%,60.00,,2026-03-20,Paid
Total,,,,,,150.00,30.00,,180.00,,,"""
LINES = ",Date,Num,Item,Line amount,VAT\nNova,,,,,\n,2026-03-02,1,Tea,5,20%\n,2026-03-02,1,Cups,7,20%\nTOTAL,,,,12,"
JOURNAL = "Entry,Date,Account,Debit,Credit,Status\n1,2026-03-02,Bank,5.00,,Posted\n,,Sales,,5.00,\nTotal,,,5.00,5.00,"
PAIRS = "№;Дата;Дебет;Кредит;Сумма;Содержание\n1;01.03.2026;26;51;1 250,50;Аренда"
CHART = "Code,Name,Type\n1000,Checking,Bank\n4000,Sales,Income"
FAQ = 'id,question,answer,Expiry date,Status\na,How much?,"It is 5, or 6.",2027-12-31,Live\na,The price?,,,'
READERS = {
    "statement": (
        lambda path: read_statement(path, SAID, "EUR"),
        [STATEMENT, *map(Path.read_text, sorted(INPUTS.glob("*.csv")))],
    ),
    "invoices": (lambda path: read_document_file(path, "invoice", "EUR", SAID), [INVOICES, LINES]),
    "books": (lambda path: read_files([path], None, "EUR", {path.name: SAID}), [JOURNAL, PAIRS, CHART, INVOICES]),
    "faq": (lambda path: read_faq(path, "T", SAID), [FAQ]),
}


@pytest.mark.parametrize("kind", READERS)
def test_fuzz_tables(tmp_path, kind):
    read, samples = READERS[kind]

    def feed(data):
        (path := tmp_path / "table.csv").write_bytes(data)
        read(path)

    fuzz(feed, [sample.encode() for sample in samples], runs=80)


def test_fuzz_a_workbooks_sheet(tmp_path):
    book, whole, name = openpyxl.Workbook(), io.BytesIO(), "xl/worksheets/sheet1.xml"
    for row in (["Date", "Amount", "Memo"], ["2026-01-13", 5.5, "Nova"], ["2026-01-14", -6, "=A1"]):
        book.active.append(row)
    book.active.row_dimensions[2].hidden = book.active.column_dimensions["C"].hidden = True
    book.save(whole)
    parts = {part: zipfile.ZipFile(whole).read(part) for part in zipfile.ZipFile(whole).namelist()}

    def feed(data):
        with zipfile.ZipFile(path := tmp_path / "table.xlsx", "w") as packed:
            for part, content in (parts | {name: data}).items():
                packed.writestr(part, content)
        read_statement(path, SAID)

    fuzz(feed, [parts[name]], runs=25)
