from datetime import date

import pytest

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.formats.workbook import Workbook
from engine.ledger.importing.account_words import type_of, use_of
from tests.engine.ledger.files import CHART, INVOICES, JOURNAL, Books
from tests.support.bookkeeping import import_signed, invoice, left, pay, post

SUMS = {"1000": 70_050, "1200": 49_950, "2200": -20_000, "4000": -100_000}
RENT = "Date,Account,Amount,Memo\n" + "2026-03-01,6100,50,Desk\n2026-03-01,1000,-50,Desk\n" * 2


@pytest.fixture
def books(make_office, tmp_path):
    return Books(make_office(None), tmp_path)


@pytest.mark.parametrize(
    "order", [[(INVOICES, JOURNAL, CHART)], [(CHART, JOURNAL), (INVOICES,)], [(CHART, INVOICES), (JOURNAL,)]]
)
def test_a_sale_in_both_the_journal_and_the_invoices_is_booked_once_in_any_order(books, order):
    for files in order:
        books.take(*files)
    assert (books.sums(), left(books.office), books.ledger.currency) == (SUMS, {"A-1": 49_950}, "EUR")
    before = books.ledger.fingerprint()
    assert books.take(CHART, JOURNAL, INVOICES).new == 0
    assert books.ledger.fingerprint() == before


def test_the_invoices_command_also_finds_its_sale_in_the_journal(books):
    books.take(CHART, JOURNAL)
    books.workspace.invoices.add(books.office.drafter, [invoice("A-1", 120_000)])
    assert (books.sums(), left(books.office)) == (SUMS, {"A-1": 49_950})


def test_sales_that_may_be_counted_twice_need_a_persons_word(books):
    by = books.office.drafter
    books.take(CHART, INVOICES)
    monthly = "Date,Account,Amount\n2026-03-31,1200,5000\n2026-03-31,4000,-5000\n"
    direct = "Date,Account,Amount,Name\n2026-03-20,1000,1200,Nova Dental\n2026-03-20,4000,-1200,\n"
    for journal, named in ((monthly, "2026-03"), (direct, "A-1")):
        with pytest.raises(InputError, match=rf"{named} .*counted twice.*Nothing was imported"):
            books.take(journal)
    preview = books.files.preview(by, books.write(monthly))
    assert books.sums() == {"1200": 120_000, "4000": -120_000}
    assert books.sign(books.files.commit(by, preview, anyway=True).batch).changes.entries == 1
    assert not books.take(RENT).doubts

    preview = books.files.preview(by, books.write(INVOICES.replace("A-1", "A-2").replace("-03-", "-04-")))
    books.take(monthly.replace("03-31", "04-30"))
    with pytest.raises(ConflictError):
        books.files.commit(by, preview, anyway=True)


def test_a_payment_that_a_statement_has_posted_is_not_booked_again_by_a_journal(books):
    books.take(CHART, INVOICES)
    pay(books.office, 4_000, {"A-1": 4_000})
    post(books.office)
    books.take("Date,Account,Amount\n2026-04-10,1000,40\n2026-04-10,1200,-40\n")
    assert books.sums() == {"1000": 4_000, "1200": 116_000, "4000": -120_000}


def test_equal_entries_stay_and_an_overlapping_export_adds_only_the_new(books):
    assert books.take(CHART, RENT, currency="eur").files[1].entries == 2
    numbered = "Journal No.,Date,Account,Debit,Credit\n" + "".join(
        f"{n},01.03.2026,Office rent,50,\n,,Checking,,50\n,,,50,50\n" for n in (7, 8, 9)
    )
    outcome = books.take(numbered, RENT)
    assert [(each.entries, each.known) for each in outcome.files] == [(1, 2), (0, 2)]
    assert books.sums() == {"6100": 15_000, "1000": -15_000}
    with pytest.raises(InputError, match=r"entries 9 .*with other lines"):
        books.take(numbered.replace("50", "60"))


