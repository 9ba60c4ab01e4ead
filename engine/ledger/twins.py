"""Twins: a statement's line and a journal's line on a bank account that are one movement of money."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from engine.base import InputError
from engine.ledger.bank_accounts import BankAccounts
from engine.ledger.journal import Ledger
from engine.ledger.records import NOT_REVERSED, Entry
from engine.store import Store
from engine.store.connection import AMONG

DAYS = 5  # between a journal's day and the bank's: a weekend with a holiday at each end
FAR = 35  # where a person says that they are the same
LEFT_OUT, MOVED = "twin:", "bank:"  # before a key: what a journal left out; a move to another bank account
_LATEST = 500  # a journal's lines that are tried as totals
_TRIED = 40  # equal sums of one day that each is compared with
_COMMON = frozenset(
    """ltd limited llc llp inc plc gmbh corp company the and payment transfer sepa bank ооо зао пао оао общество
    ограниченной ответственностью индивидуальный предприниматель""".split()  # noqa: SIM905
)
_STANDS = f"reverses IS NULL AND {NOT_REVERSED}"
_FREE = "NOT EXISTS (SELECT 1 FROM bank_lines WHERE entry = lines.entry AND position = lines.position)"
# The ledger's lines on bank accounts that stand, and that no statement's line has.
LOOSE = (
    "FROM lines CROSS JOIN entries ON entries.id = entry"
    " WHERE lines.currency IN (SELECT currency FROM bank_statements)"
    " AND account IN (SELECT id FROM ledger_accounts WHERE use = 'bank') AND lines.date BETWEEN ? AND ?"
    f" AND amount {AMONG} AND {_FREE} AND original_currency IS NULL AND {_STANDS}"
)
_ABOUT = "FROM lines AS other {} WHERE other.entry = lines.entry"
_JOURNAL = (
    "SELECT entry, position, account, lines.currency, amount, lines.date,"
    f" (SELECT coalesce(group_concat(DISTINCT name), '') {_ABOUT.format('JOIN parties ON parties.id = party')}),"
    f" entries.memo || ' ' || (SELECT group_concat(memo, ' ') {_ABOUT.format('')}),"
    f" (SELECT max(type = 'equity') {_ABOUT.format('JOIN ledger_accounts AS its ON its.id = account')})"
    f" {LOOSE} AND kind NOT IN ('payment', 'opening') AND key NOT GLOB '{MOVED}*'"
)
_LINES = "SELECT payment, statement, account, amount, date, standing, other, apart, state, told FROM bank_lines_told"


@dataclass(slots=True, eq=False)
class Side:
    """One of two that may be twins."""

    key: Any
    account: str
    currency: str
    amount: int
    date: date
    name: str = ""
    text: str = ""
    may_open: bool = False  # it stands against equity, as an opening balance does


@dataclass(slots=True, eq=False)
class BankLine(Side):
    """A statement's. Its key is its payment's number."""

    standing: str = ""
    other: int | None = None
    apart: bool = False
    state: str = ""
    number: str = ""  # the counterparty's account
    match: Any = None  # as JSON has it


class Twin(NamedTuple):
    payment: int
    entry: Entry  # whose first line is the bank's


Fit = Callable[[Any, Any], bool]


def pairs(ones: Iterable[Side], others: Iterable[Side], days: int, fits: Sequence[Fit]) -> list[tuple[Any, Any]]:
    """Equal sums at most `days` apart, each used once. All pairs that one of `fits` accepts come before the next's."""
    sums: dict[tuple[str, int], tuple[list[Side], list[Side]]] = defaultdict(lambda: ([], []))
    for place, sides in enumerate((ones, others)):
        for each in sides:
            sums[each.currency, each.amount][place].append(each)
    # Equal names go first and apart, since a thousand payers may pay one price on one day.
    rounds: list[tuple[Fit, Callable[[Side], Hashable]]] = [(fits[0], lambda side: words(side.name) or side)]
    rounds += [(fit, lambda _: None) for fit in fits]
    nearest, earliest = [sorted({-n, n}) for n in range(days + 1)], [list(range(-days, days + 1))]
    found: list[tuple[Side, Side]] = []
    for left, right in sums.values():
        for fit, group in rounds:
            if left and right:
                made = _take(left, right, nearest, fit, group)
                if len(made) < min(len(left), len(right)):  # the nearest may leave both ends of a series alone
                    made = max(made, _take(left, right, earliest, fit, group), key=len)
                taken = {side for pair in made for side in pair}
                left, right = ([each for each in sides if each not in taken] for sides in (left, right))
                found += made
    return found


