import random
from datetime import date, timedelta
from decimal import Decimal

import pytest

from engine.base import ConflictError, InputError, RefusedError
from tests.support.bookkeeping import DAY, PAID, invoice, pay, post

USD = {"currency": "USD"}


@pytest.fixture
def euros(office):
    office.workspace.rates.choose(office.drafter, "eur")
    return office


def rate(office, worth, day=DAY, code="USD"):
    office.workspace.rates.give(office.drafter, code, Decimal(worth), day)


def add(office, *rows):
    return office.workspace.invoices.add(office.drafter, rows)


def held(office):
    return {key.removeprefix("std."): amount for key, amount in office.workspace.ledger.balances().items() if amount}


def sign(office, batch):
    return office.workspace.batches.approve(office.approver, batch.id)


def test_the_currency_follows_the_books_until_it_is_chosen_or_a_month_is_closed(office):
    ledger, rates = office.workspace.ledger, office.workspace.rates
    add(office, invoice("1", **USD))
    add(office, invoice("2"), invoice("3"))
    assert (ledger.currency, ledger.currencies.is_chosen) == ("EUR", False)
    with pytest.raises(InputError, match="Choose that first"):
        rate(office, "0.9")
    rates.choose(office.drafter, "GBP", "")
    with pytest.raises(ConflictError):
        rates.choose(office.drafter, "EUR", "")
    add(office, invoice("4"))
    assert [(each.currency, each.count) for each in rates.currency(office.admin).left_out] == [("EUR", 3), ("USD", 1)]
    ledger.periods.set_locked(DAY, True)
    with pytest.raises(RefusedError, match="stay in GBP"):
        rates.choose(office.drafter, "EUR")


def test_an_invoice_at_a_given_rate_and_its_payment_at_the_implied_one_leave_the_loss(euros):
    rate(euros, "0.925")
    add(euros, invoice("1", 200_000, **USD))
    ageing = euros.workspace.financial_statements.ageing("invoice", PAID)
    assert (ageing.total.amount, euros.workspace.financial_statements.total(ageing.total.rows)) == (185_000, 185_000)
    pay(euros, 183_000, {"1": 200_000}, worth=200_000)
    post(euros)
    assert held(euros) == {"bank": 183_000, "sales": -185_000, "exchange_loss": 2_000}


def test_a_bill_with_no_rate_takes_its_payment_s_and_gives_it_back_when_that_is_reversed(euros):
    add(euros, invoice("B", 50_000, kind="bill", **USD))
    statements = euros.workspace.financial_statements
    assert [(each.currency, each.amount) for each in statements.left_out()] == [("USD", 50_000)]
    case = pay(euros, -4_600_000, {"B": 50_000}, worth=50_000)
    post(euros)
    assert (held(euros), statements.left_out()) == ({"bank": -4_600_000, "purchases": 4_600_000}, [])
    sign(euros, euros.workspace.batches.reverse(euros.drafter, case, "Not this one"))
    assert (held(euros), len(statements.left_out())) == ({}, 1)


def test_an_invoice_and_its_payment_with_no_rate_are_named_as_one_sum(euros):
    add(euros, invoice("1", 50_000, **USD))
    pay(euros, 20_000, {"1": 20_000}, fields=USD)
    post(euros)
    assert [(each.count, each.amount) for each in euros.workspace.financial_statements.left_out()] == [(2, 50_000)]


def test_a_file_s_rate_values_its_invoice_with_the_tax(euros, tmp_path):
    (tmp_path / "a.csv").write_text(
        "Номер;Покупатель;Дата;Сумма без НДС;НДС;Всего;Валюта;Курс\n7;Ost;13.03.2026;1000;200;1200;JPY;0,0061\n"
    )
    euros.workspace.invoices.import_file(euros.drafter, tmp_path / "a.csv")
    assert held(euros) == {"receivable": 732, "sales": -610, "output_vat": -122}


def test_what_had_no_rate_is_listed_and_valued_under_a_signature(euros):
    workspace = euros.workspace
    rate(euros, "0.5", DAY - timedelta(32))
    number = add(euros, invoice("1", **USD)).import_number
    (found,) = workspace.corrections.listing(euros.admin).items
    assert (str(found.problem), found.entries) == ("Give a rate of USD for 2026-03-02.", ())
    rate(euros, "0.9")
    batch = workspace.corrections.propose(euros.drafter)
    assert (held(euros), workspace.corrections.listing(euros.admin).items[0].batch) == ({}, batch.id)
    sign(euros, batch)
    assert held(euros) == {"receivable": 9_000, "sales": -9_000}
    workspace.imports.take_back(euros.drafter, number)
    assert (held(euros), workspace.financial_statements.left_out()) == ({}, [])


def test_a_batch_is_void_if_a_colleague_has_valued_its_invoice_meanwhile(euros):
    add(euros, invoice("1", **USD))
    pay(euros, 9_000, {"1": 10_000}, worth=10_000)
    first = euros.workspace.batches.prepare(euros.drafter)
    rate(euros, "0.8")
    sign(euros, euros.workspace.corrections.propose(euros.drafter))
    with pytest.raises(ConflictError, match="void"):
        sign(euros, first)
    post(euros)
    assert held(euros) == {"bank": 9_000, "sales": -8_000, "exchange_gain": -1_000}


def test_however_foreign_debts_are_paid_nothing_is_left_of_them_and_the_profit_is_the_cash(euros):
    chance, dollars = random.Random(16), 0
    for number in map(str, range(6)):
        day = date(2026, 3, 1 + int(number))
        rate(euros, f"0.{chance.randrange(8000, 9999)}", day)
        left = chance.randrange(1_000, 90_000)
        add(euros, invoice(number, left, date=day, tax=left // 6, **USD))
        while left:
            part = min(left, chance.randrange(1, 60_000))
            left, day = left - part, day + timedelta(1)
            if chance.random() < 0.5:
                pay(euros, part * 9 // 10 + 1, {number: part}, fields={"date": day}, worth=part)
            else:
                pay(euros, part, {number: part}, fields={"date": day, **USD})
                dollars += part
        post(euros)
    pay(euros, -dollars, {}, fields={"date": date(2026, 3, 30), **USD}, account="std.rent")
    post(euros)
    paid_in_euros = sum(e.movement.amount for e in euros.workspace.payments.listing(euros.admin))
    assert (held(euros)["bank"], euros.workspace.financial_statements.left_out()) == (paid_in_euros, [])
    assert not held(euros).keys() & {"receivable", "exchange"}
