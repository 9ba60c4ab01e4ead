"""What comes after opening balances: closes, forgotten bills, old statement lines and the first month's figures."""

from datetime import date
from decimal import Decimal

import pytest

from desktop.reports.books import sentences
from engine.base import ConflictError, RefusedError
from engine.books.reconciliation.compare import reconcile
from engine.books.report.figures import build
from engine.books.report.remarks import remarks
from engine.books.review.facts import gather
from engine.ledger.financial_statements import overdue
from tests.support.bookkeeping import invoice, left, pay, post
from tests.support.entries import enter, held, sign, state, undo

DAY, APRIL, END = date(2026, 3, 31), date(2026, 4, 1), date(2026, 4, 30)
OLD = {"date": date(2026, 2, 15), "due": date(2026, 3, 15)}
YEAR = ("Bank=5000", "Sales=-9000", "Rent=5200", "std.payable=-1200")


def opened(office, *lines, day=DAY):
    return sign(office, state(office, *(lines or YEAR), day=day).batch)


def lock(office, day, locked=True):
    office.workspace.ledger.periods.set_locked(day, locked)


def warnings(office):
    return office.workspace.opening_balances.state(office.approver).warnings


def test_after_a_close_they_are_corrected_on_the_first_open_day_or_by_reopening(office):
    first, financials = opened(office), office.workspace.financial_statements
    lock(office, DAY)
    with pytest.raises(RefusedError, match="difference is posted on 2026-04-01"):
        undo(office, first)
    second = opened(office, "Bank=5100", "Sales=-9100")
    assert held(office) == {"bank": 5100, "sales": -9100, "rent": 5200, "payable": -1200}
    assert financials.cash(DAY).total.amount == 500_000 and not warnings(office)
    report = build(financials, APRIL)
    assert (report.income.total, report.cash.total) == ((0, 0, 910_000), (510_000, 0, 0, 0, 510_000))
    with pytest.raises(RefusedError, match="nothing to sign"):
        opened(office, "Bank=5100", "Sales=-9100")
    lock(office, DAY, False)
    with pytest.raises(RefusedError, match=f"{second} corrected"):
        opened(office, "Bank=5200")
    undo(office, second)
    opened(office, "Bank=5200")
    assert financials.cash(DAY).total.amount == financials.cash(END).total.amount == 520_000


def test_a_closed_years_result_is_corrected_in_equity(office):
    opened(office, day=(last := date(2025, 12, 31)))
    lock(office, last)
    sent = state(office, "Bank=5100", "Sales=-9100", day=last)
    sign(office, sent.batch)
    assert held(office) == {"bank": 5100, "sales": -9000, "rent": 5200, "payable": -1200, "opening": -100}
    assert "does not balance" not in str([*map(str, sent.notes)])


def test_they_are_the_years_business_and_no_months(office):
    opened(office, *YEAR, "std.receivable=1200")
    workspace, by, financials = office.workspace, office.approver, office.workspace.financial_statements
    new = {"date": APRIL, "due": APRIL}
    debts = [invoice("A-1", 120_000, **OLD), invoice("A-2", 700_000, "Oak", date=APRIL, due=date(2026, 5, 5))]
    workspace.invoices.add(office.drafter, [*debts, invoice("C-1", -60_000, "Oak", **new)])
    report = build(financials, APRIL)
    assert report.income.total == (640_000, 0, 1_540_000) and [each.month for each in report.trend] == [APRIL]
    said = {each.kind: each.amounts for each in remarks(report)}
    assert not {"income_up", "income_down", "cost_down"} & said.keys()
    assert said["receivables_late"] == (120_000, 760_000) and "opening balances" in sentences.basis(report)[-1]
    assert [each.number for each in overdue(financials.ageing("invoice", END).items, END)] == ["A-1"]
    months = financials.months(END)
    assert [(e.income.amount, financials.total(e.income.rows)) for e in months] == [(0, 0), (640_000, -640_000)]
    enter(office, "Rent=10", "Bank=-10", day=END)
    assert [each.first for each in gather(financials, date(2026, 5, 2)).trend] == [APRIL]

    def ask(question):
        return workspace.assistant.ask(by, question, END)

    for question in ("What was our income in March?", "Why did income change in April?", "Profit in February?"):
        assert ask(question).refusal.code == "in_opening"
    assert ask("What was our income this year?").facts[0].values["amount"].amount == 1_540_000
    assert ask("What was our income in April?").facts[0].values["amount"].amount == 640_000
    assert ask("What was our average monthly income?").facts[0].values["amount"].amount == 640_000
    assert "no_rate" not in [each.code for each in workspace.assistant.brief(by, END).facts]


