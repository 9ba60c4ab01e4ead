import csv
from datetime import date

import pytest
from beancount import loader
from beancount.core import data

from engine.base.errors import InputError
from engine.base.money import to_minor
from engine.ledger.records import Account, Entry, Line
from tests.engine.ledger.files import CHART, INVOICES, JOURNAL, Books
from tests.engine.ledger.quickbooks_records import AMY, BOB, line, linked, record, ref
from tests.support.bookkeeping import left

DAY = date(2026, 3, 31)


@pytest.fixture
def books(make_office, tmp_path):
    return Books(make_office(None), tmp_path)


ACCOUNTS = [
    {"Id": str(n), "Name": name, "AccountType": kind}
    for n, (name, kind) in enumerate(
        [
            ("Checking", "Bank"),
            ("Plants", "Income"),
            ("Plants", "Expense"),
            ("Undeposited Funds", "Other Current Asset"),
        ],
        1,
    )
]
INVOICE = record(
    9,
    98.1,
    line(100, "SalesItem", ItemAccountRef=ref(2)),
    line(100, "SubTotal"),
    line(10, "Discount", DiscountAccountRef=ref(86, "Discounts given")),
    TxnTaxDetail={"TotalTax": 8.1},
    DocNumber="1001",
    DueDate="2026-03-10",
    Balance=58.1,
    MetaData={"LastUpdatedTime": "2026-03-06T09:00:00-08:00"},
    **AMY,
)
PAYMENT = record(9, 40, linked(40, "Invoice", 9), TxnDate="2026-03-05", UnappliedAmt=0, **AMY)


@pytest.mark.parametrize(
    "order", [[([PAYMENT], INVOICE)], [(INVOICE,), ({"Payment": PAYMENT},)], [(PAYMENT,), (INVOICE,)]]
)
def test_a_partly_paid_invoice_is_open_for_its_balance_with_or_without_its_payment(books, order):
    books.take({"QueryResponse": {"Account": ACCOUNTS, "maxResults": 4}, "time": "2026-03-06"})
    for files in order:
        books.take(*files)
        assert left(books.office) in ({}, {"1001": 5_810})
    assert books.sums() == {"std.receivable": 5_810, "qb.4": 4_000, "qb.2": -10_000, "qb.86": 1_000, "std.taxes": -810}
    books.take(PAYMENT | {"Id": "10", "TxnDate": "2026-03-20"})
    assert books.take(INVOICE, PAYMENT).new == 0
    assert left(books.office) == {"1001": 1_810}


def test_a_later_export_lowers_the_balance_and_a_changed_total_is_named(books):
    books.take(ACCOUNTS, INVOICE)
    books.take(INVOICE | {"Balance": 0})
    assert left(books.office) == {}
    for change in ({"TotalAmt": 120}, {"TotalAmt": 0, "Balance": 0, "Line": [], "TxnTaxDetail": {}}):
        with pytest.raises(InputError, match=r"hold 1001 .*another name, date or sum"):
            books.take(INVOICE | change)


def test_bare_records_of_every_kind_are_told_apart_and_booked(books):
    cost = line(30, "AccountBasedExpense", AccountRef=ref(3), BillableStatus="Billable", **AMY)
    bill = record(1, 30, cost, DueDate="2026-04-01", DocNumber="7", **BOB)
    debit, credit = (
        line(1, "JournalEntry", PostingType=s, AccountRef=ref(n)) for s, n in (("Debit", 3), ("Credit", 1))
    )
    records = [
        *ACCOUNTS,
        {"Id": "1", "DisplayName": "Bob’s Plants", "Vendor1099": False},
        {"Id": "1", "DisplayName": "Amy's Birds", "Job": False},
        bill,
        bill,
        bill | {"Id": "2"},  # entered twice over there, which is for the review to find
        record(3, 5, cost | {"Amount": 5}, **BOB),
        record(
            4,
            25,
            linked(30, "Bill", 1),
            linked(5, "VendorCredit", 3),
            PayType="Check",
            CheckPayment={"BankAccountRef": ref(1)},
            **BOB,
        ),
        record(5, 20, line(20, "SalesItem"), RemainingCredit=20, DocNumber="1001", **AMY),
        record(6, 50, line(50, "SalesItem"), DepositToAccountRef=ref(4), **AMY),
        record(7, 50, linked(50, "SalesReceipt", 6), DepositToAccountRef=ref(1)),
        record(8, 7, line(7, "ItemBasedExpense"), PaymentType="CreditCard", AccountRef=ref(41, "Visa")),
        record(9, 0, debit, credit),
    ]
    books.take(records)
    expected = {"qb.1": 2_400, "qb.3": 5_600, "qb.41": -700, "std.purchases": 700, "qb.2": -3_000}
    assert books.sums() == expected | {"std.payable": -3_000, "std.receivable": -2_000}
    assert (left(books.office, "bill", credits=True), books.take(records).new) == ({"7": 3_000}, 0)
    with pytest.raises(InputError, match=r"another kind of file: 2026-03-02 7\.00"):
        books.take("Date,Account,Amount\n2026-03-02,Visa,-7\n2026-03-02,Purchases,7\n")
    assert list(books.ledger.parties.names().values()) == ["Bob’s Plants", "Amy's Birds"]
    assert [each.number for each in books.workspace.invoices.every()] == ["7", "7", "VendorCredit 3", "1001"]
    assert next(books.ledger.entries()).entry.lines[1].party == books.ledger.parties.find("customer", "Amy's Birds")


