"""Bills that were entered twice."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import pairwise
from operator import countOf
from statistics import median
from typing import NamedTuple

from engine.books.checks.suspect_lines import Books
from engine.books.review.records import Fault
from engine.ledger.invoices import entry_key
from engine.ledger.journal import reversal_key
from engine.ledger.names import fold
from engine.ledger.paid_directly import paid_directly
from engine.ledger.records import Figure, Line, Rows, netted
from engine.payments.matching.names import latin, read_name

RESPELT_DAYS = 90
RENUMBERED_DAYS = 5
HABIT, HABIT_DAYS = 4, 10  # so many equal bills, typically this close, are a standing order
FLAT_FEE = 3  # so many close pairs show a price for each job
COMPARED = 8  # earlier bills of the same sum, so that a vendor who bills all day stays linear
_UNTELLING = re.compile("[^1-9]")


class Bill(NamedTuple):
    id: int
    party: int
    number: str
    day: date
    amount: int
    memo: str
    digits: str  # without zeros, which is all that two spellings of a number surely share
    customers: set[int] | None  # for whom it was bought


def duplicate_bills(books: Books) -> Iterator[Fault]:
    for first, second, spare in _twins(books):
        earlier, later = _entry(books, first), _entry(books, second)
        lines = _undoing(books, spare) if spare else []
        rows = Rows(currency=books.currency, entries=(later,), documents=(second.id,))
        both = Rows(currency=books.currency, entries=(earlier, later), documents=(first.id, second.id))
        sighting = books.sighting(
            "duplicate_bill",
            books.subject(second.party, second.number, f"#{later}"),
            Figure(amount=second.amount, rows=rows),
            both=Figure(amount=2 * second.amount, rows=both),
            party=books.names[second.party],
            number=second.number,
            date=second.day.isoformat(),
            first=first.number,
            first_date=first.day.isoformat(),
            spare=spare.number if spare else "",
            cause="in_journal" if spare and not lines else "",
        )
        fault = Fault(sighting=sighting, date=second.day)
        if spare and lines:
            key = reversal_key(entry_key(spare.id))
            fault = fault.but(action="reverse", key=key, lines=tuple(lines), reverses=_entry(books, spare))
        yield fault


def _twins(books: Books) -> Iterator[tuple[Bill, Bill, Bill | None]]:
    """The first, the second, and the one that nothing has been paid on, if any."""
    credited: dict[tuple[int | None, int], list[str]] = defaultdict(list)
    for item in books.vendor_credits:
        credited[item.party, -item.amount].append(item.day)
    for (_, amount), bills in _equal_bills(books).items():
        gaps = [(later.day - earlier.day).days for earlier, later in pairwise(bills)]
        weekly = len(bills) >= HABIT and median(gaps) <= HABIT_DAYS
        habit = weekly or sum(gap <= RENUMBERED_DAYS for gap in gaps) >= FLAT_FEE
        if (habit or min(gaps) > RENUMBERED_DAYS) and len({bill.digits for bill in bills}) == len(bills):
            continue
        kept: list[Bill] = []
        late = _catching_up(bills)
        for bill in bills:
            first = next(
                (each for each in kept[: -COMPARED - 1 : -1] if _repeats(each, bill, habit or bill.id in late)),
                None,
            )
            if not first:
                kept.append(bill)
            elif (days := credited.get((bill.party, amount))) and days[-1] >= first.day.isoformat():
                days.pop()  # the vendor has credited or refunded it
            else:
                spare = next((each for each in (bill, first) if _is_unpaid(books, each)), None)
                yield first, bill, spare
                if spare is first:
                    kept[kept.index(first, max(0, len(kept) - COMPARED))] = bill


def _catching_up(bills: list[Bill]) -> set[int]:
    """Those of a monthly run that make up for a month with none: the late bill often comes with the next."""
    months = [bill.day.year * 12 + bill.day.month for bill in bills]
    late, owed = set(), 0
    for n in range(1, len(bills)):
        if step := months[n] - months[n - 1]:
            owed = step - 1 if n > 1 and months[n - 1] - months[n - 2] == 1 else 0
        elif owed:
            late.add(bills[n].id)
            owed -= 1
    return late


def respelt(one: str, other: str) -> bool:
    """INV-0042 is inv 42, 42 and 42/copy. It is not CN-42, and 42-A is not 42-B."""
    (digits, letters), (other_digits, other_letters) = _parts(one), _parts(other)
    if not digits:
        return not other_digits and letters == other_letters
    return not digits.isdisjoint(other_digits) and (letters in other_letters or other_letters in letters)


def _parts(number: str) -> tuple[set[str], str]:
    """The ways to read its digits, and its letters."""
    plain = latin(number.replace("№", "")).casefold()
    runs = re.findall("[0-9]+", plain)
    readings = {"".join(runs), "-".join(run.lstrip("0") or "0" for run in runs)}
    return readings - {""}, "".join(filter(str.isalpha, plain))


def _equal_bills(books: Books) -> dict[tuple[object, int], list[Bill]]:
    """By vendor and sum, in order of date. "Acme" and "Acme, Inc." are one vendor here."""
    customers = defaultdict(set)
    for item in books.items:
        if item.party in books.customers and item.amount > 0:
            customers[item.entry].add(item.party)
    bought = {document: customers[entry] for document, entry in _raised(books, customers).items()}
    cancelled = _raised(books, books.reversed)
    vendors = {party: read_name(books.names[party]).words or party for party in books.vendors}
    query = "SELECT date, id, party, number, amount, memo FROM documents WHERE kind = 'bill' AND currency = ?"
    groups = defaultdict(list)
    for row in books.db.execute(f"{query} AND amount > 0", [books.currency]):
        if row[1] not in cancelled:
            groups[vendors[row[2]], row[4]].append(row)
    return {
        key: [
            Bill(n, party, number, date.fromisoformat(day), amount, memo, _UNTELLING.sub("", number), bought.get(n))
            for day, n, party, number, amount, memo in sorted(rows)
        ]
        for key, rows in groups.items()
        if len(rows) > 1
    }


def _raised(books: Books, entries: Iterable[int]) -> dict[int, int]:
    """The documents that these entries raise, each with its entry."""
    query = (
        "SELECT document, entry FROM lines WHERE entry IN (SELECT value FROM json_each(?))"
        " AND entry = (SELECT min(entry) FROM lines AS own WHERE own.document = lines.document)"
    )
    return dict(books.db.execute(query, [json.dumps(list(entries))]))


def _entry(books: Books, bill: Bill) -> int:
    return int(books.db.execute("SELECT min(entry) FROM lines WHERE document = ?", [bill.id]).fetchone()[0])


def _repeats(first: Bill, second: Bill, habit: bool) -> bool:
    days = (second.day - first.day).days
    if days > RESPELT_DAYS:
        return False
    if first.digits == second.digits and respelt(first.number, second.number):
        return True
    if habit or days > RENUMBERED_DAYS or (first.memo and second.memo and fold(first.memo) != fold(second.memo)):
        return False
    return first.customers == second.customers


def _is_unpaid(books: Books, bill: Bill) -> bool:
    """A match that waits to be posted counts as a payment."""
    query = (
        "SELECT (SELECT sum(amount) FROM lines WHERE document = :id) = -:amount"
        " AND NOT EXISTS (SELECT 1 FROM payment_shares WHERE document = :id)"
    )
    return bool(books.db.execute(query, {"id": bill.id, "amount": bill.amount}).fetchone()[0])


def _undoing(books: Books, bill: Bill) -> list[Line]:
    """Nothing where a journal books the bill together with other business, whose lines cannot be told from its own.

    A line that an adjustment has moved is taken back from where it is now, and so is a correction of its tax.
    """
    own, *journal = books.booking(_entry(books, bill))
    if journal and countOf(books.in_journal.values(), journal[0]) > 1:
        return []
    corrections, lines = books.corrections.get(own, []), []
    positions: dict[tuple[int, str, int | None], int] = {}
    for entry in (own, *journal, *corrections):
        for position, line in enumerate(books.lines(entry)):
            place = entry, positions.setdefault((entry, line.account, line.party), position)
            whole = own, positions.get((own, line.account, line.party), -1)
            if entry in corrections and whole in books.moved and books.is_within(entry, whole):
                place = whole
            account = books.lines(books.moved[place])[0].account if place in books.moved else line.account
            lines.append(line.but(amount=-line.amount, account=account))
    if journal or corrections:
        lines = netted(lines)
    debts = [line for line in lines if books.accounts[line.account].use in ("payable", "receivable", "bank")]
    return lines if all(line.document == bill.id for line in debts) else []


def booked_twice(books: Books) -> Iterator[Fault]:
    """No entry is proposed: the payment must go back for review, to be matched to its document."""
    for each in paid_directly(books.ledger.store):
        (booked,) = books.ledger.read([entry_key(each.document)]).values()
        rows = Rows(currency=booked.entry.currency, entries=(each.booking,), documents=(each.document,))
        figure, about = Figure(amount=abs(booked.entry.lines[0].amount), rows=rows), f"{each.party} · {each.number}"
        values = {"party": each.party, "number": each.number, "date": each.paid.isoformat()}
        sighting = books.sighting("booked_twice", about, figure, entry=str(each.payment), **values)
        yield Fault(sighting=sighting, date=each.day)