def _take(
    ones: list[Side], others: list[Side], steps: list[list[int]], fit: Fit, group: Callable[[Side], Hashable]
) -> list[tuple[Side, Side]]:
    free: dict[tuple[Hashable, int], list[Side]] = defaultdict(list)
    for each in reversed(others):
        free[group(each), each.date.toordinal()].append(each)
    made: dict[Side, Side] = {}
    ordered = [(each, group(each), each.date.toordinal()) for each in sorted(ones, key=lambda each: each.date)]
    for offsets in steps:
        for one, kind, day in ordered:
            for offset in offsets:
                if one not in made and (near := free.get((kind, day + offset))):
                    tried = range(len(near) - 1, max(len(near) - _TRIED, 0) - 1, -1)
                    if (at := next((at for at in tried if fit(one, near[at])), None)) is not None:
                        made[one] = near.pop(at)
    return list(made.items())


@lru_cache(maxsize=65536)
def words(text: str) -> frozenset[str]:
    """Only their beginnings, since banks cut names and Russian declines them."""
    found = re.findall(r"[^\W\d_]{3,}", text.casefold().replace("ё", "е"))
    return frozenset(word[:4] for word in found if word not in _COMMON)


def _named_in(one: Side, other: Side) -> tuple[int, int]:
    """How many words of one's name the other has, and how many it lacks."""
    own, theirs = words(one.name), words(other.name) | words(other.text)
    return len(own & theirs), len(own - theirs)


