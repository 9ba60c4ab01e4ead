"""The tax office as a payee: money that the books show as paid to someone else is never counted as its own."""

import re
from collections import defaultdict
from datetime import date

from engine.books.questions.items import Items
from engine.books.questions.naming import is_office
from engine.books.questions.records import CannotTell, Period, Query
from engine.books.questions.snapshot import Snapshot

_LOCAL = re.compile(r"business rates|council", re.I)


def narrowed(view: Snapshot, query: Query) -> Query:
    """For a question that names the tax office and was read as one about accounts."""
    if not (query.office and query.accounts):
        return query
    payees = defaultdict(set)
    for item in Items(view).moved(Period(since=date.min, until=view.today), -1):
        if view.is_a_party(item.name):
            payees[item.account].add(item.name)
    theirs = {account for account, names in payees.items() if any(map(is_office, names))}
    asked = [each for each in query.accounts if each.id in theirs or not _LOCAL.search(each.name)]
    others = sorted({name for each in asked for name in payees[each.id] if not is_office(name)})
    kept = [each for each in asked if each.id in theirs or not payees[each.id]]
    shared = sorted({name for each in kept for name in payees[each.id]} & {*others})
    # Another name may be the office's own, unless the books have that too. A balance is not kept by name.
    if others and (not theirs or not kept or (shared and query.tool == "balance")):
        raise CannotTell("other_payee", names=", ".join(others[:5]))
    if not kept:
        raise CannotTell("unused_account")
    kept += [each for each in query.near if query.office == "all" and each.id in theirs]
    return query.but(
        accounts=tuple(kept),
        near=tuple(each for each in query.near if each not in kept),
        but_parties=tuple(dict.fromkeys((*query.but_parties, *shared))),
    )
