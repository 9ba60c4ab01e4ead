"""What a workbook hides, strikes through or never worked out."""

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from engine.base.errors import InputError
from engine.formats.bank.reading import read_statement
from engine.formats.faq import read_faq
from engine.formats.tables.coverage import QuestionError
from engine.formats.tables.layout import Answers

PAYMENTS = [["Date", "Amount"], ["2026-01-13", 5], ["2026-01-14", -6]]


def book_of(*sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Part {number}") if number else book.active
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def test_a_faq_leaves_out_a_struck_price_and_a_hidden_row(path):
    price = CellRichText("It costs ", TextBlock(InlineFont(strike=True), "80"), "95 euros.")
    book = book_of([["question", "answer"], ["How much?", price], ["Staff discount?", "30% off"]])
    book.active.row_dimensions[3].hidden = True
    book.save(path)
    faq = read_faq(path, "T")
    assert [each.answer for each in faq.base.entries.values()] == ["It costs 95 euros."]
    assert [(str(each.why), each.numbers) for each in faq.coverage.left_out][-1] == ("hidden", (3,))
    assert "struck through" in str(faq.coverage.notes[0])


@pytest.mark.parametrize(("heading", "answers"), [("Expiry date", {}), ("Last day", {"valid_until": "Last day"})])
def test_a_faqs_date_expires_the_offer_or_is_asked_about(path, heading, answers):
    book_of([["Question", "Answer", heading], ["A bonus?", "$100.", "2024-12-31"]]).save(path)
    if answers:
        with pytest.raises(QuestionError, match=heading):
            read_faq(path, "T")
    (entry,) = read_faq(path, "T", Answers(columns=answers)).base.entries.values()
    assert str(entry.valid_until) == "2024-12-31"


def test_a_hidden_payment_counts_and_a_struck_one_is_asked_about(path):
    book = book_of(PAYMENTS)
    book.active.row_dimensions[2].hidden, book.active["B3"].font = True, Font(strike=True)
    book.save(path)
    with pytest.raises(QuestionError, match="struck through"):
        read_statement(path)
    found = read_statement(path, Answers(rows={3: "skip"}))
    assert [each.amount for each in found.movements] == [500]
    assert "Hidden rows are read too: 2." in map(str, found.coverage.notes)


def test_a_formula_with_no_result_is_not_an_empty_cell(path):
    book_of([["Date", "Debit", "Credit"], ["2026-01-13", "=2+3", 0]]).save(path)
    with pytest.raises(InputError, match="row 2, has a formula with no saved result"):
        read_statement(path)


def test_of_two_such_sheets_the_person_chooses_one_and_the_rest_are_named(path):
    book_of(PAYMENTS, PAYMENTS[:2], [["Notes"]]).save(path)
    with pytest.raises(QuestionError) as asked:
        read_statement(path)
    assert list(asked.value.subjects) == ["Sheet", "Part 1"]
    found = read_statement(path, Answers(sheet="Part 1"))
    assert len(found.movements) == 1 and "Other sheets, left out: Sheet, Part 2." in map(str, found.coverage.notes)


@pytest.mark.parametrize(("shown", "currency"), [("[$€-407]#,##0.00", "EUR"), ("$0.00", "USD"), ("0.00\\ _₽", "GBP")])
def test_a_cells_format_gives_its_currency(path, shown, currency):
    book = book_of(PAYMENTS[:2])
    book.active["B2"].number_format = shown
    book.save(path)
    assert read_statement(path, currency="GBP").movements[0].currency == currency
