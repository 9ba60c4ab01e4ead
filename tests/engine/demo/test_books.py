from collections import Counter
from datetime import date
from typing import NamedTuple

import pytest

from desktop.wording import findings as words
from engine.base.values import today
from engine.books.checks import scan
from engine.books.review import accountant
from engine.demo.books import add_books, complete_books
from engine.demo.firms import customers
from engine.demo.payments import FOLDER, recent_receipts, write_files
from engine.demo.year import Year
from engine.ledger.financial_statements import month_start
from tests.support.workspaces import signer_of

DAYS = [("en", date(2025, 1, 1)), ("ru", date(2024, 2, 29)), ("en", date(2025, 7, 31))]


class Planted(NamedTuple):
    kind: str
    party: str = ""
    action: str | None = None  # with which the close of the last whole month mends it


def planted_in(year):
    """The findings that the demo's faults should raise."""
    buyers, vendors = customers(year.language), {key: each.name for key, each in year.vendors.items()}
    of_nobody = "receivables_ageing revenue_swing margin_swing uncategorised suspense_balance negative_revenue"
    of_nobody += " unmatched_payment unposted_payment cash_runway bills_due"
    return [
        *map(Planted, of_nobody.split()),
        *[Planted("overdue_invoice", buyers[11].name)] * 2,
        Planted("customer_concentration", buyers[2].name),
        Planted("duplicate_bill", vendors["parts"], "reverse"),
        Planted("duplicate_bill", vendors["agency"]),
        Planted("missing_bill", vendors["power"], "accrue"),
        Planted("uncategorised", vendors["stationer"], "reclassify"),
        Planted("misposted", vendors["telecom"], "reclassify"),
        Planted("misposted", vendors["agency"], "reclassify"),
        Planted("unbilled_cost", year.word("prospect")),
    ]


@pytest.fixture
def made(make_office, monkeypatch):
    """The demo's books as on the day that they are made, with the invoices of its payments."""

    def make(language, day, faults):
        monkeypatch.setattr("engine.books.review.facts.today", lambda: day)
        workspace, recent = make_office(None).workspace, recent_receipts(language, day).invoices
        workspace.invoices.add(workspace.user, recent)
        add_books(workspace, workspace.user, signer_of(workspace), language, day, faults, recent)
        assert workspace.reviews.run(workspace.user, day).status == "complete"
        return workspace, [each.sighting for each in workspace.reviews.findings(workspace.user)]

    return make


@pytest.mark.parametrize(("language", "day"), DAYS)
def test_the_firm_without_faults_raises_nothing(made, language, day):
    assert made(language, day, False)[1] == []


@pytest.mark.parametrize(("language", "day"), DAYS)
def test_every_planted_fault_is_found_and_nothing_else(made, language, day):
    (workspace, seen), planted = made(language, day, True), planted_in(Year(language, day))

    def party(each):
        return each.subject if each.kind == "customer_concentration" else each.values.get("party", "")

    assert Counter((each.kind, party(each)) for each in seen) == Counter(each[:2] for each in planted)
    assert accountant.KINDS - {each.kind for each in planted} == {
        "spent_adjustment",
        "booked_twice",
    }  # only a close makes one
    assert all("{" not in words.title(each) + words.sentence(each) + words.advice(each) for each in seen)
    faults = scan(workspace.financial_statements, month_start(day, -1), day, 0)
    mendable = [(each.sighting.kind, party(each.sighting), each.action) for each in faults if each.action]
    assert sorted(mendable) == sorted(each for each in planted if each.action)
    lowest = "SELECT min(held) FROM (SELECT sum(amount) OVER (ORDER BY date) AS held FROM lines WHERE account = ?)"
    assert workspace.store.db.execute(lowest, ["std.bank"]).fetchone()[0] > 0


def test_books_that_were_interrupted_are_completed_and_add_nothing_twice(make_office):
    workspace, day = make_office(None).workspace, today()
    write_files(workspace.home / FOLDER, "en", day)
    signer = signer_of(workspace)
    add_books(workspace, workspace.user, signer, "en", day, besides=recent_receipts("en", day).invoices)
    before = workspace.ledger.fingerprint(), workspace.payments.counts(workspace.user)
    complete_books(workspace, workspace.user, signer, "en")
    length = workspace.log_reader.length()
    complete_books(workspace, workspace.user, signer, "en")
    assert (workspace.ledger.fingerprint(), workspace.payments.counts(workspace.user)) == before
    assert workspace.log_reader.length() == length
