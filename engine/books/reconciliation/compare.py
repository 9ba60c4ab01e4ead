"""Each bank account's balance by the bank and by the books, and what lies between them. Nothing here writes."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple, get_args

from engine.base import today
from engine.books.reconciliation.coverage import REPEATS, Coverage
from engine.books.reconciliation.records import LISTED, Cause, CauseKind, Gap, Item, Reconciliation, TypedBalance
from engine.formats.bank.statement import DAY
from engine.ledger.bank_accounts import BANK, BankAccounts, Source, is_at_a_bank, same_number
from engine.ledger.financial_statements import FinancialStatements
from engine.ledger.twins import MOVED
from engine.payments.queries import case_id
from engine.payments.transfers import TRANSIT
from engine.store import Store

_OURS = "statement IN (SELECT value FROM json_each(:ours))"
_HERE = "lines.currency = :currency AND lines.account = :account AND lines.date <= :day"
_BOOKED_HERE = (
    "account = :account AND booked <= :day"
    " AND +statement IN (SELECT id FROM bank_statements WHERE currency = :currency)"
)
# Statement lines that the books of this account and day do not have, and the other way round.
_LINES = f"""
    SELECT CASE WHEN standing = 'aside' THEN 'set_aside' WHEN entry IS NULL THEN 'unposted'
        WHEN booked <= :day THEN 'wrong_account' WHEN other THEN 'in_transit' ELSE 'other_day' END,
        date, amount, payment, entry
    FROM bank_lines WHERE {_OURS} AND date <= :day AND (entry IS NULL OR booked > :day OR account != :account)
        AND payment NOT IN ({REPEATS})
    UNION ALL
    SELECT CASE WHEN date <= :day THEN 'wrong_account' WHEN other THEN 'in_transit' ELSE 'other_day' END,
        booked, -amount, payment, entry
    FROM bank_lines WHERE {_BOOKED_HERE} AND (date > :day OR NOT {_OURS})
"""
_ENTRIES = f"""
    SELECT lines.date, -amount, entry, kind, key, position,
        reverses > 0 AND NOT EXISTS (SELECT 1 FROM bank_lines WHERE bank_lines.entry = reverses),
        (SELECT date FROM entries AS undone WHERE undone.reverses = entries.id)
    FROM lines INDEXED BY lines_by_account CROSS JOIN entries ON entries.id = entry
    WHERE {_HERE} AND lines.date >= :start
        AND NOT EXISTS (SELECT 1 FROM bank_lines WHERE entry = lines.entry AND position = lines.position)
        AND kind != 'translation' AND (reverses IS NULL OR original_currency IS NULL)
"""
_LINKED = f"SELECT coalesce(sum(amount), 0) FROM bank_lines WHERE {_BOOKED_HERE}"
_TYPED = "SELECT account, currency, day, amount, typed_by FROM typed_balances ORDER BY day"
_OF_EQUITY = "SELECT 1 FROM lines JOIN ledger_accounts ON id = account WHERE entry = ? AND type = 'equity'"
_PAID_FOR = "SELECT told FROM bank_lines_told WHERE payment = ?"
_BOOKED_FOR = (
    "SELECT name FROM lines JOIN parties ON id = party WHERE entry = ?1 UNION ALL"
    " SELECT memo FROM entries WHERE id = ?1"
)
_BOOKS = (
    "SELECT currency, account, sum(amount) FROM lines WHERE currency IN (SELECT currency FROM entries)"
    " AND account IN (SELECT id FROM ledger_accounts WHERE use = 'bank') AND date <= ?1 GROUP BY 1, 2 UNION ALL"
    " SELECT currency, account, -sum(amount) FROM lines INDEXED BY lines_by_original"
    " WHERE original_currency IS NOT NULL AND account IN (SELECT id FROM ledger_accounts WHERE use = 'bank')"
    " AND date <= ?1 GROUP BY 1, 2"
)


class _Part(NamedTuple):
    """Of the difference."""

    date: str
    amount: int
    payment: int | None = None
    entry: int | None = None


def reconcile(financials: FinancialStatements, day: date) -> list[Reconciliation]:
    """One for each bank account and currency that has money or statements by the end of this day."""
    store, accounts, day = financials.store, BankAccounts(financials.store), min(day, date.max - 2 * DAY)
    sources: dict[tuple[str, str], list[Source]] = defaultdict(list)
    for each in accounts.sources.values():
        query = "SELECT account FROM bank_lines WHERE statement = ? AND standing = 'posted'"
        sources[each.account or store.value(query, each.id) or "", each.currency].append(each)
    typed: dict[tuple[str, str], list[TypedBalance]] = defaultdict(list)
    for account, currency, on, amount, by in store.db.execute(_TYPED):
        typed[account, currency].append(TypedBalance(day=date.fromisoformat(on), amount=amount, by=by))
    since = min(day.replace(day=1), financials.ledger.periods.first_open(date.min))
    books = Counter[tuple[str, str]]()
    for currency, account, amount in store.db.execute(_BOOKS, [day.isoformat()]):
        books[account, currency] += amount
    held = (key for key, amount in books.items() if amount and is_at_a_bank(accounts.banks[key[0]]))
    names, found = financials.ledger.chart.names(), []
    for key in sorted({*sources, *typed, *held}, key=lambda key: (not key[0], key[0] == BANK, names.get(key[0]), key)):
        comparison = _Comparison(store, *key, since, day, sources[key], typed[key])
        if books[key] or comparison.has_begun:
            found.append(comparison.result(names.get(key[0], ""), books[key]))
    return found


def stated_balance(store: Store, account: str, currency: str, day: date) -> int | None:
    """What the statements' files state or imply for the end of this very day."""
    own = [e for e in BankAccounts(store).sources.values() if (e.account, e.currency) == (account, currency)]
    return _certain([Coverage(store, each, {}) for each in _series(own, apart=False)], day)