@pytest.mark.parametrize(
    "journal",
    [
        "Buchungsnummer;Datum;Konto;Soll;Haben\n1;01.03.2026;6100;1.250,50;\n;01.03.2026;1000;;1.250,50\n"
        "Summe;;;1.250,50;1.250,50",
        "Umsatz;Soll/Haben-Kennzeichen;Konto;Gegenkonto;Belegdatum\n1250,50;H;1.000;6100,0;01.03.2026",
        "№;Дата;Дебет;Кредит;Сумма;Содержание\n1;01.03.2026;6100;1000;1 250,50;Аренда",
        "Journal\n\nDate,Transaction Type,Num,Memo/Description,Account,Debit,Credit\n"
        'Mar 1 2026,Expense,,,1000 Checking,,"1,250.50"\n'
        ',,,Total rent,6100 Office rent,"1,250.50",\n,,,,,"1,250.50","1,250.50"\n'
        'TOTAL,,,,,"1,250.50","1,250.50"\n"Accrual basis"',
    ],
)
def test_each_form_of_journal_gives_the_same_entry(books, journal):
    books.take(CHART, journal, currency="EUR")
    assert books.sums() == {"6100": 125_050, "1000": -125_050}
    assert [each.entry.date for each in books.ledger.entries()] == [date(2026, 3, 1)]


def test_a_russian_journal_needs_no_chart(books):
    journal = """Дата;Документ;Счет Дт;Счет Кт;Сумма, руб.;Контрагент
02.03.2026;Реализация № 15 от 02.03.2026;62.01;90.01.1;1200;ООО «Ёлка»
02.03.2026;Реализация № 15 от 02.03.2026;90.03;68.02;200;
10.03.2026;Счёт № 15 от 02.03.2026;51;62.01;500;ООО «Ёлка»
31.12.2026;;90.01.1;90.09;1200;
"""
    books.take(journal, 'Номер;Покупатель;Дата;Сумма\n15;ООО "Елка";02.03.2026;1200\n')
    day, measures = date(2026, 12, 31), books.workspace.financial_statements
    assert measures.profit_and_loss(date.min, day).profit.amount == 100_000
    assert (measures.cash(day).total.amount, left(books.office)) == (50_000, {"15": 70_000})
    books.take("Код;Наименование;Вид\n51;Расчетные счета;А\n62.01;Расчеты с покупателями;АП\n001;Арендованные ОС;А\n")
    assert books.ledger.chart.find("51").name == "Расчетные счета"


def test_a_bill_is_found_in_a_journal_that_gives_its_tax_a_row_of_its_own(books):
    rows = ("Дата;Документ;Дт;Кт;Сумма", "02.03.2026;7;26;60;100", "02.03.2026;7;19;60;20", "02.03.2026;7;60;51;50")
    books.take("\n".join(rows), "Номер;Поставщик;Дата;Сумма\n7;Ёлка;02.03.2026;120\n", currency="RUB")
    assert books.sums() == {"26": 10_000, "19": 2_000, "60": -7_000, "51": -5_000}
    assert left(books.office, "bill") == {"7": 7_000}


def test_a_sale_entered_along_with_its_payment_is_booked_once(books):
    books.take(CHART, JOURNAL.replace("2,2026-03-20", "1,2026-03-02"), INVOICES)
    assert (books.sums(), left(books.office)) == (SUMS, {"A-1": 49_950})


def test_bills_take_their_lines_accounts_tax_and_one_vendor(books):
    bills = """Bill no,Vendor,Date,Account,Line amount,Tax,Billable to,Status
7,Bob's Prints,2026-03-02,Design,100,20,Nova Dental,
7,Bob's Prints,2026-03-02,6100,50,,,
8,BOB’S PRINTS,2026-03-03,,30,,,Paid
"""
    books.take(CHART, bills, currency="EUR")
    assert books.sums() == {"6000": 10_000, "6100": 5_000, "2200": 2_000, "std.purchases": 3_000, "2000": -20_000}
    assert [each.name for each in books.workspace.ledger.parties.listing("vendor")] == ["Bob's Prints"]
    assert left(books.office, "bill") == {"7": 17_000}
    assert next(books.ledger.entries()).entry.lines[1].party == books.ledger.parties.find("customer", "Nova Dental")


def test_accounts_without_numbers_may_share_a_name(books):
    chart = "Account,Type\nDesign,Income\nDesign,Expense\nTill,Bank\n"
    assert [books.take(chart).new, books.take(chart).new] == [3, 0]
    with pytest.raises(InputError, match=r"row 2: Several accounts are named Design.*Design \(expense\)"):
        books.take("Date,Account,Amount\n2026-03-01,Design,5\n2026-03-01,Till,-5\n", currency="EUR")
    books.take("Date,Account,Account type,Amount\n2026-03-01,Design,Expense,5\n2026-03-01,Till,,-5\n", currency="EUR")
    assert books.sums() == {"Design (expense)": 500, "Till": -500}


