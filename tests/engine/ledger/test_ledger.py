import random
from collections import Counter
from contextlib import suppress
from datetime import date

import pytest
from sqlcipher3.dbapi2 import IntegrityError

from engine.base.errors import ConflictError, InputError, RefusedError, StorageError
from engine.ledger.journal import Ledger
from engine.ledger.names import fold
from engine.ledger.records import Account, Entry, Line
from engine.payments import postings
from engine.payments.records import Match, Share
from tests.support.bookkeeping import DAY, PAID, invoice, left, movement


@pytest.fixture
def firm(make_office):
    office = make_office(None)
    office.workspace.invoices.add(office.drafter, [invoice("1"), invoice("2", 5_000)])
    return office


def entry(key, amount=100, credit=None, account="std.sales", document=None, **fields):
    lines = Line(account="std.bank", amount=amount), Line(account=account, amount=credit or -amount, document=document)
    return Entry(**{"date": PAID, "currency": "EUR"} | fields, key=key, kind="journal", memo="", lines=lines)


def test_an_entry_is_posted_once_under_its_key(firm):
    ledger = firm.workspace.ledger
    assert ledger.post([entry("a"), entry("a")]) == [3, 3] == ledger.post([entry("a")]) * 2
    with pytest.raises(ConflictError, match="other content"):
        ledger.post([entry("b"), entry("a", 101)])
    assert ledger.balances() == {"std.bank": 100, "std.receivable": 15_000, "std.sales": -15_100}


def test_code_and_triggers_each_refuse_an_unsound_entry(firm, monkeypatch):
    ledger, settling = firm.workspace.ledger, {"account": "std.receivable", "document": 2}
    ledger.periods.set_locked(date(2026, 2, 1), True)
    before, unsound = (
        ledger.fingerprint(),
        {
            "does not balance": entry("x", credit=-99),
            "2026-02 is closed": entry("x", date=date(2026, 2, 28)),
            "no account": entry("x", account="4000"),
            "less left to pay": entry("x", 5_001, **settling),
            "2 is in EUR": entry("x", currency="USD", **settling),
        },
    )
    for words, each in unsound.items():
        with pytest.raises(InputError, match=words):
            ledger.post([entry("sound"), each])
    monkeypatch.setattr(Ledger, "check", lambda *_: None)
    for each in unsound.values():
        with pytest.raises(IntegrityError):
            ledger.post([entry("sound"), each])
    assert ledger.fingerprint() == before


def test_nothing_posted_can_be_changed(firm):
    firm.workspace.ledger.periods.set_locked(DAY, False)
    changes = [f"DELETE FROM {table}" for table in ("entries", "lines", "documents", "period_events")]
    changes += ["UPDATE lines SET amount = 0", "UPDATE entries SET memo = ''", "UPDATE documents SET amount = 1"]
    changes += ["REPLACE INTO entries SELECT * FROM entries", "REPLACE INTO lines SELECT * FROM lines"]
    changes += ["INSERT INTO lines VALUES (1, 9, '2026-03-02', 'EUR', 'std.bank', 1, NULL, NULL, '', NULL, NULL, NULL)"]
    for change in changes:
        with pytest.raises(IntegrityError, match="append-only"):
            firm.workspace.store.db.execute(change)


def test_a_locked_month_locks_every_earlier_one(firm, monkeypatch):
    ledger, early = firm.workspace.ledger, entry("early", date=date(2025, 12, 1))
    ledger.periods.set_locked(DAY, True)
    with pytest.raises(InputError, match="2025-12 is closed"):
        ledger.post([early])
    assert ledger.periods.first_open(early.date) == date(2026, 4, 1)
    monkeypatch.setattr(ledger, "check", lambda entries: None)
    with pytest.raises(IntegrityError, match="locked"):
        ledger.post([early])


def test_a_locked_month_takes_no_reversal(firm):
    ledger = firm.workspace.ledger
    marks = [ledger.fingerprint()]
    for change in (
        lambda: ledger.post([entry("february", date=date(2026, 2, 1))]),
        lambda: ledger.periods.set_locked(DAY, True),
        lambda: ledger.chart.add([Account(id="1", name="Till", type="asset")]),
        lambda: ledger.post([ledger.reversal("document:1")]),
        lambda: ledger.periods.set_locked(DAY, False),
    ):
        change()
        marks.append(ledger.fingerprint())
    assert len(set(marks)) == 6
    assert left(firm, as_of=date(2026, 3, 31)) == {"1": 10_000, "2": 5_000}
    assert left(firm, as_of=date(2026, 4, 1)) == {"2": 5_000}


