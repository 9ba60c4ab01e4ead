import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import openpyxl
import pytest
from pypdf import PdfReader

from desktop.reports.books import pdf, sentences, xlsx
from desktop.wording.catalog import set_language
from engine.books.reconciliation.records import Cause, Gap, Reconciliation
from engine.books.report.figures import ManagementReport, ReportRow, Signed, build
from engine.books.report.standing import Standing, UnpostedSum
from engine.ledger.records import Account, Entry, Line
from tests.engine.books.closing import plain
from tests.support.bookkeeping import invoice

MARCH = date(2026, 3, 1)
SIGNED = Signed(case="C-7", started_by="anna", by="boris", at=datetime(2026, 4, 2, 12, tzinfo=UTC))
MARKUP, LONG = "=1+1 <b>Nova</b> & {sons}", "Общество с ограниченной ответственностью «Дом» " + "Я" * 90


def entry(day, debit, credit, amount, kind="journal", currency="EUR"):
    lines = Line(account=debit, amount=amount), Line(account=credit, amount=-amount)
    return Entry(key=f"{day}{debit}{credit}{currency}", date=day, currency=currency, kind=kind, memo="Due", lines=lines)


@pytest.fixture
def books(make_office):
    office = make_office(None)
    workspace = office.workspace
    workspace.ledger.chart.add([Account(id="till", name="Till", type="asset", use="bank")])
    documents = [
        invoice("1", 50_000, MARKUP, date=date(2025, 11, 3), due=date(2025, 12, 30)),
        invoice("2", 20_000, date=date(2026, 2, 3), due=date(2026, 3, 1)),
        invoice("3", 70_050, LONG, due=date(2026, 3, 31)),
        invoice("4", 9_900, date=date(2026, 4, 1)),
        invoice("5", 8_000, "Paper Co", kind="bill"),
    ]
    workspace.invoices.add(office.drafter, documents)
    entries = [
        entry("2026-01-05", "std.bank", "std.capital", 100_000),
        entry("2026-03-02", "std.rent", "std.bank", 30_000),
        entry("2026-03-03", "till", "std.bank", 5_000),
        entry("2026-03-04", "std.bank", "std.receivable", 1_000),
        entry("2026-03-05", "std.bank", "std.sales", 77_700, currency="USD"),
    ]
    workspace.ledger.post(entries)
    workspace.ledger.post([entry("2026-03-31", "std.wages", "std.taxes", 2_000, "adjustment")], "C-7")
    yield workspace
    set_language("en")


@pytest.fixture
def report(books):
    return build(books.financial_statements, MARCH, SIGNED)


def pages(content):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


def test_the_statements_add_up_to_the_ledger(books, report):
    assert report.profit == (30_050, 20_000, 50_050)
    assert (report.earned_before, report.earned_this_year) == ((50_000, 50_000), (50_050, 20_000))
    assert report.assets.total[0] == report.liabilities.total[0] + report.total_equity[0] == 210_050
    assert report.assets.total[1] == report.liabilities.total[1] + report.total_equity[1] == 170_000
    assert [row.amounts for row in report.cash.rows] == [
        (100_000, 1_000, 30_000, -5_000, 66_000),
        (0, 0, 0, 5_000, 5_000),
    ]
    assert report.receivables.total == (70_050, 20_000, 0, 0, 50_000, 140_050)
    carried = books.ledger.balances(until=report.last_day)["std.receivable"]
    assert report.receivables.total[-1] + report.receivables.other == carried == 139_050
    assert (report.left_out, report.vat) == (("USD",), None)
    assert ManagementReport.model_validate_json(report.model_dump_json()) == report
    january = build(books.financial_statements, date(2026, 1, 1))
    assert (january.earned_before, january.earned_this_year) == ((50_000, 0), (0, 50_000))


def test_the_commentary_says_only_what_was_computed(books, report):
    old = report.but(no_rate=(), open_months=("2025-11", "2026-01", "2026-02"))  # as the first release kept it
    said = plain(sentences.commentary(report) + sentences.basis(old) + sentences.caveats(old))
    for sentence in (
        "a profit of 300.50 EUR, or 42.9% of income",
        "Income was 500.50 EUR (250.2%) higher",
        "“Rent” rose by 300.00 EUR to 300.00 EUR",
        "Cash fell by 290.00 EUR to 710.00 EUR",
        "of which 700.00 EUR (50%) is overdue",
        "lowered the month's result by 20.00 EUR",
        "left out: USD",
        "November 2025, January 2026 – February 2026.",
    ):
        assert sentence in said
    assert not any(
        "month before" in each for each in sentences.commentary(build(books.financial_statements, date(2025, 11, 1)))
    )


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("en", ["Profit or loss 300.50 200.00 500.50", "Total assets 2,100.50 1,700.00", "Close signed by boris"]),
        ("ru", ["Прибыль или убыток 300,50 200,00 500,50", "Итого активы 2 100,50 1 700,00", "за март 2026"]),
    ],
)
def test_the_pdf_holds_the_figures_and_names_as_text(qapp, report, language, lines):
    set_language(language)
    with ThreadPoolExecutor(1) as worker:  # as in the window
        content = worker.submit(pdf.render, report).result()
    text = " ".join(pages(content))
    assert [line for line in (*lines, MARKUP, report.fingerprint) if line not in text] == []
    assert LONG.replace(" ", "") in text.replace(" ", "") and LONG not in text
    assert not any("\t" in page.extract_text() or page.images for page in PdfReader(io.BytesIO(content)).pages)


