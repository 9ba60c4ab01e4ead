"""An import of a journal or a chart: waiting, what it shows, closed months, and its reversal."""

import json
import random
from contextlib import closing
from datetime import date
from decimal import Decimal

import pytest

from audit.bundle import verify_bundle
from desktop.wording.explanations import sections
from engine.api import cases
from engine.base import ConflictError, InputError, RefusedError
from engine.ledger.currencies import Rate
from engine.ledger.importing import plans
from engine.ledger.importing.booking import Booking
from engine.payments.batches import posting
from engine.policy.rules import starter_policy
from tests.engine.ledger.files import CHART, INVOICES, JOURNAL, Books
from tests.engine.ledger.quickbooks_records import AMY, line, linked, record
from tests.support.bookkeeping import invoice, left, movement, pay, post, receive
from tests.support.bundles import export_bundle
from tests.support.office import PASSWORD
from tests.support.workspaces import unlock_workspace

HEAD = "Entry,Date,Account,Debit,Credit,Currency,Name,Document\n"
WRITE_OFF = HEAD + "7,2026-03-25,std.other_expense,1200,,EUR,,\n7,2026-03-25,1200,,1200,EUR,Nova Dental,A-1\n"
RENT = HEAD + "8,2026-04-01,6100,50,,EUR,,\n8,2026-04-01,1000,,50,EUR,,\n"
PAID = INVOICES.replace("Currency", "Currency,Status").replace("EUR", "EUR,Paid")
MARCH = date(2026, 3, 1)


@pytest.fixture
def books(make_office, tmp_path):
    return Books(make_office(None), tmp_path)


def view(books, batch):
    return books.workspace.batches.view(books.office.approver, batch)


def reverse(books, batch):
    return books.sign(books.workspace.batches.reverse(books.office.drafter, batch, "The wrong file").id)


def own_accounts(books):
    return {e.id: (e.name, e.type, e.use) for e in books.ledger.chart.current() if not e.id.startswith("std.")}


def state(books):
    """All that the books say, without the numbers that they give out."""
    db, invoices = books.workspace.store.db, books.workspace.invoices
    sums = "SELECT date, currency, account, sum(amount) FROM lines GROUP BY 1, 2, 3 HAVING sum(amount)"
    loose = "SELECT loose.kind, role, reference, name, date, account, amount FROM loose_lines AS loose"
    return {
        "currency": books.ledger.currency,
        "chart": own_accounts(books),
        "sums": db.execute(sums).fetchall(),
        "documents": sorted((e.number, e.party, e.open, e.tax) for e in invoices.every() if not e.taken_back),
        "parties": [e.name for kind in ("customer", "vendor") for e in books.ledger.parties.listing(kind)],
        "known": sorted(db.execute("SELECT date, number, content FROM imported_entries")),
        "loose": sorted(db.execute(f"{loose} LEFT JOIN parties ON parties.id = party"), key=str),
        "marked": sorted(db.execute("SELECT amount FROM marked_paid")),
    }


def test_nothing_shows_until_another_person_signs(books):
    empty, batches = state(books), books.workspace.batches
    batch = books.files.import_files(books.office.admin, books.write(CHART, JOURNAL, INVOICES)).batch
    assert state(books) == empty and books.offer(INVOICES, JOURNAL, CHART) == batch
    with pytest.raises(RefusedError, match="another person must sign"):
        batches.approve(books.office.admin, batch)
    with pytest.raises(ConflictError, match="after you read it"):
        batches.approve(books.office.approver, batch, "0" * 64)
    assert batches.approve(books.office.approver, batch, view(books, batch).content).state == "verified"
    assert left(books.office) == {"A-1": 49_950} and {e.origin for e in books.ledger.entries()} == {batch}
    assert not books.offer(CHART, JOURNAL, INVOICES) and len(batches.listing(books.office.admin)) == 1


def test_a_single_signer_is_recorded_as_self_signed(books):
    workspace, admin = books.workspace, books.office.admin
    workspace.policies.publish(admin, starter_policy().replace("single_signer: false", "single_signer: true"))
    batch = books.files.import_files(admin, books.write(CHART)).batch
    workspace.batches.approve(admin, batch)
    assert ("batch_approve", "self_signed") in books.office.steps(batch) and len(own_accounts(books)) == 7


