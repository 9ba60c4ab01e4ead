from datetime import date
from decimal import Decimal

import pytest

from engine.base import ConflictError, InputError, RefusedError
from engine.books.entries.balance_table import Balance
from engine.books.entries.opening import Balances
from engine.ledger.records import Account
from tests.support.bookkeeping import invoice, left, pay, post
from tests.support.entries import YEAR_END, enter, held, sign, state, undo

OLD = {"date": date(2025, 11, 20), "due": date(2025, 12, 20)}
DEBTS = [invoice("A-1", 120_000, tax=20_000, **OLD), invoice("A-2", 30_000)]
BILLS = [invoice("B-1", 40_000, "Paperworks", kind="bill", **OLD)]


def warnings(office):
    return " ".join(map(str, office.workspace.opening_balances.state(office.approver).warnings))


def test_the_rest_goes_to_equity_and_a_second_set_corrects_the_first(office):
    sent = state(office, "Bank=5000", "std.taxes=-700", day=date(2026, 1, 1))
    assert str(sent.notes[0]) == "What does not balance, 4300.00 EUR, goes to Opening balance equity."
    with pytest.raises(ConflictError, match=sent.batch):
        state(office, "Bank=1", day=date(2025, 6, 30))
    assert held(office) == {}
    sign(office, sent.batch)
    assert [each.entry.date for each in office.workspace.ledger.entries()] == [YEAR_END]
    with pytest.raises(RefusedError, match="nothing to sign"):
        state(office, "Bank=5000", "std.taxes=-700")
    with pytest.raises(RefusedError, match=f"reverse {sent.batch}"):
        state(office, "Bank=5000", day=date(2025, 11, 30))
    second = sign(office, state(office, "Bank=5500").batch)
    assert held(office) == {"bank": 5500, "taxes": -700, "opening": -4800}
    undo(office, second), undo(office, sent.batch)
    assert held(office) == {}


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("order", ["before", "while it waits", "after"])
def test_open_invoices_and_bills_count_once_whenever_they_come(office, order, whole):
    workspace, lines = office.workspace, ("1200=1200", "std.payable=-400", "std.capital=-800")

    def bring(when):
        for rows in (DEBTS, BILLS) if when == order else ():
            workspace.invoices.add(office.drafter, rows)

    bring("before")
    workspace.ledger.chart.add([Account(id="1200", name="Debtors", type="asset", use="receivable")])
    batch = state(office, *lines, whole=whole).batch
    bring("while it waits")
    if order == "while it waits":
        with pytest.raises(ConflictError, match="Send them again"):
            sign(office, batch)
        assert "not in the books yet" in warnings(office)
        batch = state(office, *lines, whole=whole).batch
    sign(office, batch)
    bring("after")
    assert left(office) == {"A-1": 120_000, "A-2": 30_000} and left(office, "bill") == {"B-1": 40_000}
    assert workspace.corrections.listing(office.approver).items == [] and not warnings(office)
    pay(office, 150_000, {"A-1": 120_000, "A-2": 30_000})
    post(office)
    assert held(office) == {"bank": 1500, "payable": -400, "capital": -800, "sales": -300}


def test_more_old_invoices_than_stated_are_named_and_can_be_taken_back(office):
    sign(office, state(office, "std.receivable=1000").batch)
    added = office.workspace.invoices.add(office.drafter, DEBTS[:1])
    assert "leave 200.00 EUR more to pay" in str(added.notes[-1])
    assert held(office) == {"receivable": 1200, "opening": -1000, "sales": -166.67, "output_vat": -33.33}
    office.workspace.imports.take_back(office.drafter, added.import_number)
    assert (held(office), left(office)) == ({"receivable": 1000, "opening": -1000}, {})
    enter(office, "Other expenses=50", "std.receivable=-50")
    assert held(office)["receivable"] == 950


def test_a_later_posting_of_an_earlier_day_is_noticed_and_sending_again_mends_it(office):
    sign(office, state(office, "Bank=5000").batch)
    enter(office, "Bank=70", "Sales=-70", day=date(2025, 12, 30))
    assert "changed them on: Bank" in warnings(office)
    sign(office, state(office, "Bank=5000").batch)
    assert held(office)["bank"] == 5000 and not warnings(office)


def test_a_foreign_account_has_its_own_sum_and_its_worth(office):
    workspace = office.workspace
    workspace.ledger.chart.add([Account(id="52", name="Dollars", type="asset", use="bank")])
    with pytest.raises(InputError, match="is worth in EUR"):
        state(office, "52=1000 USD")
    workspace.rates.give(office.drafter, "USD", Decimal("0.9"), YEAR_END)
    first = sign(office, state(office, "52=$1000", "Bank=100").batch)
    assert (held(office), held(office, "USD")["52"]) == ({"52": 900, "bank": 100, "opening": -1000}, 1000)
    corrected = Balances(day=YEAR_END, lines=[Balance(account="52", debit="1012", foreign="1100 USD")])
    second = sign(office, workspace.opening_balances.propose(office.drafter, corrected).batch)
    assert (held(office)["52"], held(office, "USD")["52"]) == (1012, 1100)
    assert workspace.financial_statements.left_out() == [] and not warnings(office)
    undo(office, second), undo(office, first)
    assert held(office) == held(office, "USD") == {}


def test_what_cannot_be_right_is_refused(office):
    office.workspace.ledger.periods.set_locked(date(2025, 6, 1), True)
    for lines, fields, cause in [
        (["Bank=1", "std.bank=2"], {}, "Line 2: Bank is given twice"),
        (["Bank=1"], {"rest": "Rent"}, "equity account"),
        (["Bank=1"], {"day": date(2025, 7, 1)}, "2025-06 is closed"),
        (["Bank=1"], {"day": date(2190, 7, 9)}, "yet to come"),
        (["Bank=1"], {"currency": "GBP"}, "kept in EUR"),
        ([], {}, "1 to 1000 accounts"),
    ]:
        with pytest.raises(InputError, match=cause):
            state(office, *lines, **fields)


@pytest.mark.parametrize("first", [True, False])
def test_a_foreign_invoice_is_within_the_stated_sum_at_its_worth(office, first):
    workspace, old = office.workspace, [invoice("U-1", 100_000, currency="USD", **OLD)]
    workspace.rates.give(office.drafter, "USD", Decimal("0.9"), OLD["date"])
    workspace.invoices.add(office.drafter, old * first)
    sign(office, state(office, "std.receivable=900").batch)
    workspace.invoices.add(office.drafter, old)
    assert held(office) == {"receivable": 900, "opening": -900} and not warnings(office)
    pay(office, 88_000, {"U-1": 100_000}, worth=100_000)
    post(office)
    assert held(office) == {"bank": 880, "exchange_loss": 20, "opening": -900}
