from datetime import date, datetime

import openpyxl
import pytest

from engine.base.errors import InputError
from engine.formats.bank.reading import read_statement
from engine.formats.tables import sheets
from engine.formats.tables.coverage import QuestionError
from engine.formats.tables.layout import Answers
from engine.ledger.invoice_files import read_document_file
from engine.payments.history_file import read_history


def read_documents(*arguments, **options):
    return read_document_file(*arguments, **options).rows


def facts(statement):
    return [(each.date.day, each.amount, each.counterparty, each.reference) for each in statement.movements]


EXPECTED = [(13, 123450, "Nova", "Inv 17"), (14, -2000, "Rent", "May")]
BANKS = {
    "signed": "date,amount,counterparty,reference\n2026-01-13,1234.5,Nova,Inv 17\n2026-01-14,-20,Rent,May",
    "two columns, newest last, a total": """Date,Payee,Memo,Money out,Money in,Balance
01/12/2026,,Opening balance,,,10.00
01/13/2026,Nova,Inv 17,,"1,234.50","1,244.50"
01/14/2026,Rent,May,20.00,-,"1,224.50"
Total,,,20.00,"1,234.50",
Printed by the bank""",
    "debits with a minus": "Datum;Name;VWZ1;VWZ2;Soll;Haben\n13.1.26;Nova;Inv;17;;1234,5\n14.1.26;Rent;May;;-20;",
    "a preamble and a pending row": """Konto:;DE001
Kontostand vom 14.01.2026:;1.224,50 €

Buchungsdatum;Wertstellung;Status;Zahlungspflichtige*r;Zahlungsempfänger*in;Verwendungszweck;Betrag (€)
13.01.26;12.01.26;Gebucht;Nova;Wir;Inv 17;1.234,5
14.01.26;;Gebucht;Wir;Rent;May;-20
15.01.26;;Vorgemerkt;Wir;Shop;;-5""",
    "a direction": """Дата операции\tКонтрагент\tНазначение платежа\tСумма, руб.\tТип операции
13 января 2026\tNova\tInv 17\t1 234,50\tПоступление
14 января 2026\tRent\tMay\t20,00\tСписание""",
    "no sign but our side": """Дата;Плательщик;Получатель;Назначение;Сумма
13.01.2026;Nova;Мы;Inv 17;1234-50
14.01.2026;Мы;Rent;May;20-00""",
    "Cr and Dr": "Txn Date|Name|Narration|Amount\n13-Jan-26|Nova|Inv 17|1,234.50 Cr\n14-Jan-26|Rent|May|20.00 Dr",
    "net of a fee": """Created (UTC),Name,Description,Amount,Fee,Net
2026-01-13,Nova,Inv 17,1240,5.5,1234.5
2026-01-14,Rent,May,-20,0,-20""",
    "a fee that the balance bears": """Completed Date,Name,Description,Amount,Fee,Balance
2026-01-13 10:00,Nova,Inv 17,1234.50,0,1234.50
2026-01-14 10:00,Rent,May,-19,1,1214.50""",
}


@pytest.mark.parametrize("bank", BANKS)
def test_each_kind_of_export_gives_the_same_movements(saved, bank):
    found = read_statement(saved(BANKS[bank]))
    assert (facts(found), found.imbalances) == (EXPECTED, ())


def test_a_workbook_with_a_header_in_two_rows_and_balances_below(tmp_path):
    book = openpyxl.Workbook()
    us = "40702810000000000001\n7700000001\nМы"
    for row in [
        ["Выписка за январь"],
        ["Валюта:", "RUR"],
        ["Дата проводки", "Счет", None, "Сумма по дебету", "Сумма по кредиту", "Назначение платежа"],
        [None, "Дебет", "Кредит"],
        [1, 2, 3, 4, 5, 6],
        [datetime(2026, 1, 13, 9, 30), "40702810000000000009\n7700000009\nNova", us, None, 1234.5, "Inv 17"],
        [date(2026, 1, 14), us, "40702810000000000008\n7700000008\nRent", 20, None, "May"],
        ["Входящий остаток", None, None, 0, 10],
        ["Итого оборотов", None, None, 20, 1234.5],
        ["Исходящий остаток", None, None, 0, 1000],
    ]:
        book.active.append(row)
    book.save(tmp_path / "bank.xlsx")
    found = read_statement(tmp_path / "bank.xlsx", currency="EUR")
    assert facts(found) == EXPECTED
    assert (found.movements[0].currency, found.movements[0].tax_id) == ("RUB", "7700000009")
    assert [(each.opening, each.net, each.closing) for each in found.imbalances] == [(1000, 121450, 100000)]


