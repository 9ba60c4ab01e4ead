import random

import pytest

from engine.core.calibration.curve import Threshold, Trial, curve, levels, point, wrong_at_most

TOLERATED = {"cautious": 0.02, "middle": 0.05, "bold": 0.1}


def made_up(count):
    chance = random.Random(1)
    scores = [round(chance.random(), 2) for _ in range(count)]
    return [Trial(score=s, margin=round(s * chance.random(), 2), right=chance.random() < 1.6 * s) for s in scores]


def test_the_bound_matches_published_values():
    assert wrong_at_most(0, 299) < 0.01 < wrong_at_most(0, 298)
    assert wrong_at_most(1, 10) == pytest.approx(0.3942, abs=1e-4)
    assert wrong_at_most(3, 3) == wrong_at_most(0, 0) == 1


def test_each_point_is_what_its_threshold_does_and_none_is_beaten():
    trials = made_up(100)
    points = curve(trials)
    assert points == [point(trials, each.threshold) for each in points]
    assert points[-1].answered == 100
    for score in range(0, 100, 7):
        for margin in range(0, 100, 7):
            other = point(trials, Threshold(score=score / 100, margin=margin / 100))
            assert any(each.answered >= other.answered and each.wrong <= other.wrong for each in points)


def test_bolder_levels_answer_more_within_their_bounds():
    found = levels(made_up(1000), TOLERATED)
    assert 0 < found["cautious"].answered < found["middle"].answered < found["bold"].answered
    assert all(found[level].wrong_at_most <= share for level, share in TOLERATED.items())


def test_too_few_trials_show_in_the_bound():
    found = levels([Trial(score=0.8, margin=0.5, right=True), Trial(score=0.3, margin=0.1, right=False)], TOLERATED)
    assert {(each.answered, each.wrong, round(each.wrong_at_most, 2)) for each in found.values()} == {(1, 0, 0.95)}


@pytest.mark.parametrize("trials", [[], [Trial(score=1, margin=1, right=False)]])
def test_without_a_right_trial_nothing_is_admitted(trials):
    assert not levels(trials, TOLERATED)["bold"].threshold.admits(1, 1)