@pytest.mark.parametrize("order", ["before", "after", "after a close"])
def test_a_bill_that_they_have_no_room_for_keeps_its_cost_and_vat(office, order):
    bills = [invoice("OH-1", 60_000, "Haulage", kind="bill", tax=10_000, **OLD)]
    bills += [
        invoice("T-1", 150_000, "Timber", kind="bill", **OLD),
        invoice("T-2", -30_000, "Timber", kind="bill", **OLD),
    ]
    notes = office.workspace.invoices.add(office.drafter, bills).notes if order == "before" else ()
    sent = state(office, *YEAR, day=DAY, whole=True)
    sign(office, sent.batch)
    lock(office, DAY, order == "after a close")
    notes += (*sent.notes, *office.workspace.invoices.add(office.drafter, bills).notes)
    assert [str(each) for each in notes if "600.00 EUR more to pay" in str(each) and "OH-1 (1 in all)" in str(each)]
    right = {"bank": 5000, "sales": -9000, "rent": 5200, "payable": -1800, "purchases": 500, "input_vat": 100}
    assert held(office) == right and sum(left(office, "bill", credits=True).values()) == 180_000
    assert not warnings(office)
    corrected = *YEAR[:3], "std.payable=-1800", "std.purchases=500", "std.input_vat=100"
    for lines in (YEAR, corrected):
        with pytest.raises(RefusedError, match="nothing to sign"):
            state(office, *lines, day=DAY, whole=True)


@pytest.mark.parametrize("closed", [False, True])
def test_a_statements_line_up_to_their_day_moves_no_balance(office, closed):
    workspace, first = office.workspace, opened(office)
    before = held(office)
    lock(office, DAY, closed)
    case = pay(office, -40_000, {}, fields={"date": DAY}, account="std.wages")
    pay(office, -1_000, {}, fields={"date": APRIL}, account="std.rent")
    post(office)
    after = before | {"bank": 4990, "rent": 5210}
    assert held(office) == after and not warnings(office)
    assert build(workspace.financial_statements, APRIL).expenses.total[0] == 1_000
    assert [(each.books, each.causes) for each in reconcile(workspace.financial_statements, END)] == [(499_000, ())]
    with pytest.raises(RefusedError, match="nothing to sign"):
        opened(office)
    if not closed:
        undo(office, first)
        with pytest.raises(RefusedError, match=f"{case} was posted as a part"):
            opened(office, day=date(2026, 2, 28))
        opened(office)
    undo(office, case)
    assert held(office) == after


def test_a_waiting_payment_is_prepared_again_and_the_review_follows_the_signature(office):
    workspace, by = office.workspace, office.drafter
    workspace.invoices.add(by, [invoice("A-1", 30_000, **OLD)])
    pay(office, 30_000, {"A-1": 30_000}, fields={"date": DAY})
    waiting, first = workspace.batches.prepare(by).id, workspace.reviews.run(by)
    assert workspace.reviews.run_if_due(by) is None
    opened(office, "Bank=5000")
    assert workspace.reviews.run_if_due(by).id != first.id and workspace.reviews.run_if_due(by) is None
    with pytest.raises(ConflictError, match="opening balances changed"):
        sign(office, waiting)
    post(office)
    assert (held(office), left(office)) == ({"bank": 5000, "sales": -300, "opening": -4700}, {})


def test_a_foreign_account_keeps_its_sum_through_an_old_line_and_a_late_correction(office):
    office.workspace.rates.give(office.drafter, "USD", Decimal("0.9"), DAY)
    opened(office, "Bank=1000 USD")
    pay(office, -10_000, {}, fields={"date": DAY, "currency": "USD"}, account="std.rent")
    post(office)
    assert (held(office)["bank"], held(office, "USD")["bank"]) == (900, 1000)
    lock(office, DAY)
    opened(office, "Bank=1100 USD")
    assert (held(office)["bank"], held(office, "USD")["bank"]) == (990, 1100)
    with pytest.raises(RefusedError, match="nothing to sign"):
        opened(office, "Bank=1100 USD")
