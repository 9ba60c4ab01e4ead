"""A list of invoices is read by its arithmetic as well as its headings."""

import pytest

from engine.formats.tables.coverage import QuestionError
from engine.formats.tables.layout import Answers
from engine.ledger.invoice_files import read_document_file
from tests.support.bookkeeping import read_files


def listing(headings, *rows):
    lines = [f"{number},Nova,2026-03-02,{row}" for number, row in enumerate(rows, 1)]
    return "\n".join([f"Number,Customer,Date,{headings}", *lines])


def owed(path, **answers):
    return [each.amount for each in read_document_file(path, "invoice", "EUR", Answers(**answers)).rows]


@pytest.mark.parametrize(
    "table",
    [
        ("Amount,VAT,Total inc VAT,Date paid", "1000,200,1200,", "500,100,600,2026-03-10", "50,10,60,"),
        ("Amount,VAT,Charged", "1000,200,1200", "50,10,60"),
        ("HT,TVA,TTC", "1000.00,200.00,1200.00", "50.00,10.00,60.00"),
        ("Total,Outstanding", "1200,1200", "70, - ", "90,60"),
        ('Без НДС,"НДС, %",НДС,К оплате,Дата оплаты', "1000,20,200,1200,", "10,20,2,12,2026-03-09", "50,20,10,60,"),
        ("Paid,Outstanding", "100,1200", "70,0", "30,60"),
        ("Total,To be paid by", "1200,2026-03-24", "60,2026-03-28"),
        ("Total,Void", "1200,No", "9,Yes", "60,No"),
        ("Total,Balance", "1200,1200", "60,1260"),
        ("Net,CGST,SGST", "1000,100,100", "50,5,5"),
        ("Net,VAT,Line total", "1000,200,1200", "50,10,60"),
        ("Net,VAT", "1000,20%", "50,20%"),
        ("Net,VAT", "1000,20", "50,20"),
        ("Net,VAT rate", "1000,0.2", "50,0.2"),
        ("Net,VAT", "1000,200", "60,Exempt"),
        ("Total,Where", "1200,Sent", "70,Paid", "80,Void", "60,Overdue"),
        ("Total,Amount due,Status", "1200,1200,open", "70,70,paid", "90,60,open"),
    ],
)
def test_what_is_owed_is_found_under_ordinary_headings(saved, table):
    assert owed(saved(listing(*table))) == [120000, 6000]


@pytest.mark.parametrize(
    ("table", "subject", "answers", "expected"),
    [
        (("Amount,VAT", "1000,200"), "Amount", {"columns": {"net": "Amount"}}, [120000]),
        (("Total,Notes", "12,paid 5 March", "6,"), "paid 5 March", {"words": {"paid 5 March": "paid"}}, [600]),
        (("Total,Outstanding", "12,", "6,6"), "", {"words": {"": "paid"}}, [600]),
        (("Total,Paid?", "12,✓", "6,x"), "x", {"words": {"x": "unpaid"}}, [600]),
        (("Total,Terms", "6,15th of next month"), "Terms", {"ignored": ("Terms",)}, [600]),
        (("Total", "-12", "-6"), "Total", {"signs": "reversed"}, [1200, 600]),
        (
            ("Total,Отметка об оплате", "12,опл. 29.07", "6,"),
            "Отметка об оплате",
            {"columns": {"status": "Отметка об оплате"}, "words": {"опл. 29.07": "paid"}},
            [600],
        ),
        (("Total,O/S", "1200.00,700.00"), "O/S", {"columns": {"open": "O/S"}}, [70000]),
        (("Total,Cleared", "12,2026-03-10", "6,"), "Cleared", {"columns": {"paid_on": "Cleared"}}, [600]),
        (("Total,Дата оплаты", "12,2026-03-10"), "Дата оплаты", {"columns": {"due": "Дата оплаты"}}, [1200]),
        (("Total,Done", "12,yes", "6,no"), "Done", {"columns": {"paid": "Done"}}, [600]),
        (("Total,Status", "12,Written off", "6,Sent"), "Written off", {"words": {"Written off": "skip"}}, [600]),
        (("Total,Type", "12,Estimate", "6,Invoice"), "Estimate", {"words": {"Estimate": "skip"}}, [600]),
    ],
)
def test_what_could_change_a_debt_is_asked(saved, table, subject, answers, expected):
    with pytest.raises(QuestionError) as asked:
        owed(saved(listing(*table)))
    assert list(asked.value.subjects) == [subject]
    assert owed(saved(listing(*table)), **answers) == expected


def test_a_due_date_is_found_by_a_word_of_its_heading(saved):
    (found,) = read_document_file(saved(listing("Payment due date,Total", "2026-04-30,5"))).rows
    assert str(found.due) == "2026-04-30"


def test_a_report_by_customer_gives_each_invoice_its_customer(saved):
    text = ",Date,Num,Open balance\nNova,,,\n,2026-03-02,1,5\nTotal for Nova,,,5\nOak,,,\n,2026-03-03,2,7\nTOTAL,,,12"
    assert [(each.party, each.amount) for each in read_document_file(saved(text)).rows] == [("Nova", 500), ("Oak", 700)]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("id,date,amount,currency,counterparty,reference\nB1,2026-03-02,5,EUR,Nova,Inv 17", "statement"),
        ("Number,Vendor,Date,Due,Total\nR-1,Oak,2026-03-02,2026-03-09,5", "bill"),
    ],
)
def test_another_kind_of_table_is_not_taken_for_invoices(saved, text, kind):
    with pytest.raises(QuestionError) as asked:
        owed(saved(text))
    assert (asked.value.topic, list(asked.value.subjects)) == ("kind", [kind])


def test_a_journal_names_its_drafts_and_takes_columns_as_told(saved):
    path = saved(
        "When,Ledger,In,Out,Status\n2026-03-02,Bank,5,,Posted\n,Sales,,5,\n2026-03-03,Bank,7,,Draft\n,Sales,,7,"
    )
    with pytest.raises(QuestionError):
        read_files([path], "journal", "EUR")
    answers = Answers(columns={"account": "Ledger", "debit": "In", "credit": "Out"})
    (found,) = read_files([path], "journal", "EUR", {path.name: answers})
    assert [[leg.amount for leg in each.legs] for each in found.vouchers] == [[500, -500]]
    assert found.coverage.left_out[-1].numbers == (4, 5)
    assert read_files([path], None, "EUR", earlier=(found.coverage.layout,))[0].vouchers == found.vouchers


@pytest.mark.parametrize(("terms", "due"), [("2/10 Net 30", "04-01"), ("2 weeks", "03-16"), ("30 days EOM", "04-30")])
def test_terms_give_the_due_date(saved, terms, due):
    assert str(read_document_file(saved(listing("Terms,Total", f"{terms},5"))).rows[0].due) == f"2026-{due}"


def test_a_section_says_what_is_paid_and_a_number_what_is_a_credit_note(saved):
    text = "No,Client,Date,Total\nOpen,,,\n1,A,2026-03-02,5\nCN-2,A,2026-03-02,2\nPAID,,,\n3,A,2026-03-02,7"
    assert owed(saved(text)) == [500, -200]


def test_a_journal_leaves_out_what_a_tick_says_is_not_posted(saved):
    path = saved("Дата;Счет Дт;Счет Кт;Сумма;Проведен\n13.03.2026;51;62.01;10;Да\n14.03.2026;60.01;51;3;Нет")
    assert [each.date.day for each in read_files([path], None, "RUB")[0].vouchers] == [13]
