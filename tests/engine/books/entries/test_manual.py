from datetime import date
from decimal import Decimal

import pytest

from engine.base import ConflictError, InputError, RefusedError
from engine.ledger.records import Account
from tests.support.bookkeeping import DAY, invoice, left, pay
from tests.support.entries import APRIL, enter, held, send, sign, undo


def test_an_entry_waits_for_a_second_person_is_made_once_and_is_reversed_whole(office):
    office.workspace.ledger.chart.add([Account(id="62.5", name="Office: Paper", type="expense")])
    lines = "62,5=1 200,50", "Rent=€300==Hill & Co", "std.bank=-1,500.50"
    batch = send(office, *lines)
    with pytest.raises(ConflictError, match=f"as {batch}"):
        send(office, *lines)
    assert held(office) == {}
    sign(office, batch)
    assert held(office) == {"62.5": 1200.5, "rent": 300, "bank": -1500.5}
    assert [each.name for each in office.workspace.ledger.parties.listing("vendor")] == ["Hill & Co"]
    again = enter(office, "62.5 Paper=1200.50", *lines[1:])
    assert held(office)["bank"] == -3001
    undo(office, batch), undo(office, again)
    assert held(office) == {}


def test_its_author_cannot_sign_it(office):
    office.drafter = office.admin
    with pytest.raises(RefusedError, match="another person"):
        office.workspace.batches.approve(office.admin, send(office, "Rent=1", "Bank=-1"))


def test_what_cannot_be_right_is_refused_with_its_line(office):
    office.workspace.invoices.add(office.drafter, [invoice("A-1"), invoice("A-2"), invoice("U-1", currency="USD")])
    pay(office, 4_000, {"A-2": 4_000})
    office.workspace.ledger.periods.set_locked(date(2026, 2, 1), True)
    for lines, fields, cause in [
        (("Rent=10", "Bank=-9"), {}, "debits are 10.00 and its credits 9.00"),
        (("Rent=10", "Bnak=-10"), {}, "Line 2: The books have no account Bnak"),
        (("Rent=1,234", "Bank=-1234"), {}, "Line 1: The mark"),
        (("Rent=10.005x", "Bank=-10"), {}, "Line 1: An amount cannot be read"),
        (("Rent=(10)", "Bank=-10"), {}, "no sign"),
        (("Rent=0", "Bank=-0"), {}, "amount is missing"),
        (("Rent=10 USD", "Bank=-10 GBP"), {}, "names GBP, USD"),
        (("Rent=10 USD", "Bank=-10"), {}, "Give a rate of USD"),
        (("Rent=10", "Bank=-10"), {"rate": Decimal(2)}, "has no rate"),
        (("Rent=10", "Bank=-10"), {"memo": " "}, "what the entry is for"),
        (("Rent=10", "Bank=-10"), {"memo": "x" * 501}, "500 characters"),
        (("Rent=10", "Bank=-10"), {"day": date(2026, 1, 9)}, "2026-01 is closed. Date the entry 2026-03-01"),
        (("Rent=10", "Bank=-10"), {"day": date(2190, 1, 9)}, "year ahead"),
        (("Rent=1",) * 200 + ("Bank=-200",), {}, "2 to 200 lines"),
        (("Rent=10=A-1", "Bank=-10"), {}, "Only a line on receivables"),
        (("Rent=10", "std.receivable=-10"), {}, "Name the invoice or bill"),
        (("Sales=-10", "std.receivable=10"), {}, "import its invoice"),
        (("Rent=10", "std.receivable=-10==nova dental"), {}, "has open: A-1, A-2"),
        (("Rent=10", "std.payable=-10=A-1"), {}, "no invoice or bill A-1"),
        (("Rent=61", "std.receivable=-61=a-2"), {}, "Only 60.00 EUR is left"),
        (("Rent=-10", "std.receivable=10=A-1"), {}, "Check the line's side"),
        (("Rent=10", "std.receivable=-10=U-1"), {}, "U-1 is in USD"),
    ]:
        with pytest.raises(InputError, match=cause):
            send(office, *lines, **fields)
    assert office.workspace.batches.waiting() == []


def test_a_write_off_settles_its_invoice_and_a_foreign_one_goes_at_its_booked_worth(office):
    workspace = office.workspace
    workspace.rates.give(office.drafter, "USD", Decimal("0.9"), DAY)
    workspace.invoices.add(office.drafter, [invoice("A-1"), invoice("U-1", 20_000, currency="USD")])
    enter(office, "Other expenses=30", "Accounts receivable=-30=A-1")
    foreign = enter(office, "Other expenses=50", "std.receivable=-50=U-1", currency="usd")
    assert left(office) == {"A-1": 7_000, "U-1": 15_000}
    assert held(office) == {"receivable": 205, "sales": -280, "other_expense": 75}
    ageing = workspace.financial_statements.ageing("invoice", APRIL).total
    assert ageing.amount == workspace.financial_statements.total(ageing.rows) == 20_500
    assert workspace.books.dashboard(office.approver).owed_to_us[0].amount == 20_500
    undo(office, foreign)
    assert held(office) == {"receivable": 250, "sales": -280, "other_expense": 30}
    enter(office, "Rent=100 USD", "Bank=-100", rate=Decimal("0.8"))
    assert (held(office)["bank"], held(office, "USD")["bank"]) == (-80, -100)


def test_a_sale_entered_by_hand_is_not_booked_again_by_its_invoice(office):
    enter(office, "std.receivable=100==Nova Dental", "Sales=-100", day=DAY)
    office.workspace.invoices.add(office.drafter, [invoice("A-1"), invoice("A-2")])
    assert held(office) == {"receivable": 200, "sales": -200}
    assert left(office) == {"A-1": 10_000, "A-2": 10_000}


def test_a_new_account_joins_the_chart_only_when_it_is_signed(office):
    workspace = office.workspace
    asked = [("Bad debts", "6900", "expense"), ("=Savings", "", "bank"), ("Расчёты с покупателями", "62.01", "")]
    batches = [workspace.new_accounts.add(office.drafter, *each) for each in asked]
    known = len(workspace.ledger.chart.accounts())
    for each in batches:
        sign(office, each)
    assert [(e.id, e.name, e.type, e.use) for e in workspace.ledger.chart.accounts()[known:]] == [
        ("6900", "Bad debts", "expense", ""),
        ("=Savings", "=Savings", "asset", "bank"),
        ("62.01", "Расчёты с покупателями", "asset", "receivable"),
    ]
    with pytest.raises(InputError, match="already has 6900 · Bad debts"):
        workspace.new_accounts.add(office.drafter, "Travel", "6900", "expense")


def test_quickbooks_gets_a_manual_entry_and_it_is_known_when_it_comes_back(office, tmp_path):
    files, path = office.workspace.books_files, tmp_path / "journal.csv"
    enter(office, "Rent=70", "Accrued expenses=-70")
    assert files.export(office.approver, "quickbooks", path, APRIL).entries == 1
    assert files.import_files(office.drafter, [path]).new == 0
