"""Which of the values found the customer asks about. tests/benchmarks/tools.py sets this rule beside the model."""

from collections.abc import Sequence
from typing import TypeVar

from engine.replies.estimates.finding import Mention

T = TypeVar("T")


def pick(found: Sequence[Mention[T]]) -> list[T]:
    """One in a question, else one with a cue, else the last; and with it those that "or" joins to it."""
    groups: list[list[Mention[T]]] = []
    for mention in found:
        if not (groups and mention.alternative):
            groups.append([])
        groups[-1].append(mention)
    best = max(reversed(groups), key=lambda group: (group[0].asked, group[0].cued), default=[])
    return list(dict.fromkeys(mention.value for mention in best))
