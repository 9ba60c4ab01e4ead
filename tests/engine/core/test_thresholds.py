import pytest

from engine.base.errors import ConflictError, InputError, RefusedError
from engine.core.calibration.curve import Threshold, Trial
from engine.core.calibration.thresholds import Thresholds, measure

AIMS = {"cautious": 0.02, "bold": 0.10}
OPEN = Threshold(score=0, margin=0)
TRIALS = [Trial(score=0.9, margin=0.5, right=True)] * 200 + [
    Trial(score=0.5, margin=0.1, right=number >= 10) for number in range(100)
]


@pytest.fixture
def office(make_office):
    return make_office(None)


@pytest.fixture
def payments(office):
    workspace = office.workspace
    return Thresholds(workspace.core, "payment")


def measured(trials=TRIALS):
    return measure(trials, AIMS, OPEN, "history", {"matcher": "1"})


def test_a_choice_is_versioned_owned_and_signed(office, payments):
    cautious, bold = (payments.choose(office.admin, level, measured()) for level in AIMS)
    assert [(each.point.answered, each.point.wrong) for each in (cautious, bold)] == [(200, 0), (300, 10)]
    assert (bold.version, bold.owner) == (2, "admin")
    assert payments.history(office.admin) == [bold, cautious] and payments.active() == bold
    record = office.workspace.audit_log.records(step="threshold_set")[0]
    assert record.signature and record.fingerprints == {"matcher": "1", "threshold": "2"}
    assert (record.details["kind"], record.details["score_per_mille"]) == ("payment", 500)
    assert office.workspace.search_calibration.thresholds.active() is None


def test_it_is_stale_once_a_fingerprint_changes(office, payments):
    choice = payments.choose(office.admin, "bold", measured())
    assert (choice.stale({"matcher": "1"}), choice.stale({"matcher": "2"})) == ((), ("matcher",))
    default = payments.reset(office.admin)
    assert (default.version, default.threshold, default.stale({"matcher": "2"})) == (2, None, ())


def test_few_trials_do_not_prove_an_aim():
    few = measured(TRIALS[:40])
    assert (few.meets("cautious"), few.meets("bold")) == (False, True)


def test_refusals_store_nothing(office, payments):
    for error, *arguments in (
        (RefusedError, office.drafter, "bold", measured()),
        (InputError, office.admin, "reckless", measured()),
        (RefusedError, office.admin, "bold", measured([])),
        (RefusedError, office.admin, "bold", measured([Trial(score=1, margin=1, right=False)])),
        (ConflictError, office.admin, "bold", measured(), OPEN),
    ):
        with pytest.raises(error):
            payments.choose(*arguments)
    assert payments.active() is None and not office.workspace.audit_log.records(step="threshold_set")
