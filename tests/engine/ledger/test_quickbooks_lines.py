import json

import pytest

from engine.base.errors import InputError
from engine.formats.quickbooks import MAX_RECORDS
from engine.ledger.importing.quickbooks import read_quickbooks
from engine.ledger.importing.quickbooks_lists import Lists, placed
from tests import ROOT
from tests.engine.ledger.files import Books
from tests.engine.ledger.quickbooks_records import AMY, BOB, line, linked, record, ref
from tests.support.bookkeeping import left
from tests.support.fuzzing import fuzz

INPUTS = ROOT / "tests/fixtures/inputs"
ITEMS = [
    {
        "Id": "1",
        "Name": "Gloves",
        "Type": "Inventory",
        "AssetAccountRef": ref(81, "Shelves"),
        "ExpenseAccountRef": ref(80, "Cost of Goods Sold"),
        "IncomeAccountRef": ref(79, "Products"),
    },
    {"Id": "2", "Name": "Visit", "IncomeAccountRef": ref(45, "Fees"), "ExpenseAccountRef": ref(46, "Locums")},
]
CHART = [
    {"Id": str(n), "Name": name, "AccountType": kind, "AccountSubType": detail}
    for n, name, kind, detail in (
        (89, "Board of Equalization Payable", "Other Current Liability", "GlobalTaxPayable"),
        (90, "City of Tucson Payable", "Other Current Liability", "GlobalTaxPayable"),
        (91, "Payroll Tax Payable", "Other Current Liability", "PayrollTaxPayable"),
        (86, "Discounts given", "Income", "DiscountsRefundsGiven"),
        (87, "Shipping Income", "Income", "SalesOfProductIncome"),
    )
]
AGENCIES = [
    {"Id": "1", "DisplayName": "Board of Equalization", "TaxTrackedOnSales": True},
    {"Id": "2", "DisplayName": "City of Tucson", "TaxTrackedOnSales": True},
    *({"Id": str(n), "Name": "Rate", "RateValue": 2, "AgencyRef": ref(agency)} for n, agency in ((3, 1), (4, 2))),
]


def item(amount, number, kind="SalesItem", **more):
    return line(amount, kind, ItemRef=ref(number, f"Item {number}"), **more)


def tax(amount, rate=3):
    return line(amount, "Tax", TaxRateRef=ref(rate))


def invoice(total, *lines, **fields):
    return record(1, total, *lines, DueDate="2026-04-01", **AMY, **fields)


def journal(*lines, **fields):
    return record(
        1, 0, *(line(n, "JournalEntry", PostingType=s, AccountRef=ref(a, a), **m) for n, s, a, m in lines), **fields
    )


def read(*records):
    found = read_quickbooks(json.dumps(records), "file", "USD")
    return placed(found, Lists().merged(found.lists))


def booked(*records):
    """By account, without the debt of an invoice or a bill."""
    found, sums = read(*records), {}
    for leg in (leg for each in (*found.papers, *found.vouchers) for leg in each.legs):
        name = leg.account.name or leg.account.use
        sums[name] = sums.get(name, 0) + leg.amount
    return sums


@pytest.fixture
def books(make_office, tmp_path):
    return Books(make_office(None), tmp_path)


def test_inventory_is_an_asset_even_if_its_items_came_in_another_file_or_earlier(books):
    content = json.loads((INPUTS / "inventory-bill.json").read_text())
    books.take(content)
    stock = books.ledger.chart.find("Inventory Asset")
    assert (stock.type, books.sums()) == ("asset", {stock.id: 40_000, "std.payable": -40_000})
    (bill,) = content["Bill"]
    books.take(bill | {"Id": "6"})
    other = json.loads(json.dumps(bill).replace('"value": "1"', '"value": "2"'))
    books.take(other | {"Id": "7"}, ITEMS[1:])
    assert (books.sums()[stock.id], books.sums()["qb.46"]) == (80_000, 40_000)
    assert [books.take(ITEMS).new for _ in range(2)] == [1, 0]


def test_a_sale_books_each_line_to_its_own_account_and_names_the_rest():
    bundle = line(0, "Group", GroupItemRef=ref(9), Line=[item(30, 1), item(20, 2)])
    lines = (bundle, item(5, 7), line(55, "SubTotal"), line(4, "Discount"), item(6, "SHIPPING_ITEM_ID"))
    sale = invoice(62, *lines, TxnTaxDetail={"TotalTax": 5, "TaxLine": [tax(3), tax(2, 4)]})
    assert booked(*ITEMS, *CHART, *AGENCIES, sale) == {
        "Products": -3000,
        "Fees": -2000,
        "sales": -500,
        "Discounts given": 400,
        "Shipping Income": -600,
        "Board of Equalization Payable": -300,
        "City of Tucson Payable": -200,
    }
    assert [note.values["names"] for note in read(*ITEMS, *CHART, *AGENCIES, sale).notes] == ["Item 7", "Gloves"]


