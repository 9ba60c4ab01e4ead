"""The few lines of rules that anyone would write to match payments: the yardstick for the matcher."""

import re
from itertools import combinations


def squeezed(text):
    return re.sub(r"[\W_]+", "", text.casefold())


def words(name):
    return set(re.findall(r"\w{3,}", name.casefold())) - {"ltd", "limited", "gmbh", "ооо", "llc", "inc", "plc"}


def plain_rules(invoices, payments):
    """For each payment, in day order, the numbers of the invoices that it pays, or None."""
    unpaid, found = list(invoices), []
    for payment in payments:
        known = [each for each in unpaid if each.day <= payment.day]
        named = [each for each in known if squeezed(each.number) in squeezed(payment.reference)]
        own = [each for each in known if words(each.customer) <= words(payment.payer)]
        tries = (
            [named] if named and sum(each.amount for each in named) == payment.amount else [],
            [[each] for each in named if each.amount == payment.amount],
            [[each] for each in own if each.amount == payment.amount],
            [c for n in (2, 3, 4) for c in combinations(own[:12], n) if sum(e.amount for e in c) == payment.amount],
        )
        fits = next((each for each in tries if each), [])
        paid = fits[0] if len(fits) == 1 else []
        unpaid = [each for each in unpaid if each not in paid]
        found.append(frozenset(each.number for each in paid) or None)
    return found
