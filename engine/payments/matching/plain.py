"""The plain rules that anyone would match by. What they find comes first, whatever the scores say.

Each such match has a kind, whose record calibration judges apart from all others. So a sound rule is not held back by
an unsound one that happens to score higher, nor by a doubt that the firm's own payments never bear out.
"""

from collections.abc import Sequence

from engine.payments.matching import CERTAIN, IN_TURN, OLDEST, is_certain
from engine.payments.matching.candidates import QUOTED, Candidate, Reading

_SINGLE = frozenset({"amount", "swapped", "mistyped"})
_SUMS = frozenset({"run", "subset", "number_and_more"})
_SHORT = {"partial": "part", "fee": "fee", "usual_fee": "fee"}  # kinds of payment for less than the quoted invoice
_NAMED = QUOTED - _SUMS


def choose(found: Sequence[Candidate], reading: Reading) -> tuple[Candidate, str] | None:
    """Of distinct candidates, the best first, the one that a rule singles out, and that rule."""
    if reading.remarks.no_sale:
        return None
    first = found[0]
    exact = [each for each in found if each.is_exact]
    own = [each for each in exact if each.party in reading.payers and "before_issue" not in each.why]
    named = [each for each in exact if each.why[0] in _NAMED]
    # Another customer's number may be a slip or an order's, where the payer owes that very amount too.
    named = [each for each in named if each.party in reading.payers or each is first or not own]
    if named:
        rivals = any(each.score == named[0].score for each in named[1:])
        return None if rivals or _leaves_out(named[0], first, reading) else (named[0], "number")
    singles = [each for each in own if each.why[0] in _SINGLE]
    fits = singles or [each for each in own if each.why[0] in _SUMS]
    if len(fits) == 1:
        chosen, rule = fits[0], "amount" if singles else "sum"
        if any(owed.tied for owed, _ in chosen.shares):
            rule = OLDEST
    elif singles and len({(each.party, each.why[0]) for each in singles}) == 1:
        chosen, rule = min(singles, key=lambda each: each.shares[0][0].place), OLDEST
        if (oldest := chosen.shares[0][0]).claimed or reading.pool.passed_over(oldest, reading.movement.date):
            return None
    else:
        return (first, "usual_fee") if first.why[1] == "usual_fee" else None
    if _leaves_out(chosen, first, reading):
        return None
    return chosen, IN_TURN if rule == OLDEST and reading.habits.pays_in_turn(chosen.party) else rule


def _leaves_out(chosen: Candidate, first: Candidate, reading: Reading) -> bool:
    """Whether the reference calls for an open invoice of the payer's, which the sum bears out and the rule leaves."""
    called = first.why[0] in {*QUOTED, "swapped"} - {"bare_number"} and first.why[1] != "overpaid"
    called = called and (first.party in reading.payers or chosen.party not in reading.payers)
    paid = {owed for owed, _ in chosen.shares}
    return called and any(owed not in paid for owed, _ in first.shares)


def kind(first: Candidate, rule: str, doubts: Sequence[str]) -> str:
    """A match with one doubt is of that doubt's kind. One with more is of none, and always goes to a person."""
    implied = {"weak", "ambiguous", "other_number" if "already_paid" in doubts else ""}
    specific = [doubt for doubt in doubts if doubt not in implied]
    if not (rule or doubts) and first.why[0] == "number":
        return _SHORT.get(first.why[1], "")
    if not rule or len(specific) > 1:
        return ""
    if specific:
        return "" if rule == OLDEST else specific[0]
    if "ambiguous" in doubts and rule != OLDEST:
        return "ambiguous"
    return CERTAIN if is_certain(first.why, doubts) else rule
