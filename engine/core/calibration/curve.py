"""The trade between answering more and being wrong more, from trials whose outcome is known."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from engine.base import Value

RISK = 0.05  # that a bound is too low
STEPS = 100  # thresholds are whole hundredths, so that a person can read one and a stored one is exact


class Trial(Value):
    """The best candidate's score and its lead over the second, both from 0 to 1, and whether it was right."""

    score: float
    margin: float
    right: bool
    kind: str = Field(default="", exclude_if=lambda kind: not kind)  # whose record can be judged apart


class Threshold(Value):
    score: float
    margin: float
    kinds: tuple[str, ...] = Field(default=(), exclude_if=lambda kinds: not kinds)  # admitted whatever their scores

    def admits(self, score: float, margin: float, kind: str = "") -> bool:
        return kind in self.kinds or (score >= self.score and margin >= self.margin)


class Point(Value):
    """Of `total` trials the threshold admits `answered`, and `wrong` of those are wrong."""

    threshold: Threshold
    answered: int
    wrong: int
    total: int
    wrong_at_most: float  # a share of the answered

    @property
    def answered_share(self) -> float:
        return self.answered / self.total if self.total else 0.0

    @property
    def wrong_share(self) -> float:
        return self.wrong / self.answered if self.answered else 0.0


NEVER = Threshold(score=1.01, margin=1.01)


def wrong_at_most(wrong: int, answered: int, risk: float = RISK) -> float:
    """The one-sided 95% Clopper-Pearson bound. It holds for one threshold, so the best of many flatters a little."""
    from scipy.special import betaincinv  # slow to import, and the window must open without it

    return float(betaincinv(wrong + 1, answered - wrong, 1 - risk)) if wrong < answered else 1.0


def point(trials: Sequence[Trial], threshold: Threshold) -> Point:
    admitted = [trial.right for trial in trials if threshold.admits(trial.score, trial.margin, trial.kind)]
    return _point(threshold, len(admitted), admitted.count(False), len(trials))


def _point(threshold: Threshold, answered: int, wrong: int, total: int) -> Point:
    bound = wrong_at_most(wrong, answered)
    return Point(threshold=threshold, answered=answered, wrong=wrong, total=total, wrong_at_most=bound)


def curve(trials: Sequence[Trial], kinds: tuple[str, ...] = ()) -> list[Point]:
    """The frontier, strictest first: no threshold answers more than one of these with as few errors.

    Each of its thresholds admits `kinds`.
    """
    grid = np.arange(STEPS + 1) / STEPS
    counts = np.zeros((2, len(grid), len(grid)), int)
    for trial, times in Counter(trials).items():
        scores = (1, 1) if trial.kind in kinds else (trial.score, trial.margin)
        row, column = np.searchsorted(grid, scores, side="right") - 1
        if min(row, column) >= 0:
            counts[:, row, column] += (times, times * (not trial.right))
    answered, wrong = counts[:, ::-1, ::-1].cumsum(axis=1).cumsum(axis=2)[:, ::-1, ::-1].reshape(2, -1)
    points: list[Point] = []
    # Of thresholds that admit the same trials the strictest is taken: nothing is known of what lies below it.
    for cell in np.lexsort((-np.arange(len(answered)), -answered, wrong)).tolist():
        if answered[cell] > (points[-1].answered if points else 0):
            row, column = divmod(cell, len(grid))
            threshold = Threshold(score=row / STEPS, margin=column / STEPS, kinds=kinds)
            points.append(_point(threshold, int(answered[cell]), int(wrong[cell]), len(trials)))
    return points


def levels(trials: Sequence[Trial], tolerated: Mapping[str, float]) -> dict[str, Point]:
    """For each level, the point that answers most while its bound stays within the level's share of errors.

    Where the trials are too few to show that, it is the point with the lowest bound, and `wrong_at_most` says so.
    Where no trial is right, nothing is admitted.
    """
    return pick(curve(trials), tolerated) or dict.fromkeys(tolerated, point(trials, NEVER))


def pick(frontier: Sequence[Point], tolerated: Mapping[str, float]) -> dict[str, Point]:
    """As `levels`, from a curve. Empty where no trial is right."""
    if not (points := [each for each in frontier if each.wrong < each.answered]):
        return {}
    safest = min(points, key=lambda each: each.wrong_at_most)
    return {
        level: next((each for each in reversed(points) if each.wrong_at_most <= share), safest)
        for level, share in tolerated.items()
    }
