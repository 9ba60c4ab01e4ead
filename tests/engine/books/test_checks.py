from datetime import date, timedelta
from decimal import Decimal
from itertools import count

import pytest

from desktop.wording import findings as words
from engine.base.errors import InputError
from engine.books.checks import scan
from engine.books.checks.duplicates import respelt
from engine.ledger.financial_statements import month_end
from engine.ledger.records import Account, Entry, Line
from engine.ledger.translation import Translator
from engine.payments.records import Match
from tests.support.bookkeeping import invoice, movement, pay, post, receive

VENDOR, CUSTOMER = "O'Neil Supplies", "Nova Dental"


def on(month, day=10):
    return date(2025, month, day)


class Firm:
    def __init__(self, office):
        self.office, self.workspace, self.by, self.numbers = office, office.workspace, office.admin, count(100)
        self.ledger = self.workspace.ledger

    def bill(self, day, amount=10_000, number="", party=VENDOR, kind="bill", **fields):
        row = invoice(number or f"N{next(self.numbers)}", amount, party, kind=kind, date=day, due=day, **fields)
        self.workspace.invoices.add(self.by, [row])

    def sell(self, day, amount=10_000, party=CUSTOMER, **fields):
        self.bill(day, amount, party=party, kind="invoice", **fields)

    def monthly(self, *months, account="std.rent"):
        for month in months:
            self.bill(on(month), account=account)

    def move(self, day, debit, credit, amount=10_000, customer=""):
        party = self.ledger.parties.find("customer", customer)
        lines = Line(account=f"std.{debit}", amount=amount, party=party), Line(account=f"std.{credit}", amount=-amount)
        key = f"k{next(self.numbers)}"
        self.ledger.post([Entry(key=key, date=day, currency="EUR", kind="journal", memo="", lines=lines)])
        return key

    def faults(self, until=None, **options):
        found = scan(self.workspace.financial_statements, date.min, until or on(7, 31), 5_000, **options)
        for fault in found:
            assert "{" not in words.sentence(fault.sighting) + words.advice(fault.sighting)
            for figure in fault.sighting.figures.values():
                assert abs(self.workspace.financial_statements.total(figure.rows)) == figure.amount
        return found

    def kinds(self, until=None, **options):
        return [(fault.sighting.kind, fault.action) for fault in self.faults(until, **options)]

    def mend(self, month=7):
        day = month_end(on(month))
        entries = [
            Entry(key=f.key, date=day, currency="EUR", kind="adjustment", memo="", lines=f.lines, reverses=f.reverses)
            for f in self.faults(day)
            if f.action
        ]
        self.ledger.post(entries)

    def balance(self, use):
        return self.ledger.balances().get(f"std.{use}", 0)

    def review(self, day=None):
        """The accountant's findings: for each kind, the evidence that closed it, or None while it is open."""
        reviews = self.workspace.reviews
        assert reviews.run(self.by, day or on(7, 31)).status == "complete"
        found = [f for closed in (True, False) for f in reviews.findings(self.by, closed) if f.owner == "accountant"]
        assert all(words.evidence(each.evidence) for each in found if each.closed)
        return {each.sighting.kind: each.evidence.code if each.closed else None for each in found}


@pytest.fixture
def firm(make_office):
    return Firm(make_office(None))


def test_a_number_is_respelt_only_when_its_digits_and_series_agree():
    same = [("INV-0042", "inv 42"), ("42", "42/copy"), ("2025-07", "2025/7"), ("СЧ-12", "№12"), ("12-34", "1234")]
    other = [("INV-42", "CN-42"), ("42-A", "42-B"), ("Jan 2025", "Feb 2025"), ("42", "43"), ("RENT", "42")]
    assert [respelt(*pair) for pair in same + other] == [True] * len(same) + [False] * len(other)


def test_equal_bills_that_are_no_duplicates(firm):
    firm.monthly(*range(1, 8))
    for day in (1, 8, 12, 22, 29):  # weekly, and once early
        firm.bill(on(3, day), 4_500, party="Cleaners")
    for month in (1, 3, 5):  # a flat fee for each job
        for day in (3, 5, 20):
            firm.bill(on(month, day), 6_000, party="Courier")
    for memo in ("Van 1", "Van 2"):
        firm.bill(on(4), 7_000, party="Garage", memo=memo)
    for party in ("Alpha", "Beta"):
        firm.bill(on(5), 3_000, "77", party)
    assert firm.kinds() == []


