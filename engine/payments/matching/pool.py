"""The invoices of one run, indexed so that no look-up grows with their number, with what is left to pay on each."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice

from engine.ledger.records import OpenItem
from engine.payments.matching.references import serial, spellings, squeezed

MAX_HITS = 24  # invoices taken from one look-up
MAX_NEAR = 120  # of a customer's invoices, the latest before a payment


@dataclass(slots=True, eq=False)
class Owed:
    item: OpenItem
    left: int
    serial: str
    squeezed: str
    place: int  # among all, oldest first
    claimed: bool = False  # is the first proposal of a payment that waits for a person
    tied: bool = False  # an older one of the same amount was taken for a payment that may have been for this one
    paid_on: date | None = None  # by a payment of this run


class Pool:
    def __init__(self, items: Sequence[OpenItem]) -> None:
        self._by_key: dict[tuple[str | None, str, bool], list[Owed]] = defaultdict(list)
        self._by_amount: dict[tuple[str | None, str, int], dict[Owed, None]] = defaultdict(dict)
        self._by_party: dict[str, list[Owed]] = defaultdict(list)
        self._by_id: dict[int, Owed] = {}
        self._last_paid: dict[str, int] = {}  # the place of each party's latest invoice that was paid before this run
        ordered = sorted(items, key=lambda item: (item.date, len(item.number), item.number, item.id))
        for place, item in enumerate(ordered):
            owed = self._by_id[item.id] = Owed(item, item.open, serial(item.number), squeezed(item.number), place)
            if owed.left:
                self._by_party[item.party].append(owed)
            elif item.amount > 0:
                self._last_paid[item.party] = place
            full, short = spellings(item.number)
            for party in (item.party, None):
                self._by_amount[party, item.currency, owed.left][owed] = None
                for key in full | short:
                    self._by_key[party, key, key in full].append(owed)

    def exists(self, key: str) -> bool:
        return (None, key, True) in self._by_key or (None, key, False) in self._by_key

    def numbered(self, key: str, party: str | None) -> list[Owed]:
        """Paid ones too. Without a party, anybody's."""
        return (self._by_key.get((party, key, True)) or self._by_key.get((party, key, False), []))[-MAX_HITS:]

    def owing(self, amount: int, currency: str, party: str | None) -> list[Owed]:
        return list(islice(self._by_amount.get((party, currency, amount), ()), MAX_HITS)) if amount else []

    def with_ids(self, ids: Iterable[int]) -> list[Owed]:
        return [self._by_id[each] for each in ids if each in self._by_id]

    def near(self, party: str, day: date) -> list[Owed]:
        """The customer's open invoices up to that day, oldest first."""
        return [owed for owed in self._window(party, day) if owed.left]

    def unpaid(self, party: str) -> list[Owed]:
        """The latest of those that were open before this run."""
        return [owed for owed in self._window(party, date.max) if owed.item.open > 0]

    def passed_over(self, owed: Owed, day: date) -> bool:
        """Whether the customer had paid a later invoice by that day."""
        later = (each for each in self._window(owed.item.party, day) if each.item.date > owed.item.date)
        paid_before = self._last_paid.get(owed.item.party, -1) > owed.place
        return paid_before or any(each.paid_on and each.paid_on <= day for each in later)

    def _window(self, party: str, day: date) -> list[Owed]:
        every = self._by_party.get(party, [])
        end = bisect_right(every, day, key=lambda owed: owed.item.date)
        return every[max(0, end - MAX_NEAR) : end]

    def pay(self, owed: Owed, amount: int, day: date) -> None:
        for party in (owed.item.party, None):
            del self._by_amount[party, owed.item.currency, owed.left][owed]
            self._by_amount[party, owed.item.currency, owed.left - amount][owed] = None
        owed.left -= amount
        owed.paid_on = day
