from datetime import date

import pytest

from engine.base import InputError
from engine.books.entries.balance_table import read_balances
from engine.books.entries.opening import Balances
from engine.books.entries.typed import Accounts
from engine.formats.tables.coverage import QuestionError
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.ledger.records import Account
from tests.support.entries import YEAR_END, held, sign

ONE_C = """ООО «Ромашка»;;;;;;
Оборотно-сальдовая ведомость за 2025 г.;;;;;;
;;;;;;
Счет, Наименование;Сальдо на начало периода;;Обороты за период;;Сальдо на конец периода;
;Дебет;Кредит;Дебет;Кредит;Дебет;Кредит
01, Основные средства;50 000,00;;;;50 000,00;
51, Расчетные счета;10 000,00;;300 000,00;190 000,00;120 000,00;
40702810900000000001, ПАО Банк;10 000,00;;300 000,00;190 000,00;120 000,00;
60, Расчеты с поставщиками;;;190 000,00;215 000,00;;25 000,00
60.01, Расчеты с поставщиками;;;185 000,00;215 000,00;;30 000,00
Аренда;;;185 000,00;215 000,00;;30 000,00
15 от 01.02.2025;;;185 000,00;215 000,00;;30 000,00
60.02, Авансы выданные;;;5 000,00;;5 000,00;
80, Уставный капитал;;60 000,00;;;;60 000,00
84, Нераспределенная прибыль;;;;85 000,00;;85 000,00
90, Продажи;;;300 000,00;300 000,00;;
Итого;60 000,00;60 000,00;790 000,00;790 000,00;170 000,00;170 000,00
001, Арендованные средства;;;9 000,00;;9 000,00;
МЦ.04, Инвентарь;;;700,00;;700,00;
"""
QUICKBOOKS = """Craig's Design,,
Trial Balance,,
"As of December 31, 2025",,
,Debit,Credit
1000 Checking,"1,500.00",
Debtors,"1,000.00",
Loan,,"2,000.00"
Rent,500.00,
Sales,,"1,000.00"
TOTAL,"$3,000.00","$3,000.00"
"Monday, Jan 05, 2026 10:15:00 AM GMT-8 - Accrual Basis",,
"""
XERO = """Account,Debit,Credit,YTD Debit,YTD Credit
Revenue,,,,
Sales (4000),,90.00,,1000.00
Expenses,,,,
Rent (6000),90.00,,500.00,
Assets,,,,
Checking (1000),,,1500.00,
Debtors (1200),,,1000.00,
Total Assets,,,2500.00,
Liabilities,,,,
Loan (2500),,,,2000.00
Total,90.00,90.00,3000.00,3000.00
"""
GROUPED = """Code;Name;Debit;Credit
;Current assets;2500;
1000;Checking;1500;
1200;Debtors;1000;
;Long-term debts;;2000
2500;Loan;;2000
4000;Sales;;1000
6000;Rent;500;
"""
SIGNED = "Account,Balance\nChecking,1500\nDebtors,1000\nLoan,{0}2000\nSales,{0}1000\nRent,500\n"
REVERSED = "Account,Balance\nChecking,-1500\nDebtors,-1000\nLoan,2000\nSales,1000\nRent,-500\n"
MARKED = "Account,Balance\nChecking,1500.00 Dr\nDebtors,1000.00 Dr\nLoan,2000.00 Cr\nSales,1000.00 Cr\nRent,500.00 Dr\n"
CHART = [
    Account(id=number, name=name, type=kind)
    for number, name, kind in [
        ("1000", "Checking", "asset"),
        ("1200", "Debtors", "asset"),
        ("2500", "Loan", "liability"),
        ("4000", "Sales", "income"),
        ("6000", "Rent", "expense"),
    ]
]
EXPECTED = {"1000": 1500, "1200": 1000, "2500": -2000, "4000": -1000, "6000": 500}


def read(tmp_path, text, day=None, answers=NO_ANSWERS, chart=CHART):
    (tmp_path / "balances.csv").write_text(text, "utf-8")
    return read_balances(tmp_path / "balances.csv", Accounts(chart), "EUR", day, answers)


def sums(found):
    return {each.account: float(each.debit or 0) - float(each.credit or 0) for each in found.lines}


@pytest.mark.parametrize("text", [QUICKBOOKS, XERO, GROUPED, SIGNED.format("-"), SIGNED.format(""), REVERSED, MARKED])
def test_programs_print_the_same_balances_in_their_own_ways(tmp_path, text):
    found = read(tmp_path, text)
    assert (sums(found), found.whole) == (EXPECTED, True)
    assert found.day == (YEAR_END if text == QUICKBOOKS else None)


def test_a_russian_sheet_gives_the_balances_of_the_day_that_is_asked_for(tmp_path):
    closing, opening = read(tmp_path, ONE_C, chart=[]), read(tmp_path, ONE_C, date(2024, 12, 31), chart=[])
    assert sums(closing) == {
        "01": 50_000,
        "51": 120_000,
        "60.01": -30_000,
        "60.02": 5_000,
        "80": -60_000,
        "84": -85_000,
    }
    assert sums(opening) == {"01": 50_000, "51": 10_000, "80": -60_000}
    assert (closing.day, opening.day) == (YEAR_END, date(2024, 12, 31))
    assert read(tmp_path, ONE_C.replace("2025 г.", "1 квартал 2026 г."), YEAR_END, chart=[]).lines == opening.lines


def test_a_row_that_may_be_a_group_and_a_total_that_differs_are_asked_about(tmp_path):
    chance = "Account,Debit,Credit\nChecking,1500,\nDebtors,1000,\nRent,500,\nLoan,,3000\n"
    assert sums(read(tmp_path, chance))["1000"] == 1500
    with pytest.raises(QuestionError, match="may be totals"):
        read(tmp_path, doubtful := chance.replace("3000", "1500"))
    assert sums(read(tmp_path, doubtful, answers=Answers(rows={2: "keep"})))["1000"] == 1500
    assert "1000" not in sums(read(tmp_path, doubtful, answers=Answers(rows={2: "skip"})))
    with pytest.raises(QuestionError, match="row 9: the accounts do not add up"):
        read(tmp_path, QUICKBOOKS.replace("Rent,500.00,\n", ""))
    with pytest.raises(InputError, match="row 8: An amount cannot be read"):
        read(tmp_path, QUICKBOOKS.replace("Rent,500.00", "Rent,5OO"))


def test_empty_books_get_the_sheets_accounts_and_then_its_balances(office, tmp_path):
    service = office.workspace.opening_balances
    (tmp_path / "осв.csv").write_text(ONE_C, "cp1251")
    found = service.read_file(office.drafter, tmp_path / "осв.csv")
    sign(office, service.propose(office.drafter, Balances(day=found.day, lines=found.lines, whole=True)).batch)
    kept = service.state(office.drafter)
    assert kept.warnings and held(office) == {}
    sent = service.propose(office.drafter, kept.sent)
    sign(office, sent.batch)
    assert (held(office), sent.notes, service.state(office.drafter).warnings) == (sums(found), [], [])
    assert office.workspace.ledger.chart.usual("payable") == "60.01"
