"""A bank's table is read by its values as well as its headings, and what they leave open is asked."""

from datetime import date

import pytest

from engine.base.errors import InputError
from engine.formats.bank.reading import read_statement
from engine.formats.tables.coverage import QuestionError
from engine.formats.tables.layout import Answers, Layout
from tests import ROOT

INPUTS = ROOT / "tests/fixtures" / "inputs"


def amounts(path, **answers):
    return [each.amount for each in read_statement(path, Answers(**answers)).movements]


def question(path, **answers):
    with pytest.raises(QuestionError) as asked:
        read_statement(path, Answers(**answers))
    return asked.value.topic, list(asked.value.subjects)


def left_out(coverage):
    return {str(each.why): each.numbers for each in coverage.left_out}


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("one-side-unknown-en.csv", [50000, -30000, -5000]),
        ("foreign-amount-column.csv", [12000]),
        ("date-heading-ru.csv", [-10050]),
    ],
)
def test_an_unfamiliar_heading_loses_no_money(file, expected):
    assert amounts(INPUTS / file) == expected


def test_an_iban_is_no_name():
    (found,) = read_statement(INPUTS / "counterparty-is-an-iban.csv").movements
    assert (found.counterparty, found.bank_account) == ("Nova Ltd", "NL20INGB0001234567")


def test_text_that_runs_on_joins_its_payment():
    found = read_statement(INPUTS / "text-on-the-next-row.csv")
    assert ([each.reference for each in found.movements], found.coverage.read) == (
        ["TRANSFER IN NOVA LTD INVOICE 17"],
        2,
    )


def test_purchases_by_card_are_not_taken_for_money_in():
    path = INPUTS / "card-purchases-unsigned.csv"
    assert amounts(path) == [-3600, -1400]
    assert amounts(path, signs="as-written") == [3600, 1400]


def test_the_person_chooses_the_encoding():
    (found,) = read_statement(INPUTS / "dos-code-page.sta", Answers(encoding="CP850")).movements
    assert found.counterparty == "KÜHN GMBH"


