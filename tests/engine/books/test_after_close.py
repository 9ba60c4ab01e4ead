"""What comes after a close lands whole in the first open month."""

from datetime import date
from decimal import Decimal

import pytest

from desktop.wording import postings as words
from engine.ledger.currencies import Rate
from engine.payments.records import Match
from tests.support.bookkeeping import DAY, PAID, invoice, left, pay, post

APRIL_30, MAY_1 = date(2026, 4, 30), date(2026, 5, 1)


@pytest.fixture
def firm(make_office):
    office = make_office(None)
    office.workspace.invoices.add(office.drafter, [invoice("1")])
    return office


def figures(firm, **days):
    return {account: amount for account, amount in firm.workspace.ledger.balances(**days).items() if amount}


@pytest.mark.parametrize("reopened", [False, True])
def test_a_corrected_payment_and_invoice_stand_beside_their_reversals(firm, reopened):
    workspace, by = firm.workspace, firm.drafter
    payment = pay(firm, -12_000, {}, account="std.rent")
    post(firm)
    workspace.ledger.periods.set_locked(PAID, True)
    closed = figures(firm, until=APRIL_30)
    for batch in (workspace.batches.reverse(by, payment, "Account"), workspace.batches.cancel(by, "1", "Sum")):
        workspace.batches.approve(firm.approver, batch.id)
    workspace.ledger.periods.set_locked(PAID, not reopened)

    workspace.payments.accept(by, payment, Match(account="std.purchases"), None)
    batch = post(firm)
    added = workspace.invoices.add(by, [invoice("1", 11_000)])
    assert figures(firm, until=APRIL_30) == closed
    moved = {"std.rent": -12_000, "std.purchases": 12_000, "std.receivable": 1_000, "std.sales": -1_000}
    assert figures(firm, since=MAY_1, until=MAY_1) == moved
    assert batch.items[0].entries[0].memo == "Nova Dental (2026-04-10)"
    assert f"posted on 1 May 2026: {payment} (10 Apr 2026)" in " ".join(next(words.notes(batch)).split())
    assert "keep their own dates: 1 (1 in all)" in str(added.notes[0])
    corrected = workspace.invoices.numbered("1")
    assert (corrected.date, corrected.due, left(firm, as_of=APRIL_30)) == (DAY, PAID, {"1": 10_000})
    assert workspace.invoices.add(by, [invoice("1", 11_000)]).known == 1


def test_what_comes_late_is_valued_at_the_rate_of_its_own_day(firm):
    ledger = firm.workspace.ledger
    ledger.periods.set_locked(PAID, True)
    for day, rate in ((DAY, "0.9"), (PAID, "0.8"), (MAY_1, "0.5")):
        ledger.currencies.give(Rate("USD", day, Decimal(rate), "drafter"))
    firm.workspace.invoices.add(firm.drafter, [invoice("2", currency="USD")])
    pay(firm, 10_000, {"2": 10_000}, fields={"currency": "USD"})
    post(firm)
    assert figures(firm, since=MAY_1) == {"std.sales": -9_000, "std.bank": 8_000, "std.exchange_loss": 1_000}
