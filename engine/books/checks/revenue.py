"""Revenue below zero, and costs that were meant to become revenue."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from engine.books.checks.suspect_lines import Books, Item
from engine.books.review.records import Fault

TO_INVOICE = timedelta(30)


def negative_revenue(books: Books) -> Iterator[Fault]:
    """More credited to a customer than was ever sold to them, or journals that take an account's month below zero."""
    net: dict[object, int] = defaultdict(int)
    debits: dict[object, list[Item]] = defaultdict(list)
    for item in books.standing:
        if item.account in books.sales and item.party not in books.vendors:
            month = item.account, item.day[:7]
            if item.party:
                net[item.party] += item.amount
            if item.amount < 0 or not item.party:
                net[month] += item.amount
            if item.amount > 0:
                debits[item.party or month].append(item)
    equity = [each.id for each in books.accounts.values() if each.type == "equity"]
    for key, items in debits.items():
        if net[key] <= 0:
            continue
        closing = books.touching((item.entry for item in items), equity)  # a year's income moved to equity
        items = [item for item in items if item.entry not in closing]
        if items and net[key] > sum(item.amount for item in debits[key] if item.entry in closing):
            last = max(items, key=lambda item: item.day)
            subject = books.subject(last.party) or f"{last.account} · {last.day[:7]}"
            sighting = books.sighting("negative_revenue", subject, books.figure(items), **books.about(last))
            yield Fault(sighting=sighting, date=date.fromisoformat(last.day))


def unbilled_costs(books: Books) -> Iterator[Fault]:
    """A cost is passed on once the customer has been charged as much, on its day or later."""
    fees = {each.id for each in books.accounts.values() if each.use == "bank_fees"}
    costs = [i for i in books.items if i.party in books.customers and i.amount > 0 and i.account in books.costs]
    # With the customer's own account in the entry, it is a bad debt, a discount or the cost of a sale.
    own = [each.id for each in books.accounts.values() if each.use in ("receivable", "customer_credit")]
    given_up = books.touching((item.entry for item in costs), own)
    costs = [item for item in costs if item.entry not in given_up and item.account not in fees]
    customers = {item.party for item in costs}
    charges = [i for i in books.items if i.amount < 0 and i.party in customers and i.account not in books.suspense]
    charged: dict[int | None, int] = defaultdict(int)
    overdue = (books.until - TO_INVOICE).isoformat()
    for item in sorted((*costs, *charges), key=lambda item: (item.day, -item.amount), reverse=True):
        if item.amount <= charged[item.party]:
            charged[item.party] -= item.amount
        elif item.day <= overdue and item not in books.offset:
            yield books.on_line("unbilled_cost", item)