def test_a_workbook_may_hold_each_kind_on_a_sheet(books):
    book = Workbook()
    for name, text in (("c", CHART), ("j", JOURNAL), ("i", INVOICES)):
        header, *rows = (line.split(",") for line in text.splitlines())
        book.table(name, dict.fromkeys(header, 12), rows)
    (path := books.folder / "all.xlsx").write_bytes(book.finish())
    assert [each.kind for each in import_signed(books.office, [path]).files] == [
        "chart",
        "journal",
        "invoices",
    ]
    assert books.sums() == SUMS


def test_a_fault_is_named_and_nothing_is_imported(books):
    books.ledger.periods.set_locked(date(2026, 2, 1), True)
    before = books.ledger.fingerprint()
    for text, message in (
        (JOURNAL.replace("700.50,,", "700.05,,"), r"file1.txt, row 5: .*debits are 700.05 and its credits 700.50"),
        (JOURNAL.replace("4000", "4001"), "row 3: The books have no account 4001"),
        (JOURNAL.replace("03-20", "02-20"), "of 2026-02-20, belongs to a month that is closed"),
        (JOURNAL.replace("200.00,EUR,N", "2oo,EUR,N"), "row 4: An amount cannot be read"),
        (INVOICES.replace("Customer", "Name"), "could hold invoices or bills"),
        (CHART.replace("Bank", "Blue"), "row 2: The account's type is not known"),
        (CHART.replace("Bank", "Income"), "row 2: Account 1000 is in the books with another type"),
        (RENT, "names no currency"),
        ("Dear Nova,\nthank you.", "no headings"),
    ):
        with pytest.raises(InputError, match=message):
            books.take(CHART, text)
    assert (books.ledger.fingerprint(), books.ledger.currency) == (before, "")
    with pytest.raises(RefusedError):
        books.files.import_files(books.office.approver, books.write(CHART))
    assert books.take(CHART, INVOICES.replace("Customer", "Name"), kind="bills").files[1].kind == "bills"


@pytest.mark.parametrize(
    ("name", "stated", "kind", "use"),
    [
        ("Undeposited Funds", "Other Current Assets", "asset", "bank"),
        ("Allowance for doubtful receivables", "Asset", "asset", ""),
        ("Visa", "Credit Card", "liability", ""),
        ("Bank loan", "Long Term Liabilities", "liability", ""),
        ("Sales tax payable", "Liability", "liability", "taxes"),
        ("Uncategorized Expense", "Expenses", "expense", "uncategorised"),
        ("Materials", "Cost of Goods Sold", "expense", "purchases"),
        ("Current year fees", "Revenue", "income", "sales"),
        ("Расчётный счёт", "Актив", "asset", "bank"),
        ("Аренда офиса", "Расходы", "expense", "rent"),
        ("Forderungen aus Lieferungen und Leistungen", "Aktiva", "asset", "receivable"),
        ("Verbindlichkeiten aus Lieferungen und Leistungen", "Passiva", "liability", "payable"),
        ("Gewährte Skonti", "Erlöse", "income", "discount"),
    ],
)
def test_an_accounts_type_and_use_follow_from_its_words(name, stated, kind, use):
    assert (type_of(stated), use_of(kind, name, stated)) == (kind, use)


@pytest.mark.parametrize(
    ("kind", "types"),
    {
        "asset": "Bank, Current Asset, Non-current Asset, NONCURRENT, Fixed Asset, Prepayment, Inventory, PayPal, AR,"
        " Debtors, Cash at bank and in hand, Tangible assets, Accumulated Depreciation, Stock",
        "liability": "VAT, GST, Sales Tax, Historical Adjustment, Rounding, Tracking, Unpaid Expense Claims, CURRLIAB,"
        " Wages Payable, PAYG Liability, Creditors, Creditors: amounts falling due within one year, Deferred Income",
        "equity": "Equity, Retained Earnings, Capital & Reserves, Equity-gets closed, Owner's Equity",
        "income": "Revenue, Sales, Other Income, OTHERINCOME, Turnover, EXINC",
        "expense": "Overhead, Direct Costs, Depreciation, Bank Revaluations, Unrealised Currency Gains, Purchases,"
        " Realized Currency Gains, Direct Expenses, Cost of sales, Taxation, Superannuation Expense, Other Expense",
    }.items(),
)
def test_the_types_of_xero_sage_and_quickbooks_are_known(kind, types):
    assert {each: type_of(each) for each in types.split(", ")} == dict.fromkeys(types.split(", "), kind)
