"""What the matches that people made say about how each customer pays."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from engine.payments.matching.pool import Pool
from engine.payments.matching.references import Mention, mentions
from engine.payments.records import KnownPayer

SEEN = 2  # times, before something is a habit
SEEN_IN_TURN = 3
LATEST = 12  # of a customer's matches are read, since habits change


class Habits:
    """`known` are in the order in which they were paid."""

    def __init__(self, known: Iterable[KnownPayer], pool: Pool) -> None:
        self._pool = pool
        self._matches: dict[str, list[KnownPayer]] = defaultdict(list)
        for each in known:
            self._matches[each.party].append(each)
        self._writers: dict[str, Counter[str]] = defaultdict(Counter)
        self._fees: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)
        for party, matches in self._matches.items():
            del matches[:-LATEST]
            for each in matches:
                for key in {key for key, _ in mentions(each.reference, pool.exists)}:
                    if not any(owed.item.id in each.documents for owed in pool.numbered(key, party)):
                        self._writers[key][party] += 1
                if each.fee > 0:
                    self._fees[party].update(_measures(each.fee, each.amount + each.fee, each.currency))

    def writer(self, found: Iterable[Mention]) -> str:
        """The one customer who keeps writing one of these numbers, such as their own or their contract's."""
        parties = {
            party
            for key, _ in found
            if len(key) > 2 and len(writers := self._writers.get(key, Counter())) == 1
            for party, times in writers.items()
            if times >= SEEN
        }
        return parties.pop() if len(parties) == 1 else ""

    def without_fixed(self, found: Iterable[Mention], parties: Iterable[str]) -> list[Mention]:
        """A number that the payer writes whichever invoice they pay is no invoice's, unless it is their own."""

        def is_fixed(key: str) -> bool:
            writers = self._writers.get(key, Counter())
            return any(writers[party] >= SEEN and not self._pool.numbered(key, party) for party in parties)

        return [each for each in found if each.key not in self._writers or not is_fixed(each.key)]

    def is_usual_fee(self, party: str, short: int, total: int, currency: str) -> bool:
        fees = self._fees.get(party)
        return bool(fees and short > 0 and any(fees[each] >= SEEN for each in _measures(short, total, currency)))

    def pays_in_turn(self, party: str) -> bool:
        """Whether each payment went to the oldest invoice that was open."""
        matches = [each for each in self._matches.get(party, ()) if each.documents]
        paid = [sorted(owed.place for owed in self._pool.with_ids(each.documents)) for each in matches]
        places = [place for some in paid for place in some]
        return (
            len(matches) >= SEEN_IN_TURN
            and all(earlier <= later for earlier, later in pairwise(places))
            and not any(places[0] <= owed.place < places[-1] for owed in self._pool.unpaid(party) if places)
        )


def _measures(fee: int, total: int, currency: str) -> list[tuple[str, int]]:
    """A fee repeats as a sum, or as a share in hundredths of a percent."""
    return [(currency, fee), ("", round(10_000 * fee / max(1, total)))]
