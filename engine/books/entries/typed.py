"""Accounts and amounts as a bookkeeper types them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from engine.base import InputError, Value
from engine.base.money import places
from engine.formats.amounts import read_amount, take_apart
from engine.formats.currencies import find_currency
from engine.ledger.chart import BUILT_IN
from engine.ledger.names import fold
from engine.ledger.records import Account
from kb.text import one_line

MAX_TEXT = 500
_NUMBERED = re.compile(r"(\d[\w.,-]*?)[\s·:,–—-]*\s(\S.*)")


class TypedLine(Value):
    account: str  # its number, its name, or both
    debit: str = ""
    credit: str = ""


class Sum(NamedTuple):
    amount: Decimal  # a debit is positive
    currency: str  # if it names one


def read_sum(text: str, currency: str) -> Sum:
    """`currency` is the likely one: it settles a sign such as $, and 1.250 where money has three decimals."""
    if not text.strip():
        return Sum(Decimal(0), "")
    written = take_apart(text.strip())
    code = find_currency(written.unit, currency) if written else ""
    mark = re.sub(r"\d", "", written.digits) if written and places(code or currency) == 3 else ""
    return Sum(read_amount(written, mark), code)


def read_sides(line: TypedLine, currency: str) -> Sum:
    debit, credit = read_sum(line.debit, currency), read_sum(line.credit, currency)
    if debit.amount < 0 or credit.amount < 0 or (debit.amount and credit.amount):
        raise InputError("Give one amount with no sign, as a debit or as a credit.")
    return Sum(debit.amount - credit.amount, debit.currency or credit.currency)


def words(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise InputError("A name or a memo can have up to {limit} characters.", limit=MAX_TEXT)
    return one_line(re.sub("[\x00-\x1f\x7f\ud800-\udfff]", " ", text))


class Accounts:
    def __init__(self, accounts: Iterable[Account]) -> None:
        self.by_id: dict[str, Account] = {}
        self._by_number: dict[str, list[Account]] = defaultdict(list)
        self._by_name: dict[str, list[Account]] = defaultdict(list)
        for each in accounts:
            self.hold(each)

    def hold(self, account: Account) -> None:
        self.by_id[account.id] = account
        self._by_number[_bare(account.id)].append(account)
        self._by_name[fold(account.name)].append(account)
        if ":" in account.name:  # QuickBooks puts the parents' names first
            self._by_name[":" + fold(account.name.rpartition(":")[2])].append(account)

    def get(self, text: str) -> Account | None:
        """The firm's own account goes before a built-in one of the same name."""
        if (text := words(text)) in self.by_id:
            return self.by_id[text]
        both = _NUMBERED.fullmatch(text)
        found = self._by_number.get(_bare(text)) or self._by_name.get(fold(text)) or self._by_name.get(f":{fold(text)}")
        found = found or (self._by_number.get(_bare(both[1])) if both else None) or []
        if len(found := [each for each in found if not each.id.startswith(BUILT_IN)] or found) > 1:
            ids = ", ".join(each.id for each in found)
            raise InputError("Several accounts are named {account}. Give one id of: {ids}.", account=text, ids=ids)
        return found[0] if found else None

    def find(self, text: str) -> Account:
        if not text.strip():
            raise InputError("The account is missing.")
        if not (found := self.get(text)):
            raise InputError("The books have no account {account}. Check its name or id.", account=words(text)[:100])
        return found


def _bare(number: str) -> str:
    """A spreadsheet or a Russian keyboard turns 01 into 1, and 62.01 into 62,01."""
    return number.casefold().replace(",", ".").lstrip("0") or number
