from datetime import date

import pytest

from engine.base.errors import InputError
from engine.formats import iif
from engine.ledger.importing.quickbooks_desktop import read_iif
from tests import ROOT
from tests.engine.ledger.files import Books
from tests.support.bookkeeping import left
from tests.support.fuzzing import fuzz

INPUTS = ROOT / "tests/fixtures/inputs"
LISTS = """!HDR|PROD|VER|REL|IIFVER|DATE|TIME
HDR|QuickBooks Pro|Version 28.0D|Release R4P|1|03/31/2026|1774915200
!ACCNT|NAME|REFNUM|ACCNTTYPE|OBAMOUNT|DESC|ACCNUM|EXTRA
ACCNT|Checking|1|BANK|"12,500.00"||10100|
ACCNT|Trade debtors|2|AR|0.00||11000|
ACCNT|Stock|3|OCASSET|0.00||12100|INVENTORYASSET
ACCNT|Owed to the state|4|OCLIAB|0.00||25500|SALESTAX
ACCNT|Fees:Dental|5|INC|0.00|"Fillings, crowns"|41000|
ACCNT|Estimates|6|NONPOSTING|0.00||4|ESTIMATE
!INVITEM|NAME|INVITEMTYPE|ACCNT|ASSETACCNT|COGSACCNT
INVITEM|Brush|INVENTORY|Fees:Dental|Stock|Cost of Goods Sold
!CUST|NAME|BADDR1
CUST|"Lee, Ann"|12" Pipe Road
!CLASS|NAME
CLASS|North
"""
HEAD = """!TRNS|TRNSID|TRNSTYPE|DATE|ACCNT|NAME|AMOUNT|DOCNUM|MEMO|DUEDATE|PAID
!SPL|SPLID|TRNSTYPE|DATE|ACCNT|NAME|AMOUNT|MEMO|INVITEM|EXTRA
!ENDTRNS
"""
SALE = """TRNS|7|INVOICE|3/2/26|Trade debtors|"Lee, Ann"|"1,080.00"|1001||4/1/26|N
SPL|8|INVOICE|3/2/26|Fees:Dental||-900|"Crown, upper"||
SPL|9|INVOICE|3/2/26|||-100||Brush|
SPL|10|INVOICE|3/2/26|||-1000|Total of the group||ENDGRP
SPL|11|INVOICE|3/2/26||||Thank you
SPL|12|INVOICE|3/2/26|Owed to the state|State|-80|Tax||AUTOSTAX
ENDTRNS
TRNS||BILL|3/13/26|Accounts Payable|Nova Ltd|-400|B-5|||Y
SPL||BILL|3/13/26|||400||Brush
ENDTRNS
TRNS||ESTIMATE|3/14/26|Estimates|"Lee, Ann"|50|E1
SPL||ESTIMATE|3/14/26|Fees:Dental||-50
ENDTRNS
"""


def tabbed(*parts):
    return "".join(parts).replace("|", "\t")


def moved(kind, first, second, amount=10, day="3/15/2026"):
    return f"TRNS||{kind}|{day}|{first}|Acme|{amount}\nSPL||{kind}|{day}|{second}||{-amount}\nENDTRNS\n"


def read(*parts):
    return read_iif(tabbed(*parts), "books.iif", "USD")


@pytest.fixture
def books(make_office, tmp_path):
    return Books(make_office(None), tmp_path)


def test_a_cheque_is_booked_once_with_no_chart(books):
    text = (INPUTS / "desktop.iif").read_text()
    assert books.take(text, currency="USD").notes[0].values["names"] == "Checking, Supplies"
    assert books.sums() == {"Supplies": 6250, "Checking": -6250}
    assert [books.ledger.chart.find(name).type for name in ("Checking", "Supplies")] == ["asset", "expense"]
    assert books.take(text).new == 0