def test_a_running_balance_shows_a_missing_row(saved):
    rows = ["2026-01-03,3,16", "2026-01-02,2,13", "2026-01-01,1,11"]
    assert not read_statement(saved("\n".join(["date,amount,balance", *rows]))).imbalances
    (found,) = read_statement(saved("\n".join(["date,amount,balance", *rows[::2]]))).imbalances
    assert (found.opening, found.net, found.closing) == (1000, 400, 1600)


def test_a_payment_is_not_taken_for_a_total_or_a_balance(saved):
    text = "date,amount,name,memo\n2026-01-13,5,Total,Closing balance 17\n2026-01-13,6,Nova,Opening balance"
    assert [each.amount for each in read_statement(saved(text)).movements] == [500, 600]


@pytest.mark.parametrize("headings", ["Amount (EUR);Currency", "Сумма в валюте счёта;Валюта операции"])
def test_the_currency_of_a_purchase_abroad_is_not_the_booked_one(saved, headings):
    (found,) = read_statement(saved(f"Date;{headings}\n2026-01-13;-5;USD"), currency="EUR").movements
    assert found.currency == "EUR"


def test_one_cell_settles_its_whole_column(saved):
    found = read_statement(saved("date;amount\n01/02/2026;1.234\n01/13/2026;5,50"))
    assert (found.movements[0].date, found.movements[0].amount) == (date(2026, 1, 2), 123400)


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("date;amount\n01/02/2026;1234", "day_first", True),
        ("date;amount\n2026-02-01;1.234", "decimal_mark", ","),
        ("Fecha;Importe;Otro\n2026-02-01;1234;7", "columns", {"amount": "Importe"}),
        ("2026-02-01;x;1234", "columns", {"date": "#1", "amount": "#3"}),
    ],
)
def test_a_layout_answers_what_the_file_leaves_open(saved, text, question, answer):
    with pytest.raises(QuestionError) as error:
        read_statement(saved(text))
    assert error.value.topic == question
    (found,) = read_statement(saved(text), Answers(**{question: answer})).movements
    assert (found.date, found.amount) == (date(2026, 2, 1), 123400)


@pytest.mark.parametrize(
    "row", ["2026-01-32,5,Secret", "2026-01-02,Secret,x", ",5,Secret", "2026-01-02,,Secret", "2026-01-02;5;Secret"]
)
def test_a_bad_row_is_named_but_not_quoted(saved, row):
    with pytest.raises(InputError, match="row 4") as error:
        read_statement(saved(f"date,amount,name\n2026-01-01,1.00,Ann\n\n{row}"))
    assert "Secret" not in str(error.value)


def test_too_many_rows_are_refused(saved, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 1)
    with pytest.raises(InputError, match="more than 1 rows"):
        read_statement(saved(BANKS["signed"]))


def test_invoices_need_no_due_date_or_currency(saved):
    text = "Номер;Дата;Покупатель;Сумма;Отсрочка\n007;05.01.2026;ООО Ромашка;1 200,50;\n8;05.01.2026;Лютик;5;10 дней"
    first, second = read_documents(saved(text + "\nИтого;;;1 205,50;", "cp1251"), currency="RUB")
    assert (first.number, first.party, first.amount, first.currency) == ("007", "ООО Ромашка", 120050, "RUB")
    assert (first.due, second.due) == (date(2026, 1, 5), date(2026, 1, 15))


