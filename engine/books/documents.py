"""Invoices, bills and credit notes. What is left to pay is never stored: it is the sum of a document's lines."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from engine.books.chart import standard
from engine.books.checks import no_document
from engine.books.credits import Credit, of_note, paid_ahead
from engine.books.ledger import Ledger, reversal_key
from engine.books.names import PARTY_OF, fold
from engine.books.periods import expect_open
from engine.books.records import Document, DocumentKind, DocumentRow, Entry, Line, OpenItem, Party, side
from engine.errors import InputError
from engine.journal import Journal
from engine.people.accounts import Accounts
from engine.people.person import Person, Role
from engine.workflow.memory import uncollected
from kb.lint import Note

if TYPE_CHECKING:
    from engine.books.document_files import DocumentFile

READERS = (Role.DRAFTER, Role.APPROVER, Role.AUDITOR, Role.ADMIN)
CONTROL = {"invoice": standard("receivable"), "bill": standard("payable")}
DEFAULT = {"invoice": standard("sales"), "bill": standard("purchases")}
# Many firms number from 1 each January, so a number may come again in another year, this long after.
REUSE_DAYS = 180
NAMED = 10
_KEY = "document:"


@dataclass(frozen=True)
class Added:
    new: int
    known: int  # in the books already, or earlier in the same file
    changed: tuple[str, ...] = ()  # numbers that the books hold with other content, and that were left as they are
    empty: int = 0  # for a sum of zero, so with nothing to book
    behind: tuple[str, ...] = ()  # among the known: partly paid in the file, by payments that are not posted here
    notes: tuple[Note, ...] = ()  # what the file's reader left out or reduced


def entry_key(document: int) -> str:
    return f"{_KEY}{document}"


class Documents:
    def __init__(self, ledger: Ledger, journal: Journal, accounts: Accounts) -> None:
        self.ledger, self.store, self.journal, self.accounts = ledger, ledger.store, journal, accounts

    def import_file(
        self, by: Person, path: Path, kind: DocumentKind = "invoice", currency: str = "", *, skip_changed: bool = False
    ) -> Added:
        """`currency` is for a file that names none; the books' own is assumed otherwise."""
        self.accounts.require(by, Role.DRAFTER)
        found = self.read_file(path, kind, currency)
        return replace(self.add(by, found.rows, skip_changed=skip_changed), notes=tuple(found.notes))

    def read_file(self, path: Path, kind: DocumentKind = "invoice", currency: str = "") -> "DocumentFile":
        """The rows for `add`, each partly paid one with its whole sum."""
        from engine.books.document_files import read_document_file

        currency = currency.strip().upper() or self.ledger.currency
        found = read_document_file(path, kind, currency)
        if not found.notes:
            return found
        issued = read_document_file(path, kind, currency, as_issued=True).rows
        whole = {(row.number, row.party, row.date): row.amount for row in issued}
        return replace(
            found, rows=[row.but(issued=whole.get((row.number, row.party, row.date), 0)) for row in found.rows]
        )

    @uncollected()
    def add(self, by: Person, rows: Sequence[DocumentRow], *, skip_changed: bool = False) -> Added:
        """All or nothing. A known number with other content stops the import, unless `skip_changed`."""
        with self.store.bulk():
            self.accounts.require(by, Role.DRAFTER)
            self.ledger.chart.store_built_in()
            booked = [row for row in rows if row.amount]
            new, changed, behind = self._sort_out(booked)
            if changed and not skip_changed:
                raise InputError(
                    "These numbers are already in the books, or earlier in the file, with another name, date or sum:"
                    " {numbers} ({count} in all). Nothing was imported. Correct the file, or cancel the wrong ones.",
                    numbers=", ".join(changed[:NAMED]),
                    count=len(changed),
                )
            self.ledger.post([self._insert(document) for document in new])
            known = len(booked) - len(new) - len(changed)
            added = Added(len(new), known, tuple(changed), len(rows) - len(booked), tuple(behind))
            counts = {"new": added.new, "known": added.known, "changed": len(changed)}
            marks = {"books": self.ledger.fingerprint()}
            self.journal.record(by.name, "documents_import", "done", fingerprints=marks, details=counts, signer=by)
        return added

    def open_items(
        self, kind: DocumentKind = "invoice", as_of: date = date.max, *, credits: bool = False
    ) -> list[OpenItem]:
        """With `credits`, also those with a negative balance: credit notes, and as of a day, payments ahead of it."""
        return list(self._select(f"documents.kind = ? AND open {'!=' if credits else '>'} 0", kind, as_of=as_of))

    def listing(self, by: Person, kind: DocumentKind = "invoice", *, only_open: bool = False) -> list[Document]:
        self.accounts.require(by, *READERS)
        return self._select("documents.kind = ? AND (open OR NOT ?)", kind, only_open)

    def credits(self, by: Person) -> list[Credit]:
        """What customers have to their credit: open credit notes, then overpayments and advances."""
        self.accounts.require(by, *READERS)
        notes = self._select("documents.kind = 'invoice' AND amount < 0 AND open")
        return [*map(of_note, notes), *paid_ahead(self.store)]

    def items(self, ids: Collection[int]) -> dict[int, Document]:
        found = self._select("documents.id IN (SELECT value FROM json_each(?))", json.dumps(list(ids)))
        return {each.id: each for each in found}

    def item(self, document: int) -> Document:
        if not (found := self.items([document])):
            raise no_document()
        return found[document]

    def numbered(self, number: str, kind: DocumentKind = "invoice", party: str = "", year: int = 0) -> Document:
        """The one that is not cancelled."""
        found = [
            each
            for each in self._select("documents.kind = ? AND NOT cancelled", kind)
            if fold(each.number) == fold(number)
            and fold(party) in ("", fold(each.party))
            and year in (0, each.date.year)
        ]
        if not found:
            raise no_document()
        if len(found) > 1:
            raise InputError("Several have the number {number}. Give the name or the year too.", number=number)
        return found[0]

    def parties(self, kind: DocumentKind = "invoice") -> list[Party]:
        return self.ledger.parties.listing(PARTY_OF[kind])

    def count(self) -> int:
        return int(self.store.db.execute("SELECT count(*) FROM documents").fetchone()[0])

    def _sort_out(self, rows: Sequence[DocumentRow]) -> tuple[list[Document], list[str], list[str]]:
        """The new documents, the numbers of changed ones, and of those on which the file shows more as paid."""
        party, account = cache(self.ledger.parties.ensure), cache(self.ledger.chart.find)
        held: dict[tuple[object, ...], list[Document]] = defaultdict(list)
        for each in (stored := self._select("1")):
            held[_identity(each)].append(each)
        last, locked = max((each.id for each in stored), default=0), self.ledger.periods.locked()
        new: list[Document] = []
        changed: list[str] = []
        behind: list[str] = []
        for row in rows:
            try:
                if not (fold(row.number) and fold(row.party) and row.currency):
                    raise InputError("It needs a number, a name and a currency.")
                own = account(row.account, "income" if row.kind == "invoice" else "expense") if row.account else None
                if own and own.use in ("receivable", "payable", "bank"):
                    raise InputError("Name its income or expense account, not {account}.", account=own.name)
                document = Document(
                    **row.model_dump(exclude={"account"}),
                    id=last + len(new) + 1,
                    open=row.amount,
                    party_id=0,  # a name is stored only with a document that is new
                    control=CONTROL[row.kind],
                    account=own.id if own else DEFAULT[row.kind],
                )
                namesakes = [each for each in held[_identity(document)] if _same_run(each.date, row.date)]
                same = [each for each in namesakes if _is_same(each, row) and (not own or own.id == each.account)]
                if same:
                    behind += [row.number for each in same if abs(row.amount) < abs(each.open)]
                    continue
                if not all(each.cancelled for each in namesakes):
                    changed.append(row.number)
                    continue
                expect_open(locked, row.date)
            except InputError as error:
                raise InputError("{number}: {cause} Nothing was imported.", number=row.number, cause=error) from None
            document = document.but(party_id=party(PARTY_OF[row.kind], row.party))
            held[_identity(document)].append(document)
            new.append(document)
        return new, changed, behind

    def _insert(self, document: Document) -> Entry:
        self.store.db.conn.execute(
            "INSERT INTO documents VALUES (:id, :kind, :number, :party_id, :date, :due, :amount, :currency,"
            " :control, :account, :memo, :bank_account, :tax_id)",
            document.model_dump(mode="json"),
        )
        raised, party = side(document.kind) * document.amount, document.party_id
        lines = (
            Line(account=document.control, amount=raised, party=party, document=document.id),
            Line(account=document.account, amount=-raised, party=party, memo=document.memo),
        )
        key, day, currency = entry_key(document.id), document.date, document.currency
        return Entry(key=key, date=day, currency=currency, kind=document.kind, memo=document.number, lines=lines)

    def _select(self, where: str, *values: object, as_of: date = date.max) -> list[Document]:
        rows = self.store.db.query(
            "SELECT documents.id, documents.kind, number, name AS party, party AS party_id, date, due, amount,"
            " currency, control, account, memo, bank_account, tax_id,"
            " iif(documents.kind = 'invoice', 1, -1) * (SELECT coalesce(sum(amount), 0) FROM lines"
            "  WHERE document = documents.id AND lines.date <= ?) AS open,"
            " EXISTS (SELECT 1 FROM entries WHERE key = ? || documents.id) AS cancelled"
            f" FROM documents CROSS JOIN parties ON parties.id = party WHERE {where} ORDER BY documents.id",
            [as_of.isoformat(), reversal_key(_KEY), *values],
        )
        return [Document(**row) for row in rows]


def _identity(document: Document) -> tuple[object, ...]:
    """We number our invoices, but each vendor numbers its own bills."""
    return document.kind, document.kind == "bill" and fold(document.party), fold(document.number)


def _same_run(one: date, other: date) -> bool:
    return one.year == other.year or abs((one - other).days) < REUSE_DAYS


def _is_same(held: Document, row: DocumentRow) -> bool:
    """A later export states a partly paid document at less: what the books have open, or a part of its whole sum."""
    if (fold(held.party), held.date, held.due, held.currency) != (fold(row.party), row.date, row.due, row.currency):
        return False
    low, high = sorted((row.amount, row.issued or row.amount))
    return row.amount in (held.amount, held.open) or (not held.cancelled and low <= held.amount <= high)
