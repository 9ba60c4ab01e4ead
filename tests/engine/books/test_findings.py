"""What is worth reading: groups, the money at stake, small bases, dismissals, and what waits."""

from datetime import date, timedelta
from decimal import Decimal

import pytest

from desktop.wording import finding_groups
from desktop.wording import findings as words
from engine.base.errors import ConflictError, InputError, RefusedError
from engine.books.review.records import Sighting
from engine.ledger.currencies import Rate
from engine.ledger.financial_statements import month_start
from engine.ledger.records import Entry, Figure, Line, Rows
from tests.engine.books import banking
from tests.engine.books.test_review import NOW, STEADY, firm  # noqa: F401
from tests.support.bookkeeping import invoice, movement, pay, receive

# ruff: noqa: F811
MAY = date(2025, 5, 20)


def items(firm, dismissed=False):
    return [(each.cause, each.stake, len(each.findings)) for each in firm.reviews.groups(firm.by, dismissed)]


def said(firm, place=0):
    return finding_groups.sentence(firm.reviews.groups(firm.by)[place]).replace("\N{NO-BREAK SPACE}", " ")


def test_one_cause_is_one_item_and_money_ranks_the_items(firm):
    firm.trade(*STEADY, (700_000, 800_000))
    for number, amount in (("1", 90_000), ("2", 80_000)):
        firm.add(number, amount, date(2025, 1, 10))
    firm.add("3", 240, MAY, party="Ash")
    firm.add("4", 900, MAY, party="Birch")
    firm.workspace.ledger.currencies.choose("EUR")
    firm.add("5", 100_000, date(2025, 1, 20), days=150, party="Acme", currency="USD", rate=Decimal("0.5"))
    firm.review()
    assert items(firm) == [
        ("month", 300_000, 2),
        ("customer", 170_000, 3),
        ("customer", 50_000, 1),
        ("small_debts", 1_140, 2),
    ]
    assert [each.severity for each in firm.reviews.groups(firm.by)] == ["high", "high", "medium", "low"]
    assert said(firm, 1).startswith("Nova Dental owes 1,700.00 EUR on 2 overdue invoices, the oldest due since 24 Jan")
    assert firm.reviews.count_grave() == 2


def test_what_follows_from_stale_books_is_listed_under_them(firm):
    firm.trade(*STEADY, (600_000, 800_000))
    firm.add("late", 50_000, MAY)
    firm.add("maybe paid", 50_000, NOW, party="Ash")
    receive(firm.office, movement(50_000, date=date(2025, 7, 20)))
    firm.review(date(2025, 8, 30))
    behind, late = firm.reviews.groups(firm.by)
    kinds = [each.sighting.kind for each in behind.findings]
    assert kinds[0] == "stale_books" and {"revenue_swing", "margin_swing", "overdue_invoice"} <= set(kinds)
    assert [each.sighting.subject for each in late.findings if each.sighting.kind == "overdue_invoice"] == ["late"]


@pytest.mark.parametrize(
    ("months", "kinds"),
    [
        ([*STEADY, (1, 800_000)], {"revenue_swing"}),
        ([(42, 80_000)] * 4 + [(1_000_000, 80_000)], set()),
        ([(400_000, 300_000), *STEADY, *STEADY, STEADY[0], (400_000, 300_000)], set()),  # as in last year's June
    ],
)
def test_a_tiny_base_or_a_season_makes_no_ratio(firm, months, kinds):
    firm.trade(*months)
    assert {kind for kind, _ in firm.review()} == kinds


def test_a_stored_margin_of_millions_of_percent_is_told_in_sums():
    cent = Figure(amount=1, rows=Rows(currency="EUR"))
    stored = Sighting.of(
        "margin_swing", "2026-09", cent.but(amount=-69_999), income=cent, percent=-6_999_900, usual_percent=30
    )
    assert "%" not in words.sentence(stored) and "0.01" in words.sentence(stored)


def test_a_firm_that_has_just_begun_hears_nothing(firm):
    firm.add("1", 90_000, NOW - timedelta(5))
    assert firm.review() == {}


def test_the_brief_names_five_and_counts_the_rest(firm):
    firm.trade(*STEADY)
    for place in range(1, 8):
        firm.add(str(place), place * 10_000, MAY, party=f"Customer {place}")
    firm.review()
    firm.workspace.dismissals.dismiss(firm.by, firm.reviews.groups(firm.by)[0].findings[0].id, "Agreed")
    brief = firm.workspace.assistant.brief(firm.by, NOW)
    assert [each.stake for each in brief.groups] == [60_000, 50_000, 40_000, 30_000, 20_000]
    assert (brief.rest[0].code, brief.rest[0].values) == ("more_findings", {"count": 1})