def test_the_first_page_says_what_stood_and_who_signed_and_why(qapp, books):
    books.invoices.add(books.user, [invoice("6", 12_000, tax=2_000), invoice("7", 600, kind="bill", tax=100)])
    ties = Reconciliation(account="till", name="Till", currency="EUR", bank=5_000, as_of=date(2026, 3, 31), books=5_000)
    gap, jump = Gap(first=date(2026, 3, 4), last=date(2026, 3, 10)), Cause(kind="jump", amount=-50_000)
    differs = ties.but(name="Bank", bank=16_000, books=66_000, causes=(jump,), gaps=(gap,))
    rent = UnpostedSum(currency="EUR", count=1, received=0, paid=180_000, earlier=0)
    signed = SIGNED.but(reason="The rent is disputed. " * 90 + "The end.")
    report = build(books.financial_statements, MARCH, signed, Standing(banks=(ties, differs), unposted=(rent,)))
    book = openpyxl.load_workbook(io.BytesIO(xlsx.render(report)))
    for first in (pages(pdf.render(report))[0], plain(row[0] or "" for row in book.worksheets[0].values)):
        for sentence in (
            "“Bank” differs from the bank by 500.00 EUR: the bank has 160.00 EUR on 31 Mar 2026",
            "No statement covers 4 Mar 2026 – 10 Mar 2026.",
            "1 statement line is not posted, so the figures lack it. Out of the bank: 1,800.00 EUR.",
            "“Till” ties to the bank: 50.00 EUR",
            f"boris signed it with this reason: {signed.reason}",
            "leave out 1 entry for 777.00 USD",
        ):
            assert sentence in first
    assert [row[1:] for row in book["VAT for the month"].values][1:] == [(800.5, 20), (85, 1), (None, 19)]


def test_a_long_table_repeats_its_header_and_loses_no_row(qapp, report):
    rows = tuple(ReportRow(name=f"Debtor {n}.", amounts=(10**14,) * 6) for n in range(120))
    found = pages(pdf.render(report.but(receivables=report.receivables.but(rows=rows))))
    listing = [page for page in found if "1,000,000,000,000.00 1,000,000,000,000.00" in page]
    assert len(listing) > 1 and all("Owed by Not due yet" in page for page in listing)
    assert all(sum(page.count(row.name) for page in listing) == 1 for row in rows)
    assert f"Page {len(found)} of {len(found)}" in found[-1]


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_workbook_has_numbers_text_and_charts(books, report, language):
    set_language(language)
    book = openpyxl.load_workbook(io.BytesIO(xlsx.render(report)))
    sheet, ageing, months = book.worksheets[2], book.worksheets[4], book.worksheets[-1]
    shown = {name: round(amount * 100) for name, amount, _ in list(sheet.values)[1:] if amount is not None}
    held = books.ledger.balances(until=report.last_day)
    for account in books.ledger.chart.accounts():
        if account.type in ("asset", "liability", "equity"):
            assert shown.get(account.name, 0) == held.get(account.id, 0) * (1 if account.type == "asset" else -1)
    assert (ageing["A3"].value, ageing["A3"].data_type, ageing["F3"].value) == (MARKUP, "s", 500)
    assert list(months.values)[-1][1:] == (700.5, 400, 710)
    assert [type(chart).__name__ for chart in months._charts] == ["BarChart", "LineChart"]


def test_books_without_an_entry_still_make_a_report(qapp, make_office):
    empty = build(make_office(None).workspace.financial_statements, MARCH)
    assert "no income and no expenses" in pages(pdf.render(empty))[0]
    assert len(openpyxl.load_workbook(io.BytesIO(xlsx.render(empty))).worksheets) == 7


def test_a_pdf_needs_no_display(report):
    script = (
        "import sys; from desktop.reports.books.pdf import ManagementReport, render;"
        "sys.stdout.buffer.write(render(ManagementReport.model_validate_json(sys.stdin.buffer.read())))"
    )
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    done = subprocess.run(
        [sys.executable, "-c", script], input=report.model_dump_json().encode(), env=bare, capture_output=True
    )
    assert done.returncode == 0 and "March 2026" in pages(done.stdout)[0]
