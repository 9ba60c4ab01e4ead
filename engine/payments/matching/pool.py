"""The invoices of one run, indexed so that no look-up grows with their number, with what is left to pay on each."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice

from engine.ledger.records import OpenItem
from engine.payments.matching.references import serial, spellings

MAX_HITS = 24  # invoices taken from one look-up
MAX_NEAR = 120  # of a customer's invoices, the latest before a payment


@dataclass(slots=True, eq=False)
class Owed:
    item: OpenItem
    left: int
    serial: str
    place: int  # among all, oldest first
    claimed: bool = False  # is the first proposal of a payment that waits for a person


class Pool:
    def __init__(self, items: Sequence[OpenItem]) -> None:
        self._by_key: dict[tuple[str | None, str, bool], list[Owed]] = defaultdict(list)
        self._by_amount: dict[tuple[str | None, str, int], dict[Owed, None]] = defaultdict(dict)
        self._by_party: dict[str, list[Owed]] = defaultdict(list)
        ordered = sorted(items, key=lambda item: (item.date, len(item.number), item.number, item.id))
        for place, item in enumerate(ordered):
            owed = Owed(item, item.open, serial(item.number), place)
            if owed.left:
                self._by_party[item.party].append(owed)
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

    def near(self, party: str, day: date) -> list[Owed]:
        """The customer's open invoices up to that day, oldest first."""
        every = self._by_party.get(party, [])
        end = bisect_right(every, day, key=lambda owed: owed.item.date)
        return [owed for owed in every[max(0, end - MAX_NEAR) : end] if owed.left]

    def pay(self, owed: Owed, amount: int) -> None:
        for party in (owed.item.party, None):
            del self._by_amount[party, owed.item.currency, owed.left][owed]
            self._by_amount[party, owed.item.currency, owed.left - amount][owed] = None
        owed.left -= amount