SAME = {
    "no heading known": "Fecha;Concepto;Importe\n13.01.26;Nova;500,00\n14.01.26;Rent;-300,00\n15.01.26;Gas;-50,00",
    "no header": "13/01/2026,500.00,*,,Nova\n14/01/2026,-300.00,*,,Rent\n15/01/2026,-50.00,*,,Gas",
    "two sides and a balance": "A;B;C;D;E\n13.01.26;Nova;;500;600\n14.01.26;Rent;300;;300\n15.01.26;Gas;50;;250",
    "newest first": "A;B;C;D\n15.01.26;Gas;250;-50\n14.01.26;Rent;300;-300\n13.01.26;Nova;600;500",
    "one side named": "Date,Memo,Paid in,Taken\n2026-01-13,Nova,500,\n2026-01-14,Rent,,300\n2026-01-15,Gas,,50",
    "sides in words": "Date,Memo,Amount,Kind\n2026-01-13,Nova,500,Money in\n2026-01-14,Rent,300,Money out\n"
    "2026-01-15,Gas,50,Money out",
    "only a plus": "Дата;Описание;Сумма\n13.01.26;Nova;+500\n14.01.26;Rent;300\n15.01.26;Gas;50",
    "signs from the balance": "Opening balance,100\nDate,Memo,Amount,Balance\n2026-01-13,Nova,500,600\n"
    "2026-01-14,Rent,300,300\n2026-01-15,Gas,50,250",
    "a card that says its sides": "Date,Memo,Amount,Type\n2026-01-13,Nova,-500,Credit\n2026-01-14,Rent,300,Debit\n"
    "2026-01-15,Gas,50,Debit",
    "a card that thanks": "Date,Memo,Amount,Type\n2026-01-13,Nova,-500,Payment - thank you\n2026-01-14,Rent,300,\n"
    "2026-01-15,Gas,50,",
    "rows that are numbered": "No;Дата;Назначение;Дебет;Кредит;Курс\n1;13.01.26;Nova;;500;1\n2;14.01.26;Rent;300;;1\n"
    "3;15.01.26;Gas;50;;1",
    "sides that the texts tell": "Date,Type,Memo,A,B\n2026-01-13,Deposit,Nova,,500\n2026-01-14,Purchase,Rent,300,\n"
    "2026-01-15,Bill,Gas,50,",
    "sections": "Date,Memo,Amount\nPending transactions,,\n2026-01-16,Shop,-7\nPosted transactions,,\n"
    "2026-01-13,Nova,500\n2026-01-14,Rent,-300\n2026-01-15,Gas,-50",
    "ticks": "Date,Memo,Amount,Cleared?\n2026-01-13,Nova,500,Y\n2026-01-14,Rent,-300,Y\n2026-01-14,Shop,-7,N\n"
    "2026-01-15,Gas,-50,Y",
    "the balance before each row": "13-01-2026,100.00,500.00,Nova\n14-01-2026,600.00,-300.00,Rent\n"
    "15-01-2026,300.00,-50.00,Gas",
    "two sums with their currencies": "Дата;Назначение;Сумма операции;Вал;Пересчитано;Вал счёта\n"
    "13.01.26;Nova;500,00;RUR;500,00;RUR\n14.01.26;Rent;-9,00;BYN;-300,00;RUR\n15.01.26;Gas;-50,00;RUR;-50,00;RUR",
    "a row with only a fee": "Date,Memo,Money in,Money out,Fee,Balance\n2026-01-13,Nova,500,,,600\n"
    "2026-01-14,Rent,,-300,,300\n2026-01-15,Gas,,,-50,250",
    "signed sums": "Date;Memo;Debit/Credit\n13.01.26;Nova;+£500\n14.01.26;Rent;-£300\n15.01.26;Gas;-£50",
    "a date above": "K1;01.01.26;31.01.26;3;9,00\nA;B;C\n13.01.26;Nova;500,00\n14.01.26;Rent;-300\n15.01.26;Gas;-50",
    "dated balances": "A;B;C\n12.01.26;Saldo anterior;10,00\n13.01.26;Nova;500\n14.01.26;Rent;-300\n15.01.26;Gas;-50\n"
    "16.01.26;S A L D O;160,00",
    "credits with a minus": "Date,Memo,Debit,Credit\n2026-01-13,Nova,,-500\n2026-01-14,Rent,300,\n2026-01-15,Gas,50,",
    "a sum abroad": "Date,Memo,Amount,X,Y,Z\n2026-01-13,Nova,500,,,\n2026-01-14,Rent,-300,-330.00,USD,1.1003\n"
    "2026-01-15,Gas,-50,,,",
    "the wrong column headed Amount": "Date,Memo,Amount,Booked,Left\n2026-01-13,Nova,550,500,600\n"
    "2026-01-14,Rent,-330,-300,300\n2026-01-15,Gas,-55,-50,250",
    "a status that the balance bears out": "Date,Memo,Amount,Status,Balance\n2026-01-13,Nova,500,Klar,600\n"
    "2026-01-14,Rent,-300,Klar,300\n2026-01-15,Gas,-50,Klar,250",
    "a status under any heading": "Date,Memo,Amount,Outcome\n2026-01-13,Nova,500,Completed\n"
    "2026-01-14,Rent,-300,Completed\n2026-01-14,Shop,-7,Declined\n2026-01-15,Gas,-50,Completed",
    "a total with no label": "Date,Memo,Amount\n2026-01-13,Nova,500\n2026-01-14,Rent,-300\n2026-01-15,Gas,-50\n,,150",
}


@pytest.mark.parametrize("layout", SAME)
def test_an_ordinary_file_needs_no_question(saved, layout):
    found = read_statement(saved(SAME[layout]))
    got = sorted((each.date, each.amount, each.reference) for each in found.movements)
    days = [date(2026, 1, day) for day in (13, 14, 15)]
    assert got == list(zip(days, [50000, -30000, -5000], ["Nova", "Rent", "Gas"], strict=True))
    assert not found.imbalances