def test_an_import_adds_nothing_twice_and_overwrites_nothing(firm):
    documents, by = firm.workspace.invoices, firm.drafter
    added = documents.add(by, [invoice("1", party="NOVA  dental"), invoice("3"), invoice("3"), invoice("4", 0)])
    assert (added.new, added.known, added.empty) == (1, 2, 1)
    with pytest.raises(InputError, match=r": 2, 5 \(2 in all\)"):
        documents.add(by, [invoice("5"), invoice("2", 5_001), invoice("5", 1)])
    with pytest.raises(InputError, match="6: The books have no account Rentals"):
        documents.add(by, [invoice("5", party="New"), invoice("6", account="Rentals")])
    with pytest.raises(RefusedError):
        documents.add(firm.approver, [invoice("5")])
    assert (left(firm), len(firm.workspace.ledger.parties.listing("customer"))) == (
        {"1": 10_000, "2": 5_000, "3": 10_000},
        1,
    )
    assert documents.add(by, [invoice("5"), invoice("2", 5_001)], skip_changed=True).changed == ("2",)
    assert documents.add(by, [invoice("1", date=date(2027, 1, 9))]).new == 1
    bills = [invoice("1", kind="bill", party=name) for name in ("O'Neil", "O’Neil", "Other")]
    assert documents.add(by, bills).new == 2


def test_accounts_may_share_a_name_and_currencies_stay_apart(firm):
    ledger = firm.workspace.ledger
    ledger.chart.add([Account(id="7", name="Plants", type="expense"), Account(id="8", name="Plants", type="income")])
    rows = [invoice("3", 7, account="plants"), invoice("4", 9, kind="bill", account="Plants")]
    firm.workspace.invoices.add(firm.drafter, [*rows, invoice("5", 11, currency="USD"), invoice("C1", -3)])
    assert (ledger.currency, ledger.balances()["8"], ledger.balances()["7"]) == ("EUR", -7, 9)
    assert ledger.balances("USD") == {"std.receivable": 11, "std.sales": -11}
    assert "C1" not in left(firm) and left(firm, credits=True)["C1"] == -3


def test_the_built_in_chart_speaks_the_workspaces_language(make_office):
    office = make_office(None)
    office.workspace.settings.describe(office.admin, "", "ru")
    assert office.workspace.ledger.chart.find("выручка").id == "std.sales"


def test_spellings_of_one_name():
    assert {fold(name) for name in ("Bob's Burgers", "BOB’S  BURGERS", "Bob´s\xa0Burgers", "bobs burgers")} == {
        "bobsburgers"
    }
    assert fold("ООО «Ёлка»") == fold('ооо "Елка"') != fold("ООО Ёлка-2")


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_offered_the_ledger_balances_and_nothing_is_over_allocated(make_office, seed):
    office, draw = make_office(None), random.Random(seed)
    ledger, documents = office.workspace.ledger, office.workspace.invoices
    codes, keys, seen = ["EUR", "EUR", "EUR", "JPY"], ["document:1"], Counter()
    rows = [
        invoice(str(n), draw.choice([-40, 90, 300]), kind=draw.choice(["invoice", "bill"]), currency=draw.choice(codes))
        for n in range(12)
    ]
    documents.add(office.drafter, rows)
    stale = documents.items(range(1, 13))  # so that only the ledger knows what is left
    with office.workspace.store.transaction():
        for step in range(500):
            named = draw.sample(sorted(stale), draw.randint(0, 2))
            shares = tuple(Share(document=n, number="", amount=draw.choice([-20, 20, 70, 90])) for n in named)
            match = Match(shares=shares, fee=draw.choice([0, 5]), worth=draw.choice([None, None, 200]))
            paid = movement(draw.randint(-250, 250), currency=draw.choice(codes))
            try:
                if step % 5:
                    offered = postings.entries(f"p{step}", paid, match, stale)
                else:
                    offered = [ledger.reversal(draw.choice(keys))]
                ledger.post(offered)
            except InputError as error:
                seen[error.template] += 1
                continue
            keys += [each.key for each in offered]
            seen[offered[0].kind, len(offered)] += 1
            assert [sum(ledger.balances(code).values()) for code in codes] == [0] * 4
            now = documents.items(stale).values()
            assert all(min(0, each.amount) <= each.open <= max(0, each.amount) for each in now)
            owed = sum(each.open for each in now if (each.kind, each.currency) == ("invoice", "EUR"))
            assert owed == ledger.balances("EUR").get("std.receivable", 0)
    assert all(seen[kind] for kind in (("payment", 1), ("payment", 2), ("reversal", 1)))
    assert seen["{number} has less left to pay than this would settle."]


def test_a_fault_caught_inside_a_bulk_write_cannot_commit_the_rest(firm):
    ledger = firm.workspace.ledger
    with pytest.raises(StorageError), firm.workspace.store.bulk():
        ledger.post([entry("a")])
        with suppress(InputError):
            ledger.post([entry("b", credit=-1)])
    assert not ledger.read(["a"])
