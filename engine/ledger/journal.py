"""The journal: entries are added and read, never changed. Who may do so is the caller's business."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import Any

from engine.base import ConflictError, InputError
from engine.ledger.chart import ADDED_LATER, Chart
from engine.ledger.currencies import Currencies
from engine.ledger.entry_rules import Checks
from engine.ledger.names import Parties
from engine.ledger.periods import Periods
from engine.ledger.records import NOT_REVERSED, TRANSLATION, Entry, Line, Original, Posted
from engine.store import Store
from engine.store.long_work import expect_books_free


class Ledger:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.chart, self.periods, self.parties = Chart(store), Periods(store), Parties(store)
        self.currencies = Currencies(store)

    @property
    def currency(self) -> str:
        return self.currencies.own

    def check(self, entries: Sequence[Entry]) -> None:
        Checks(self.store).admit(entries)

    def post(self, entries: Sequence[Entry], origin: str = "") -> list[int]:
        """All or nothing, and each entry's id. One whose key is in the books already is not posted again."""
        with self.store.transaction() as db:
            expect_books_free(self.store)
            known, (last, chain) = self.read([entry.key for entry in entries]), self._head()
            new: list[Posted] = []
            for entry in entries:
                if entry.key not in known:
                    known[entry.key] = Posted(id=last + len(new) + 1, origin=origin, entry=entry)
                    new.append(known[entry.key])
                elif known[entry.key].entry != entry:
                    raise ConflictError("Entry {entry} was posted with other content.", entry=known[entry.key].id)
            self.check([each.entry for each in new])
            if new:
                self.periods.expect_not_closing(min(each.entry.date for each in new))
                self.chart.store_built_in()
            for each in new:
                entry, day = each.entry, each.entry.date.isoformat()
                chain = hashlib.sha256((chain + entry.model_dump_json()).encode()).hexdigest()
                rows = [(each.id, n, day, entry.currency, *_columns(line)) for n, line in enumerate(entry.lines)]
                db.conn.executemany("INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
                db.conn.execute(
                    "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    (each.id, entry.key, day, entry.currency, entry.kind, entry.memo, entry.reverses, origin, chain),
                )
            if {each.entry.currency for each in new} - {self.currency}:
                self.currencies.follow()
            return [known[entry.key].id for entry in entries]

    def reversal(self, key: str) -> Entry:
        """The entry that undoes the one under `key`: on its day, or the first day after it that is not locked."""
        if not (found := self.read([key]).get(key)):
            raise InputError("The books have no such entry.")
        return reversal_of(found, self.periods.first_open(found.entry.date))

    def corrected_on(self, keys: Sequence[str]) -> date:
        """The last day on which one of these entries was reversed later than it stands, as after a close.

        What replaces them belongs on that day too: on their own, even once it is reopened, it would count twice.
        """
        query = (
            "SELECT max(undone.date) FROM entries CROSS JOIN entries AS undone ON undone.reverses = entries.id"
            " WHERE entries.key IN (SELECT value FROM json_each(?)) AND undone.date > entries.date"
        )
        day = self.store.value(query, json.dumps(list(keys))) if keys else None
        return date.fromisoformat(day) if day else date.min

    def read(self, keys: Sequence[str]) -> dict[str, Posted]:
        """What the books hold under these keys."""
        found = self._select("key IN (SELECT value FROM json_each(?))", json.dumps(list(keys)))
        return {each.entry.key: each for each in found}

    def numbered(self, ids: Sequence[int]) -> list[Posted]:
        """In the order of `ids`."""
        found = {each.id: each for each in self._select("id IN (SELECT value FROM json_each(?))", json.dumps(ids))}
        return [found[each] for each in ids]

    def reversals(self, ids: Sequence[int]) -> dict[int, int]:
        """The entry that reverses each of these, if one does."""
        query = "SELECT reverses, id FROM entries WHERE reverses IN (SELECT value FROM json_each(?))"
        return dict(self.store.db.execute(query, [json.dumps(ids)]))

    def standing(self, stem: str) -> list[Posted]:
        """The numbered entries with this key that are not reversed."""
        where = f"key > ? AND key < ? AND {NOT_REVERSED}"
        return list(self._select(where, f"{stem}#", f"{stem}$"))

    def next_key(self, stem: str) -> str:
        count = self.store.value("SELECT count(*) FROM entries WHERE key > ? AND key < ?", f"{stem}#", f"{stem}$")
        return f"{stem}#{count + 1}"

    def untranslated(self, since: date = date.min, until: date = date.max) -> list[Posted]:
        """The foreign entries of these days that totals up to `until` leave out. A reversed one is not among them."""
        stem = f"'{TRANSLATION}' || entries.key"
        standing = "NOT EXISTS (SELECT 1 FROM entries AS undone WHERE undone.reverses = {}.id)"
        where = (
            "id IN (SELECT id FROM entries WHERE currency < ?1 OR currency > ?1) AND entries.date BETWEEN ?2 AND ?3"
            f" AND reverses IS NULL AND {standing.format('entries')} AND NOT EXISTS (SELECT 1 FROM entries AS worth"
            f"  WHERE worth.key > {stem} || '#' AND worth.key < {stem} || '$' AND +worth.date <= ?3"
            f"  AND {standing.format('worth')})"
        )
        return list(self._select(where, self.currency, since.isoformat(), until.isoformat()))

    def entries(self, since: date = date.min, until: date = date.max, origin: str | None = None) -> Iterator[Posted]:
        """In the order of posting. Both days are included."""
        where, values = "entries.date BETWEEN ? AND ?", [since.isoformat(), until.isoformat()]
        return (
            self._select(where, *values) if origin is None else self._select(f"{where} AND origin = ?", *values, origin)
        )

    def balances(self, currency: str = "", since: date = date.min, until: date = date.max) -> dict[str, int]:
        """Debits less credits by account, in one currency: by default the books' own."""
        query = "SELECT account, sum(amount) FROM lines WHERE currency = ? AND date BETWEEN ? AND ? GROUP BY account"
        return dict(self.store.db.execute(query, [currency or self.currency, since.isoformat(), until.isoformat()]))

    def last_entry(self) -> int:
        return self._head()[0]

    def later_entries(self, entry: int, until: date) -> tuple[int, ...]:
        """Those posted after this one, and dated up to this day."""
        query = "SELECT id FROM entries WHERE id > ? AND +date <= ?"
        return tuple(n for (n,) in self.store.db.execute(query, [entry, until.isoformat()]))

    def fingerprint(self, *, locks: bool = True) -> str:
        """Changes with every entry, account and lock, and reads only the last entry."""
        events = self.store.db.execute("SELECT month, locked FROM period_events ORDER BY id").fetchall()
        chart = [account.model_dump() for account in self.chart.accounts() if account.id not in ADDED_LATER]
        return hashlib.sha256(json.dumps([self._head(), chart, events if locks else []]).encode()).hexdigest()

    def _head(self) -> tuple[int, str]:
        return self.store.db.execute("SELECT id, chain FROM entries ORDER BY id DESC LIMIT 1").fetchone() or (0, "")

    def _select(self, where: str, *values: object) -> Iterator[Posted]:
        rows = self.store.db.execute(
            "SELECT id, origin, key, entries.date, entries.currency, kind, entries.memo, reverses,"
            " account, amount, party, document, lines.memo, original_currency, original_amount, original_document"
            f" FROM entries CROSS JOIN lines ON entry = id WHERE {where} ORDER BY id, position",
            list(values),
        )
        for (number, origin, key, day, currency, kind, memo, reverses), group in groupby(rows, lambda row: row[:8]):
            lines = tuple(_line(*row[8:]) for row in group)
            entry = Entry(key=key, date=day, currency=currency, kind=kind, memo=memo, lines=lines, reverses=reverses)
            yield Posted(id=number, origin=origin, entry=entry)


def reversal_of(posted: Posted, day: date) -> Entry:
    entry = posted.entry
    lines = tuple(line.opposite() for line in entry.lines)
    return entry.but(key=reversal_key(entry.key), date=day, kind="reversal", lines=lines, reverses=posted.id)


def postponed(entry: Entry, day: date) -> Entry:
    """On this day, if its own is earlier. The memo then tells its own."""
    return entry.but(date=day, memo=f"{entry.memo} ({entry.date})".strip()) if entry.date < day else entry


def reversal_key(key: str) -> str:
    return f"reversal:{key}"


def _columns(line: Line) -> tuple[object, ...]:
    original = (line.original.currency, line.original.amount, line.original.document) if line.original else [None] * 3
    return line.account, line.amount, line.party, line.document, line.memo, *original


def _line(account: str, amount: int, party: int | None, document: int | None, memo: str, *of: Any) -> Line:
    original = Original(currency=of[0], amount=of[1], document=of[2]) if of[0] else None
    return Line(account=account, amount=amount, party=party, document=document, memo=memo, original=original)
