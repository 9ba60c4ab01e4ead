"""The register of imported statements and lists of invoices or bills, and what taking one back would do."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from engine.base import Note, Person, now
from engine.formats.tables.coverage import Coverage
from engine.ledger.records import DocumentRow
from engine.store import Store

ImportKind = Literal["statement", "invoice", "bill"]
OTHER_BOOKS = 0  # in place of a number, for the imports of journals and other programs' exports
# The entries that were taken back. They cancel out, but their days, currencies and names would show.
UNDONE = "(SELECT entry FROM entries_taken_back)"


@dataclass(frozen=True)
class InvoiceList:
    """A file of invoices or bills, as it was read."""

    rows: list[DocumentRow]
    notes: list[Note]
    coverage: Coverage
    id: str = ""  # of a preview, to commit it by

    @property
    def needs_currency(self) -> bool:
        return not all(row.currency for row in self.rows)


@dataclass(frozen=True)
class Sum:
    """Of one currency, each side without its sign: money in and out, or documents and credit notes."""

    currency: str
    plus: int
    minus: int


@dataclass(frozen=True)
class Import:
    number: int
    kind: ImportKind
    format: str  # a statement's
    by: str
    at: datetime
    rows: int  # that it added
    known: int  # that it left out, as an earlier import had them
    first: date | None
    last: date | None
    sums: tuple[Sum, ...]
    posted: int  # lines that are posted, or documents that a posted payment or credit has settled in whole or in part
    taken_back_by: str
    taken_back_at: datetime | None


@dataclass(frozen=True)
class Consequences:
    """Of taking an import back."""

    gone: int  # rows that count nowhere afterwards
    kept: dict[int, int]  # how many of its rows another import holds too, and keeps, by that one's number
    decided: int = 0  # lines that a person has matched or set aside
    reopened: tuple[str, ...] = ()  # other imports' payments, set aside as repeats of these, that return for review
    batches: tuple[str, ...] = ()  # that wait for a signature, and become void
    unsure: tuple[int, ...] = ()  # later imports that may have left out some of these rows, and must be made again


def register(
    store: Store, by: Person, kind: ImportKind, digest: str, *, adds: bool, format: str = "", unlisted: int = 0
) -> tuple[int, bool]:
    """The import's number, and whether that is new: a file that comes again and adds nothing is the same import.

    Call in the import's transaction.
    """
    query = "SELECT max(id) FROM imports WHERE digest = ? AND taken_back_at IS NULL"
    if not adds and (earlier := store.db.execute(query, [digest]).fetchone()[0]):
        return earlier, False
    number = store.db.execute(
        "INSERT INTO imports (kind, format, digest, imported_by, imported_at, unlisted) VALUES (?, ?, ?, ?, ?, ?)",
        [kind, format, digest, by.name, now().isoformat(), unlisted],
    ).lastrowid
    return number or 0, True


def holder_of(batch: str) -> int:
    """What stands for a signed import where other imports have their numbers."""
    return -int(batch.partition("-")[2])


def note_holder(store: Store, number: int, held: Iterable[tuple[int, bool]]) -> None:
    """Each document comes with whether it is new. One that two imports hold stays when either is taken back."""
    rows = ((document, number, new) for document, new in held)
    store.db.conn.executemany("INSERT OR IGNORE INTO import_documents VALUES (?, ?, ?)", rows)


def unsure_after(store: Store, number: int) -> tuple[int, ...]:
    """The later imports of its sort that left rows out and did not list them."""
    query = (
        "SELECT later.id FROM imports AS own JOIN imports AS later ON later.id > own.id"
        " WHERE own.id = ? AND later.unlisted AND later.taken_back_at IS NULL"
        " AND (later.kind = 'statement') = (own.kind = 'statement')"
        " AND (later.digest != own.digest OR own.digest = '') ORDER BY 1"
    )
    return tuple(later for (later,) in store.db.execute(query, [number]))
