"""A small firm's first quarter, by the commands that its bookkeeper and its owner type."""

from collections import Counter
from decimal import Decimal

import pytest
from beancount import loader
from beancount.core.data import Open, Transaction
from pypdf import PdfReader

from tests.desktop.cli.conftest import cli  # noqa: F401

CURRENT, SAVINGS = "IE29AIBK93115212345678", "IE64IRCE92050187654321"
CHART = f"""Account number,Name,Type
1100,Trade debtors,Accounts receivable
1200,Current {CURRENT},Bank
1210,Savings {SAVINGS},Bank
2100,Trade creditors,Accounts payable
2200,VAT on sales,Other current liability
2201,VAT on purchases,Other current asset
3000,Share capital,Equity
4900,Interest received,Other income
7100,Office rent,Expense
7500,Software,Expense
"""
INVOICES = """Number,Customer,Date,Net,VAT,Total,Currency
INV-1,Alder Ltd,2026-01-05,2000.00,460.00,2460.00,EUR
INV-2,Eastport Inc,2026-01-20,2000.00,0.00,2000.00,USD
"""
LATER_INVOICES = """Number,Customer,Date,Net,VAT,Total,Currency
INV-3,Birch Ltd,2026-02-10,1000.00,230.00,1230.00,EUR
INV-4,Alder Ltd,2026-03-20,500.50,115.12,615.62,EUR
"""
BILLS = "Number,Vendor,Date,Net,VAT,Total,Currency\nB-7,Paperworks,2026-01-08,400.00,92.00,492.00,EUR\n"
TRIAL_BALANCE = {  # debits less credits, worked out from the papers above and the statements below
    "1100": "615.62",
    "1200": "9080.50",
    "1210": "8017.52",
    "2200": "-805.12",
    "2201": "92.00",
    "3000": "-15000.00",
    "4900": "-17.52",
    "7100": "2700.00",
    "7500": "240.00",
    "std.sales": "-5350.50",
    "std.purchases": "400.00",
    "std.bank_fees": "7.50",
    "std.exchange_loss": "20.00",
}


class Firm:
    def __init__(self, cli, folder):  # noqa: F811
        self.cli, self.folder = cli, folder

    def __call__(self, *words, user="drafter"):
        done = self.cli(*words, "--json", user=user)
        assert done.code == 0, done.err
        return done.rows

    def file(self, text):
        (path := self.folder / "file.csv").write_text(text)
        return path

    def signed(self, *words):
        return self("approve", self(*words)[-1]["case"], user="approver")

    def statement(self, account, *lines):
        """Gives the cases that wait, by counterparty."""
        rows = "".join(f"{account},EUR,{line}\n" for line in lines)
        self(
            "payments", "import", self.file(f"Own account,Currency,Date,Counterparty,Reference,Amount,Balance\n{rows}")
        )
        return {row["counterparty"]: row["case"] for row in self("payments", "match")}

    def book(self, case, account):
        self("payments", "split", case, "--account", account)

    def confirm_and_post(self):
        confirmed = [row["case"] for row in self("payments", "confirm", "--yes") if row["confirmed"]]
        self.signed("postings", "prepare")
        return confirmed

    def banks(self, month):
        return {row["account"]: row for row in self("books", "reconcile", month)}

    def differences(self, month):
        return {account: Decimal(row["difference"]) for account, row in self.banks(month).items()}

    def trial_balance(self, day):
        rows = self("books", "trial-balance", "--as-of", day)
        sums = {row["account"]: Decimal(row["debit"] or 0) - Decimal(row["credit"] or 0) for row in rows}
        return {account: amount for account, amount in sums.items() if amount}


