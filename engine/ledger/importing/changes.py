"""What an import or its reversal changes: in short for a reader, and in full for the signature.

Neither holds a number that the books give out in turn, so a colleague's unrelated work leaves both as they are.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date
from itertools import groupby, islice
from typing import Any, Literal, get_args

from engine.base import Note, Value
from engine.ledger.journal import Ledger
from engine.ledger.overlap import MARK
from engine.ledger.records import DOCUMENT, TRANSLATION, Account, DocumentKind
from engine.store import Store

LISTED = 1000  # settled documents, and ledger lines, that a reader is shown
# The order is that of a reader's attention.
How = Literal["written_off", "marked", "reopened", "paid"]
_LINES = (
    "SELECT entries.id, entries.date, entries.currency, entries.kind, entries.memo, reverses, key,"
    " lines.account, lines.amount, parties.name, documents.number, documents.date, lines.memo,"
    " original_currency, original_amount FROM entries CROSS JOIN lines ON entry = entries.id"
    " LEFT JOIN parties ON parties.id = lines.party"
    " LEFT JOIN documents ON documents.id = coalesce(document, original_document)"
    " WHERE {} ORDER BY entries.id, position"
)
_ENTRY_FIELDS = ("date", "currency", "kind", "memo", "reverses")
_LINE_FIELDS = ("account", "amount", "party", "document", "issued", "memo", "original_currency", "original_amount")
_DOCUMENT_FIELDS = ("kind", "number", "date", "due", "amount", "account", "memo", "bank_account", "tax_id")
_SETTLING = (
    "SELECT document, documents.kind, number, name, documents.currency, entries.kind, key, sum(lines.amount), raised,"
    " (SELECT coalesce(sum(amount), 0) FROM lines AS other WHERE other.entry = entries.id"
    "  AND other.account IN (SELECT id FROM ledger_accounts WHERE use = 'bank')),"
    " (SELECT sum(amount) FROM lines AS other WHERE other.entry = entries.id AND other.document IS NOT NULL)"
    " FROM entries CROSS JOIN lines ON entry = entries.id CROSS JOIN documents ON documents.id = document"
    f" CROSS JOIN parties ON parties.id = documents.party WHERE entries.id > ? AND key NOT GLOB '*{DOCUMENT}*'"
    " AND document NOT IN (SELECT document FROM documents_taken_back) GROUP BY entries.id, document"
)


class AccountChange(Value):
    before: Account | None  # None where it is added
    after: Account | None  # None where it goes
    booked: bool = False  # it had entries, whose meaning changes with it

    @property
    def account(self) -> Account:
        return next(filter(None, (self.after, self.before)))


class Balance(Value):
    """Debits less credits, over all the days."""

    account: Account
    currency: str
    before: int = 0
    change: int


class MonthChange(Value):
    """The sums are in the books' currency."""

    month: date
    entries: int
    income: int
    expenses: int


class Settled(Value):
    kind: DocumentKind
    number: str
    party: str
    currency: str
    amount: int  # by which what is left to pay falls
    how: How
    known: bool  # the books had it before


class BookedLine(Value):
    first: bool  # of its entry
    date: date
    memo: str
    account: str  # its name
    amount: int
    currency: str
    party: str
    document: str


class Changes(Value):
    currency: str  # the books' own, afterwards
    accounts: tuple[AccountChange, ...]
    entries: int  # without translations
    documents: int  # invoices and bills that come, or go
    months: tuple[MonthChange, ...]
    balances: tuple[Balance, ...]
    profit_before: int = 0  # over all the days
    settled: tuple[Settled, ...]  # the first few
    settled_in_all: int
    written_off: int  # invoices and bills that it settles with no money
    marked: int  # those that the books had, and that a file calls paid
    unvalued: tuple[str, ...]  # the currencies of its entries that have no rate, and that the profit leaves out
    doubts: tuple[Note, ...] = ()
    notes: tuple[Note, ...] = ()
    obstacle: Note | None = None  # why it became void
    lines: tuple[BookedLine, ...]  # the first few
    lines_in_all: int

    @property
    def profit(self) -> int:
        """By how much it changes."""
        return sum(each.income - each.expenses for each in self.months)

    def upon(self, ledger: Ledger, *, applied: bool = False) -> "Changes":
        """With the balances that it starts from. `applied` says that these books hold it already."""
        held = {code: ledger.balances(code) for code in {self.currency, *(each.currency for each in self.balances)}}
        result = (each.id for each in ledger.chart.accounts() if each.type in ("income", "expense"))
        profit = -sum(held[self.currency].get(each, 0) for each in result)
        balances = tuple(
            each.but(before=held[each.currency].get(each.account.id, 0) - applied * each.change)
            for each in self.balances
        )
        return self.but(balances=balances, profit_before=profit - applied * self.profit)