def test_a_dismissal_is_signed_and_lasts_until_there_is_news(firm):
    firm.trade(*STEADY)
    first, dismissals = firm.add("1", 400_000, MAY), firm.workspace.dismissals
    firm.pay(first, NOW, 200_000)
    firm.review()
    (group,) = firm.reviews.groups(firm.by)
    number = group.findings[0].id
    with pytest.raises(InputError, match="reason"):
        dismissals.dismiss(firm.by, number, " ")
    dismissals.dismiss(firm.office.approver, number, "Nova pays in autumn", True, seen=group.digest)
    with pytest.raises(ConflictError):
        dismissals.bring_back(firm.by, number, True, seen=group.digest)
    (record,) = firm.workspace.audit_log.records(step="finding_dismiss")
    assert record.actor == "approver" and record.signature and "Nova" not in str(record)
    firm.review(NOW + timedelta(1))
    assert (items(firm), items(firm, True), firm.reviews.count_grave()) == ([], [("customer", 200_000, 1)], 0)

    firm.workspace.ledger.post([firm.workspace.ledger.reversal(f"k{next(firm.keys) - 1}")])
    firm.review(NOW + timedelta(2))
    assert items(firm) == [("customer", 400_000, 1)]
    dismissals.dismiss(firm.by, number, "Still autumn")
    firm.add("2", 100, MAY)
    firm.review(NOW + timedelta(3))
    assert items(firm) == [("customer", 400_100, 2)]
    history = firm.reviews.history(firm.by, number)
    assert [each.reason or each.news for each in history if each.by or each.news] == [
        "Nova pays in autumn",
        "grown",
        "Still autumn",
        "joined",
    ]


def test_a_snooze_ends_on_its_day_and_hides_nothing_from_the_close(make_office, clock):
    office, start = make_office(None), date.today()
    workspace, last = office.workspace, month_start(start, -1)
    workspace.invoices.add(office.drafter, [invoice(n, kind="bill", date=last, due=date.max) for n in ("B-7", "b 7")])
    workspace.reviews.run(office.admin)
    number = next(e.id for e in workspace.reviews.findings(office.admin) if e.sighting.kind == "duplicate_bill")
    with pytest.raises(RefusedError, match="ask an approver"):
        workspace.dismissals.snooze(office.drafter, number, "Asked", start + timedelta(32))
    workspace.dismissals.snooze(office.drafter, number, "Asked", start + timedelta(3))
    close = workspace.closes.start(office.drafter, f"{last:%Y-%m}")
    assert [each.fault.action for each in workspace.closes.cases.get(close.id).data.items] == ["reverse"]
    for days, is_aside in ((2, True), (1, False)):
        clock.move(days=days)
        assert bool(workspace.reviews.groups(office.admin, dismissed=True)) == is_aside
    workspace.reviews.run(office.admin)
    assert workspace.reviews.history(office.admin, number)[-1].news == "due"


def test_a_write_off_is_not_called_a_payment(firm):
    given_up, paid = firm.add("1", 10_000, MAY), firm.add("2", 10_000, MAY)
    firm.review()
    firm.pay(given_up, NOW, 4_000)
    firm.move(NOW, "other_expense", "receivable", 6_000, given_up.id, given_up.party_id)
    lines = Line(account="std.bank", amount=9_900), Line(account="std.bank_fees", amount=100)
    lines += (Line(account="std.receivable", amount=-10_000, document=paid.id, party=paid.party_id),)
    firm.workspace.ledger.post([Entry(key="fee", date=NOW, currency="EUR", kind="journal", memo="", lines=lines)])
    firm.review()
    proof = firm.closed()["overdue_invoice", "1"]
    assert (proof.code, proof.figures["amount"].amount) == ("invoice_written_off", 6_000)
    assert firm.closed()["overdue_invoice", "2"].code == "invoice_settled"