def test_invoices_and_bills_go_to_their_lines_accounts_and_the_rest_is_named(books):
    outcome = books.take(tabbed(LISTS, HEAD, SALE), currency="USD")
    sale = {"11000": 108_000, "41000": -100_000, "25500": -8_000}
    assert books.sums() == sale | {"12100": 40_000, "std.payable": -40_000}
    assert (left(books.office), left(books.office, "bill")) == ({"1001": 108_000}, {})
    assert books.workspace.invoices.numbered("1001").due == date(2026, 4, 1)
    told = " ".join(map(str, outcome.files[0].notes))
    assert all(words in told for words in ("CLASS, ESTIMATE, NONPOSTING", "1 opening balance", "Brush", "subtotal"))
    # The books' own account counts, whatever the transaction suggests.
    books.take(tabbed(HEAD, moved("CHECK", "Checking", "Stock", -10)))
    assert (books.sums()["12100"], books.sums()["10100"]) == (41_000, -1_000)


def test_an_unlisted_account_gets_one_type_from_its_name_or_its_place():
    found = read(
        HEAD,
        moved("CHECK", "Main", "Visa", -10),
        moved("CREDIT CARD", "Visa", "Bank Service Charges", -10),
        moved("CHECK", "Main", "Sales Tax Payable", -10),
        moved("DEPOSIT", "Main", "Undeposited Funds"),
        moved("DEPOSIT", "Main", "Consulting"),
        moved("PAYMENT", "Main", "Patients"),
        moved("GENERAL JOURNAL", "Rent", "Savings"),
        moved("GENERAL JOURNAL", "Truck", "Main"),
    )
    assert {leg.account.name: (leg.account.type, leg.account.use) for v in found.vouchers for leg in v.legs} == {
        "Main": ("asset", "bank"),
        "Visa": ("liability", ""),
        "Bank Service Charges": ("expense", "bank_fees"),
        "Sales Tax Payable": ("liability", "taxes"),
        "Undeposited Funds": ("asset", "bank"),
        "Consulting": ("income", "sales"),
        "Patients": ("asset", "receivable"),
        "Rent": ("expense", "rent"),
        "Savings": ("asset", "bank"),
        "Truck": (None, ""),
    }


def test_the_order_of_dates_is_asked_unless_the_file_shows_it():
    early, late = (moved("CHECK", "Main", "Rent", day=day) for day in ("3/4/26", "25/4/26"))
    with pytest.raises(InputError, match="either way round"):
        read(HEAD, early)
    assert read_iif((HEAD + early).replace("|", "\t"), "a.iif", "USD", False).vouchers[0].date == date(2026, 3, 4)
    assert (read(HEAD, early, late).vouchers[0].date, read(HEAD, early, late).notes) == (date(2026, 4, 3), [])
    with pytest.raises(InputError, match="both ways"):
        read(HEAD, late, moved("CHECK", "Main", "Rent"))


@pytest.mark.parametrize("separator", [",", ";"])
def test_a_file_that_a_spreadsheet_saved_is_the_same(separator):
    saved = "".join(f"{line}||\n" for line in f"{LISTS}\n{HEAD}{SALE}".splitlines()).replace("|", separator)
    assert iif.is_iif(saved.encode("utf-16"))
    assert [each.row for each in read(saved).papers] == [each.row for each in read(LISTS, HEAD, SALE).papers]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (moved("CHECK", "Main", "Rent").replace("-10", "-9"), "row 4: The entry does not balance"),
        (moved("CHECK", "Main", ""), "row 5: ACCNT is missing"),
        (moved("CHECK", "Main", "Rent").replace("ENDTRNS\n", ""), "ends in the middle"),
        ("SPL||CHECK|3/15/2026|Rent||5\n", "row 4: .* outside a transaction"),
        ("VEND|Acme\n", "row 4: .* no row of headings"),
        ("", "holds no accounts, names or transactions"),
    ],
)
def test_what_cannot_be_booked_says_why(rows, message):
    with pytest.raises(InputError, match=message):
        read(HEAD, rows)


def test_too_many_rows_are_refused():
    with pytest.raises(InputError, match="more than 200000 rows"):
        read(HEAD, "ENDTRNS\n" * iif.MAX_ROWS)


def test_a_long_heading_is_no_heading():
    assert not iif.read("!" + "TR" * 50_000, "books.iif").transactions


def test_fuzz_iif():
    samples = [tabbed(LISTS, HEAD, SALE), (HEAD + moved("GENERAL JOURNAL", "Rent", "Savings")).replace("|", ",")]
    fuzz(lambda data: read_iif(data.decode(errors="replace"), "f", "USD"), [each.encode() for each in samples])
