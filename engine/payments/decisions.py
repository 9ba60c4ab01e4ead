"""People's decisions on payments received, as evidence: each is judged by what was proposed when they first decided."""

import json
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from engine.core.calibration.curve import Trial
from engine.payments import matching, queries
from engine.payments.data import BOOKED, PaymentState
from engine.payments.records import trial
from engine.store import Store


class Decision(NamedTuple):
    case: int
    trial: Trial
    right: bool
    current: bool  # proposed by the present rules


def read(store: Store, after: date = date.min, automatic_since: int = 0) -> Iterator[Decision]:
    """On payments dated after that day; with `automatic_since`, on those matched under that level or a later one.

    What was undone or reversed is wrong until a person matches it as it was. A match that nobody looked at is not here.
    """
    for case, matcher, proposed, state, shares in queries.decided(store, after, automatic_since):
        offered, score, why, margin, doubts, kind = json.loads(proposed)
        stands = state in BOOKED or state == PaymentState.MATCHED
        right = bool(stands and offered and _parts(offered) == _parts(json.loads(shares)))
        if current := matcher == matching.VERSION:
            found = trial(score or 0, margin, doubts if offered else ["no_invoice"], kind or "", right=right)
        else:  # its score means nothing now, but what is certain has not changed
            kind = matching.CERTAIN if matching.is_certain(why or (), doubts) else ""
            found = trial(0, 0, ["other_rules"], kind, right=right)
        yield Decision(case, found, right, current)


def _parts(shares: list[dict[str, Any]]) -> set[tuple[int, int]]:
    return {(share["document"], share["amount"]) for share in shares}
