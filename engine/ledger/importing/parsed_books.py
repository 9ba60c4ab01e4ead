"""What a file states, before its names are looked up in the books. A debit is positive."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from engine.base import InputError, Note
from engine.formats.notes import located
from engine.formats.tables.coverage import Coverage
from engine.ledger.importing.changes import Changes
from engine.ledger.records import AccountType, DocumentRow, PartyKind

FileKind = Literal["chart", "journal", "invoices", "bills", "quickbooks"]
TABLE_KINDS = ("chart", "journal", "invoices", "bills")
Place = int | str  # a row, or a record's kind and id


class NoCurrencyError(InputError):
    """A currency for the import can answer it."""


class UnknownKindError(InputError):
    """A kind for the import can answer it."""


class Named(NamedTuple):
    """An account as a file names it. With neither id nor name, it is the usual account for its use."""

    id: str = ""
    name: str = ""
    type: AccountType | None = None  # with one, the account may be new
    use: str = ""
    likely: AccountType | None = None  # chooses between accounts that share the name; with a type, that is only a guess


class Leg(NamedTuple):
    account: Named
    amount: int
    party: str = ""
    memo: str = ""
    reference: str = ""  # the number or the source of the document that it raises or settles
    party_kind: PartyKind | None = None  # where the file says
    place: Place = 0


@dataclass(slots=True)
class Voucher:
    """A journal entry, a payment, or anything else that leaves no debt of its own."""

    place: Place
    number: str
    date: date
    currency: str
    memo: str
    legs: list[Leg]
    source: str = ""
    rate: Decimal = Decimal(0)  # what the file says that a unit of its currency is worth


@dataclass(slots=True)
class Paper:
    """An invoice, a bill or a credit note, for its whole sum."""

    place: Place
    row: DocumentRow
    legs: list[Leg]  # all but the debt itself
    owed: int
    as_of: date  # when `owed` was true
    control: Named | None = None


@dataclass
class ParsedFile:
    file: str
    kind: FileKind
    accounts: list[tuple[Place, Named]] = field(default_factory=list)
    parties: list[tuple[PartyKind, str]] = field(default_factory=list)
    papers: list[Paper] = field(default_factory=list)
    vouchers: list[Voucher] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    coverage: Coverage | None = None  # of a table

    def currencies(self) -> list[str]:
        return [each.row.currency for each in self.papers] + [each.currency for each in self.vouchers]

    def need_currency(self, currency: str) -> str:
        if not currency:
            raise NoCurrencyError(
                "{file} names no currency, and the books have none yet. Give its code, such as EUR.", file=self.file
            )
        return currency

    def naming(self, place: Place) -> AbstractContextManager[None]:
        if isinstance(place, int):
            return located("{file}, row {row}: {cause}", file=self.file, row=place)
        return located("{file}, {record}: {cause}", file=self.file, record=place)


@dataclass
class Tally:
    """What one file, or one sheet of it, brought."""

    file: str
    kind: FileKind
    notes: list[Note]
    accounts: int = 0
    parties: int = 0
    documents: int = 0
    entries: int = 0
    known: int = 0
    listed: int = 0  # QuickBooks' items and tax rates
    changed: int = 0  # accounts that take another name or use
    updated: int = 0  # known invoices and bills that it calls paid, or whose tax it tells
    days: list[date] = field(default_factory=list)  # the first and the last of what is new

    @property
    def new(self) -> int:
        return self.accounts + self.parties + self.documents + self.entries + self.listed + self.changed + self.updated


@dataclass
class ImportOutcome:
    files: list[Tally]
    coverage: list[Coverage | None]  # for each of the files that is a table
    currency: str = ""
    notes: list[Note] = field(default_factory=list)
    doubts: list[Note] = field(default_factory=list)  # these stop an import until a person accepts them
    changes: Changes | None = None
    waits: bool = False  # for a second signature
    batch: str = ""  # in which it waits
    number: int = 0  # by which a list that went straight in can be taken back

    @property
    def new(self) -> int:
        return sum(each.new for each in self.files)

    @property
    def known(self) -> int:
        return sum(each.known for each in self.files)