def _certain(files: Sequence[Coverage], day: date) -> int | None:
    found = [each.certain(day) for each in files if each.start]
    return sum(filter(None, found)) if found and None not in found else None


class _Comparison:
    """`since` is the first day that a close of this month would lock, or the month's own first."""

    def __init__(
        self,
        store: Store,
        account: str,
        currency: str,
        since: date,
        day: date,
        sources: Sequence[Source],
        typed: Sequence[TypedBalance],
    ) -> None:
        self._store, self._account, self._currency, self._since, self._day = store, account, currency, since, day
        ids = [each.id for each in sources]
        every = [Coverage(store, each, {}) for each in _series(sources, apart=not account)]
        # A typed balance is that of the whole account, and counts only where the files leave the balance open.
        stated = {each.day: _certain(every, each.day) for each in typed}
        self._overruled = [
            each
            for each in typed
            if day.replace(day=1) <= each.day <= day and stated[each.day] not in (None, each.amount)
        ]
        self._typed = [each for each in typed if stated[each.day] is None and _certain(every, day) is None]
        counted = {each.day: each.amount for each in self._typed}
        every = [Coverage(store, ids, counted)] if counted else every
        self._series = [each for each in every if each.start and each.start - DAY <= day]
        self.has_begun = any(each.start and (each.start <= day or day in counted) for each in every)
        self._start = min((each.start for each in self._series if each.start), default=day + DAY)
        self._values = {"account": account, "currency": currency, "day": day.isoformat(), "ours": json.dumps(ids)}
        self._parts: dict[CauseKind, list[_Part]] = {kind: [] for kind in get_args(CauseKind)}

    def result(self, name: str, books: int) -> Reconciliation:
        balances = [found for each in self._series if (found := each.balance(self._day))]
        known = bool(balances) and len(balances) == len(self._series)
        bank = sum(amount for amount, _ in balances) if known else None
        for kind, *part in self._store.db.execute(_LINES, self._values):
            self._parts[kind].append(_Part(*part))
        before = self._sort_entries(books)
        gaps = (
            list(self._gaps(bank))
            if self._series or not before
            else [Gap(first=self._day.replace(day=1), last=self._day)]
        )
        if bank is not None:
            gaps = [*self._open(before), *gaps]
            if rest := bank - books - sum(part.amount for parts in self._parts.values() for part in parts):
                self._parts["unexplained"].append(_Part(self._day.isoformat(), rest))
        grounds = {day for each in self._series for day in each.grounds(self._day)} if known else set()
        return Reconciliation(
            account=self._account,
            name=name,
            currency=self._currency,
            bank=bank,
            as_of=min(day for _, day in balances) if known else None,
            books=books,
            causes=tuple(self._cause(kind, parts) for kind, parts in self._parts.items() if _counts(kind, parts)),
            gaps=tuple(gaps),
            typed=tuple(each for each in self._typed if each.day in grounds),
            overruled=tuple(self._overruled),
        )

    def _sort_entries(self, books: int) -> int:
        """Those that no statement's line has. Gives the balance that the books had before the statements begin."""
        parts, values = self._parts, self._values | {"start": self._start.isoformat()}
        for day, amount, entry, kind, key, position, undoes, reversed_on in self._store.db.execute(_ENTRIES, values):
            part = _Part(day, amount, None, entry)
            if key.removeprefix("reversal:").startswith(MOVED):
                parts["wrong_account"].append(part)
            elif undoes or (reversed_on and reversed_on <= values["day"]):
                continue  # the two cancel out, or correct the time before the statements
            elif reversed_on:  # a close has put its correction after the day
                parts["other_day"].append(part)
            elif kind == "payment" and position and (self._day - date.fromisoformat(day)).days < TRANSIT:
                parts["in_transit"].append(part)
            elif kind != "opening":
                parts["not_on_statement"].append(part)
        (linked,) = self._store.db.execute(_LINKED, values).fetchone()
        loose = sum(part.amount for own in parts.values() for part in own if part.payment is None)
        parts["wrong_account"] = _uncancelled(parts["wrong_account"])
        parts["other_day"] = _uncancelled(parts["other_day"])
        return int(books - linked + loose)

    def _gaps(self, bank: int | None) -> Iterator[Gap]:
        """Those of the month; and earlier ones whose jump the books have not made good, or that are still missing."""
        month, loose = self._day.replace(day=1), self._parts["not_on_statement"]
        found = ((gap, shown_on, each) for each in self._series for gap, shown_on in each.gaps(self._day))
        for gap, shown_on, series in sorted(found, key=lambda each: each[0].first):
            left = 0
            if gap.jump and shown_on and shown_on <= self._day:
                days = gap.first.isoformat(), gap.last.isoformat()
                left = gap.jump + sum(part.amount for part in loose if days[0] <= part.date <= days[1])
                loose[:] = [part for part in loose if not days[0] <= part.date <= days[1]]
                self._parts["jump"] += [_Part(days[0], left)] if left else []
            if shown_on:
                missing = bool(left) or shown_on > self._day
            else:
                emptied = bank == 0 and gap.first < month and gap.last >= self._day  # and so given up, most likely
                uncovered = (min(gap.last, self._day, today()) - gap.first).days + 1
                missing = not emptied and series.is_too_quiet(uncovered, self._day)
            if left or gap.last >= (self._since if missing else month):
                yield gap.but(missing=missing)

    def _open(self, before: int) -> Iterator[Gap]:
        """The days of the month before the first statement count as a gap only if the balances differ at its start."""
        loose = self._parts["not_on_statement"]
        if not (differs := sum(each.opening() or 0 for each in self._series) - before):
            return
        # An opening balance may be booked on any later day. A typed balance cannot turn just any entry into one.
        stated = not any(min(each.balances) == typed.day for each in self._series for typed in self._typed)
        equal = (part for part in loose if part.amount == -differs)
        if made_good := next((part for part in equal if stated or self._store.value(_OF_EQUITY, part.entry)), None):
            loose.remove(made_good)
        elif all(each.opens_with_a_balance() for each in self._series):
            self._parts["opening"].append(_Part((self._start - DAY).isoformat(), differs))
            if before and (month := self._day.replace(day=1)) < self._start <= self._day:
                yield Gap(first=month, last=self._start - DAY)

    def _cause(self, kind: CauseKind, parts: Sequence[_Part]) -> Cause:
        items = tuple(map(self._item, sorted(parts, key=lambda part: part.date)[:LISTED]))
        return Cause(kind=kind, amount=sum(part.amount for part in parts), count=len(parts), items=items)

    def _item(self, part: _Part) -> Item:
        if part.payment:
            what = ": ".join(filter(None, json.loads(self._store.value(_PAID_FOR, part.payment))[:2]))
        else:
            what = ": ".join(dict.fromkeys(filter(None, self._store.column(_BOOKED_FOR, part.entry))))
        case = case_id(part.payment) if part.payment else ""
        return Item(
            date=date.fromisoformat(part.date), amount=part.amount, what=what[:200], case=case, entry=part.entry
        )


def _counts(kind: CauseKind, parts: Sequence[_Part]) -> bool:
    """Lines that wait are work to do, even where they add up to nothing."""
    return bool(parts) and (kind in ("unposted", "not_on_statement") or bool(sum(part.amount for part in parts)))


def _uncancelled(parts: Sequence[_Part]) -> list[_Part]:
    """Without each two of opposite sums: a mistake and its correction."""
    left: dict[int, list[_Part]] = defaultdict(list)
    for part in parts:
        if left[-part.amount]:
            left[-part.amount].pop()
        else:
            left[part.amount].append(part)
    return [part for same in left.values() for part in same]


def _series(sources: Sequence[Source], apart: bool) -> list[list[int]]:
    """One account of the chart may stand for several at the bank, each with balances of its own."""
    found: dict[str, list[int]] = defaultdict(list)
    for each in sources:
        found[next((number for number in found if same_number(number, each.number)), each.number)].append(each.id)
    unnumbered = found.pop("", [])
    if len(found) == 1 and not apart:
        return [[*found.popitem()[1], *unnumbered]]
    return [*found.values(), unnumbered]
