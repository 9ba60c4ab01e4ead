import random
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from itertools import count
from queue import SimpleQueue

import pytest

from desktop.wording import explanations, finding_kinds
from desktop.wording import findings as words
from desktop.wording.catalog import set_language
from engine.base.errors import ConflictError, InputError, RefusedError
from engine.books.review.records import Evidence, Judgement
from engine.ledger.financial_statements import FinancialStatements, month_start
from engine.ledger.records import Entry, Line
from tests.support.bookkeeping import invoice
from tests.support.office import PASSWORD
from tests.support.workspaces import unlock_workspace

NOW = date(2025, 7, 3)


class Firm:
    """Books without an accountant, whose checks have tests of their own."""

    def __init__(self, office):
        self.office, self.workspace, self.by, self.keys = office, office.workspace, office.admin, count()
        self.reviews = self.workspace.reviews
        self.reviews.specialists["accountant"] = lambda facts: Judgement()

    def move(self, day, debit, credit, amount, document=None, party=None):
        lines = (
            Line(account=f"std.{debit}", amount=amount, **self._tags(debit, document, party)),
            Line(account=f"std.{credit}", amount=-amount, **self._tags(credit, document, party)),
        )
        entry = Entry(key=f"k{next(self.keys)}", date=day, currency="EUR", kind="journal", memo="", lines=lines)
        return self.workspace.ledger.post([entry])[0]

    def _tags(self, account, document, party):
        return {"document": document, "party": party} if account in ("receivable", "payable") else {}

    def add(self, number, amount, day, days=14, **fields):
        row = invoice(number, amount, date=day, due=day + timedelta(days), **fields)
        self.workspace.invoices.add(self.by, [row])
        return self.workspace.invoices.item(self.workspace.invoices.count())

    def pay(self, item, day, amount=0):
        accounts = ("bank", "receivable") if item.kind == "invoice" else ("payable", "bank")
        return self.move(day, *accounts, amount or item.amount, item.id, item.party_id)

    def trade(self, *months, capital=5_000_000):
        """Sales and wages for each month, the last being June."""
        self.move(month_start(NOW, -len(months)), "bank", "capital", capital)
        for back, (sales, wages) in enumerate(months, -len(months)):
            self.month(month_start(NOW, back), sales, wages)
        self.pay(self.add("0", 100, NOW), NOW)

    def month(self, first, sales, wages):
        self.move(first, "bank", "sales", sales)
        self.move(first + timedelta(26), "wages", "bank", wages)

    def review(self, day=NOW, kind=""):
        """The open findings."""
        self.last = self.reviews.run(self.by, day)
        found = self.reviews.findings(self.by)
        assert self.last.open == len(found)
        return {key(each): each for each in found if kind in ("", each.sighting.kind)}

    def closed(self):
        return {key(each): each.evidence for each in self.reviews.findings(self.by, closed=True)}

    def texts(self):
        found = [*self.reviews.findings(self.by), *self.reviews.findings(self.by, closed=True)]
        said = [say(each.sighting) for each in found for say in (words.title, words.sentence, words.advice)]
        return said + [words.change(line) for each in found for line in self.reviews.history(self.by, each.id)]


STEADY = [(1_000_000, 800_000)] * 5


def key(finding):
    return finding.sighting.kind, finding.sighting.subject


def broken(*arguments):
    raise ValueError("Nova Dental")


@pytest.fixture
def firm(make_office):
    firm = Firm(make_office(None))
    yield firm
    # Whatever a test has made must be put into words, and differently in the two languages.
    set_language("ru")
    russian = firm.texts()
    set_language("en")
    assert not set(russian) & set(firm.texts())


def test_empty_books_are_never_well(firm):
    assert set(firm.review()) == {("missing_data", "ledger_quality")}
    firm.trade(*STEADY)
    assert firm.review() == {}
    assert {proof.code for proof in firm.closed().values()} == {"data_present"}


def test_old_books_and_other_currencies_are_named(firm):
    firm.trade(*STEADY)
    firm.add("U-1", 5_000, NOW, currency="USD")
    found = firm.review(NOW + timedelta(46))
    assert set(found) == {("stale_books", "ledger"), ("other_currency", "USD"), ("overdue_invoice", "U-1")}
    assert "50.00\N{NO-BREAK SPACE}USD" in words.sentence(found["overdue_invoice", "U-1"].sighting)


