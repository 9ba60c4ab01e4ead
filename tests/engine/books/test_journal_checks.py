"""Books that come as a journal, alone or beside the invoices and bills that it also holds."""

from datetime import date

import pytest

from engine.ledger.records import Account
from tests.engine.ledger.files import CHART, INVOICES, JOURNAL, Books
from tests.support.bookkeeping import pay, post

HEAD = "Entry,Date,Account,Debit,Credit,Currency,Name,Document\n"
BILLS = "Number,Vendor,Date,Total,Currency\nM-7,Mill,2026-03-03,120,EUR\nm 007,Mill,2026-03-05,120,EUR\n"


@pytest.fixture
def books(make_office, tmp_path):
    made = Books(make_office(None), tmp_path)
    made.take(CHART)
    return made


def entry(number, day, document, *lines, name="Mill"):
    sides = ((account, f"{amount}," if amount > 0 else f",{-amount}") for account, amount in lines)
    return "".join(f"{number},2026-03-{day:02},{account},{sums},EUR,{name},{document}\n" for account, sums in sides)


def purchase(number, day, document, sign=1):
    return entry(number, day, document, (6100, sign * 100), (2200, sign * 20), (2000, sign * -120))


TWICE = HEAD + purchase(1, 3, "M-7") + purchase(2, 5, "m 007")


def review(books, kind):
    """For each subject of the kind, the evidence that closed it, or None while it is open."""
    reviews, by = books.workspace.reviews, books.office.admin
    assert reviews.run(by, date(2026, 3, 31)).status == "complete"
    found = [each for closed in (True, False) for each in reviews.findings(by, closed) if each.sighting.kind == kind]
    return {each.sighting.subject: each.evidence and each.evidence.code for each in found}


def close(books):
    closes = books.workspace.closes
    return closes.approve(books.office.approver, closes.start(books.office.drafter, "2026-03").id).close


@pytest.mark.parametrize("order", [(TWICE, BILLS), (BILLS, TWICE)], ids=["journal first", "bills first"])
def test_a_duplicate_that_the_journal_holds_too_is_reversed_where_it_was_booked(books, order):
    for content in order:
        books.take(content)
    assert list(review(books, "duplicate_bill").values()) == [None]
    close(books)
    assert books.sums() == {"6100": 10_000, "2200": 2_000, "2000": -12_000}
    assert list(review(books, "duplicate_bill").values()) == ["entry_reversed"]


def test_a_duplicate_within_a_larger_entry_waits_for_a_credit_note_which_may_carry_tax(books):
    books.take(TWICE + entry(2, 5, "G-1", (6000, 50), (2000, -50), name="Glass"), BILLS)
    (item,) = books.workspace.closes.start(books.office.drafter, "2026-03").close.items
    assert (item.entry, item.fault.sighting.values["cause"]) == (None, "in_journal")
    books.take(HEAD + entry(3, 8, "", (6000, 120), (6100, -120)))  # only moves the cost
    assert list(review(books, "duplicate_bill").values()) == [None]
    books.take(HEAD + purchase(4, 9, "m 007", -1), anyway=True)
    assert list(review(books, "duplicate_bill").values()) == ["vendor_credited"]


def test_debts_that_no_invoice_or_bill_explains_are_never_passed_in_silence(books):
    books.take(JOURNAL, TWICE)
    assert review(books, "unlisted_debts") == {"receivables": None, "payables": None}
    books.take(INVOICES, BILLS)
    assert set(review(books, "unlisted_debts").values()) == {"debts_agree"}
    books.take("Number,Customer,Date,Total,Paid\nB-1,Elm,2026-02-02,900,400\n")
    assert review(books, "unlisted_debts")["receivables"] is None


def test_a_customers_money_on_an_expense_account_makes_no_vendor_of_them(books):
    books.take(JOURNAL, HEAD + entry(5, 25, "", (1000, 70), (6100, -70), name="Nova Dental"), INVOICES)
    close(books)
    assert books.ledger.parties.listing("vendor") == []
    assert "6100" not in books.sums()


def test_statements_post_to_the_firms_bank_account_while_it_has_only_one(books):
    chart = books.ledger.chart
    chart.add(Account(id=name, name=name, type="asset", use="bank") for name in ("Undeposited Funds", "Касса"))
    books.take(INVOICES)
    pay(books.office, 70_050, {"A-1": 70_050}, fields={"date": date(2026, 3, 20)})
    assert post(books.office).data.totals[0].received == books.sums()["1000"] == 70_050
    before = books.sums()["1000"]
    books.take(JOURNAL)
    assert books.sums()["1000"] == before
    chart.add([Account(id="1010", name="Savings", type="asset", use="bank")])
    pay(books.office, 500, {})
    assert len(books.office.workspace.batches.preview(books.office.drafter).left_out) == 1
