"""A regular vendor's missing bill is accrued, and the accrual is released once the bill has come."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from functools import cache
from statistics import median_low

from engine.books.checks.suspect_lines import Books, Item
from engine.books.review.records import Fault
from engine.ledger.chart import standard
from engine.ledger.financial_statements import month_end, month_start
from engine.ledger.periods import month_of
from engine.ledger.records import ACCRUE, UNDO, Figure, Line, Rows

REGULAR = 4  # months in a row, each with one bill
STEADY = 0.25  # how far those bills may be from their median
ENDED = 3  # months without a bill, after which none is expected

Months = dict[str, list[Item]]


def missing_bills(books: Books) -> Iterator[Fault]:
    for vendor, months in billed(books).items():
        run: list[list[Item]] = []
        for month in sorted(months):
            run = [*run[1 - REGULAR :], months[month]] if len({item.entry for item in months[month]}) == 1 else []
            gap, name = _after(month)
            if name in months:
                continue
            bills, run = run, []
            if len(bills) < REGULAR or month_end(gap) > books.until or books.latest < gap:
                continue
            if (vendor, name) in books.foreign_months:
                continue
            sums = [_sum(bill) for bill in bills]
            usual = median_low(sums)
            if (
                all(abs(each - usual) <= STEADY * usual for each in sums)
                and accrual_key(vendor, gap) not in books.adjusted
                and not caught_up(books, months, gap, usual)
                and not has_ended(books, months, gap)
            ):
                yield _accruing(books, vendor, gap, bills[sums.index(usual)], bills)


def spent_adjustments(books: Books) -> Iterator[Fault]:
    """Accruals whose bill has come or never will, and reclassifications of entries that were reversed later."""
    accruals = {key: entry for key, entry in books.adjusted.items() if key.startswith(ACCRUE)}
    vendors = billed(books) if accruals else {}
    for key, entry in accruals.items():
        vendor, month = key.removeprefix(ACCRUE).split(":")
        gap, months = date.fromisoformat(f"{month}-01"), vendors.get(int(vendor), {})
        if came := caught_up(books, months, gap, -books.lines(entry)[-1].amount):
            yield from _undoing(books, entry, came, "billed", month)
        else:
            given_up = month_end(month_start(books.day_of(entry), ENDED))
            yield from _undoing(books, entry, given_up, "never_billed", month)
    for (source, _), entry in books.moved.items():
        reversal = books.reversed.get(source)
        if reversal and books.touching([reversal], [books.lines(entry)[1].account]):
            yield from _undoing(books, entry, books.day_of(reversal), "reversed", month_of(books.day_of(source)))


def accrual_key(vendor: int, gap: date) -> str:
    return f"{ACCRUE}{vendor}:{month_of(gap)}"


def billed(books: Books) -> dict[int, Months]:
    """Each vendor's costs by month, on whichever account."""
    vendors: dict[int, Months] = defaultdict(lambda: defaultdict(list))
    for item in books.items:
        if item.amount > 0 and item.party in books.vendors and item.account not in books.suspense:
            vendors[item.party][item.day[:7]].append(item)
    return vendors


def caught_up(books: Books, months: Months, gap: date, usual: int) -> date | None:
    """The day by which the vendor had billed for `gap` as well as for each month since."""
    total, until = 0, books.until.isoformat()
    for later in range(ENDED + 1):
        items = months.get(month_of(month_start(gap, later)), [])
        for item in sorted((item for item in items if item.day <= until), key=lambda item: item.day):
            total += item.amount
            if total >= (later + 0.5) * usual:
                return date.fromisoformat(item.day)
    return None


def has_ended(books: Books, months: Months, gap: date) -> bool:
    quiet = [month_start(gap, later) for later in range(ENDED)]
    over = month_end(quiet[-1]) <= books.until and quiet[-1] <= books.latest
    return over and not any(month_of(first) in months for first in quiet)


@cache
def _after(month: str) -> tuple[date, str]:
    first = month_start(date.fromisoformat(f"{month}-01"), 1)
    return first, month_of(first)


def _sum(items: list[Item]) -> int:
    return sum(item.amount for item in items)


def _accruing(books: Books, vendor: int, gap: date, usual: list[Item], bills: list[list[Item]]) -> Fault:
    """On the account that most of the vendor's last bills went to, since the usual one may itself be misposted."""
    placed = [item for bill in bills for item in bill if item.account in books.costs - books.uncategorised]
    accounts = {item.account for item in placed} or {standard("purchases")}
    account = max(sorted(accounts), key=lambda each: _sum([item for item in placed if item.account == each]))
    month, figure = month_of(gap), books.figure(usual)
    values = {"party": books.names[vendor], "month": month, "account": books.accounts[account].name}
    cost = Line(account=account, amount=figure.amount, party=vendor, memo=month)
    return Fault(
        sighting=books.sighting("missing_bill", books.subject(vendor, month), figure, **values),
        date=month_end(gap),
        action="accrue",
        key=accrual_key(vendor, gap),
        lines=(cost, cost.but(account=standard("accrued"), amount=-cost.amount)),
    )


def _undoing(books: Books, entry: int, day: date, cause: str, month: str) -> Iterator[Fault]:
    if entry in books.reversed or f"{UNDO}{entry}" in books.adjusted:
        return
    lines = books.lines(entry)
    rows = Rows(currency=books.currency, entries=(entry,), accounts=(lines[0].account,))
    figure, party = Figure(amount=abs(lines[0].amount), rows=rows), books.names.get(lines[0].party or 0, "")
    subject = books.subject(lines[0].party, f"#{entry}")
    yield Fault(
        sighting=books.sighting("spent_adjustment", subject, figure, party=party, cause=cause, month=month),
        date=max(day, books.day_of(entry)),
        action="release",
        key=f"{UNDO}{entry}",
        lines=tuple(line.but(amount=-line.amount) for line in lines),
    )