def test_a_duplicate_is_reversed_once_even_from_a_locked_month(firm):
    firm.bill(on(3), number="INV-0042")
    firm.bill(on(5), number="inv 42", party="ONeil Supplies, Inc.")
    assert (
        scan(firm.workspace.financial_statements, on(6, 1), on(6, 30), 0, closing=True) == []
    )  # May's own close will take it
    firm.ledger.periods.set_locked(on(5), True)
    assert (firm.kinds(), firm.review()) == ([("duplicate_bill", "reverse")], {"duplicate_bill": None})
    assert scan(firm.workspace.financial_statements, on(6, 1), on(6, 30), 0, closing=True)[0].action == "reverse"
    firm.mend(6)
    assert (firm.kinds(), firm.balance("payable")) == ([], -10_000)
    assert firm.review() == {"duplicate_bill": "entry_reversed"}


def test_only_a_copy_with_no_payment_is_reversed(firm):
    firm.bill(on(3, 10), number="A1")
    firm.bill(on(3, 12), number="A2")
    pay(firm.office, -10_000, {"A2": 10_000})
    (fault,) = firm.faults()
    assert (fault.action, fault.sighting.values["spare"]) == ("reverse", "A1")
    pay(firm.office, -1_000, {"A1": 1_000})
    assert (firm.kinds(), firm.review()) == ([("duplicate_bill", None)], {"duplicate_bill": None})
    firm.bill(on(6), -10_000)
    assert firm.review() == {"duplicate_bill": "vendor_credited"}


@pytest.mark.parametrize("moved_first", [False, True])
def test_an_uncategorised_duplicate_is_taken_out_once(firm, moved_first):
    firm.monthly(1, 3)
    if not moved_first:
        firm.bill(on(5, 9), 700, account="std.rent")
    firm.bill(on(5), 700, account="std.uncategorised")
    if moved_first:
        firm.mend(5)
        firm.bill(on(5, 9), 700, account="std.rent")
    assert firm.kinds() == [("duplicate_bill", "reverse")]
    firm.mend()
    assert (firm.kinds(), firm.balance("uncategorised"), firm.balance("rent")) == ([], 0, 20_700)


def test_an_uncategorised_item_goes_only_where_its_vendor_always_goes(firm):
    firm.ledger.chart.add([Account(id="9", name="Ask My Accountant", type="expense")])
    firm.monthly(1, 3)
    firm.bill(on(4), 700, account="9")
    for month, account in ((1, "std.rent"), (3, "std.purchases"), (5, "std.uncategorised")):
        firm.bill(on(month), 900, party="Mixed", account=account)
    assert firm.kinds() == [("uncategorised", "reclassify"), ("uncategorised", None)]
    firm.mend()
    assert (firm.balance("rent"), firm.review()) == (21_600, {"uncategorised": None})
    firm.move(on(6), "wages", "uncategorised", 400)
    assert firm.review() == {"uncategorised": None}
    firm.move(on(6), "purchases", "uncategorised", 500)
    assert firm.review() == {"uncategorised": "account_cleared"}


def test_misposted_items_are_moved_and_a_second_habit_is_left(firm):
    firm.monthly(*range(1, 8))
    firm.bill(on(2, 20), 300, account="std.wages")
    firm.bill(on(3, 20), 400, account="std.sales")
    firm.sell(on(4), 500, account="std.purchases")
    for month in (1, 2, 3):
        firm.bill(on(month), month, party="Mixed", account="std.other_expense")
    for day in range(1, 15):
        firm.bill(on(4, day), 100 + day, party="Mixed", account="std.bank_fees" if day == 1 else "")
    assert [f.sighting.values["cause"] for f in firm.faults()] == ["unusual", "cost_as_income", "income_as_cost"]
    firm.review()
    firm.mend()
    assert (firm.kinds(), firm.balance("rent"), firm.balance("sales")) == ([], 70_700, -500)
    assert firm.review() == {"misposted": "adjusted"}


@pytest.mark.parametrize(("amount", "count"), [(9_000, 2), (900, 0)])
def test_two_costs_on_another_account_are_misposted_only_if_they_look_like_the_usual_ones(firm, amount, count):
    firm.monthly(*range(1, 10))
    for month in (2, 5):
        firm.bill(on(month, 20), amount + month, account="std.wages")
    assert firm.kinds() == [("misposted", "reclassify")] * count


def test_today_undoes_what_only_a_future_day_saw_and_still_takes_real_evidence(firm, monkeypatch):
    for module in ("accountant", "findings"):
        monkeypatch.setattr(f"engine.books.review.{module}.today", lambda: on(7, 31))
    firm.move(on(7, 30), "suspense", "bank")
    firm.monthly(1, 2)
    firm.bill(on(3), 500, account="std.uncategorised")
    assert firm.review(on(12, 31)) == {"suspense_balance": None, "uncategorised": None}
    firm.mend()
    assert firm.review(on(7, 30)) == {"suspense_balance": None, "uncategorised": None}
    assert firm.review() == {"suspense_balance": "not_yet", "uncategorised": "adjusted"}