@pytest.mark.parametrize(
    "sale",
    [
        invoice(108, item(100, 2), TxnTaxDetail={"TotalTax": 8}),
        invoice(108, item(100, 2), TxnTaxDetail={"TaxLine": [tax(5), tax(3, 4)]}),
        invoice(108, item(100, 2), TxnTaxDetail={"TotalTax": 8, "TaxLine": [tax(5)]}),
        invoice(108, item(100, 2), tax(8)),
        invoice(108, item(100, 2), tax(8), TxnTaxDetail={"TotalTax": 8}),
        invoice(108, item(108, 2), TxnTaxDetail={"TotalTax": 8}),
    ],
)
def test_tax_is_never_income_wherever_it_is_stated(sale):
    assert booked(*ITEMS, sale) == {"Fees": -10_000, "taxes": -800}
    assert booked(*ITEMS, CHART[0], CHART[2], sale) == {"Fees": -10_000, "Board of Equalization Payable": -800}


def test_tax_of_an_unknown_agency_is_named():
    found = read(*ITEMS, *CHART, invoice(108, item(100, 2), TxnTaxDetail={"TaxLine": [tax(8)]}))
    assert (found.papers[0].legs[-1].account.use, "TaxRate" in str(found.notes[0])) == ("taxes", True)


def test_included_tax_comes_off_each_taxed_line():
    lines = (item(120, 1), item(60.01, 2), item(500, 7, TaxCodeRef=ref("NON")))
    sums = booked(*ITEMS, invoice(680.01, *lines, TxnTaxDetail={"TotalTax": 30}))
    assert sums == {"Products": -10_000, "Fees": -5_001, "sales": -50_000, "taxes": -3_000}


def test_tax_that_is_charged_and_reclaimed_at_once_leaves_no_line():
    charge = {"TotalTax": 0, "TaxLine": [tax(20), tax(-20, 4)]}
    bill = record(1, 100, item(100, 2, "ItemBasedExpense"), DueDate="2026-04-01", TxnTaxDetail=charge, **BOB)
    assert booked(*ITEMS, bill) == {"Locums": 10_000}


@pytest.mark.parametrize(("on_line", "on_entry"), [({"TaxAmount": 20}, {}), ({}, {"TaxLine": [tax(20)]})])
def test_a_journal_entry_balances_with_its_tax(on_line, on_entry):
    entry = journal((120, "Debit", "Bank", {}), (100, "Credit", "Fees", on_line), TxnTaxDetail=on_entry)
    assert booked(entry) == {"Bank": 12_000, "Fees": -10_000, "taxes": -2_000}


def test_payments_of_tax_and_of_a_card_are_entries():
    paid = {"Id": "1", "PaymentDate": "2026-03-02", "PaymentAmount": 8, "PaymentAccountRef": ref(1, "Bank")}
    card = {"Id": "1", "TxnDate": "2026-03-02", "Amount": 5, "BankAccountRef": ref(1, "Bank")}
    records = (
        paid,
        paid | {"Id": "2", "PaymentAmount": 1, "Refund": True},
        card | {"CreditCardAccountRef": ref(2, "Visa")},
    )
    assert booked(*records) == {"Bank": -1_200, "taxes": 700, "Visa": 500}


def test_a_deposit_on_an_invoice_is_money_received(books):
    sale = invoice(100, item(100, 2), Deposit=30, Balance=70, DocNumber="9", DepositToAccountRef=ref(1, "Bank"))
    books.take([*ITEMS, sale])
    assert (books.sums(), left(books.office)) == (
        {"qb.1": 3_000, "qb.45": -10_000, "std.receivable": 7_000},
        {"9": 7_000},
    )


def test_uneven_and_unread_records_are_named():
    found = read(*ITEMS, invoice(100, item(90, 2)), {"InventoryAdjustment": [{"Id": "1", "TxnDate": "2026-03-02"}]})
    assert "Invoice 1" in str(found.notes[0])
    assert "InventoryAdjustment" in str(found.notes[1])


def test_too_many_records_are_refused_unread():
    with pytest.raises(InputError, match="more than 200000"):
        read_quickbooks('{"TxnDate"' * (MAX_RECORDS + 1), "file", "USD")


def test_fuzz_quickbooks():
    taxes = {"TotalTax": 8, "TaxLine": [tax(8)]}
    samples = [
        [ITEMS[0], CHART[0], *AGENCIES[::2], invoice(108, line(0, "Group", Line=[item(108, 1)]), TxnTaxDetail=taxes)],
        {
            "Payment": record(9, 40, linked(40, "Invoice", 1), **AMY),
            "Invoice": invoice(9, item(9, 1), Deposit=1, Balance=8),
        },
        [journal((108, "Debit", "Bank", {}), (100, "Credit", "Fees", {"TaxAmount": 8}), TxnTaxDetail=taxes)],
        {"Deposit": [record(7, 50, linked(50, "Payment", 6), DepositToAccountRef=ref(1))]},
    ]

    def read_and_place(data):
        found = read_quickbooks(data.decode(errors="replace"), "file", "USD")
        placed(found, found.lists)

    fuzz(read_and_place, [json.dumps(each, indent=0).encode() for each in samples], runs=300)