def test_an_invoice_closes_on_its_payment_and_reopens_as_itself(firm):
    item, name = firm.add("7", 10_000, NOW), ("overdue_invoice", "7")
    assert name not in firm.review(item.due)
    day = item.due + timedelta(1)
    first = firm.review(day)[name]
    part = firm.pay(item, day, 4_000)
    again = firm.review(day + timedelta(2))[name]
    assert (again.seen, again.days_open(again.last_seen), again.sighting.figures["amount"].amount) == (2, 2, 6_000)
    rest = firm.pay(item, day + timedelta(4), 6_000)
    assert name in firm.review(day + timedelta(3))
    assert name not in firm.review(day + timedelta(4))
    assert (firm.closed()[name].code, firm.closed()[name].entries) == ("invoice_settled", (part, rest))
    assert name not in firm.review(day)  # a look back reopens nothing
    firm.workspace.ledger.post([firm.workspace.ledger.reversal("k1")])
    assert firm.review(day + timedelta(5))[name].id == first.id
    events = [line.event for line in firm.reviews.history(firm.by, first.id)]
    assert events == ["opened", "changed", "closed", "reopened"]


def test_a_number_from_another_year_stays_apart_and_a_correction_does_not(firm):
    old = firm.add("1", 100, date(2024, 1, 5))
    firm.add("1", 200, date(2025, 1, 5))
    assert {subject for _, subject in firm.review(kind="overdue_invoice")} == {"1", "1 (2025)"}
    firm.pay(old, NOW)
    ((name, before),) = firm.review(kind="overdue_invoice").items()
    assert (name[1], before.seen) == ("1 (2025)", 2)
    firm.workspace.ledger.post([firm.workspace.ledger.reversal("document:2")])
    assert not firm.review(kind="overdue_invoice")
    assert firm.closed()[name].code == "invoice_cancelled"
    firm.add("1", 300, date(2025, 1, 5))
    assert firm.review(kind="overdue_invoice")[name].id == before.id


def test_neither_an_earlier_day_nor_vanished_data_closes_anything(firm, monkeypatch):
    firm.trade(*STEADY)
    firm.add("9", 9_000_000, date(2025, 4, 1))
    found = set(firm.review())
    assert {kind for kind, _ in found} == {"overdue_invoice", "receivables_ageing", "customer_concentration"}
    for day in (date(2025, 4, 2), date(2025, 3, 31), date(2020, 1, 1)):
        assert found <= set(firm.review(day))
    assert found <= set(firm.review(NOW + timedelta(400)))  # the sales have left the window, and none came after
    monkeypatch.setattr("engine.ledger.invoices.Invoices.open_items", lambda *arguments, **options: [])
    assert found <= set(firm.review(NOW + timedelta(401)))


def test_today_mends_a_review_of_a_mistyped_year(firm, monkeypatch):
    for module in ("service", "findings"):
        monkeypatch.setattr(f"engine.books.review.{module}.today", lambda: NOW)
    firm.trade(*STEADY)
    firm.add("2", 100, NOW)
    assert ("overdue_invoice", "2") in firm.review(date(2052, 7, 3))
    assert firm.review(None) == {}


def test_old_debts_close_once_paid(firm):
    old, name = firm.add("1", 30_000, date(2025, 1, 1)), ("receivables_ageing", "receivables")
    firm.add("2", 70_000, NOW)
    assert firm.review()[name].sighting.values["percent"] == 30
    firm.pay(old, NOW)
    assert name not in firm.review()
    assert firm.closed()[name].figures["amount"].amount == 0


def test_concentration_ends_when_others_buy(firm):
    firm.trade(*STEADY)
    firm.add("1", 5_000_100, NOW, party="O'Neil {x}")
    name = "customer_concentration", "O'Neil {x}"
    sighting = firm.review()[name].sighting
    assert sighting.values["percent"] == 50
    assert firm.workspace.financial_statements.total(sighting.figures["amount"].rows) == -5_000_100
    firm.move(NOW, "bank", "sales", 6_000_000)
    assert firm.review() == {}
    assert firm.closed()[name].values == {"percent": 31}