def test_an_entrys_lines_on_one_account_are_one_item(firm):
    firm.monthly(1, 3)
    vendor = firm.ledger.parties.find("vendor", VENDOR)
    parts = [Line(account="std.uncategorised", amount=amount, party=vendor) for amount in (100, 50)]
    lines = (*parts, Line(account="std.bank", amount=-150))
    firm.ledger.post([Entry(key="card", date=on(4), currency="EUR", kind="journal", memo="", lines=lines)])
    assert [fault.sighting.figures["amount"].amount for fault in firm.faults()] == [150]
    firm.mend()
    assert (firm.kinds(), firm.balance("uncategorised")) == ([], 0)


def test_a_move_is_undone_when_its_item_is_reversed_later(firm):
    firm.monthly(1, 3)
    firm.bill(on(4), 700, account="std.uncategorised")
    firm.mend(4)
    firm.ledger.post([firm.ledger.reversal("document:3")])
    assert firm.kinds() == [("spent_adjustment", "release")]
    firm.mend()
    assert (firm.kinds(), firm.balance("uncategorised"), firm.balance("rent")) == ([], 0, 20_000)


def test_credit_notes_discounts_and_a_years_closing_are_not_negative_revenue(firm):
    firm.ledger.chart.add([Account(id="49", name="Given", type="income", use="discount")])
    firm.sell(on(1))
    firm.sell(on(2), -3_000)
    firm.sell(on(3), -20_000, account="49")
    firm.move(on(4), "sales", "capital", 7_000)
    assert firm.kinds() == []
    firm.sell(on(5), -900, "Never Invoiced")
    key = firm.move(on(6), "other_income", "bank", 800)
    assert (firm.kinds(), firm.review()) == ([("negative_revenue", None)] * 2, {"negative_revenue": None})
    firm.sell(on(1), 2_000, "Never Invoiced")
    firm.ledger.post([firm.ledger.reversal(key)])
    assert firm.review()["negative_revenue"]


def test_a_cost_is_unbilled_until_its_customer_is_charged_as_much(firm):
    firm.sell(on(1))
    firm.move(on(2), "bank_fees", "bank", 15, CUSTOMER)
    firm.move(on(2), "other_expense", "receivable", 900, CUSTOMER)  # a bad debt
    firm.move(on(3), "purchases", "bank", 4_000, CUSTOMER)
    assert firm.kinds(on(3, 31)) == []
    firm.sell(on(4), 1_000)
    assert firm.review() == {"unbilled_cost": None}
    firm.sell(on(5), 3_000, account="std.purchases")
    assert (firm.kinds(), firm.review()) == ([], {"unbilled_cost": "passed_on"})


def test_a_missing_bill_is_accrued_and_released_when_it_comes(firm):
    firm.monthly(1, 2, 3, 4)
    assert firm.kinds() == []  # the books end here
    firm.sell(on(5))
    assert (firm.kinds(on(5, 30)), firm.kinds(on(5, 31))) == ([], [("missing_bill", "accrue")])
    firm.review(on(5, 31))
    firm.mend(5)
    firm.monthly(6)
    assert (firm.kinds(on(6, 30)), firm.balance("accrued")) == ([], -10_000)
    firm.bill(on(6, 12), 10_400, account="std.rent")
    assert firm.review(on(6, 30)) == {"missing_bill": "adjusted", "spent_adjustment": None}
    firm.mend(6)
    assert (firm.kinds(on(6, 30)), firm.balance("accrued"), firm.balance("rent")) == ([], 0, 60_400)
    assert firm.review(on(6, 30))["spent_adjustment"] == "adjusted"


def test_a_late_bill_of_the_usual_sum_is_not_taken_for_a_duplicate(firm):
    firm.monthly(1, 2, 3, 4)
    firm.sell(on(5))
    firm.mend(5)
    firm.monthly(6)
    firm.bill(on(6, 11), account="std.rent")
    assert firm.kinds(on(6, 30)) == [("spent_adjustment", "release")]


@pytest.mark.parametrize(("late", "evidence"), [(True, "bill_came"), (False, "vendor_ended")])
def test_a_missing_bill_is_resolved_by_the_bill_or_by_the_contracts_end(firm, late, evidence):
    firm.monthly(1, 2, 3, 4)
    firm.sell(on(5))
    assert firm.review(on(6)) == firm.review(on(7, 31)) == {"missing_bill": None}  # idle books prove nothing
    firm.monthly(*[5, 6, 7] * late)
    firm.sell(on(7, 31))
    assert firm.review() == {"missing_bill": evidence}


def test_an_accrual_whose_bill_never_comes_is_released(firm):
    firm.monthly(1, 2, 3, 4)
    firm.sell(on(5))
    firm.mend(5)
    assert (firm.kinds(on(8, 30)), firm.kinds(on(8, 31))) == ([], [("spent_adjustment", "release")])


