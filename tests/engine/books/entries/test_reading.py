import csv
from collections import Counter
from datetime import date
from decimal import Decimal

import pytest
from beancount import loader

from engine.ledger.journal_search import Search
from engine.ledger.records import Account
from tests.support.bookkeeping import DAY, invoice, pay, post
from tests.support.entries import APRIL, enter, send, sign, state, undo


@pytest.fixture
def office(office):
    workspace = office.workspace
    workspace.rates.give(office.drafter, "USD", Decimal("0.925"), DAY)
    foreign = [invoice("U-1", 200_000, currency="USD"), invoice("G-1", 7_000, currency="GBP")]
    workspace.invoices.add(office.drafter, [invoice("A-1", 120_000, "ООО «Ёлка»", tax=20_000), *foreign])
    pay(office, 183_000, {"U-1": 200_000}, worth=200_000)
    post(office)
    workspace.ledger.chart.add([Account(id="52", name="Dollars", type="asset", use="bank")])
    sign(office, state(office, "std.bank=5000", "52=1000 USD", "52=900").batch)
    enter(office, "Rent=100 USD", "52=-100", memo="=Аренда [склада]*", rate=Decimal("0.95"))
    undo(office, enter(office, "Wages=40.50", "Rent=9.50", "std.bank=-50", day=date(2026, 3, 9)))
    return office


def test_the_trial_balance_agrees_with_beancount_and_each_figure_with_its_rows(office, tmp_path):
    workspace = office.workspace
    workspace.books_files.export(office.approver, "beancount", tmp_path / "books.beancount")
    entries, errors, _ = loader.load_string((tmp_path / "books.beancount").read_text("utf-8"))
    ids = {each.account: each.meta["id"] for each in entries if hasattr(each, "account")}
    assert not errors
    for day in (DAY, APRIL):
        theirs = Counter()
        for posting in (p for each in entries if each.date <= day for p in getattr(each, "postings", ())):
            theirs[ids[posting.account], posting.units.currency] += int(posting.units.number * 100)
        found = workspace.journal.trial_balance(office.approver, until=day)
        ours = {(line.account.id, "EUR"): line.closing for line in found.lines}
        lacking = {("std.receivable", "GBP"): 7_000, ("std.sales", "GBP"): -7_000}
        assert {key: amount for key, amount in theirs.items() if amount} == ours | lacking
        assert [(each.currency, each.amount) for each in found.left_out] == [("GBP", 7_000)]
    found = workspace.journal.trial_balance(office.approver, date(2026, 4, 1), APRIL)
    columns = {line.account.id: line.columns for line in found.lines}
    assert columns["52"] == (90_000, 0, 0, 9_000, 81_000, 0)
    assert columns["std.receivable"] == (305_000, 0, 0, 185_000, 120_000, 0)
    assert found.totals[0::2] == found.totals[1::2]
    for line in workspace.books.sheet(office.approver, "trial_year", date(2026, 4, 1)).lines:
        for figure in filter(None, line.figures):
            assert abs(workspace.financial_statements.total(figure.rows)) == figure.amount


def test_an_accounts_ledger_runs_through_its_pages_and_currencies(office):
    def ledger(account, *more, **days):
        return office.workspace.journal.account_ledger(office.approver, account, Search(**days), *more)

    whole = ledger("std.bank", since=date(2026, 1, 1))
    assert [(e.amount, e.balance, e.signed_by) for e in whole.lines][:2] == [
        (-5_000, 495_000, "approver"),
        (5_000, 500_000, "approver"),
    ]
    assert (whole.opening, whole.lines[0].against, whole.left_out) == (500_000, ("std.wages", "std.rent"), [])
    assert [line for at in range(3) for line in ledger("std.bank", "", 1, at).lines][1:] == whole.lines[:2]
    assert ledger("std.bank", "", 1, since=date(2026, 1, 1)).lines == whole.lines[-1:]
    own, dollars = ledger("Dollars"), ledger("52", "USD")
    assert own.held == {"EUR": 81_000, "USD": 90_000} and own.lines[-1].original.amount == -100
    assert [each.balance for each in dollars.lines] == [100_000, 90_000]
    sales = ledger("Sales")
    assert (sales.lines[0].party, sales.lines[0].signed_by, sales.left_out[0].currency) == ("ООО «Ёлка»", "", "GBP")


def test_the_journal_is_searched_and_saved(office, tmp_path):
    journal, by = office.workspace.journal, office.approver

    def found(**search):
        return [each.entry.memo for each in journal.entries(by, Search(**search)).entries]

    assert found(words="ЕЛКА vat") == ["A-1"] == found(amount=Decimal(200), until=DAY)
    assert found(words="[СКЛАДА]*") == ["=Аренда [склада]*"] * 2 and found(words="?") == []
    assert found(amount=Decimal("40.5")) == ["Agreed"] * 2 and found(amount=Decimal("40.501")) == []
    reversal, first = journal.entries(by, Search(words="wages")).entries
    assert first.reversed_by == reversal.number and first.is_typed
    batch = send(office, "Rent=1", "std.bank=-1")
    office.workspace.batches.reject(by, batch, "Which month?")
    assert [(e.origin, e.state, e.rejection) for e in journal.unposted(by).entries] == [
        (batch, "rejected", "Which month?")
    ]
    assert journal.save_ledger(by, tmp_path / "52.csv", "52", Search(since=DAY)) == 2
    opening, rent = csv.DictReader((tmp_path / "52.csv").read_text("utf-8-sig").splitlines())
    assert (opening["balance"], rent["balance"], rent["memo"]) == ("900.00", "810.00", "'=Аренда [склада]*")
    assert journal.save_entries(by, tmp_path / "found.xlsx", Search(words="wages")) == 6
    journal.save_trial_balance(by, tmp_path / "trial.csv")
    assert "Left out, with no rate: 70.00 GBP" in (tmp_path / "trial.csv").read_text("utf-8-sig")
    tables = [each.details["table"] for each in office.workspace.audit_log.records(step="books_export")]
    assert sorted(tables) == ["journal", "ledger", "trial balance"]