def test_swings_are_of_whole_months_and_material(firm):
    firm.trade(*STEADY, (600_000, 800_000))
    swings = {("revenue_swing", "2025-06"), ("margin_swing", "2025-06")}
    assert not swings & set(firm.review(date(2025, 6, 29)))
    firm.reviews.set_materiality(firm.by, 400_001)
    assert firm.review() == {}
    firm.reviews.set_materiality(firm.by, None)
    found = firm.review()
    assert set(found) == swings
    assert found["revenue_swing", "2025-06"].sighting.values == {"percent": -40, "usual": 1_000_000}
    assert found["margin_swing", "2025-06"].sighting.values == {"percent": -33, "usual_percent": 20}
    assert set(firm.review(date(2025, 8, 5))) == swings  # July is not entered, so it is no swing and no proof
    firm.month(date(2025, 7, 1), *STEADY[0])
    assert firm.review(date(2025, 8, 5)) == {}
    assert {firm.closed()[name].code for name in swings} == {"month_steady"}


def test_runway_and_bills_follow_cash(firm):
    firm.trade(*[(1_000_000, 1_300_000)] * 5, capital=2_000_000)
    firm.add("B-1", 450_000, NOW, kind="bill", party="Landlord")
    firm.add("B-2", 9_000_000, NOW, days=15, kind="bill", party="Landlord")
    found = firm.review()
    assert found["cash_runway", "cash"].sighting.values == {"days": 50, "months": 3}
    assert found["bills_due", "bills"].sighting.figures["amount"].amount == 450_000
    firm.move(NOW, "bank", "capital", 2_000_000)
    assert firm.review() == {}
    assert {proof.code for proof in firm.closed().values()} == {"cash_lasts", "bills_covered"}


def test_bills_without_cash_and_an_overdraft_say_what_they_are(firm):
    bill = firm.add("B-1", 500, NOW, kind="bill")
    assert "do not show" in words.sentence(firm.review()["bills_due", "bills"].sighting)
    firm.pay(bill, NOW)
    assert words.title(firm.review()["cash_runway", "cash"].sighting) == "Cash is below zero"
    firm.move(NOW, "bank", "capital", 500)
    firm.review()
    assert {"bills_settled", "cash_positive"} <= {proof.code for proof in firm.closed().values()}


def test_a_failed_fetch_fails_the_review_and_says_where(firm, monkeypatch):
    firm.review()
    before = firm.reviews.findings(firm.by)
    monkeypatch.setattr(FinancialStatements, "cash", broken)
    review = firm.reviews.run(firm.by)
    assert (review.status, review.area) == ("failed", "cash")
    assert (firm.reviews.latest(firm.by), firm.reviews.findings(firm.by)) == (review, before)
    (summary, _) = explanations.sections(firm.workspace.explanations.explain(firm.by, review.id))
    assert "could not be read (cash and bank)" in summary.lines[0]
    assert "Nova" not in str(firm.workspace.audit_log.records())


def test_a_partial_or_killed_review_is_tried_again(firm):
    assert firm.reviews.run_if_due(firm.by) is None
    firm.reviews.switch(firm.by, True)
    analyst, specialists = firm.reviews.specialists["analyst"], firm.reviews.specialists

    def killed(facts):
        raise KeyboardInterrupt

    specialists["analyst"] = killed
    with pytest.raises(KeyboardInterrupt):
        firm.reviews.run_if_due(firm.by)
    assert (firm.reviews.latest(firm.by), firm.reviews.findings(firm.by)) == (None, [])
    specialists["analyst"] = broken
    review = firm.reviews.run_if_due(firm.by)
    assert (review.status, review.failed) == ("partial", ("analyst",))
    specialists["analyst"] = analyst
    assert firm.reviews.run_if_due(firm.by).status == "complete"
    assert firm.reviews.run_if_due(firm.by) is None
    assert firm.reviews.cases.counts() == {"failed": 1, "partial": 1, "complete": 1}
    assert firm.workspace.audit_log.verify().ok


def test_only_an_owner_closes_and_not_what_it_still_sees(firm):
    before, chief = firm.review(), firm.reviews.specialists["chief"]
    resolved = {each.id: Evidence(code="data_present") for each in before.values()}
    firm.reviews.specialists["analyst"] = lambda facts: Judgement(resolved=resolved)
    firm.reviews.specialists["chief"] = lambda facts: Judgement()
    assert firm.review() == before
    firm.reviews.specialists["chief"] = lambda facts: Judgement(2 * list(chief(facts).sightings), resolved)
    assert [each.seen for each in firm.review().values()] == [2] * len(before)


