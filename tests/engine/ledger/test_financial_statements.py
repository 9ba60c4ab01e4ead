from datetime import date, timedelta

import pytest

from engine.ledger.financial_statements import month_end, month_start
from engine.ledger.records import Entry, Line
from tests.support.bookkeeping import PAID, invoice


@pytest.fixture
def financials(make_office):
    office = make_office(None)
    rows = [invoice("1"), invoice("2", 5_000, date=PAID), invoice("3", -1_000), invoice("4", 999, currency="USD")]
    office.workspace.invoices.add(office.drafter, [*rows, invoice("B", 3_000, "Landlord", kind="bill")])
    lines = Line(account="std.bank", amount=4_000), Line(account="std.receivable", amount=-4_000, document=1)
    office.workspace.ledger.post([Entry(key="paid", date=PAID, currency="EUR", kind="journal", memo="", lines=lines)])
    return office.workspace.financial_statements


def test_the_statements_add_up_in_the_books_currency_alone(financials):
    march = financials.profit_and_loss(date(2026, 3, 1), date(2026, 3, 31))
    assert (march.income.total.amount, march.expenses.total.amount, march.profit.amount) == (9_000, 3_000, 6_000)
    sheet = financials.balance_sheet(PAID)
    assert (sheet.assets.total.amount, sheet.liabilities.total.amount, sheet.earnings.amount) == (14_000, 3_000, 11_000)
    months = financials.months(date(2026, 5, 9))
    assert [(m.first.month, m.profit.amount, m.cash.amount) for m in months] == [
        (3, 6_000, 0),
        (4, 5_000, 4_000),
        (5, 0, 4_000),
    ]


@pytest.mark.parametrize(("late", "band"), [(0, 0), (1, 1), (30, 1), (31, 2), (90, 3), (91, 4)])
def test_ageing_counts_days_past_the_due_date(financials, late, band):
    ageing = financials.ageing("invoice", PAID + timedelta(late))
    assert ageing.bands[band].amount == ageing.total.amount == 10_000


def test_each_figure_is_the_sum_of_its_rows(financials):
    sheet, ageing = financials.balance_sheet(PAID), financials.ageing("bill", PAID)
    figures = [sheet.earnings, sheet.assets.total, *dict(sheet.liabilities.lines).values(), *ageing.bands]
    figures += [figure for m in financials.months(PAID) for figure in (m.income, m.expenses, m.profit, m.cash)]
    for figure in [*figures, financials.cash(PAID).total]:
        listed = sum(row.amount for row in financials.lines(figure.rows))
        assert abs(figure.amount) == abs(listed) == abs(financials.total(figure.rows))


def test_months_cross_years_and_know_leap_days():
    assert month_start(date(2028, 1, 31), -1) == date(2027, 12, 1)
    assert month_end(month_start(date(2027, 12, 31), 2)) == date(2028, 2, 29)