def test_quickbooks_records_wait_once_they_hold_an_entry_and_come_again_after_a_reversal(books):
    sale = record(9, 100, line(100, "SalesItem"), DocNumber="1001", Balance=60, **AMY)
    payment = record(9, 40, linked(40, "Invoice", 9), TxnDate="2026-03-05", UnappliedAmt=0, **AMY)
    empty, batch = state(books), books.take({"Invoice": sale}, {"Payment": payment}).batch
    first = state(books)
    reverse(books, batch)
    assert state(books) == empty and not books.offer({"Invoice": sale}) and left(books.office) == {"1001": 6_000}
    books.sign(books.offer({"Payment": payment}))
    assert state(books)["sums"] == first["sums"]


def test_a_rejected_or_withdrawn_import_leaves_nothing_and_can_come_again(books):
    empty, batches = state(books), books.workspace.batches
    batches.reject(books.office.approver, books.offer(CHART, JOURNAL), "Last year's")
    batches.withdraw(books.office.drafter, books.offer(CHART, JOURNAL))
    assert state(books) == empty and books.workspace.store.column("SELECT source FROM batch_imports") == [None, None]
    assert books.take(CHART, JOURNAL).new == 9


def test_the_signer_reads_balances_months_debts_and_renamed_accounts(books):
    books.take(CHART, INVOICES)
    batch = books.offer(WRITE_OFF, RENT)
    books.workspace.invoices.add(books.office.drafter, [invoice("A-2", 300)])
    changes = view(books, batch).changes
    assert [(e.account.id, e.before, e.change) for e in changes.balances] == [
        ("1000", 0, -5_000),
        ("1200", 120_300, -120_000),
        ("6100", 0, 5_000),
        ("std.other_expense", 0, 120_000),
    ]
    assert [(e.month.month, e.entries, e.expenses) for e in changes.months] == [(3, 1, 120_000), (4, 1, 5_000)]
    assert (changes.profit_before, changes.profit) == (120_300, -125_000)
    assert [(e.number, e.how, e.amount) for e in changes.settled] == [("A-1", "written_off", 120_000)]

    outcome = books.files.preview(books.office.drafter, books.write(CHART.replace("Trade debtors", "Clients"))).outcome
    (change,) = outcome.changes.accounts
    assert (outcome.new, change.before.name, change.after.name, change.booked) == (1, "Trade debtors", "Clients", True)


def test_a_list_goes_straight_in_unless_it_calls_a_debt_of_the_books_paid(books):
    workspace, by = books.workspace, books.office.drafter
    for text in (PAID, INVOICES):
        outcome = books.files.import_files(by, books.write(text))
        assert not outcome.batch and left(books.office) == ({} if text == PAID else {"A-1": 120_000})
        if text == PAID:
            assert workspace.imports.take_back(by, outcome.number).gone == 1 and books.sums() == {}
    batch = books.offer(PAID)
    assert left(books.office) == {"A-1": 120_000} and view(books, batch).changes.marked == 1
    books.sign(batch)
    assert left(books.office) == {}
    reverse(books, batch)
    assert left(books.office) == {"A-1": 120_000}


def test_unrelated_work_does_not_void_an_import(books):
    first, second = books.offer(CHART, JOURNAL, INVOICES), books.offer(CHART, RENT)
    may = {"date": date(2026, 5, 2), "due": date(2026, 5, 9)}
    books.workspace.invoices.add(books.office.drafter, [invoice("B-7", 900, "NOVA DENTAL", **may)])
    pay(books.office, 900, {"B-7": 900}, fields={"date": may["due"]})
    post(books.office)
    assert [books.sign(each).state for each in (second, first)] == ["verified", "verified"]
    assert (books.sums()["1000"], left(books.office)) == (65_050, {"A-1": 49_950})


@pytest.mark.parametrize("meanwhile", ["payment", "close", "same entries"])
def test_an_import_that_would_now_do_something_else_is_void(books, meanwhile):
    books.take(CHART, INVOICES)
    batch = books.offer(WRITE_OFF)
    if meanwhile == "payment":
        pay(books.office, 4_000, {"A-1": 4_000})
        post(books.office)
    elif meanwhile == "close":
        books.ledger.periods.set_locked(MARCH, True)
    else:
        books.take(WRITE_OFF, RENT)
    before = books.ledger.fingerprint()
    cause = {"payment": "More is paid on A-1", "close": "month that is closed", "same entries": "now: 0, in place of 1"}
    with pytest.raises(ConflictError, match=f"is void.*{cause[meanwhile]}"):
        books.sign(batch)
    shown = view(books, batch)
    assert (shown.state, books.ledger.fingerprint()) == ("void", before) and cause[meanwhile] in str(
        shown.changes.obstacle
    )


def test_a_journal_is_told_of_the_chart_that_waits(books):
    batch = books.offer(CHART)
    with pytest.raises(InputError, match=f"Account 6100 is in a chart that still waits for a signature, as {batch}"):
        books.offer(RENT)


