"""Finds the account that a file means, and adds it where the file says enough."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from engine.base import InputError
from engine.ledger.chart import BUILT_IN
from engine.ledger.importing.parsed_books import Named
from engine.ledger.journal import Ledger
from engine.ledger.names import fold
from engine.ledger.records import Account, DocumentKind
from engine.ledger.vat_accounts import is_vat, side_of, vat_account

QUICKBOOKS = "qb."  # before its ids, which are small numbers that a firm's own chart may use too
UNDEPOSITED = Named(use="undeposited")  # money received, and not yet taken to a bank
MAX_NAME = 500
_VAT: dict[str, DocumentKind] = {"output_vat": "invoice", "input_vat": "bill"}
_NUMBERED = re.compile(r"(\d[\w.-]*)[\s·:,–—-]+(.+)")


class AccountBook:
    """Use it within one transaction. `waiting` has the batches in which accounts wait, by folded id and name."""

    def __init__(self, ledger: Ledger, waiting: Mapping[str, str]) -> None:
        self._chart, self._periods, self._waiting = ledger.chart, ledger.periods, waiting
        self._chart.store_built_in()
        self.by_id: dict[str, Account] = {}
        self._by_name: dict[str, dict[str, None]] = defaultdict(dict)
        self.found: dict[Named, Account] = {}
        self._defined: set[str] = set()
        self.unlisted: list[str] = []  # added for a line, and not from a chart
        self.kept: list[tuple[Account, Account]] = []  # as a closed month has them, and as a chart would
        for each in self._chart.current():
            self._hold(each)

    def define(self, named: Named) -> Literal["added", "changed", "known"]:
        """A known one takes the chart's name and use, unless that would change what a closed month shows."""
        assert named.type
        if len(named.id) > MAX_NAME or len(named.name) > MAX_NAME:
            raise InputError("An account's number or name can have up to {limit} characters.", limit=MAX_NAME)
        own = [each for each in self._namesakes(named.name) if not each.id.startswith(BUILT_IN)]
        twin = next((each.id for each in own if each.type == named.type and not named.id), "")
        key = named.id or twin or named.name
        taken = self.by_id.get(key)
        if taken and taken.type != named.type and (not named.id or key.startswith(QUICKBOOKS)):
            key = f"{key} ({named.type})"
        account, before = Account(id=key, name=named.name, type=named.type, use=named.use), self.by_id.get(key)
        self._defined.add(key)
        if account == before:
            return "known"
        self.found.clear()
        if before and before.type == account.type and key in self._closed and not _is_same_business(before, account):
            self.kept.append((before, account))
            self._hold(account)  # the files' lines may call it by this name
            self.by_id[key] = before
            return "known"
        self._chart.add([account])
        self._hold(account)
        return "changed" if before else "added"

    @cached_property
    def _closed(self) -> set[str]:
        return self._chart.booked(self._periods.last_locked())

    def find(self, named: Named) -> Account:
        if named not in self.found:
            self.found[named] = self._look_up(named)
        return self.found[named]

    def _look_up(self, named: Named) -> Account:
        if named == UNDEPOSITED:
            kept = (each for each in self.by_id.values() if each.use == "bank" and "undeposited" in fold(each.name))
            return next(kept, self.by_id[BUILT_IN + "bank"])
        if not named.id and not named.name:
            if named.use in _VAT:
                return self.by_id[vat_account(self._chart, _VAT[named.use])]
            own = named.use in ("receivable", "payable", "sales", "purchases", "bank_fees")
            return self.by_id[self._chart.usual(named.use, self._defined) if own else BUILT_IN + named.use]
        if named.id.startswith(QUICKBOOKS):  # the latest, where a chart has corrected a guess at its type
            same = [each for key, each in self.by_id.items() if key in (named.id, f"{named.id} ({each.type})")]
            found = same[-1:] or [e for e in self._namesakes(named.name) if not e.id.startswith((QUICKBOOKS, BUILT_IN))]
        else:
            found = self._written(named)
        for kind in (named.type, named.likely):
            found = [each for each in found if each.type == kind] or found
        found = [each for each in found if not each.id.startswith(BUILT_IN)] or found
        if len(found) > 1:
            ids = ", ".join(each.id for each in found)
            raise InputError(
                "Several accounts are named {account}. Give one id of: {ids}.", account=named.name or named.id, ids=ids
            )
        if found:
            return found[0]
        if not named.type:
            self._expect_not_waiting(named)
            raise InputError(
                "The books have no account {account}. Import the chart of accounts first, or along with this file.",
                account=f"{named.id.removeprefix(QUICKBOOKS)} {named.name}".strip()[:100],
            )
        self.define(named._replace(name=named.name or named.id))
        self.unlisted.append(named.name or named.id)
        return self._look_up(named._replace(name=named.name or named.id))

    def _expect_not_waiting(self, named: Named) -> None:
        text = named.id or named.name
        both = _NUMBERED.fullmatch(text)
        for each in (text, named.name, *(both.groups() if both else ())):
            if case := self._waiting.get(fold(each)):
                raise InputError(
                    "Account {account} is in a chart that still waits for a signature, as {case}. Have that signed"
                    " first, or import the chart along with this file.",
                    account=text.removeprefix(QUICKBOOKS)[:100],
                    case=case,
                )

    def _written(self, named: Named) -> list[Account]:
        """A cell may hold a number, a name, or both; and a spreadsheet turns 01 into 1 and 62.01 into 62,01."""
        text = named.id or named.name
        both = _NUMBERED.fullmatch(text)
        namesakes = self._namesakes(text)
        if text in self.by_id and not (len(namesakes) > 1 and self.by_id[text] in namesakes):
            return [self.by_id[text]]
        if both and not namesakes and both[1] in self.by_id:
            return [self.by_id[both[1]]]
        found = namesakes or [each for each in self.by_id.values() if _bare(each.id) == _bare(text)]
        if not found and (both or (named.id and named.name)):
            by_name = self._namesakes(both[2] if both else named.name)
            found = [each for each in by_name if not each.id[0].isdigit()] if not named.type else []
        sure = named.type and not named.likely  # a type that is only likely gives way to the books' own
        return [each for each in found if each.type == named.type or not sure or named.id]

    def _namesakes(self, name: str) -> list[Account]:
        """By the whole name, else by what follows the parents' names."""
        keys = self._by_name.get(fold(name)) or self._by_name.get(":" + fold(name)) or {}
        return [self.by_id[key] for key in keys]

    def _hold(self, account: Account) -> None:
        self.by_id[account.id] = account
        self._by_name[fold(account.name)][account.id] = None
        if ":" in account.name:
            self._by_name[":" + fold(account.name.rpartition(":")[2])][account.id] = None


def _is_same_business(old: Account, new: Account) -> bool:
    """Only the spelling differs, or the old name is the one that stood in for a Russian chart's own."""
    roles = {(each.use, is_vat(each) and side_of(each)) for each in (old, new)}
    return len(roles) == 1 and (fold(old.name) == fold(new.name) or old.name.endswith(f"({old.id})"))


def _bare(number: str) -> str:
    return number.replace(",", ".").lstrip("0") or number