class Comparison:
    """Make it before the books change, and ask it afterwards."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._db = ledger, ledger.store.db
        self.last_entry, self._chart = ledger.last_entry(), {each.id: each for each in ledger.chart.current()}
        self._last_document = ledger.store.value("SELECT coalesce(max(id), 0) FROM documents")
        self._standing, self._booked = self._count_documents(), ledger.chart.booked()

    def changes(self) -> Changes:
        ledger = self._ledger
        accounts = {each.id: each for each in ledger.chart.accounts()}
        chart = {each.id: each for each in ledger.chart.current()}
        pairs = ((key, self._chart.get(key), chart.get(key)) for key in self._chart | chart)
        settled, months = self._settled(), self._months(accounts)
        return Changes(
            currency=ledger.currency,
            accounts=tuple(
                sorted(
                    (AccountChange(before=a, after=b, booked=key in self._booked) for key, a, b in pairs if a != b),
                    key=lambda each: not (each.before and each.after),
                )
            ),
            entries=sum(each.entries for each in months),
            documents=abs(self._count_documents() - self._standing),
            months=months,
            balances=self._balances(accounts | self._chart | chart),
            settled=tuple(settled[:LISTED]),
            settled_in_all=len(settled),
            written_off=sum(each.how == "written_off" for each in settled),
            marked=sum(each.how == "marked" and each.known for each in settled),
            unvalued=tuple(sorted({e.entry.currency for e in ledger.untranslated() if e.id > self.last_entry})),
            lines=tuple(islice(self._lines(accounts), LISTED)),
            lines_in_all=ledger.store.value("SELECT count(*) FROM lines WHERE entry > ?", self.last_entry),
        ).upon(ledger, applied=True)

    def _count_documents(self) -> int:
        return int(self._ledger.store.value("SELECT count(*) FROM standing_documents"))

    def _balances(self, accounts: Mapping[str, Account]) -> tuple[Balance, ...]:
        query = (
            "SELECT account, currency, sum(amount) FROM lines NOT INDEXED WHERE entry > ? GROUP BY 1, 2"
            " HAVING sum(amount) ORDER BY currency != ?, 2, 1"
        )
        found = self._db.execute(query, [self.last_entry, self._ledger.currency])
        return tuple(Balance(account=accounts[key], currency=code, change=amount) for key, code, amount in found)

    def _months(self, accounts: Mapping[str, Account]) -> tuple[MonthChange, ...]:
        sums: Counter[tuple[str, str]] = Counter()
        query = "SELECT substr(date, 1, 7), account, sum(amount) FROM lines WHERE entry > ? AND +currency = ?"
        for month, key, amount in self._db.execute(f"{query} GROUP BY 1, 2", [self.last_entry, self._ledger.currency]):
            sums[month, accounts[key].type] += amount
        query = f"SELECT substr(date, 1, 7), sum(key NOT GLOB '*{TRANSLATION}*') FROM entries WHERE id > ? GROUP BY 1"
        return tuple(
            MonthChange(
                month=date.fromisoformat(f"{month}-01"),
                entries=n,
                income=-sums[month, "income"],
                expenses=sums[month, "expense"],
            )
            for month, n in self._db.execute(query, [self.last_entry])
        )

    def _settled(self) -> list[Settled]:
        found: dict[tuple[int, How], Settled] = {}
        rows = self._db.execute(_SETTLING, [self.last_entry])
        for document, kind, number, party, currency, entry_kind, key, amount, raised, banked, whole in rows:
            how: How = "paid" if 2 * abs(banked) >= abs(whole) or entry_kind == "link" else "written_off"
            how = "reopened" if entry_kind == "reversal" else "marked" if key.startswith(MARK) else how
            earlier = found[document, how].amount if (document, how) in found else 0
            found[document, how] = Settled(
                kind=kind,
                number=number,
                party=party,
                currency=currency,
                amount=earlier + (-amount if raised > 0 else amount),
                how=how,
                known=document <= self._last_document,
            )
        return sorted(
            found.values(), key=lambda each: (get_args(How).index(each.how), not each.known, -abs(each.amount))
        )

    def _lines(self, accounts: Mapping[str, Account]) -> Iterator[BookedLine]:
        rows = self._db.execute(f"{_LINES.format('entries.id > ?')} LIMIT {LISTED}", [self.last_entry]).fetchall()
        for (_, day, currency, _, memo), lines in groupby(rows, lambda row: row[:5]):
            for place, (key, amount, party, document, _, own, *_) in enumerate(row[7:] for row in lines):
                yield BookedLine(
                    first=not place,
                    date=day,
                    memo=own if place else memo,
                    account=accounts[key].name,
                    amount=amount,
                    currency=currency,
                    party=party or "",
                    document=document or "",
                )


def booked(store: Store, origin: str) -> list[str]:
    """Each entry of this case as a line of JSON, with names and numbers in place of the books' own ids."""
    found, encode = [], json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    query = f"SELECT {', '.join(_DOCUMENT_FIELDS)} FROM documents WHERE id = ?"
    for head, rows in groupby(store.db.execute(_LINES.format("origin = ?"), [origin]), lambda row: row[:7]):
        entry = _filled(_ENTRY_FIELDS, head[1:6]) | {"lines": [_filled(_LINE_FIELDS, row[7:]) for row in rows]}
        if head[6].startswith(DOCUMENT):
            document = store.db.execute(query, [head[6].removeprefix(DOCUMENT)]).fetchone()
            entry["document"] = _filled(_DOCUMENT_FIELDS, document)
        found.append(encode(entry))
    return found


def _filled(fields: tuple[str, ...], values: tuple[Any, ...]) -> dict[str, Any]:
    return {name: value for name, value in zip(fields, values, strict=True) if value}