def test_colleagues_work_while_an_import_is_worked_out(books, monkeypatch):
    run, locked = Booking.run, []

    def beside_a_colleague(booking):
        locked.append(books.workspace.store.db.conn.in_transaction)
        if len(locked) == 2:  # at the signature, which must then start again
            books.workspace.invoices.add(books.office.drafter, [invoice("B-7", 900)])
        return run(booking)

    monkeypatch.setattr(Booking, "run", beside_a_colleague)
    books.take(CHART, INVOICES)
    assert locked == [False] * 3 and left(books.office) == {"B-7": 900, "A-1": 120_000}


class Killed(BaseException):
    pass


def test_a_kill_leaves_an_import_waiting_or_whole(books, monkeypatch):
    def killed(*_, **__):
        raise Killed

    empty, batch, carry_out = state(books), books.offer(CHART, JOURNAL), plans.carry_out
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(plans, "carry_out", lambda *given: (carry_out(*given), killed()))
        books.sign(batch)
    assert (state(books), view(books, batch).state) == (empty, "awaiting_approval")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(posting, "finish", killed)
        books.sign(batch)
    with closing(unlock_workspace(books.workspace.home, "admin", PASSWORD, books.workspace.runtime)):
        assert (view(books, batch).state, books.sums()["1000"]) == ("verified", 70_050)


def test_a_bundle_and_the_explanation_show_what_was_signed(books, tmp_path):
    workspace, admin, batch = books.workspace, books.office.admin, books.take(CHART, JOURNAL, INVOICES).batch
    bundle = export_bundle(workspace, admin, tmp_path / "b", case=batch, disclose=("case", batch), reason="Audit").path
    texts = {each["text"] for each in json.loads(next(bundle.rglob(f"{batch}.json")).read_bytes())["texts"]}
    assert verify_bundle(bundle).ok and '"amount":-70050,"party":"Nova Dental","document":"A-1"' in "".join(texts)
    plain, whole = (repr(sections(cases.explain.function(workspace, admin, batch, why))) for why in (None, "audit"))
    assert "Changes to the chart: 7" in plain and "Nova" not in plain and "Nova Dental" in whole


@pytest.mark.parametrize("row", ["1000,Stock,Other current asset", "2200,Payroll tax,Liability", "4000,Grants,Income"])
def test_a_chart_leaves_the_accounts_of_a_closed_month_alone(books, row):
    books.take(CHART, JOURNAL)
    books.ledger.periods.set_locked(MARCH, True)
    before = own_accounts(books)
    outcome = books.take(f"Account number,Name,Type\n{row}\n6100,Premises,Expenses\n")
    assert own_accounts(books) == before | {"6100": ("Premises", "expense", "")}
    assert "have entries in a closed month" in str(outcome.notes[0])


def test_a_russian_chart_still_names_the_accounts_of_a_closed_month(books):
    books.take("Дата;Счет Дт;Счет Кт;Сумма, руб.\n02.03.2026;51;80;500\n")
    books.ledger.periods.set_locked(MARCH, True)
    books.take("Код;Наименование;Вид\n51;Расчетные счета;А\n")
    assert own_accounts(books)["51"] == ("Расчетные счета", "asset", "bank")


def test_a_corrected_chart_may_give_an_account_another_type(books):
    empty, batch = state(books), books.take(CHART.replace("Office rent,Expenses", "Office rent,Income"), RENT).batch
    undone = reverse(books, batch)
    assert state(books) == empty and view(books, batch).reversed_by == undone.id
    with pytest.raises(InputError, match="no account 6100"):
        books.offer(RENT)
    with pytest.raises(RefusedError, match="reversed already"):
        reverse(books, batch)
    books.take(CHART, RENT)
    assert books.workspace.financial_statements.profit_and_loss(date.min, date.max).expenses.total.amount == 5_000


def test_after_a_close_the_reversal_lands_in_the_first_open_month(books):
    batch, last = books.take(CHART, JOURNAL, INVOICES).batch, date(2026, 3, 31)
    books.ledger.periods.set_locked(MARCH, True)
    figures = books.workspace.financial_statements

    def march():
        return figures.balance_sheet(last).assets.lines, figures.cash(last).total, figures.ageing("invoice", last).total

    before = march()
    changes = reverse(books, batch).changes
    assert march() == before and (books.sums(), left(books.office)) == ({}, {})
    assert [each.month.month for each in changes.months] == [4] and own_accounts(books).keys() == {
        "1000",
        "1200",
        "2200",
        "4000",
    }