def test_corrections_are_findings_until_they_are_signed(firm):
    firm.trade(*STEADY)
    workspace, office = firm.workspace, firm.office
    workspace.ledger.currencies.choose("EUR")
    firm.add("U-1", 5_000, NOW, currency="USD")
    for tax in (0, 2_000):
        firm.add("V-1", 12_000, NOW, tax=tax)
    firm.review()
    assert items(firm) == [("tax_correction", 2_000, 1), ("other_currency", None, 1)][::-1]
    workspace.ledger.currencies.give(Rate("USD", NOW, Decimal("0.9"), "admin"))
    workspace.batches.approve(office.approver, workspace.corrections.propose(office.drafter).id)
    assert firm.review() == {}
    assert {proof.code for proof in firm.closed().values()} == {"currency_valued", "tax_corrected"}


def test_a_years_corrections_in_one_month_are_no_swing(firm):
    workspace, office = firm.workspace, firm.office
    firm.move(date(2025, 1, 1), "bank", "capital", 100)
    for tax in (0, 200_000):
        for month in range(1, 7):
            item = firm.add(str(month), 1_200_000, date(2025, month, 2), party=f"C{month}", tax=tax)
            if not tax:
                firm.pay(item, item.date + timedelta(25))
        workspace.ledger.periods.set_locked(date(2025, 5, 1), True)
    workspace.batches.approve(office.approver, workspace.corrections.propose(office.drafter).id)
    assert workspace.financial_statements.months(NOW)[-2].income.amount == 0
    assert firm.review() == {}


def test_a_batch_that_waits_a_week_is_named(firm):
    office, day = firm.office, date.today()
    firm.add("1", 10_000, day - timedelta(1), days=30)
    pay(office, 10_000, {"1": 10_000}, fields={"date": day})
    batch = firm.workspace.batches.prepare(office.drafter).id
    assert not firm.review(day + timedelta(6), "unsigned_batch")
    assert firm.review(day + timedelta(7))["unsigned_batch", batch].stake == 10_000
    firm.workspace.batches.approve(office.approver, batch)
    firm.review(day + timedelta(7))
    assert firm.closed()["unsigned_batch", batch].code == "batch_decided"


def test_an_advance_is_idle_until_its_vendor_bills(firm):
    for month in (4, 6):
        lines = Line(account="std.vendor_credit", amount=7_000, memo="Safe Co"), Line(account="std.bank", amount=-7_000)
        day = date(2025, month, 1)
        firm.workspace.ledger.post(
            [Entry(key=str(day), date=day, currency="EUR", kind="payment", memo="", lines=lines)]
        )
    assert not firm.review(MAY, "idle_advance")
    assert firm.review()["idle_advance", "Safe Co"].stake == 14_000
    firm.add("B-1", 14_000, NOW, kind="bill", party="SAFE CO")
    firm.review()
    assert firm.closed()["idle_advance", "Safe Co"].code == "vendor_billed"


def test_an_import_that_waits_is_named_with_its_sum(firm, tmp_path):
    path = tmp_path / "journal.csv"
    path.write_text(
        "Entry,Date,Account,Debit,Credit,Currency\n1,2025-07-01,std.rent,70,,EUR\n1,2025-07-01,std.bank,,70,EUR\n"
    )
    firm.trade(*STEADY)
    firm.workspace.books_files.import_files(firm.office.drafter, [path])
    (found,) = firm.review(date.today() + timedelta(7), "unsigned_batch").values()
    assert (found.sighting.values["purpose"], found.stake) == ("import", 7_000)


def test_the_banks_difference_goes_with_the_lines_or_the_gap_that_explain_it(make_office, tmp_path):
    banked = banking.Firm(make_office(None), tmp_path)
    reviews = banked.workspace.reviews

    def review(day):
        assert reviews.run(banked.by, date(2026, 11, day)).status == "complete"
        groups = reviews.groups(banked.by)
        assert all("{" not in words.sentence(one.sighting) for each in groups for one in each.findings)
        return [(each.stake, [one.sighting.kind for one in each.findings]) for each in groups]

    banked.journal(("10-31", "std.bank", "std.capital", 1000, ""))
    first = banked.statement("11-02,Landlord,-100,900", "11-03,Telco,-50,850")
    assert review(10) == []
    assert review(20) == [(15_000, ["unmatched_payment", "bank_difference"])]
    banked.book([*first, *banked.statement("11-18,Garage,-30,420", "11-19,Garage,-20,400")])
    banked.post()
    assert review(21) == [(40_000, ["missing_statement", "bank_difference"])]
    banked.book(banked.statement("11-10,Insurer,-400,450"))
    banked.post()
    banked.journal(("11-22", "std.wages", "std.bank", 70, ""))  # no statement can hold it yet
    assert review(23) == []