def test_specialists_read_one_snapshot(firm):
    item, specialists = firm.add("1", 100, date(2025, 1, 1)), firm.reviews.specialists
    firm.review()
    specialists["chief"] = lambda facts: firm.pay(item, NOW) and Judgement()
    specialists["accountant"] = lambda facts: facts.financials.store.set_setting("x", 1)
    specialists["analyst"] = lambda facts: Judgement() if not facts.financials.cash(NOW).lines else broken()
    assert firm.review()["overdue_invoice", "1"].seen == 2
    assert firm.last.failed == ("accountant",)


def test_two_workspaces_at_once_make_no_duplicates(firm):
    firm.add("1", 100, date(2025, 1, 1))
    other = unlock_workspace(firm.workspace.home, "admin", PASSWORD)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda each: each.reviews.run(each.user, NOW), [firm.workspace, other] * 2))
    other.close()
    assert [each.seen for each in firm.reviews.findings(firm.by) if key(each)[1] == "1"] == [4]


def test_forty_reviews_give_no_duplicate_and_no_false_closure(firm):
    firm.trade(*STEADY)
    chance, sound = random.Random(8), dict(firm.reviews.specialists)
    unpaid, expected, ids, seen, failures = {}, set(), {}, {}, set()
    for turn in range(40):
        day = NOW + timedelta(turn // 5)
        unpaid[str(turn + 1)] = firm.add(str(turn + 1), 1_000, day - timedelta(chance.randrange(11, 18)))
        if chance.random() < 0.6:
            firm.pay(unpaid.pop(chance.choice(sorted(unpaid))), day)
        failing = chance.choice(["treasurer", "accountant", "analyst", "chief", "", "", ""])
        firm.reviews.specialists = sound | ({failing: broken} if failing else {})
        if failing != "treasurer":
            expected = {number for number, item in unpaid.items() if item.due < day}
            seen |= {number: seen.get(number, 0) + 1 for number in expected}
        found = firm.review(day)
        assert {name: each.seen for name, each in found.items()} == {("overdue_invoice", n): seen[n] for n in expected}
        assert all(ids.setdefault(name, each.id) == each.id for name, each in found.items())
        assert firm.last.status == ("partial" if failing else "complete")
        failures.add(failing)
    closed = firm.closed()
    assert len(failures) == 5 and len(closed) > 5
    assert {subject for _, subject in closed} == seen.keys() - expected
    assert all(proof.entries for proof in closed.values())


def test_only_an_admin_sets_materiality(firm):
    with pytest.raises(InputError, match="no currency"):
        firm.reviews.set_materiality(firm.by, 1)
    firm.add("1", 2_000_000, date.today())
    assert firm.reviews.materiality(firm.office.drafter).amount == 10_000
    with pytest.raises(RefusedError):
        firm.reviews.set_materiality(firm.office.drafter, 1)
    with pytest.raises(InputError, match="negative"):
        firm.reviews.set_materiality(firm.by, -1)
    assert firm.reviews.set_materiality(firm.by, 0).amount == 0


def test_no_kind_or_evidence_has_two_wordings():
    assert finding_kinds.KINDS.items() <= words.KINDS.items()
    assert finding_kinds.EVIDENCE.items() <= words.EVIDENCE.items()


def test_the_daily_review_is_tried_once_and_a_stale_threshold_is_refused(make_office):
    office, heard = make_office(None), SimpleQueue()
    reviews, by = office.workspace.reviews, office.admin
    reviews.switch(by, True)
    reviews.jobs.listen(heard.put)
    reviews.start_daily(by)
    assert heard.empty()  # the books are empty
    office.workspace.invoices.add(office.drafter, [invoice("1")])
    reviews.specialists["analyst"] = lambda facts: 1 / 0
    reviews.start_daily(by)
    assert [heard.get(timeout=60).busy for _ in "ab"] == [{"review"}, set()]
    reviews.start_daily(by)
    assert reviews.latest(by).status == "partial" and heard.empty()

    seen = reviews.materiality(by)
    reviews.set_materiality(by, 500, seen)
    with pytest.raises(ConflictError):
        reviews.set_materiality(by, None, seen)
