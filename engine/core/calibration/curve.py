"""The trade between answering more and being wrong more, from trials whose outcome is known."""

from collections.abc import Mapping, Sequence

import numpy as np

from engine.base import Value

CONFIDENCE = 0.95
STEPS = 100  # thresholds are whole hundredths, so that a person can read one and a stored one is exact


class Trial(Value):
    """The best candidate's score and its lead over the second, both from 0 to 1, and whether it was right."""

    score: float
    margin: float
    right: bool


class Threshold(Value):
    score: float
    margin: float

    def admits(self, score: float, margin: float) -> bool:
        return score >= self.score and margin >= self.margin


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


def wrong_at_most(wrong: int, answered: int) -> float:
    """The one-sided 95% Clopper-Pearson bound. It holds for one threshold, so the best of many flatters a little."""
    from scipy.special import betaincinv  # slow to import, and the window must open without it

    return float(betaincinv(wrong + 1, answered - wrong, CONFIDENCE)) if wrong < answered else 1.0


def point(trials: Sequence[Trial], threshold: Threshold) -> Point:
    admitted = [trial.right for trial in trials if threshold.admits(trial.score, trial.margin)]
    return _point(threshold, len(admitted), admitted.count(False), len(trials))


def _point(threshold: Threshold, answered: int, wrong: int, total: int) -> Point:
    bound = wrong_at_most(wrong, answered)
    return Point(threshold=threshold, answered=answered, wrong=wrong, total=total, wrong_at_most=bound)


def curve(trials: Sequence[Trial]) -> list[Point]:
    """The frontier, strictest first: no threshold answers more than one of these with as few errors."""
    grid = np.arange(STEPS + 1) / STEPS
    counts = np.zeros((2, len(grid), len(grid)), int)
    for trial in trials:
        row, column = np.searchsorted(grid, [trial.score, trial.margin], side="right") - 1
        if min(row, column) >= 0:
            counts[:, row, column] += (1, not trial.right)
    answered, wrong = counts[:, ::-1, ::-1].cumsum(axis=1).cumsum(axis=2)[:, ::-1, ::-1].reshape(2, -1)
    points: list[Point] = []
    # Of thresholds that admit the same trials the strictest is taken: nothing is known of what lies below it.
    for cell in np.lexsort((-np.arange(len(answered)), -answered, wrong)).tolist():
        if answered[cell] > (points[-1].answered if points else 0):
            row, column = divmod(cell, len(grid))
            threshold = Threshold(score=row / STEPS, margin=column / STEPS)
            points.append(_point(threshold, int(answered[cell]), int(wrong[cell]), len(trials)))
    return points


def levels(trials: Sequence[Trial], tolerated: Mapping[str, float]) -> dict[str, Point]:
    """For each level, the point that answers most while its bound stays within the level's share of errors.

    Where the trials are too few to show that, it is the point with the lowest bound, and `wrong_at_most` says so.
    Where no trial is right, nothing is admitted.
    """
    points = [each for each in curve(trials) if each.wrong < each.answered] or [point(trials, NEVER)]
    safest = min(points, key=lambda each: each.wrong_at_most)
    return {
        level: next((each for each in reversed(points) if each.wrong_at_most <= share), safest)
        for level, share in tolerated.items()
    }
