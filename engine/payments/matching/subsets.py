"""Which of some amounts add up to a payment. The work is bounded, so some sets are never found."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, islice

MAX_SEARCHED = 24  # amounts, of which any two, three or four are tried
MAX_FOUND = 6  # two are enough to show that the payment is ambiguous


def runs(amounts: Sequence[int], total: int) -> list[tuple[int, ...]]:
    """The places of two or more neighbours, however many."""
    starts: dict[int, int] = {}
    found = []
    for end, reached in enumerate(accumulate(amounts, initial=0)):
        if (start := starts.get(reached - total)) is not None and end - start > 1:
            found.append(tuple(range(start, end)))
        starts[reached] = end
    return found[:MAX_FOUND]


def subsets(amounts: Sequence[int], total: int) -> list[tuple[int, ...]]:
    """The places of two to four among the last `MAX_SEARCHED`, the smallest sets first."""
    return list(islice(_subsets(amounts, total), MAX_FOUND))


def _subsets(amounts: Sequence[int], total: int) -> Iterator[tuple[int, ...]]:
    places = range(max(0, len(amounts) - MAX_SEARCHED), len(amounts))
    pairs: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for first, second in combinations(places, 2):
        pairs[amounts[first] + amounts[second]].append((first, second))
    yield from pairs.get(total, ())
    for first in places:
        yield from ((first, *pair) for pair in pairs.get(total - amounts[first], ()) if first < pair[0])
    for part, heads in pairs.items():
        if tails := pairs.get(total - part):
            yield from (head + tail for head in heads for tail in tails if head[1] < tail[0])
