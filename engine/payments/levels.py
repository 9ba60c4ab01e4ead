"""The levels of automatic matching: what a record supports, how far it has to go, and what contradicts it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence

from engine.base import Value
from engine.core.calibration.curve import NEVER, RISK, Point, Threshold, Trial, curve, pick, point, wrong_at_most
from engine.core.calibration.thresholds import Contradiction, Measurement
from engine.payments.costs import Costs, cost
from engine.payments.matching import CERTAIN, IN_TURN, OLDEST

_SCORED = {"cautious": 0.002, "middle": 0.005, "bold": 0.01}
STARTER = "starter"  # admits only a few plain kinds, each on its own record, and so may rest on less
TOLERATED = {STARTER: 0.05, **_SCORED}
_PLAIN = frozenset({"number", "amount", "sum", "part", "fee", "usual_fee", IN_TURN})  # kinds without a doubt
ENOUGH = 299  # automatic matches, none wrong, show the aim of `bold`
ENOUGH_OF_A_KIND = 20  # fewer are too often all right by luck
# The only exact fit needs less. The oldest of equal invoices needs more, since one slip puts all later ones wrong.
_ENOUGH_OF = dict.fromkeys((CERTAIN, "number", "amount", "sum"), 5) | {OLDEST: 100}
RECENT = 100  # automatic matches, judged apart so that a long good record cannot hide a change
_MOST = 10**9


class Goal(Value):
    """With no further error, the level is recommended once `matches` reaches `needed`."""

    level: str
    matches: int
    wrong: int
    needed: int


def measure(
    trials: Sequence[Trial], in_force: Threshold, source: str, fingerprints: Mapping[str, str], *, growing: bool
) -> Measurement:
    """`growing` evidence is looked at again and again, until it happens to look good: its bounds allow for that."""

    def bounded(each: Point) -> Point:
        return each.but(wrong_at_most=_bound(each.wrong, each.answered, growing=growing))

    choices = dict.fromkeys(_sound_kinds(trials, share) for share in (0, *_SCORED.values()))
    points: list[Point] = []
    for each in sorted((p for kinds in choices for p in curve(trials, kinds)), key=lambda p: (p.wrong, -p.answered)):
        if not points or each.answered > points[-1].answered:
            points.append(bounded(each))
    plain = NEVER.but(kinds=(CERTAIN, *(kind for kind in _sound_kinds(trials, 0) if kind in _PLAIN)))
    found = {STARTER: bounded(point(trials, plain)), **pick(points, _SCORED)}
    return Measurement(
        source=source,
        fingerprints=dict(fingerprints),
        tolerated=TOLERATED,
        curve=tuple(points),
        levels={level: each for level, each in found.items() if each.wrong < each.answered},
        in_force=bounded(point(trials, in_force)),
    )


def _sound_kinds(trials: Sequence[Trial], share: float) -> tuple[str, ...]:
    """Those whose own record is within this share of errors."""
    seen = Counter(each.kind for each in trials if each.kind)
    wrong = Counter(each.kind for each in trials if not each.right)
    tried = (kind for kind, count in seen.items() if count >= _ENOUGH_OF.get(kind, ENOUGH_OF_A_KIND))
    sound = {kind for kind in tried if wrong[kind] <= share * seen[kind]}
    if OLDEST in sound and not wrong[IN_TURN]:  # learning a habit must not take a payer's matches back to people
        sound.add(IN_TURN)
    return tuple(sorted(sound))


def _bound(wrong: int, answered: int, *, growing: bool) -> float:
    """A record can first pass an aim only once for each count of errors, and these risks add up to under 8.3%."""
    return wrong_at_most(wrong, answered, RISK / (wrong + 1) ** 2 if growing else RISK)


def proven(measured: Measurement) -> list[str]:
    """The levels that are shown to err seldom enough, whatever they cost."""
    return [name for name, at in measured.levels.items() if at.wrong_at_most <= _least_aim(name)]


def _least_aim(level: str) -> float:
    return TOLERATED[STARTER] if level == STARTER else max(_SCORED.values())


def recommend(measured: Measurement, costs: Costs) -> str | None:
    """The cheapest at its worst, of those that are proven and likely cheaper than reviewing. `starter` comes last."""

    def order(name: str) -> tuple[bool, float, bool]:
        return name == STARTER, cost(measured.levels[name], costs).hours_at_most, not measured.meets(name)

    at = measured.levels
    return min(
        (name for name in proven(measured) if costs.pays(at[name].wrong, at[name].answered)), key=order, default=None
    )


def goals(points: Mapping[str, Point], costs: Costs, *, growing: bool) -> tuple[Goal, ...]:
    """The two steps from no automatic matching, by the points of the levels."""

    def goal(level: str, at: Point | None) -> Goal:
        matches, wrong = (at.answered, at.wrong) if at else (0, 0)

        def is_enough(count: int) -> bool:
            return costs.pays(wrong, count) and _bound(wrong, count, growing=growing) <= _least_aim(level)

        return Goal(level=level, matches=matches, wrong=wrong, needed=bisect_left(range(_MOST), True, key=is_enough))

    # The safest setting is the first to reach the boldest aim.
    return goal(STARTER, points.get(STARTER)), goal("bold", points.get("cautious"))


def contradiction(corrected: Sequence[bool], promised: float) -> Contradiction | None:
    """For each automatic match, oldest first, whether a person corrected it.

    Those that nobody checked count as right here, so that only a clear excess over the promised share speaks.
    """
    from scipy.special import bdtrc  # slow to import, and the window must open without it

    for some in (corrected, corrected[-RECENT:]):
        if (wrong := sum(some)) > 1 and bdtrc(wrong - 1, len(some), promised) < RISK:
            return Contradiction(wrong=wrong, answered=len(some))
    return None