def test_only_what_is_still_owed_is_taken_unless_for_history(saved):
    path = saved(
        "No,Type,Vendor,Date,Total,Amount paid,Status\n1,Bill,A,2026-01-05,10,,Paid\n2,Bill,A,2026-01-05,10,4,Open\n"
        "3,Bill,A,2026-01-05,10,,Void\n4,Credit note,A,2026-01-05,3,,Open"
    )
    found = read_document_file(path, "bill")
    assert [(each.number, each.amount) for each in found.rows] == [("2", 600), ("4", -300)]
    assert [(str(each.why), each.numbers) for each in found.coverage.left_out][1:] == [
        ("nothing is owed", (2,)),
        ("a draft, or cancelled", (4,)),
    ]
    assert [each.amount for each in read_documents(path, "bill", as_issued=True)] == [1000, 1000, -300]


@pytest.mark.parametrize(
    "text",
    [
        "Total,Line amount\n1,A,2026-01-05,12,5\n1,A,2026-01-05,12,5",
        "Item,Amount\n1,A,2026-01-05,Tea,5\n1,A,2026-01-05,Cups,7",
        "Item,Net,VAT\n1,A,2026-01-05,Tea,5,1\n,,,Cups,5,1",
        "Amount\n1,A,2026-01-05,12\n1,A,2026-01-05,12",
    ],
)
def test_the_rows_of_one_invoice_make_one_invoice(saved, text):
    assert [each.amount for each in read_documents(saved("Invoice,Customer,Date," + text))] == [1200]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Item,Amount\n1,A,2026-01-05,Tea,5\n1,A,2026-01-05,Cups,5", "row 3: It repeats the document of row 2"),
        ("Amount,Status\n1,A,2026-01-05,5,Partially paid", "row 2: It is partly paid"),
        ("Amount\n1,A,2026-01-05,8.83E+03", "row 2: .* may be rounded"),
        ("Amount\n1,,2026-01-05,5", "row 2: The number or the name"),
        ("Amount\n1,A,2026-01-05,5.5555", "row 2: .* 2 decimals"),
    ],
)
def test_an_invoice_whose_sum_is_in_doubt_is_refused(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_documents(saved("Invoice,Customer,Date," + text))


def test_history_names_the_invoices_of_each_payment(saved):
    text = (
        "id;date;amount;invoices\nA;2026-01-05;5;30 31\nB;2026-01-05;5;\nC;2026-01-05;5;INV 7, INV 8\nA;2026-01-05;5;32"
    )
    assert [each.invoices for each in read_history(saved(text))[0]] == [("30", "31", "32"), (), ("INV 7", "INV 8")]


@pytest.mark.parametrize(
    "rows",
    [
        "31.02.2026;B;x;abc",
        "31.02.2026;B;Total for March;2,00",
        '14.03.2026;B;"x;2,00\n15.03.2026;C;y";3,00',
    ],
)
def test_a_bad_row_is_named_and_never_passed_over(saved, rows):
    with pytest.raises(InputError, match="row 3"):
        read_statement(saved("Date;Name;Reference;Amount\n13.03.2026;A;x;1,00\n" + rows))


def test_an_invoice_with_no_date_and_no_amount_is_no_footer(saved):
    with pytest.raises(InputError, match="row 3"):
        read_documents(saved("Number;Customer;Date;Amount\n1;A;13.03.2026;1,00\n2;B;;"))


@pytest.mark.parametrize("heading", ["Kz", ""])
def test_a_column_of_signs_counts_under_any_heading(saved, heading):
    path = saved(f"Buchungstag;Name;Umsatz;{heading}\n13.03.2026;A;5,00;S\n14.03.2026;B;7,00;H")
    assert [each.amount for each in read_statement(path).movements] == [-500, 700]


@pytest.mark.parametrize("amount", ["1,200.00", "$1,200", "1200,50"])
def test_an_unquoted_comma_in_an_amount_is_never_read_as_a_smaller_sum(tmp_path, amount):
    (file := tmp_path / "bank.csv").write_text(f"date,amount,reference\n2026-03-10,5,Rent\n2026-03-11,{amount},\n")
    with pytest.raises(InputError, match="row 3, has more cells"):
        read_statement(file)
