"""Which invoices a payment settles, and why. Nothing here reads or writes the workspace."""

from collections.abc import Sequence

VERSION = "2"  # raise it with any change that moves a score: thresholds measured before then go stale

# Kinds of match that calibration treats specially.
CERTAIN = "certain"  # the number, the amount and the payer agree
OLDEST = "oldest"  # the oldest of equal invoices
IN_TURN = "in_turn"  # the same, from a customer who is known to pay so

OWN = frozenset({"tax_id", "account", "name", "spelling"})  # signs that the payer is that customer, not a go-between


def is_certain(why: Sequence[str], doubts: Sequence[str]) -> bool:
    """Of a first proposal's reasons and its ranking's doubts."""
    return not doubts and tuple(why[:2]) == ("number", "exact") and why[2] in OWN and "before_issue" not in why