def test_an_item_gives_its_account_a_refund_takes_income_back_and_a_transfer_is_none(books):
    item = {"Id": "5", "Name": "Fern", "IncomeAccountRef": ref(2), "ExpenseAccountRef": ref(3)}
    sale = record(1, 50, line(50, "SalesItem", ItemRef=ref(5)), DepositToAccountRef=ref(4), **AMY)
    refund = record(1, 8, line(8, "SalesItem", ItemRef=ref(5)), DepositToAccountRef=ref(1), PaymentType="Check", **AMY)
    bought = record(1, 9, line(9, "ItemBasedExpense", ItemRef=ref(5)), PaymentType="Cash", AccountRef=ref(1))
    moved = {"Id": "1", "TxnDate": "2026-03-03", "Amount": 30, "FromAccountRef": ref(4), "ToAccountRef": ref(1)}
    records = [*ACCOUNTS, sale, refund, bought, moved, item]
    books.take(records)
    assert books.sums() == {"qb.1": 1_300, "qb.2": -4_200, "qb.3": 900, "qb.4": 2_000}
    assert books.take({"RefundReceipt": refund, "Transfer": moved, "Item": item}, currency="USD").new == 0


def test_an_account_that_no_chart_has_brought_is_guessed_until_one_does(books):
    names = ("Loan interest", "Inventory Asset", "Truck")
    lines = [line(1, "AccountBasedExpense", AccountRef=ref(n, name)) for n, name in enumerate(names)]
    bill = record(1, 3, *lines, DueDate="2026-04-01", **BOB)
    assert books.take(bill).notes[0].values["names"] == ", ".join(names)
    assert [books.ledger.chart.find(name).type for name in names] == ["expense", "asset", "expense"]
    books.take({"Id": "2", "Name": "Truck", "AccountType": "Fixed Asset"}, bill | {"Id": "2"})
    assert (books.sums()["qb.2"], books.sums()["qb.2 (asset)"]) == (100, 100)


def test_what_cannot_be_booked_says_why(books):
    for content, message in (
        ({"Header": {"ReportName": "GeneralLedger"}, "Rows": {}}, "is a QuickBooks report"),
        ('[{"Id": "1",\n}]', "not valid JSON, at line 2"),
        (INVOICE | {"Balance": 500}, "Invoice 9: Its balance, 500.00"),
        (INVOICE | {"TotalAmt": "much"}, "Invoice 9: TotalAmt is not a number"),
        (INVOICE | {"Line": [1]}, "Invoice 9: A field does not have the form"),
        (INVOICE | {"TxnDate": None}, "TxnDate is missing"),
        (record(1, 0, line(1, "JournalEntry", PostingType="Debit", AccountRef=ref(3))), "does not balance"),
        ({"QueryResponse": {}}, "holds none"),
    ):
        with pytest.raises(InputError, match=message):
            books.take(content)


def adjustment(key, debit, credit, day=DAY, currency="EUR", memo="Accrual"):
    lines = (Line(account=debit, amount=1_050, memo=memo), Line(account=credit, amount=-1_050))
    return Entry(key=key, date=day, currency=currency, kind="adjustment", memo=memo, lines=lines)


def test_only_adjustments_go_to_quickbooks_and_text_stays_text(books):
    books.take(CHART, JOURNAL)
    by, path = books.office.approver, books.folder / "out.csv"
    with pytest.raises(InputError, match="nothing to export"):
        books.files.export(by, "quickbooks", path)
    books.ledger.post(
        [adjustment("a", "6000", "std.accrued", memo="=1+1"), adjustment("b", "6100", "1000", date(2026, 4, 30))]
    )
    written = books.files.export(by, "quickbooks", path, DAY)
    assert list(csv.reader(path.read_text("utf-8").splitlines())) == [
        ["Journal No.", "Journal Date", "Account Name", "Debits", "Credits", "Description", "Name", "Currency"],
        ["CS-3", "03/31/2026", "Design", "10.50", "", "'=1+1", "", "EUR"],
        ["CS-3", "03/31/2026", "Accrued expenses", "", "10.50", "'=1+1", "", "EUR"],
    ]
    assert [note.values["names"] for note in written.notes] == ["Accrued expenses", "Design"]
    assert books.take(path.read_text("utf-8")).new == 0  # as when QuickBooks' journal brings it back
    with pytest.raises(InputError, match="inside the workspace"):
        books.files.export(by, "beancount", books.workspace.home / "out.txt")


def test_beancount_accepts_the_export_and_agrees_with_our_balances(books):
    books.take(CHART, JOURNAL, INVOICES)
    names = ["аренда (офис)", "Design", "design", "家賃", "%", "ßx: :½ é;", 'a"b\\', "1099 fees", "ǅ ٣", "ꞔ ᲐᲑ"]
    books.ledger.chart.add(Account(id=f'"{n}', name=name, type="expense") for n, name in enumerate(names))
    memo = 'Say "hi"\\\n2026-01-01 open Assets:Injected'
    books.ledger.post(
        [
            adjustment(f"k{n}", f'"{n}', "1000", currency=("EUR", "JPY", "KWD")[n % 3], memo=memo)
            for n in range(len(names))
        ]
    )
    books.files.export(books.office.approver, "beancount", path := books.folder / "books.beancount")

    entries, errors, _ = loader.load_string(path.read_text("utf-8"))
    assert errors == []
    ids, theirs = {each.account: each.meta["id"] for each in entries if isinstance(each, data.Open)}, {}
    for posting in (posting for each in data.filter_txns(entries) for posting in each.postings):
        sums, account = theirs.setdefault(posting.units.currency, {}), ids[posting.account]
        sums[account] = sums.get(account, 0) + to_minor(posting.units.number, posting.units.currency)
    assert theirs == {currency: books.ledger.balances(currency) for currency in ("EUR", "JPY", "KWD")}
    assert entries[-1].narration == memo.replace("\n", " ")
    assert ids["Expenses:Аренда-Офис"] == '"0'
