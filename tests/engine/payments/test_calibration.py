from decimal import Decimal

import pytest

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.core.calibration.curve import Threshold
from engine.payments.costs import Costs
from engine.payments.levels import ENOUGH
from tests.engine.payments.matched import history, history_files, invoice, row_of


@pytest.fixture
def office(make_office):
    return make_office(None)


def calibrate(office, *sizes):
    return office.workspace.match_calibration.calibrate_on(office.admin, *history(*sizes))


def test_calibration_activates_the_level_without_the_errors_and_keeps_no_record_of_the_past(office):
    workspace = office.workspace
    assert workspace.match_calibration.threshold() is None
    evidence = calibrate(office, 800, 100, 3)
    choice = workspace.match_calibration.active()
    assert (choice.level, choice.owner, choice.version, choice.point.answered) == ("middle", "admin", 1, 800)
    assert (evidence.measured.levels["bold"].answered, evidence.measured.levels["bold"].wrong) == (900, 3)
    assert [(goal.matches, goal.needed) for goal in evidence.goals] == [(800, 120), (800, 299)]
    assert evidence.by_hand.hours == 66.67
    assert evidence.by_level["middle"].hours < evidence.by_level["bold"].hours < evidence.by_hand.hours
    assert workspace.invoices.count() == 0
    kept = str(workspace.store.setting("payment_history")) + str(workspace.audit_log.records())
    assert "Customer" not in kept and "Invoice" not in kept


def test_a_history_that_is_too_small_leaves_it_off_until_an_admin_chooses(office):
    calibration = office.workspace.match_calibration
    assert calibrate(office, ENOUGH).recommended == "bold"
    assert calibrate(office, ENOUGH - 1).recommended == calibrate(office, 120).recommended == "starter"
    assert calibrate(office, 119).recommended is None
    assert calibration.threshold() is None
    assert calibration.choose(office.admin, "bold").version == 5
    assert calibration.threshold()
    calibration.switch_off(office.admin)
    assert (calibration.threshold(), calibration.stale()) == (None, ())


def test_repeated_rows_are_not_more_evidence(office):
    past, invoices = history(100)
    past = [each.but(movement=each.movement.but(id=str(at))) for at, each in enumerate(past)]
    evidence = office.workspace.match_calibration.calibrate_on(office.admin, past * 4, invoices * 4)
    assert (evidence.measured.in_force.total, evidence.measured.levels["bold"].answered) == (100, 100)


def test_the_users_costs_change_the_advice_and_not_the_level(office):
    calibration = office.workspace.match_calibration
    calibrate(office, 800, 100, 3)
    calibration.set_costs(office.admin, Costs(error_hours=Decimal("0.1"), hourly=Decimal(60)))
    evidence = calibration.measure(office.drafter)
    assert (evidence.recommended, evidence.by_hand.money, calibration.active().level) == ("bold", 4000, "middle")
    calibration.set_costs(office.admin, Costs(error_hours=Decimal(1000)))
    assert calibration.measure(office.drafter).recommended is None
    with pytest.raises(InputError, match="above zero"):
        calibration.set_costs(office.admin, Costs(review_minutes=Decimal(0)))


def test_a_stale_level_stays_in_force_and_says_what_changed(office, monkeypatch):
    calibration = office.workspace.match_calibration

    def stale_after(*args, **fields):
        office.workspace.invoices.add(office.admin, [row_of(invoice(*args, **fields))])
        return calibration.stale()

    calibrate(office, 300)
    assert stale_after(1, 100, "Customer aaa", day=60) == ()
    assert stale_after(2, 100, "Newcomer") == ("customers",)
    assert stale_after(3, 100, "Newcomer", day=400) == ("data", "customers")
    monkeypatch.setattr("engine.payments.matching.VERSION", "next")
    calibration.choose(office.admin, "bold")
    assert calibration.stale() == ("data", "matcher")
    assert calibration.threshold()


def test_only_an_admin_changes_anything_and_only_what_they_saw(office):
    calibration = office.workspace.match_calibration
    with pytest.raises(RefusedError, match="no history"):
        calibration.choose(office.admin, "bold")
    calibrate(office, 300)
    for act in (
        lambda by: calibration.calibrate_on(by, *history(5)),
        lambda by: calibration.choose(by, "bold"),
        lambda by: calibration.set_costs(by, Costs()),
        calibration.switch_off,
    ):
        with pytest.raises(RefusedError):
            act(office.drafter)
    version = calibration.active().version
    calibration.choose(office.admin, "middle")
    calibration.set_costs(office.admin, Costs(hourly=Decimal(60)), Costs())
    with pytest.raises(ConflictError):
        calibration.switch_off(office.admin, version)
    with pytest.raises(ConflictError):
        calibration.set_costs(office.admin, Costs(hourly=Decimal(70)), Costs())
    assert calibration.threshold() and calibration.costs().hourly == 60
    with pytest.raises(ConflictError):
        calibration.choose(office.admin, "bold", Threshold(score=0.5, margin=0.5))


def test_invoices_of_another_period_are_refused(office):
    past, invoices = history(10)
    with pytest.raises(InputError, match="8 of 10"):
        office.workspace.match_calibration.calibrate_on(office.admin, past, invoices[:2])


def test_past_invoices_count_as_issued_though_the_list_says_that_they_are_paid(office, tmp_path):
    past, issued = history_files(tmp_path, 5)
    header, *rows = issued.read_text().splitlines()
    issued.write_text("\n".join([f"{header},status", *(f"{row},Paid" for row in rows)]))
    assert office.workspace.match_calibration.calibrate(office.admin, past, issued).unknown == 0


@pytest.mark.parametrize(
    ("stored", "hourly"), [({}, 1000), ({"error_hours": "2", "hourly": "30"}, 1000), ({"hourly": "45"}, 45)]
)
def test_the_cost_of_an_hour_follows_the_currency_unless_an_admin_chose_one(office, stored, hourly):
    workspace = office.workspace
    calibration = workspace.match_calibration
    workspace.store.set_setting("payment_costs", stored)  # as the first release kept them
    calibration.set_costs(office.admin, calibration.costs().but(review_minutes=Decimal(3)))
    workspace.ledger.currencies.choose("RUB")
    assert calibration.costs().hourly == hourly
    calibration.set_costs(office.admin, calibration.costs().but(hourly=Decimal(30)))
    assert calibration.costs().hourly == 30