def test_a_reversal_names_the_later_work_that_builds_on_it(books):
    workspace, by, first = books.workspace, books.office.drafter, books.take(CHART, JOURNAL).batch

    def refused(batch, cause):
        with pytest.raises(RefusedError, match=cause):
            reverse(books, batch)

    number = books.take(INVOICES).number
    refused(first, f"A-1. Take back import {number} first")
    workspace.imports.take_back(by, number)
    second = books.take(JOURNAL, RENT, INVOICES).batch
    refused(first, f"Reverse {second} first")
    payment = pay(books.office, 100, {"A-1": 100})
    refused(second, f"matched to A-1.*{payment}")
    paid = post(books.office).id
    refused(second, f"posted to A-1.*{paid}")
    reverse(books, payment)
    reverse(books, second)
    reverse(books, first)
    assert books.sums() == {}


@pytest.mark.parametrize("payment_reversed", [False, True])
def test_a_journal_that_moved_a_posted_payment_gives_it_back(books, payment_reversed):
    books.take(CHART)
    payment = pay(books.office, -5_000, {}, fields={"date": date(2026, 4, 1)}, account="6000")
    post(books.office)
    batch = books.take(RENT).batch
    assert books.sums() == {"1000": -5_000, "6100": 5_000}
    if payment_reversed:
        reverse(books, payment)
    reverse(books, batch)
    assert books.sums() == ({} if payment_reversed else {"1000": -5_000, "6000": 5_000})


def test_a_payment_that_a_reversed_journal_held_returns_for_review(books):
    batch = books.take(CHART, RENT).batch
    (payment,) = receive(books.office, movement(-5_000, date=date(2026, 4, 1)))
    assert books.workspace.payments.cases.get(payment).state == "set_aside"
    reverse(books, batch)
    assert books.workspace.payments.cases.get(payment).state != "set_aside"


def some_files(chance, first):
    """Sales that are in the journal, the list or both, with payments, foreign sums and a chart that differs."""
    journal, listed = [], []
    for n in range(first, first + 5):
        day, amount, code = f"2026-03-{n + 1:02}", 100 + n, "USD" if n % 5 == 3 else "EUR"
        tail = f"{code},Firm {n % 4},A-{n}"
        if chance.random() < 0.6:
            journal += [f"{n},{day},1200,{amount},,{tail}", f"{n},{day},4000,,{amount},{tail}"]
        if chance.random() < 0.6:
            paid, other = chance.choice([20, 30]), chance.choice(["1000", "6100"])
            journal += [f"P{n},2026-04-02,{other},{paid},,{tail}", f"P{n},2026-04-02,1200,,{paid},{tail}"]
        if chance.random() < 0.7 or not listed:
            listed.append(f"A-{n},Firm {n % 4},{day},{amount},{code},{chance.choice(['', '', 'Paid'])}")
    chart = CHART.replace("Office rent", chance.choice(["Rent", "Travel"])) + f"70{first},Extra,Expenses\n"
    listed = "Number,Customer,Date,Total,Currency,Status\n" + "\n".join(listed)
    return chart, HEAD + "\n".join(journal or RENT.splitlines()[1:]), listed


@pytest.mark.parametrize("seed", range(6))
def test_books_with_a_reversed_import_go_on_as_if_it_had_never_come(make_office, tmp_path, seed):
    chance = random.Random(seed)
    earlier, wrong, right = (some_files(chance, first) for first in (1, 3, 4))
    one, other = (Books(make_office(None), tmp_path) for _ in range(2))
    for books in (one, other):
        books.ledger.currencies.choose("EUR")
        books.ledger.currencies.give(Rate("USD", MARCH, Decimal("0.9"), "admin"))
        books.take(*earlier, anyway=True)
    reverse(one, one.take(*wrong, anyway=True).batch)
    assert state(one) == state(other)
    for books in (one, other):
        books.take(*(wrong if seed % 2 else right), anyway=True)
    assert state(one) == state(other)


def test_after_a_close_the_reversal_and_the_corrected_journal_land_in_the_first_open_month(books):
    books.take(CHART)
    wrong = "Date,Account,Amount,Currency\n2026-03-09,6000,50,EUR\n2026-03-09,1000,-50,EUR\n"
    books.sign(batch := books.offer(wrong))
    books.ledger.periods.set_locked(MARCH, True)
    books.sign(books.workspace.batches.reverse(books.office.drafter, batch, "Wrong account").id)
    books.take(wrong.replace("6000", "6100"), anyway=True)
    assert books.ledger.balances(until=date(2026, 3, 31)) == {"6000": 5_000, "1000": -5_000}
    assert books.sums() == {"6100": 5_000, "1000": -5_000}
    assert books.take(wrong.replace("6000", "6100")).new == 0
