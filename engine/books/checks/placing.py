"""Lines on no account in particular, or on the wrong one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import attrgetter

from engine.books.checks.suspect_lines import Books, Item
from engine.books.review.records import Fault
from engine.ledger.records import RECLASSIFY, Line

ALWAYS = 2  # lines on a party's only account, before an uncategorised one is sent there
USUAL, SHARE = 5, 0.8  # lines on one account, and their share of the party's, before another account is odd
ODD = 2  # more lines than this on the other account are a second habit
ALIKE = 0.25  # and so are two whose sums lie further than this from the usual ones

Habits = dict[int | None, Counter[str]]


def uncategorised(books: Books) -> Iterator[Fault]:
    items = books.uncleared(books.uncategorised)
    habits = _habits(books) if items else {}
    for item in items:
        yield _moving(books, "uncategorised", item, _home(habits[item.party]))


def misposted(books: Books) -> Iterator[Fault]:
    habits, costs = _habits(books), books.costs - books.uncategorised
    # A cost that is passed on may be credited to its own account.
    passed_on = {(i.party, i.account) for i in books.items if i.amount > 0 and i.party in books.customers}
    usual = {party: _usual(counts) for party, counts in habits.items()}
    sums = _usual_sums(books, usual)
    for item in books.standing:
        account, party = item.account, item.party
        if party in books.vendors:
            if account in books.sales and item.amount > 0:
                yield _moving(books, "misposted", item, _home(habits[party]), "cost_as_income")
            elif (
                (home := usual.get(party))
                and account != home
                and 0 < habits[party][account] <= ODD
                and (habits[party][account] == 1 or item.amount in sums.get(party, ()))
                and not books.touching([item.entry], [home])  # a bill split on purpose
            ):
                yield _moving(books, "misposted", item, home, "unusual")
        elif (
            party
            and item.amount < 0
            and account in costs
            and (party, account) not in passed_on
            and not books.touching([item.entry], books.sales)
        ):
            yield _moving(
                books, "misposted", item, _home(habits[party]) or books.ledger.chart.usual("sales"), "income_as_cost"
            )


def _habits(books: Books) -> Habits:
    """How often each vendor's costs, and each customer's sales, went to each account."""
    fees = {each.id for each in books.accounts.values() if each.use == "bank_fees"}
    costs = books.costs - books.uncategorised - fees
    habits: Habits = defaultdict(Counter)
    for (party, account), count in Counter(map(attrgetter("party", "account"), books.standing)).items():
        if party and account in (costs if party in books.vendors else books.sales):
            habits[party][account] = count
    return habits


def _usual(counts: Counter[str]) -> str:
    account, count = max(counts.items(), key=lambda pair: pair[1], default=("", 0))
    return account if count >= USUAL and count >= SHARE * counts.total() else ""


def _usual_sums(books: Books, usual: dict[int | None, str]) -> dict[int | None, range]:
    """The sums that look like one of a party's costs on its usual account."""
    sums = defaultdict(list)
    for item in books.standing:
        if item.amount > 0 and usual.get(item.party) == item.account:
            sums[item.party].append(item.amount)
    return {party: range(int(min(each) * (1 - ALIKE)), int(max(each) * (1 + ALIKE))) for party, each in sums.items()}


def _home(counts: Counter[str]) -> str:
    return next(iter(counts)) if len(counts) == 1 and counts.total() >= ALWAYS else _usual(counts)


def _moving(books: Books, kind: str, item: Item, home: str, cause: str = "") -> Fault:
    """With no `home` there is no action, and only the line that takes the item off its account."""
    fault = books.on_line(kind, item, cause=cause, home=books.accounts[home].name if home else "")
    off = Line(account=item.account, amount=-item.amount, party=item.party, memo=str(fault.sighting.values["what"]))
    fault = fault.but(key=RECLASSIFY + item.name, lines=(off,))
    return fault.but(action="reclassify", lines=(off.but(account=home, amount=item.amount), off)) if home else fault