@pytest.mark.parametrize(
    "text",
    [
        "Date;Amount;Valuta\n2026-01-13;5;CHF",
        "Date;Amount;X\n2026-01-13;5;CHF",
        "Account 17 (CHF)\nDate;Amount\n2026-01-13;5",
        "Date;Amount;Foreign amount;Currency\n2026-01-13;5;5.00;CHF\n2026-01-14;-6;-7.00;USD",
    ],
)
def test_the_currency_is_the_accounts_under_any_heading(saved, text):
    assert {each.currency for each in read_statement(saved(text), currency="EUR").movements} == {"CHF"}


ASKED = [
    (
        "Date,Amount\n2026-01-13,-5.10\n2026-01-14,-6\n2026-01-31,-11.10",
        "rows",
        ["4"],
        {"rows": {4: "skip"}},
        [-510, -600],
    ),
    (
        "Date,Amount,Balance\n2026-01-16,-9,\n2026-01-15,-1,8\n2026-01-14,-6,9\n2026-01-13,5,15",
        "rows",
        ["2"],
        {"rows": {2: "skip"}},
        [-100, -600, 500],
    ),
    (
        "Date,Memo,Amount\n2026-01-13,Tea,-5\n2026-01-14,Cab,-6\n2026-01-15,Gas,-7\n2026-01-31,0441 K,90",
        "rows",
        ["5"],
        {"rows": {5: "skip"}},
        [-500, -600, -700],
    ),
    (
        "Date,Amount\n2026-01-13,-5\nFuturos,\n2026-01-20,-6\n2026-01-21,-7",
        "rows",
        ["3"],
        {"rows": {3: "skip"}},
        [-500],
    ),
    ("Date,Spend\n2026-01-13,5.00\n2026-01-14,6.00", "signs", ["Spend"], {"signs": "reversed"}, [-500, -600]),
    (
        "Date,Amount,Held\n2026-01-13,5,No\n2026-01-14,-6,Yes",
        "unread",
        ["Held"],
        {"columns": {"status": "Held"}, "words": {"No": "keep", "Yes": "skip"}},
        [500],
    ),
    (
        "Date,Memo,In,Out\n2026-01-13,a,5,\n2026-01-14,b,,6\n2026-01-31,January totals,5,6",
        "rows",
        ["4"],
        {"rows": {4: "skip"}},
        [500, -600],
    ),
    ("Date,Memo,Amount\n2026-01-01,Bal b/fwd,90\n2026-01-14,b,-6", "rows", ["2"], {"rows": {2: "skip"}}, [-600]),
    ("Date,Memo,Amount\n2026-01-15,PENDING - Oak,-9\n2026-01-14,b,-6", "rows", ["2"], {"rows": {2: "skip"}}, [-600]),
    (
        "Date,Amount,Effect\n2026-01-13,5,Credit\n2026-01-14,-6,Memo\n2026-01-14,-6,Debit",
        "words",
        ["Memo"],
        {"words": {"Memo": "skip"}},
        [500, -600],
    ),
    ("Date,Amount,D/C\n2026-01-13,-5,D\n2026-01-14,6,D", "rows", ["3"], {"rows": {3: "out"}}, [-500, -600]),
    (
        "A;B;Held;D\n12.01.26;;-1,00;\n13.01.26;5,00;;9,00\n14.01.26;-2,00;;7,00",
        "unread",
        ["Held"],
        {"ignored": ("Held",)},
        [500, -200],
    ),
    (
        "Dag;Text;Belopp\nReserverat;Shop;-1,00\n13.01.26;Nova;5,00\n14.01.26;Oak;-2,00",
        "words",
        ["Reserverat"],
        {"words": {"Reserverat": "skip"}},
        [500, -200],
    ),
    (
        "Date,Amount,Levy\n2026-01-13,5.00,0.50\n2026-01-14,-6.00,0.70",
        "unread",
        ["Levy"],
        {"ignored": ("Levy",)},
        [500, -600],
    ),
    (
        "Date,Memo,A,B\n2026-01-13,x,5.00,\n2026-01-14,y,,6.00",
        "columns",
        ["credit", "debit"],
        {"columns": {"credit": "A", "debit": "B"}},
        [500, -600],
    ),
    (
        "Date,Type,Amount\n2026-01-13,Wire,5\n2026-01-13,ATM,6",
        "words",
        ["Wire", "ATM"],
        {"words": {"wire": "in", "ATM": "out"}},
        [500, -600],
    ),
    (
        "Date,Amount,Status\n2026-01-13,5,Posted\n2026-01-13,6,Returned",
        "words",
        ["Returned"],
        {"words": {"Returned": "skip"}},
        [500],
    ),
    (
        "Date,Memo,Amount\n2026-01-13,x,5\n2026-01-14,y,6\n2026-01-31,Total,11",
        "rows",
        ["4"],
        {"rows": {4: "skip"}},
        [500, 600],
    ),
    (
        "Date,Name,Amount\n2026-01-13,x,5\n,Total Energies,-9\n2026-01-14,y,6",
        "rows",
        ["3"],
        {"rows": {3: "keep"}},
        [500, -900, 600],
    ),
    ("Date,Id,Amount\n2026-01-13,A1,-5\n2026-01-14,HOLD,-6", "rows", ["3"], {"rows": {3: "skip"}}, [-500]),
    (
        "Date,Amount,Balance\n2026-01-13,5,15\n2026-01-14,6,9\n2026-01-15,1,8",
        "rows",
        ["2"],
        {"rows": {2: "in"}},
        [500, -600, -100],
    ),
    (
        "Date,Debit,Credit,Balance\n2026-01-13,5,,15\n2026-01-14,,6,9",
        "signs",
        ["Credit"],
        {"signs": "reversed"},
        [500, -600],
    ),
    (
        "Date,Memo,Amount\n2026-01-13,Visa,5\n2026-01-14,Visa,6\n2026-01-15,Repaid,-9",
        "signs",
        ["Amount"],
        {"signs": "reversed"},
        [-500, -600, 900],
    ),
    (
        "No,Vendor,Date,Due,Total\nR-1,Oak,2026-01-13,2026-01-20,5",
        "kind",
        ["bill"],
        {"right_kind": True, "signs": "reversed"},
        [-500],
    ),
]


