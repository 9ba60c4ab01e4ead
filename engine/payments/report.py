"""How right the automatic matches were, as far as anyone has checked, and what the rest cost in time."""

import json
from collections import Counter
from dataclasses import dataclass
from datetime import date
from statistics import median

from engine.payments import queries
from engine.payments.data import BOOKED, READY, PaymentState
from engine.store import Store


@dataclass(frozen=True)
class Report:
    """Of money in. Each payment counts once among `automatic`, `by_people`, `set_aside` and `waiting`."""

    payments: int
    automatic: int  # ever matched by the machine: `wrong`, `confirmed` and `unchecked` together
    wrong: int  # a person undid, changed or reversed it
    confirmed: int  # a person accepted the same invoices
    unchecked: int
    by_people: int
    set_aside: int
    waiting: int
    timed: int  # payments on which the window measured a person's time
    seconds: int
    median_seconds: float | None

    @property
    def automatic_share(self) -> float | None:
        return self.automatic / self.payments if self.payments else None

    @property
    def precision(self) -> float | None:
        """A ceiling: a wrong match that nobody has noticed counts as right."""
        return 1 - self.wrong / self.automatic if self.automatic else None

    @property
    def checked_precision(self) -> float | None:
        """Among those that people looked at, who rarely choose at random."""
        return self.confirmed / checked if (checked := self.confirmed + self.wrong) else None


def build(store: Store, since: date | None, until: date | None) -> Report:
    tally, times = Counter[str](), []
    for state, automatic, match, by, seconds in queries.outcomes(store, since or date.min, until or date.max):
        stands = state in READY | BOOKED
        if automatic is None:
            tally["by_people" if stands else "set_aside" if state == PaymentState.SET_ASIDE else "waiting"] += 1
        elif stands and (match == automatic or _documents(match) == _documents(automatic)):
            tally["confirmed" if by else "unchecked"] += 1
        else:
            tally["wrong"] += 1
        times += [seconds] if seconds else []
    return Report(
        payments=tally.total(),
        automatic=tally["wrong"] + tally["confirmed"] + tally["unchecked"],
        **{name: tally[name] for name in ("wrong", "confirmed", "unchecked", "by_people", "set_aside", "waiting")},
        timed=len(times),
        seconds=sum(times),
        median_seconds=median(times) if times else None,
    )


def _documents(shares: str) -> set[int]:
    return {share["document"] for share in json.loads(shares)}
