"""Invoices, bills and credit notes. What is left to pay is never stored: it is the sum of a document's lines."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, partial
from pathlib import Path

from engine.base import InputError, Note, Person, Role
from engine.base.money import share_of
from engine.core import Core, Service, layouts, needs
from engine.core.previews import Previews
from engine.formats.notes import NAMED, naming
from engine.formats.tables.coverage import Coverage
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.ledger.credits import Credit, of_note, paid_ahead
from engine.ledger.entry_rules import no_document
from engine.ledger.imports import InvoiceList, note_holder, register
from engine.ledger.journal import Ledger, postponed, reversal_key
from engine.ledger.names import PARTY_OF, fold
from engine.ledger.opening import CONTROL_USE
from engine.ledger.overlap import Overlap
from engine.ledger.records import (
    DOCUMENT,
    Account,
    Document,
    DocumentKind,
    DocumentRow,
    Entry,
    Line,
    OpenItem,
    side,
    translated_key,
)
from engine.ledger.translation import Translator
from engine.ledger.vat_accounts import vat_account

READERS = (Role.BOOKKEEPER, Role.APPROVER, Role.AUDITOR, Role.ADMIN)
DEFAULT = {"invoice": "sales", "bill": "purchases"}  # the use of the account for one that names none
# Many firms number from 1 each January, so a number may come again in another year, this long after.
REUSE_DAYS = 180
LONG_LIST = 10_000  # documents, which would hold the write lock for about a second


@dataclass(frozen=True)
class Added:
    new: int
    known: int  # in the books already, or earlier in the same file
    changed: tuple[str, ...] = ()  # numbers that the books hold with other content, and that were left as they are
    empty: int = 0  # for a sum of zero, so with nothing to book
    behind: tuple[str, ...] = ()  # among the known: partly paid in the file, by payments that are not posted here
    notes: tuple[Note, ...] = ()  # what the file's reader left out or reduced
    import_number: int = 0  # by which it can be taken back


@dataclass(frozen=True)
class Sorted:
    new: list[tuple[Document, DocumentRow]]
    held: list[Document | None]  # for each row; nothing for a changed one
    changed: list[str]
    behind: list[str]  # numbers on which the file shows more as paid
    late: dict[str, date]  # by its entry's key: the day on which a new one of a closed month is booked

    @property
    def notes(self) -> list[Note]:
        return naming(
            "These belong to a month that has been closed, so they are booked on the first day after it, and keep their"
            " own dates: {names} ({count} in all).",
            [each.number for each, _ in self.new if entry_key(each.id) in self.late],
        )


def entry_key(document: int) -> str:
    return f"{DOCUMENT}{document}"


class Invoices(Service):
    def __init__(self, core: Core, ledger: Ledger) -> None:
        super().__init__(core)
        self.ledger, self._previews = ledger, Previews[InvoiceList]()

    def import_file(
        self, by: Person, path: Path, kind: DocumentKind = "invoice", currency: str = "", *, skip_changed: bool = False
    ) -> Added:
        return self.commit(by, self.preview(by, path, kind, currency).id, skip_changed=skip_changed)

    @needs(Role.BOOKKEEPER)
    def preview(
        self, by: Person, path: Path, kind: DocumentKind = "invoice", currency: str = "", answers: Answers = NO_ANSWERS
    ) -> InvoiceList:
        """Stores nothing. `currency` is for a file that names none; the books' own is assumed otherwise."""
        from engine.ledger.invoice_files import read_document_file

        currency = currency.strip().upper() or self.ledger.currency
        found = read_document_file(path, kind, currency, layouts.recall(self.store, answers))
        unseen = {"issued": 0, "rate": 0, "lines": ()}  # JSON leaves these out
        shown = [row.but(**unseen) if row.issued or row.rate or row.lines else row for row in found.rows]
        return replace(found, rows=shown, id=self._previews.hold(by, found))

    @needs(Role.BOOKKEEPER)
    def commit(self, by: Person, preview_id: str, *, skip_changed: bool = False) -> Added:
        found = self._previews.get(by, preview_id)
        added = self.add(by, found.rows, found.coverage, skip_changed=skip_changed)
        self._previews.drop(by, preview_id)
        return replace(added, notes=(*found.notes, *added.notes))

    def add(
        self, by: Person, rows: Sequence[DocumentRow], coverage: Coverage | None = None, *, skip_changed: bool = False
    ) -> Added:
        """All or nothing. A known number with other content stops the import, unless `skip_changed`."""
        self.users.require(by, Role.BOOKKEEPER)
        booked = [row for row in rows if row.amount]
        digest = hashlib.sha256("\n".join(row.model_dump_json() for row in rows).encode()).hexdigest()
        with self._booking(booked) as (found, notes):
            self.users.require(by, Role.BOOKKEEPER)  # again, under the write lock
            new, changed, behind = found.new, found.changed, found.behind
            if changed and not skip_changed:
                raise InputError(
                    "These numbers are already in the books, or earlier in the file, with another name, date or sum:"
                    " {numbers} ({count} in all). Nothing was imported. Correct the file, or cancel the wrong ones.",
                    numbers=", ".join(changed[:NAMED]),
                    count=len(changed),
                )
            known = len(booked) - len(new) - len(changed)
            kind = rows[0].kind if rows else "invoice"
            number, _ = register(self.store, by, kind, digest, adds=bool(new), unlisted=len(changed))
            self._note_holder(number, found)
            layouts.remember(self.store, coverage, number)
            added = Added(len(new), known, tuple(changed), len(rows) - len(booked), tuple(behind), notes, number)
            counts = {"import": number, "new": added.new, "known": added.known, "changed": len(changed)}
            marks = {"books": self.ledger.fingerprint()}
            self.audit_log.record(by.name, "documents_import", "done", fingerprints=marks, details=counts, signer=by)
        return added

    def every(self) -> list[Document]:
        return self._select("1")

    def sources(self) -> dict[str, int]:
        """Documents by their ids in the program that exported them."""
        return dict(self.store.db.execute("SELECT source, document FROM document_sources"))

    def open_items(
        self, kind: DocumentKind = "invoice", as_of: date = date.max, *, credits: bool = False
    ) -> list[OpenItem]:
        """With `credits`, also those with a negative balance: credit notes, and as of a day, payments ahead of it."""
        return list(self._select(f"documents.kind = ? AND open {'!=' if credits else '>'} 0", kind, as_of=as_of))

    @needs(*READERS)
    def listing(self, by: Person, kind: DocumentKind = "invoice", *, only_open: bool = False) -> list[Document]:
        return self._select("documents.kind = ? AND (open OR NOT ?) AND NOT taken_back", kind, only_open)

    @needs(*READERS)
    def credits(self, by: Person, kind: DocumentKind = "invoice") -> list[Credit]:
        """What customers have to their credit, or we with vendors."""
        return self.credited(kind)

    def credited(self, kind: DocumentKind) -> list[Credit]:
        """Open credit notes, then overpayments and advances."""
        notes = self._select("documents.kind = ? AND amount < 0 AND open", kind)
        return [*map(of_note, notes), *(each for each in paid_ahead(self.store, kind) if each.amount > 0)]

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

    def count(self) -> int:
        return int(self.store.db.execute("SELECT count(*) FROM standing_documents").fetchone()[0])

    def book(self, rows: Sequence[DocumentRow], overlap: Overlap) -> Sorted:
        """In an import's transaction: the role, the register and the audit record are the caller's business."""
        self.ledger.chart.store_built_in()
        found = self._sort_out(rows)
        vat = cache(partial(vat_account, self.ledger.chart))
        overlap.weigh([document for document, _ in found.new])
        entries = [entry for document, row in found.new for entry in self._insert(document, row, overlap, vat)]
        # A later file may tell the tax or the rate of a document that was booked without.
        told = [(held, row) for held, row in zip(found.held, rows, strict=True) if held]
        taxes = ((held.id, share_of(row.tax, held.amount, row.amount)) for held, row in told if row.tax)
        self.store.db.conn.executemany("INSERT OR IGNORE INTO document_taxes VALUES (?, ?)", taxes)
        self.ledger.currencies.state({entry_key(held.id): row.rate for held, row in told})
        valued = Translator(self.ledger).complete(entries) if self.ledger.currencies.is_chosen else entries
        days = (found.late.get(translated_key(each) or each.key, date.min) for each in valued)
        self.ledger.post(list(map(postponed, valued, days)))
        return found

    @contextmanager
    def _booking(self, rows: Sequence[DocumentRow]) -> Iterator[tuple[Sorted, tuple[Note, ...]]]:
        """A transaction in which they are booked. A long list is first worked out on a copy of the books."""

        def work(ledger: Ledger, invoices: Invoices) -> tuple[Sorted, tuple[Note, ...]]:
            found = invoices.book(rows, overlap := Overlap(ledger))
            return found, (*found.notes, *overlap.notes(), *overlap.doubts())

        if len(rows) <= LONG_LIST:
            with self.store.bulk():
                yield work(self.ledger, self)
            return
        from engine.ledger.importing import plans  # it builds on this module

        with plans.holding(self.ledger, partial(plans.rehearse, self.core, work)) as plan:
            plans.carry_out(self.ledger, plan)
            yield plan.result

    def _note_holder(self, number: int, found: Sorted) -> None:
        new = {document.id for document, _ in found.new}
        note_holder(self.store, number, ((each.id, each.id in new) for each in found.held if each))

    def _sort_out(self, rows: Sequence[DocumentRow]) -> Sorted:
        party, account = cache(self.ledger.parties.ensure), cache(self._account)
        held: dict[tuple[object, ...], list[Document]] = defaultdict(list)
        for each in (stored := self.every()):
            if not each.taken_back:
                held[_identity(each)].append(each)
        last, first_open = max((each.id for each in stored), default=0), self.ledger.periods.first_open(date.min)
        found, usual = Sorted([], [], [], [], {}), cache(self.ledger.chart.usual)
        by_id = {each.id: each for each in stored}
        sources = {source: by_id[document] for source, document in self.sources().items()}
        sourced = {each.id for each in sources.values()}
        for row in rows:
            try:
                if not (fold(row.number) and fold(row.party) and row.currency):
                    raise InputError("It needs a number, a name and a currency.")
                own = account(row.account, row.kind, bool(row.source)) if row.account else None
                if row.lines:
                    lines = (
                        line.but(account=account(line.account, row.kind, bool(row.source)).id) for line in row.lines
                    )
                    row = row.but(lines=tuple(lines))
                document = Document(
                    **row.model_dump(exclude={"account"}),
                    id=last + len(found.new) + 1,
                    open=row.amount,
                    party_id=0,  # a name is stored only with a document that is new
                    control=row.control or usual(CONTROL_USE[row.kind]),
                    account=own.id if own else usual(DEFAULT[row.kind]),
                )
                namesakes = [each for each in held[_identity(document)] if _same_run(each.date, row.date)]
                if row.source in sources:
                    namesakes = [sources[row.source]]
                elif row.source:  # under another id it is another document, even with the same number
                    namesakes = [each for each in namesakes if each.id not in sourced]
                any_account = not own or row.lines
                same = [e for e in namesakes if _is_same(e, row) and (any_account or document.account == e.account)]
                if not same and not all(each.cancelled for each in namesakes):
                    found.changed.append(row.number)
                    found.held.append(None)
                    continue
            except InputError as error:
                raise InputError("{number}: {cause} Nothing was imported.", number=row.number, cause=error) from None
            if same:
                found.behind.extend(row.number for each in same if abs(row.amount) < abs(each.open))
                document = same[-1]
            else:
                document = document.but(party_id=party(PARTY_OF[row.kind], row.party))
                held[_identity(document)].append(document)
                found.new.append((document, row))
                self._keep(document)
                if (day := max(first_open, self.ledger.corrected_on([entry_key(e.id) for e in namesakes]))) > row.date:
                    found.late[entry_key(document.id)] = day
            found.held.append(document)
            if row.source and sources.get(row.source) is not document:
                sources[row.source] = document
                sourced.add(document.id)
                self.store.db.execute("REPLACE INTO document_sources VALUES (?, ?)", [row.source, document.id])
        return found

    def _account(self, text: str, kind: DocumentKind, any_use: bool) -> Account:
        """Another program's own document may have lines on any account."""
        found = self.ledger.chart.find(text, "income" if kind == "invoice" else "expense")
        if found.use in ("receivable", "payable", "bank") and not any_use:
            raise InputError("Name its income or expense account, not {account}.", account=found.name)
        return found

    def _keep(self, document: Document) -> None:
        self.store.db.conn.execute(
            "INSERT INTO documents VALUES (:id, :kind, :number, :party_id, :date, :due, :amount, :currency,"
            " :control, :account, :memo, :bank_account, :tax_id)",
            document.model_dump(mode="json"),
        )

    def _insert(
        self, document: Document, row: DocumentRow, overlap: Overlap, vat: Callable[[DocumentKind], str]
    ) -> list[Entry]:
        raised, party = side(document.kind) * document.amount, document.party_id
        own = row.lines or (
            Line(account=document.account, amount=side(document.kind) * row.tax - raised, memo=document.memo),
        )
        if tax := raised + sum(line.amount for line in own):  # where the lines do not hold it
            own += (Line(account=vat(document.kind), amount=-tax),)
        whole = max(row.amount, row.issued, key=abs)
        lines = (
            Line(account=document.control, amount=raised, party=party, document=document.id),
            *overlap.against(document, whole, [line.but(party=line.party or party) for line in own]),
        )
        key, day, currency = entry_key(document.id), document.date, document.currency
        entry = Entry(key=key, date=day, currency=currency, kind=document.kind, memo=document.number, lines=lines)
        return [entry, *(overlap.settlements(document, row.source) if whole == row.amount else ())]

    def _select(self, where: str, *values: object, as_of: date = date.max) -> list[Document]:
        rows = self.store.db.query(
            "SELECT documents.id, documents.kind, number, name AS party, party AS party_id, date, due, amount,"
            " currency, control, account, memo, bank_account, tax_id,"
            " coalesce((SELECT tax FROM document_taxes WHERE document = documents.id), 0) AS tax,"
            " iif(documents.kind = 'invoice', 1, -1) * (SELECT coalesce(sum(amount), 0) FROM lines"
            "  WHERE document = documents.id AND lines.date <= ?) AS open,"
            " EXISTS (SELECT 1 FROM entries WHERE key = ? || documents.id) AS cancelled,"
            " documents.id IN (SELECT document FROM documents_taken_back) AS taken_back"
            f" FROM documents CROSS JOIN parties ON parties.id = party WHERE {where} ORDER BY documents.id",
            [as_of.isoformat(), reversal_key(DOCUMENT), *values],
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
    if row.source:
        return row.amount == held.amount
    low, high = sorted((row.amount, row.issued or row.amount))
    return row.amount in (held.amount, held.open) or (not held.cancelled and low <= held.amount <= high)