@pytest.mark.parametrize(("text", "topic", "subjects", "answers", "expected"), ASKED)
def test_what_could_change_a_sum_is_asked_and_the_answer_settles_it(saved, text, topic, subjects, answers, expected):
    assert question(saved(text)) == (topic, subjects)
    assert amounts(saved(text), **answers) == expected


def test_every_row_left_out_is_named_with_its_reason(saved):
    text = """Statement for January

Date,Memo,Amount,Status,Balance,Branch
2026-01-12,Opening balance,,,10,
2026-01-13,Nova,5,Posted,15,North
2026-01-14,Shop,-1,Pending,,North
2026-01-14,Rent,-6,Posted,9,North
Total,,-2,,,
Printed by the bank"""
    coverage = read_statement(saved(text)).coverage
    assert left_out(coverage) == {
        "above the table": (1,),
        "empty": (2,),
        "headings": (3,),
        "a balance": (4,),
        "pending, or not carried out by the bank": (6,),
        "a total": (8,),
        "a heading or a footer": (9,),
    }
    assert [use.heading for use in coverage.columns if use.why] == ["Branch"]
    assert list(map(str, coverage.notes)) == ["The running balance agrees with the rows and their signs."]


def test_the_running_balance_shows_where_a_row_is_missing(saved):
    found = read_statement(saved("Date,Amount,Balance\n2026-01-13,5,15\n2026-01-14,-6,9\n2026-01-16,-1,5"))
    assert "The running balance breaks at rows: 4." in map(str, found.coverage.notes) and found.imbalances


def test_a_date_written_once_for_a_day_holds_for_the_rows_that_the_balance_proves(saved):
    found = read_statement(saved("Date,Memo,Amount,Balance\n2026-01-13,a,5,15\n,b,-6,9\n2026-01-16,c,-1,8"))
    assert [each.date.day for each in found.movements] == [13, 13, 16]


