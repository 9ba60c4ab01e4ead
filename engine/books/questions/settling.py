"""What a payment to a vendor, or from a customer, was for: the accounts of the bill or invoice that it settles."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from engine.books.questions.snapshot import Snapshot
from engine.ledger.records import DOCUMENT
from engine.store.connection import AMONG

_OF_DOCUMENTS = (
    "SELECT key, account, amount FROM entries CROSS JOIN lines ON entry = id"
    " WHERE key > ? AND key < ? AND document IS NULL"
)
_RAISING = (
    "SELECT entry, account, amount, party FROM entries CROSS JOIN lines ON entry = id WHERE id IN"
    f" (SELECT entry FROM lines WHERE currency = ? AND account {AMONG} AND amount * ? > 0) AND reverses IS NULL"
    " AND NOT EXISTS (SELECT 1 FROM entries AS undone WHERE undone.reverses = entries.id) ORDER BY id"
)


class Purpose(NamedTuple):
    accounts: Counter[str]  # by their weights; none if the books do not tell
    maybe: frozenset[str] = frozenset()  # where they do not: those that it might be


class Settling:
    def __init__(self, view: Snapshot, vat: Collection[str]) -> None:
        self._view, self._db = view, view.financials.store.db
        self._aside = {*vat, *view.accounts("payable", "receivable", "bank", "exchange")}
        self._raised: dict[str, dict[tuple[int | None, int | None], Purpose]] = {}

    def purpose(self, control: str, document: int | None, party: int | None, amount: int) -> Purpose:
        """Without a document: the only account that the party's debts were for, or those of a debt of just this sum."""
        if document and (accounts := self._documents.get(document)):
            return Purpose(accounts)
        if control not in self._raised:
            self._raised[control] = self._debts(control)
        debts, unknown = self._raised[control], Purpose(Counter())
        usual, same = debts.get((party, None), unknown), debts.get((party, abs(amount)), unknown)
        if not usual.maybe:  # a debt that is older than the books, or was booked under no name
            return Purpose(Counter(), debts.get((None, None), unknown).maybe if not party else frozenset())
        if len(usual.maybe) == 1:
            return Purpose(Counter(usual.maybe))
        return Purpose(same.accounts) if same.accounts else Purpose(Counter(), usual.maybe)

    @cached_property
    def _documents(self) -> dict[int, Counter[str]]:
        found: dict[int, Counter[str]] = defaultdict(Counter)
        for key, account, amount in self._db.execute(_OF_DOCUMENTS, [DOCUMENT, DOCUMENT[:-1] + ";"]):
            if (number := key.removeprefix(DOCUMENT)).isdecimal() and account not in self._aside and amount:
                found[int(number)][account] += abs(amount)
        return found

    def _debts(self, control: str) -> dict[tuple[int | None, int | None], Purpose]:
        """By party and sum, where None stands for any. Debts for different things leave only `maybe`."""
        own, sign = self._view.accounts(control), 1 if control == "receivable" else -1
        found: dict[tuple[int | None, int | None], Purpose] = {}
        rows = self._db.execute(_RAISING, [self._view.currency, json.dumps(own), sign])
        for _, group in groupby(rows, lambda row: row[0]):
            accounts, debts = Counter[str](), Counter[int | None]()
            for _, account, amount, party in group:
                if account in own and amount * sign > 0:
                    debts[party] += abs(amount)
                elif account not in self._aside and amount * sign < 0:
                    accounts[account] += abs(amount)
            for party, amount in debts.items() if accounts else ():
                for key in {(party, amount), (party, None), (None, amount), (None, None)}:
                    held = found.get(key, Purpose(accounts))
                    is_sure = held.accounts.keys() == accounts.keys() and 1 in (len(debts), len(accounts))
                    found[key] = Purpose(accounts if is_sure else Counter(), held.maybe.union(accounts))
        return found