@pytest.fixture
def firm(qapp, cli, make_office, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setenv("COUNTERSIGN_HOME", str(make_office(None).workspace.home))
    return Firm(cli, tmp_path)


def test_a_quarter_ties_to_both_banks_and_to_beancount(firm):
    firm("books", "currency", "EUR")
    firm.signed("books", "import", firm.file(CHART))
    opening = "--debit", "1200=10000", "--debit", "1210=5000", "--credit", "3000=15000"
    firm.signed("books", "opening", "--as-of", "2025-12-31", *opening)
    firm("books", "rate", "USD", "0.925", "--on", "2026-01-01")
    firm("invoices", "import", firm.file(INVOICES))
    firm("bills", "import", firm.file(BILLS))

    # January: a transfer between the banks, and a subscription that is taken for rent.
    firm.statement(SAVINGS, "2026-01-30,Our firm,To savings,3000.00,8000.00", "2026-01-31,Bank,Interest,4.17,8004.17")
    january = firm.statement(
        CURRENT,
        "2026-01-06,Harbour Estates,Rent January,-900.00,9100.00",
        "2026-01-15,Alder Ltd,INV-1,2460.00,11560.00",
        "2026-01-22,Paperworks,B-7,-492.00,11068.00",
        "2026-01-28,Pixel Soft,Subscription,-120.00,10948.00",
        "2026-01-30,Own savings,To savings,-3000.00,7948.00",
    )
    for name, account in {
        "Harbour Estates": "7100",
        "Pixel Soft": "7100",
        "Bank": "4900",
        "Own savings": "1210",
    }.items():
        firm.book(january[name], account)
    assert firm.confirm_and_post() == [january["Alder Ltd"], january["Paperworks"]]
    assert firm.differences("2026-01") == {"1200": 0, "1210": 0}
    assert len(firm("books", "journal", "--amount", "3000")) == 1
    firm.signed("books", "close", "2026-01")

    # February: the dollars come in as euros, and the first week's statement is missing.
    firm("invoices", "import", firm.file(LATER_INVOICES))
    firm.statement(SAVINGS, "2026-02-28,Bank,Interest,6.67,8010.84")
    february = firm.statement(
        CURRENT, "2026-02-17,Eastport Inc,INV-2,1830.00,8870.50", "2026-02-27,Birch Ltd,INV-3,1230.00,10100.50"
    )
    firm("payments", "split", february["Eastport Inc"], "INV-2", "--worth", "2000.00", "USD")
    assert firm.confirm_and_post() == [february["Bank"], february["Birch Ltd"]]
    assert firm.differences("2026-02") == {"1200": Decimal("-907.50"), "1210": 0}
    assert [(gap["first"], gap["last"]) for gap in firm.banks("2026-02")["1200"]["gaps"]] == [
        ("2026-01-31", "2026-02-16")
    ]
    (close,) = firm("books", "close", "2026-02")
    refused = firm.cli("approve", close["case"], user="approver")
    assert refused.code == 1 and "907.50" in refused.err
    firm("approve", close["case"], "--reason", "The bank is sending the first week again", user="approver")
    firm("books", "report", "2026-02", firm.folder / "february.pdf")
    first_page = " ".join(PdfReader(firm.folder / "february.pdf").pages[0].extract_text().split())
    assert "907.50" in first_page and "The bank is sending the first week again" in first_page
    closed = firm.trial_balance("2026-02-28")

    # March: the missing week comes, and January's subscription is put right.
    late = firm.statement(
        CURRENT, "2026-02-02,Harbour Estates,Rent February,-900.00,7048.00", "2026-02-06,AIB,Fees,-7.50,7040.50"
    )
    firm.book(late["AIB"], "std.bank_fees")
    firm.signed("postings", "reverse", january["Pixel Soft"], "--reason", "Software, not rent")
    firm.book(january["Pixel Soft"], "7500")
    firm.statement(SAVINGS, "2026-03-31,Bank,Interest,6.68,8017.52")
    firm.statement(
        CURRENT,
        "2026-03-02,Harbour Estates,Rent March,-900.00,9200.50",
        "2026-03-31,Pixel Soft,Subscription,-120.00,9080.50",
    )
    assert len(firm.confirm_and_post()) == 4
    banks = firm.banks("2026-03")
    assert {key: (row["bank"], row["books"], row["gaps"]) for key, row in banks.items()} == {
        "1200": ("9080.50", "9080.50", []),
        "1210": ("8017.52", "8017.52", []),
    }
    firm.signed("books", "close", "2026-03")

    expected = {account: Decimal(amount) for account, amount in TRIAL_BALANCE.items()}
    assert (firm.trial_balance("2026-02-28"), firm.trial_balance("2026-03-31")) == (closed, expected)
    (vat,) = firm("books", "vat")
    assert [vat[name] for name in ("sales", "output", "purchases", "input", "payable")] == [
        *("5350.50", "805.12", "400.00", "92.00", "713.12")
    ]
    firm("books", "export", "beancount", firm.folder / "books.beancount")
    entries, errors, _ = loader.load_file(str(firm.folder / "books.beancount"))
    ids, sums = {each.account: each.meta["id"] for each in entries if isinstance(each, Open)}, Counter()
    for posting in (posting for each in entries if isinstance(each, Transaction) for posting in each.postings):
        sums[ids[posting.account], posting.units.currency] += posting.units.number
    assert not errors and {key: total for key, total in sums.items() if total} == {
        (account, "EUR"): amount for account, amount in expected.items()
    }
    assert firm("audit", "verify", user="admin")[0]["ok"]
