from decimal import Decimal

import pytest

from engine.core.calibration.curve import NEVER, Trial
from engine.payments import levels
from engine.payments.costs import Costs
from engine.payments.records import Match
from tests.engine.payments import till
from tests.engine.payments.matched import history, invoice, payment, row_of


def record(kind, count, wrong=0, score=0.99):
    return [Trial(score=score, margin=score, right=at >= wrong, kind=kind) for at in range(count)]


def measure(trials, growing=False):
    return levels.measure(trials, NEVER, "", {}, growing=growing)


def test_each_kind_stands_or_falls_by_its_own_record():
    trials = record("certain", 1500) + record("amount", 200, 20, 0.78) + record("sum", 100, score=0.5)
    trials += record("other_number", 20, score=-1) + record("other_customer", 19, score=-1)
    trials += record("oldest", 99, score=-1)
    found = measure(trials).levels
    assert (found["cautious"].answered, found["cautious"].wrong) == (1620, 0)
    assert found["cautious"].threshold.kinds == ("certain", "other_number", "sum")
    assert found["starter"].threshold == NEVER.but(kinds=("certain", "sum"))


@pytest.mark.parametrize(("wrong", "growing", "needed"), [(0, True, 299), (1, False, 473), (1, True, 636)])
def test_an_error_weighs_more_in_a_record_that_is_looked_at_again_and_again(wrong, growing, needed):
    costs = Costs()
    _, goal = levels.goals(measure(record("certain", 50, wrong), growing).levels, costs, growing=growing)
    assert (goal.matches, goal.wrong, goal.needed) == (50, wrong, needed)
    before, after = (measure(record("certain", count, wrong), growing) for count in (needed - 1, needed))
    assert (levels.recommend(before, costs), levels.recommend(after, costs)) == ("starter", "bold")


def test_a_long_good_record_does_not_hide_a_run_of_corrections():
    assert levels.contradiction([True, False], 0.01) is None
    assert levels.contradiction([True] * 4 + [False] * 2000, 0.01) is None
    assert levels.contradiction([False] * 2000 + [True] * 4, 0.01).model_dump() == {"wrong": 4, "answered": 100}


class Firm:
    def __init__(self, office):
        self.office, self.by, self.issued = office, office.drafter, 0
        self.payments, self.calibration = office.workspace.payments, office.workspace.match_calibration

    def receive(self, count, day=30):
        items = [invoice(1000 + n, 100 + 7 * n) for n in range(self.issued, self.issued + count)]
        self.issued += count
        self.office.workspace.invoices.add(self.by, list(map(row_of, items)))
        cases = till.pay(self.office, *(payment(e.amount / 100, f"Invoice {e.number}", day=day) for e in items))
        self.payments.match(self.by)
        return cases

    def confirm(self, cases):
        for case in cases:
            self.payments.approve(self.by, case)

    def record(self):
        goal, _ = self.calibration.status(self.by, in_full=True).goals
        return goal.matches, goal.wrong

    def state(self, case):
        return self.payments.view(self.by, case).state


@pytest.fixture
def firm(make_office):
    return Firm(make_office(None))


def test_confirmed_matches_earn_a_level_and_corrections_withdraw_it(firm):
    admin, calibration = firm.office.admin, firm.calibration
    calibration.set_costs(admin, Costs(error_hours=Decimal(1)))
    *early, last = firm.receive(59)
    firm.confirm(early)
    assert (firm.record(), calibration.supported()) == ((58, 0), None)
    firm.confirm([last])
    assert (firm.payments.match(firm.by).supported, calibration.threshold()) == ("starter", None)
    assert calibration.calibrate_here(admin).measured.source == "decisions"
    assert (calibration.active().level, calibration.supported(), calibration.stale()) == ("starter", None, ())

    first, *others = firm.receive(6)
    assert (firm.state(first), firm.record()) == ("auto_matched", (59, 0))
    firm.payments.unmatch(firm.by, first)
    calibration.choose(admin, "starter")  # choosing again does not wipe the slate
    assert firm.payments.match(firm.by).automatic
    for case in others[:2]:
        firm.payments.accept(firm.by, case, Match(party="Somebody Else"), None)
    (later,) = firm.receive(1)
    assert (firm.state(later), firm.state(others[-1])) == ("needs_review", "auto_matched")
    assert calibration.active().withdrawn.model_dump() == {"wrong": 3, "answered": 6}
    assert firm.record() == (62, 3)


def test_a_decision_is_judged_by_what_was_proposed_then(firm, monkeypatch):
    (undone, kept), (early,) = firm.receive(2), till.pay(firm.office, payment(900, "Invoice 77"))
    firm.payments.match(firm.by)
    firm.payments.set_aside(firm.by, early)
    firm.office.workspace.invoices.add(firm.by, [row_of(invoice(77, 900))])
    firm.payments.unmatch(firm.by, early)
    firm.payments.match(firm.by)
    firm.confirm([early, undone, kept])
    assert (firm.record(), firm.calibration.measure(firm.by).decided) == ((2, 0), 3)
    firm.payments.unmatch(firm.by, undone)
    assert firm.record() == (2, 1)
    firm.confirm([undone])
    monkeypatch.setattr("engine.payments.matching.VERSION", "next")
    assert firm.record() == (2, 0)


def test_decisions_add_to_a_file_and_none_counts_twice(firm):
    firm.confirm([*firm.receive(2, day=20), *firm.receive(3, day=21)])
    evidence = firm.calibration.calibrate_on(firm.office.admin, *history(117))
    assert (evidence.decided, evidence.measured.source, evidence.recommended) == (3, "both", "starter")
