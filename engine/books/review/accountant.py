"""The accountant: the ledger's faults, and for each that is gone, what has put it right."""

from collections.abc import Callable
from datetime import date

from engine.base import today
from engine.books.checks import accruals, examine
from engine.books.checks.suspect_lines import Books
from engine.books.checks.unmatched import WAITING
from engine.books.review.facts import Facts
from engine.books.review.materiality import year_before
from engine.books.review.records import NOT_YET, Evidence, Judgement, Sighting
from engine.ledger.records import UNDO
from engine.payments import queries
from engine.payments.data import PaymentState


def judge(facts: Facts) -> Judgement:
    """Only the last year's faults open a finding, but an open one is seen for as long as it lasts."""
    books = Books(facts.financials, facts.as_of, facts.materiality)
    watched = {(each.sighting.kind, each.sighting.subject): each for each in facts.owned("accountant")}
    since, sightings = year_before(facts.as_of), []
    for fault in examine(books):
        if watched.pop((fault.sighting.kind, fault.sighting.subject), None) or since <= fault.date:
            sightings.append(fault.sighting)
    # A review of an earlier day sees less, which proves nothing. But today may undo a day that is still to come.
    gone = {key: each for key, each in watched.items() if each.last_seen <= facts.as_of or facts.as_of == today()}
    ahead = {each.last_seen for each in gone.values() if each.last_seen > facts.as_of}
    early = {
        (fault.sighting.kind, fault.sighting.subject)
        for day in ahead
        for fault in examine(Books(facts.financials, day, facts.materiality))
    }
    proofs = {
        key: proof
        for key, each in gone.items()
        if (proof := NOT_YET if key in early else _PROOFS[each.sighting.kind](books, each.sighting))
    }
    return facts.judgement("accountant", sightings, proofs)


def _by(code: str, *entries: int | None) -> Evidence | None:
    known = tuple(dict.fromkeys(entry for entry in entries if entry))
    return Evidence(code=code, entries=known) if known else None


def _entries(sighting: Sighting, figure: str = "amount") -> tuple[int, ...]:
    return sighting.figures[figure].rows.entries or ()


def _duplicate(books: Books, sighting: Sighting) -> Evidence | None:
    entries, amount = _entries(sighting, "both"), sighting.figures["amount"].amount
    vendors, since = (
        {line.party for entry in entries for line in books.lines(entry)},
        str(sighting.values["first_date"]),
    )
    credits = (i.entry for i in books.vendor_credits if i.amount == -amount and i.party in vendors and i.day >= since)
    return (
        _by("entry_reversed", *map(books.reversed.get, entries))
        or _by("vendor_credited", *credits)
        or _by("standing_order", *_equal_bills(books, vendors, amount, entries))
    )


def _equal_bills(books: Books, vendors: set[int | None], amount: int, besides: tuple[int, ...]) -> list[int]:
    """Later bills that have made a habit of the sum."""
    equal = [i.entry for i in books.items if i.amount == amount and i.party in vendors and i.entry > max(besides)]
    return equal[-2:]


def _twice(books: Books, sighting: Sighting) -> Evidence | None:
    """The payment was reversed, or something else has since been set against the document."""
    (document,) = sighting.figures["amount"].rows.documents or ()
    query = "SELECT DISTINCT entry FROM lines WHERE document = ? ORDER BY entry"
    later = books.ledger.store.column(query, document)[1:]
    return _by("entry_reversed", books.reversed.get(int(sighting.values["entry"]))) or _by("offset", *later[:_NAMED])


def _line(books: Books, sighting: Sighting) -> Evidence | None:
    entry, position = map(int, str(sighting.values["line"]).split("."))
    if proof := _by("entry_reversed", books.reversed.get(entry)) or _by("adjusted", books.moved.get((entry, position))):
        return proof
    if not (item := books.at.get((entry, position))):
        return None
    if proof := _by("offset", books.offset.get(item)):
        return proof
    if sighting.kind == "unbilled_cost":
        charges = [i.entry for i in books.items if i.party == item.party and i.amount < 0 and i.day >= item.day]
        return _by("passed_on", *charges[:_NAMED])
    if sighting.kind == "misposted":
        alike = [
            i.entry for i in books.items if i.party == item.party and i.entry > entry and i.account == item.account
        ]
        return _by("new_habit", *alike[:_NAMED]) if sighting.values["cause"] == "unusual" else None
    if item in books.uncleared({item.account}):
        return None
    later = [i.entry for i in books.items if i.account == item.account and i.amount * item.amount < 0]
    return _by("account_cleared", *later[-_NAMED:])


def _negative(books: Books, sighting: Sighting) -> Evidence | None:
    entries, rows = _entries(sighting), sighting.figures["amount"].rows
    undone = [books.reversed.get(entry) for entry in entries]
    if all(undone):
        return _by("entry_reversed", *undone)
    accounts = books.sales if rows.party else set(rows.accounts or ())
    credits = [
        item.entry
        for item in books.items
        if item.amount < 0 and item.account in accounts and rows.party in (None, item.party)
    ]
    return _by("revenue_restored", *undone, *sorted(entry for entry in credits if entry > min(entries))[-_NAMED:])


def _missing(books: Books, sighting: Sighting) -> Evidence | None:
    vendor, month = sighting.figures["amount"].rows.party or 0, str(sighting.values["month"])
    gap = date.fromisoformat(f"{month}-01")
    if proof := _by("adjusted", books.adjusted.get(accruals.accrual_key(vendor, gap))):
        return proof
    months = accruals.billed(books).get(vendor, {})
    came = accruals.caught_up(books, months, gap, sighting.figures["amount"].amount)
    if came or month in months:
        return _by("bill_came", *(item.entry for item in months[came.isoformat()[:7] if came else month]))
    if (vendor, month) in books.foreign_months:
        return Evidence(code="billed_abroad")
    if accruals.has_ended(books, months, gap):
        return Evidence(code="vendor_ended", values={"count": accruals.ENDED})
    return None


def _spent(books: Books, sighting: Sighting) -> Evidence | None:
    (entry,) = _entries(sighting)
    return _by("adjusted", books.adjusted.get(f"{UNDO}{entry}"), books.reversed.get(entry))


def _statement(books: Books, sighting: Sighting) -> Evidence | None:
    """The month's lines must be there or taken back, and none of them waiting in this way."""
    states = [*queries.of_month(books.ledger.store, sighting.subject).values()]
    count, taken_back = len(states), states.count(PaymentState.TAKEN_BACK)
    if not count or any(state in WAITING[sighting.kind] for state in states):
        return None
    if taken_back == count:
        return Evidence(code="lines_taken_back", values={"count": count})
    code = "lines_decided" if sighting.kind == "unmatched_payment" else "lines_posted"
    return Evidence(code=code, values={"count": count - taken_back})


_NAMED = 5  # entries in one piece of evidence
_PROOFS: dict[str, Callable[[Books, Sighting], Evidence | None]] = {
    "duplicate_bill": _duplicate,
    "negative_revenue": _negative,
    "missing_bill": _missing,
    "spent_adjustment": _spent,
    "booked_twice": _twice,
    **dict.fromkeys(("uncategorised", "misposted", "unbilled_cost", "suspense_balance"), _line),
    **dict.fromkeys(WAITING, _statement),
}
KINDS = frozenset(_PROOFS)