def test_a_payment_is_followed_from_review_through_suspense(firm):
    (case,) = receive(firm.office, movement(2_500, date=on(7, 5), counterparty=""))
    assert firm.kinds(on(7, 5) + timedelta(13)) == []
    assert firm.kinds(on(7, 5), closing=True) == [("unmatched_payment", None)]
    assert firm.review() == {"unmatched_payment": None}
    firm.workspace.payments.accept(firm.office.drafter, case, Match(), None)
    assert firm.review() == {"unmatched_payment": "lines_decided", "unposted_payment": None}
    post(firm.office)
    assert firm.review().items() >= {("unposted_payment", "lines_posted"), ("suspense_balance", None)}
    assert firm.review(on(7, 6))["suspense_balance"] is None  # an earlier day sees less
    firm.move(on(7, 20), "suspense", "other_income", 2_500)
    assert firm.review()["suspense_balance"] == "offset"


def correct(firm):
    batch = firm.workspace.corrections.propose(firm.office.drafter)
    firm.workspace.batches.approve(firm.office.approver, batch.id)


@pytest.mark.parametrize("account", ["std.rent", "std.uncategorised"])
def test_a_duplicate_goes_with_the_correction_of_its_tax(firm, account):
    for tax in (0, 2_000):
        for day, number in ((3, "INV-7"), (20, "inv 7")):
            firm.bill(on(3, day), 12_000, number, account=account, tax=tax)
    correct(firm)
    assert {fault.sighting.figures["amount"].amount for fault in firm.faults()[:-1]} <= {10_000}
    firm.mend()
    assert [firm.balance(use) for use in (account[4:], "input_vat", "payable")] == [10_000, 2_000, -12_000]
    assert len(firm.kinds()) == (account == "std.uncategorised")
    firm.ledger.chart.add([Account(id="19", name="Input VAT", type="asset")])
    assert len(firm.workspace.corrections.listing(firm.by).items) == 1
    with pytest.raises(InputError, match="already been reversed"):
        firm.ledger.post([firm.ledger.reversal("tax:document:2#1")])


def test_a_foreign_bill_that_was_moved_can_still_be_reversed(firm):
    firm.monthly(1, 3)
    firm.ledger.currencies.choose("EUR")
    firm.bill(on(4), 1_000, account="std.uncategorised", currency="USD", rate=Decimal("0.9"))
    firm.mend(4)
    assert (firm.balance("rent"), firm.kinds()) == (20_900, [])
    firm.ledger.post(Translator(firm.ledger).complete([firm.ledger.reversal("document:3")]))
    firm.mend()
    assert (firm.kinds(), firm.balance("uncategorised"), firm.balance("rent")) == ([], 0, 20_000)


def test_a_bill_with_no_rate_an_exchange_loss_and_vat_beside_sales_are_no_faults(firm):
    firm.monthly(1, 2, 3, 4)
    firm.bill(on(5), account="std.rent", currency="USD")
    names = {"80": "Exchange gain or loss", "90.03": "Налог на добавленную стоимость"}
    firm.ledger.chart.add([Account(id=key, name=name, type="income") for key, name in names.items()])
    lines = (*(Line(account=key, amount=50) for key in names), Line(account="std.bank", amount=-100))
    firm.ledger.post([Entry(key="k", date=on(6), currency="EUR", kind="journal", memo="", lines=lines)])
    firm.sell(on(6))
    assert firm.kinds(on(6, 30)) == []


def test_a_bill_that_comes_after_its_payment_was_booked_as_a_cost_is_named(make_office):
    office, day = make_office(None), on(3)
    workspace = office.workspace
    paid = [
        pay(office, -12_000, {}, fields={"date": day, "counterparty": name}, account="std.purchases")
        for name in ("PIXEL SOFT LTD 4417", "Someone else")
    ]
    post(office)
    bills = [("B-1", "Pixel Soft", on(3, 8)), ("B-2", "Pixel Soft", on(4, 8)), ("B-3", "Paperworks", on(3, 8))]
    rows = [invoice(number, 12_000, party, kind="bill", date=issued, due=issued) for number, party, issued in bills]
    assert "fits B-1 (1 in all)" in str(workspace.invoices.add(office.drafter, rows).notes[0])

    def found():
        workspace.reviews.run(office.drafter, on(4, 20))
        return [e for e in workspace.reviews.findings(office.drafter) if e.sighting.kind == "booked_twice"]

    (finding,) = found()
    assert (finding.sighting.subject, finding.sighting.figures["amount"].amount) == ("Pixel Soft · B-1", 12_000)
    workspace.batches.approve(office.approver, workspace.batches.reverse(office.drafter, paid[0], "It has a bill").id)
    assert found() == []