def test_an_answer_holds_only_for_its_layout(saved):
    us = "Date,Description,Amount\n03/04/2026,Nova,$100.00"
    layout = read_statement(saved(us), Answers(day_first=False)).coverage.layout
    again = read_statement(saved(us), Answers(earlier=(layout,)))
    assert again.movements[0].date == date(2026, 3, 4) and "remembered" in str(again.coverage.notes[0])
    for other in (us.replace("$", "£"), us.replace(",", ";"), us.replace("Description", "Memo")):
        assert question(saved(other), earlier=(layout,))[0] == "day_first"


def test_a_layout_stored_by_the_first_release_still_applies(saved):
    stored = {"headings": ["#1", "#2", "#3"], "columns": {"date": "#1", "amount": "#3"}, "day_first": True}
    assert amounts(saved("01/02/2026;7,50;12,00"), earlier=(Layout.model_validate(stored),)) == [1200]


@pytest.mark.parametrize("headings", ["Date,Credit,Debit", "Blokováno,Výdaj,Příjem"])
def test_a_second_table_is_never_read_under_the_first_ones_headings(saved, headings):
    path = saved(f"Date,Debit,Credit\n2026-01-13,5,\n{headings}\n2026-01-14,6,")
    assert question(path) == ("rows", ["3"])
    assert amounts(path, rows={3: "skip"}) == [-500]


@pytest.mark.parametrize("line", [0, 1])
def test_a_table_that_is_too_wide_is_refused_for_that(saved, line):
    rows = ["Date,Amount", "2026-01-13,5"]
    rows[line] += ",x" * 199
    with pytest.raises(InputError, match="more than 200 columns"):
        read_statement(saved("\n".join(rows)))


@pytest.mark.parametrize(
    ("rows", "number"),
    [("a,x,5,15 b,y,,9 c,z,-1,8", 3), ("a,x,,15 b,y,-6,9 c,z,-1,8", 2), ("a,x,5,15 b,y,-6,9 ,z,,8", 4)],
)
def test_a_payment_whose_amount_is_lost_is_not_taken_for_a_balance(saved, rows, number):
    lines = [f"2026-01-1{day},{row}" for day, row in enumerate(rows.split())]
    with pytest.raises(InputError, match=f"row {number}: The amount is missing"):
        read_statement(saved("\n".join(["Date,Name,Memo,Amount,Balance", *lines])))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Date,Amount,Memo\n2026-01-13,1,250.00\n2026-01-14,-3.00,x", "row 2: An amount seems to be cut"),
        ("Date,Amount\n26/03/05,-5\n26/03/17,7", "begin with the year"),
        ("Date,Amount (cents)\n2026-01-13,-500", "not in whole units"),
        ('Дата,"Сумма, тыс. руб."\n2026-01-13,-5', "not in whole units"),
        ("Date,Amount\n2026-01-13,-5\nMarch 4th,7", "row 3: A date cannot be read"),
    ],
)
def test_a_sum_is_neither_scaled_nor_dropped_in_silence(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_statement(saved(text))


@pytest.mark.parametrize(
    ("text", "currencies"),
    [
        ("Счёт в долларах США\nДата;Сумма\n13.01.26;-5", ["USD"]),
        ("Валюта: белорусский рубль\nДата;Сумма, руб.\n13.01.26;-5", ["BYN"]),
        ("Main (USD)\nDate,Amount\n2026-01-13,-5\nSavings (EUR)\nDate,Amount\n2026-01-13,7", ["USD", "EUR"]),
        ("Euro Parts Ltd\nDate,Amount\n2026-01-13,-5", ["GBP"]),
    ],
)
def test_a_title_gives_the_currency_of_the_rows_below_it(saved, text, currencies):
    assert [each.currency for each in read_statement(saved(text), currency="GBP").movements] == currencies


def test_reversed_signs_do_not_pass_to_another_banks_file(saved):
    card = read_statement(saved("Date,Amount\n2026-01-13,5"), Answers(signs="reversed")).coverage.layout
    assert amounts(saved("Date,Amount\n2026-02-13,7"), earlier=(card,)) == [-700]
    assert amounts(saved("Current account\nDate,Amount\n2026-02-13,7"), earlier=(card,)) == [700]
    assert question(saved("Date,Amount\n2026-02-13,-7"), earlier=(card,))[0] == "signs"
