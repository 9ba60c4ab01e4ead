"""Which of the firm's own accounts is plainly the one for a use."""

import re
from collections.abc import Sequence

from engine.ledger.importing.account_words import russian_number
from engine.ledger.records import Account

_EXCHANGE_DIFFERENCE = re.compile(r"exchange|\bf(?:ore)?x\b|currency (?:gain|loss)|курсов\w+ разниц|kursdiff", re.I)
# The cost of sales has the same use, and a bill that names no account need not be one.
_PURCHASES = re.compile(r"purchases|закупк|wareneinkauf", re.I)
# In the Russian standard chart: the number, and the use that an account with that number has there.
_RUSSIAN = {
    "receivable": ("62.01", "receivable"),
    "customer_credit": ("62.02", "customer_credit"),
    "payable": ("60.01", "payable"),
    "vendor_credit": ("60.02", "vendor_credit"),
    "sales": ("90.01", "sales"),
    "exchange_gain": ("91.01", "other_income"),
    "exchange_loss": ("91.02", "other_expense"),
    "bank_fees": ("91.02", "other_expense"),
}


def own_accounts(own: Sequence[Account], use: str) -> list[Account]:
    """Those that are meant for it. One account may take exchange gains and losses alike."""
    if use in ("exchange_gain", "exchange_loss"):
        named = [
            each
            for each in own
            if each.type in ("income", "expense") and _EXCHANGE_DIFFERENCE.search(each.name)
            if "unreali" not in each.name.casefold()
        ]
        return [each for each in named if (each.type == "income") == (use == "exchange_gain")] or named
    return [each for each in own if each.use == use and (use != "purchases" or _PURCHASES.search(each.name))]


def the_clear_one(own: Sequence[Account], use: str) -> str:
    """Its id, or nothing among several. A subaccount comes before its group."""
    found = own_accounts(own, use)
    number, its_use = _RUSSIAN.get(use, ("", ""))
    if number and (its_use == use or not found):
        found = [each for each in own if each.use == its_use and russian_number(each.id) == number] or found
    groups = {each.id[: mark.start()] for each in found for mark in re.finditer("[./-]", each.id)}
    leaves = [each.id for each in found if each.id not in groups]
    if use == "sales" and "90.01.1" in leaves:  # 1C's account for the firm's main tax system
        return "90.01.1"
    return leaves[0] if len(leaves) == 1 else ""