class Twins:
    """Nothing here writes."""

    def __init__(self, ledger: Ledger, accounts: BankAccounts | None = None) -> None:
        self._ledger, self._store = ledger, ledger.store
        self._accounts = accounts or BankAccounts(ledger.store)

    def among(self, lines: Iterable[Side], journal: Iterable[Side]) -> list[tuple[Any, Any]]:
        """Those that need no person's word: near in days, and with no names that differ."""
        return pairs(lines, journal, DAYS, (self._agree, self._may_agree))

    def near(self, lines: Iterable[Side], journal: Iterable[Side]) -> list[tuple[Any, Any]]:
        """Also those whose names differ."""
        return pairs(lines, journal, DAYS, (self._agree, self._may_agree, self._near))

    def likely(self, lines: Iterable[Side], journal: Iterable[Side]) -> list[tuple[Any, Any]]:
        """Those that a person may call the same."""
        return pairs(lines, journal, FAR, (self._agree, self._near, self._unnamed))

    def lines(self, where: str, *values: object) -> list[BankLine]:
        """A posted one is on the account that it was posted to."""
        found, sources = [], self._accounts.sources
        for payment, statement, account, amount, day, *more, texts in self._store.db.execute(
            f"{_LINES} WHERE {where}", values
        ):
            (name, text, number, match), source = json.loads(texts), sources[statement]
            head = payment, account or source.account, source.currency, amount, date.fromisoformat(day), name, text
            found.append(BankLine(*head, False, more[0], more[1], bool(more[2]), more[3], number, match))
        return found

    def journal(self, amounts: Iterable[int], since: date, until: date) -> list[Side]:
        """Its lines that no statement's line has, each by its entry and place."""
        rows = self._store.db.execute(_JOURNAL, [*days_around(since, until), json.dumps([*amounts])])
        return self._after_opening(
            [
                Side((entry, place), account, currency, amount, date.fromisoformat(day), name, text, bool(equity))
                for entry, place, account, currency, amount, day, name, text, equity in rows
            ]
        )

    def unheld(self, since: date, until: date) -> list[Side]:
        """The latest of `journal` near these days, whatever their sums."""
        days = since - timedelta(DAYS), until + timedelta(DAYS)
        query = f"SELECT amount {LOOSE.replace(f'amount {AMONG}', 'amount')} AND kind NOT IN ('payment', 'opening')"
        amounts = self._store.column(f"{query} ORDER BY lines.date DESC LIMIT ?", *map(str, days), _LATEST)
        found = self.journal({*amounts}, since, until) if amounts else []
        return sorted((each for each in found if days[0] <= each.date <= days[1]), key=lambda e: e.date)[-_LATEST:]

    def posted(self, amounts: Iterable[int]) -> list[BankLine]:
        """The posted payments that no journal has been found to hold."""
        where = f"standing = 'posted' AND amount {AMONG} AND payment NOT IN (SELECT payment FROM journal_twins)"
        return self.lines(where, json.dumps([*amounts]))

    def of(self, journal: Sequence[Side]) -> dict[Any, Twin]:
        """By their keys, for those of these new lines that a posted payment has booked."""
        found = self.among(self.posted({each.amount for each in journal}), self._after_opening(journal, new=True))
        query = f"SELECT payment, key FROM bank_lines CROSS JOIN entries ON id = entry WHERE payment {AMONG}"
        keys = dict(self._store.db.execute(query, [json.dumps([line.key for line, _ in found])]))
        posted = self._ledger.read(list(keys.values()))
        return {side.key: Twin(line.key, posted[keys[line.key]].entry) for line, side in found}

    def expect_unposted(self, entry: Entry) -> None:
        """Refuses an entry that is typed by hand, if a posted payment has booked its movement."""
        names = self._ledger.parties.names()
        name = " ".join(dict.fromkeys(names[line.party] for line in entry.lines if line.party))
        query = f"SELECT 1 FROM ledger_accounts WHERE type = 'equity' AND id {AMONG}"
        opens = bool(self._store.value(query, json.dumps([line.account for line in entry.lines])))
        sides = [
            Side(place, line.account, entry.currency, line.amount, entry.date, name, entry.memo, opens)
            for place, line in enumerate(entry.lines)
            if line.account in self._accounts.banks
        ]
        if twin := next(iter(self.of(sides).values()), None):
            raise InputError(
                "Payment {case} of {day} has booked this sum on the bank account already. To move it, leave the bank"
                " account out of the entry. If this is a second payment, book it from its own line of the statement.",
                case=f"P-{twin.payment}",
                day=twin.entry.date,
            )

    def _after_opening(self, journal: Sequence[Side], new: bool = False) -> list[Side]:
        """Where the books agree with the bank's first balance, no earlier entry can be on a statement."""
        floors: dict[tuple[str, str], date] = {}
        first = (
            f"SELECT day, amount FROM bank_balances WHERE statement {AMONG}"
            f" AND day < (SELECT min(date) FROM bank_lines WHERE statement {AMONG}) ORDER BY day DESC"
        )
        held = (
            "SELECT coalesce(sum(amount), 0) FROM lines WHERE account = ? AND currency = ?"
            " AND date <= ? AND original_currency IS NULL"
        )
        for key in {(each.account, each.currency) for each in journal}:
            ids = json.dumps(
                [each.id for each in self._accounts.sources.values() if (each.account, each.currency) == key]
            )
            if opening := self._store.db.execute(first, [ids, ids]).fetchone():
                day = date.fromisoformat(opening[0])
                coming = sum(e.amount for e in journal if new and (e.account, e.currency) == key and e.date <= day)
                floors |= {key: day} if self._store.value(held, *key, opening[0]) + coming == opening[1] else {}
        return [each for each in journal if each.date > floors.get((each.account, each.currency), date.min)]

    def _agree(self, line: Side, booked: Side) -> bool:
        named = (_named_in(line, booked), _named_in(booked, line))
        return any(has and not lacks for has, lacks in named) and self._accounts.may_be_one(
            line.account, booked.account
        )

    def _may_agree(self, line: Side, booked: Side) -> bool:
        if line.account != booked.account or booked.may_open:
            is_near = line.date == booked.date and self._accounts.may_be_one(line.account, booked.account)
            return is_near and not differ(line, booked)
        return not differ(line, booked)

    def _near(self, line: Side, booked: Side) -> bool:
        return line.account == booked.account and abs((line.date - booked.date).days) <= DAYS and not booked.may_open

    def _unnamed(self, line: Side, booked: Side) -> bool:
        return line.account == booked.account and not (booked.may_open or differ(line, booked))


def differ(one: Side, other: Side) -> bool:
    """Names in two alphabets tell nothing."""
    names = words(one.name), words(other.name)
    alike = all(names) and len({min(name).isascii() for name in names}) == 1
    return alike and not (_named_in(one, other)[0] or _named_in(other, one)[0])


def days_around(since: date, until: date) -> list[str]:
    return [(since - timedelta(FAR)).isoformat(), (until + timedelta(FAR)).isoformat()]


def left_out(store: Store, where: str, *values: object) -> list[tuple[int, bool, Entry]]:
    """What journals left out for payments and is not posted, with the payment and whether the rest moved it."""
    query = f"SELECT payment, moved, left_out FROM journal_twins WHERE key NOT IN (SELECT key FROM entries) AND {where}"
    return [(n, bool(moved), Entry.model_validate_json(text)) for n, moved, text in store.db.execute(query, values)]
