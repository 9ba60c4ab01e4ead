"""What the books hold, and the figures that add it up. Amounts are in minor units."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import Field

from engine.base import Value

RECLASSIFY, ACCRUE, UNDO = "adjust:move:", "adjust:accrue:", "adjust:undo:"
DOCUMENT = "document:"  # then its id
MANUAL, OPENING = "manual:", "opening:"  # before the keys of what a bookkeeper typed
# Before an entry's key: its worth in the books' currency, and a correction of a document's tax. Both are numbered.
TRANSLATION, TAX_CORRECTION = "worth:", "tax:"
ADJUSTING = f"(kind = 'adjustment' OR key GLOB '{MANUAL}*')"  # in SQL: entries that the firm's other books lack
EXCHANGED = ":exchange"  # after an entry's key: its other half, in another currency
COUNTED = ":counted"  # after a payment's key: what takes it out of the opening balances, which held it already
NOT_REVERSED = (
    "NOT EXISTS (SELECT 1 FROM entries AS undone WHERE undone.reverses = entries.id)"  # of a row of `entries`
)

AccountType = Literal["asset", "liability", "equity", "income", "expense"]
DocumentKind = Literal["invoice", "bill"]
PartyKind = Literal["customer", "vendor"]


class Account(Value):
    """Two accounts may share a name, so only the id tells them apart."""

    id: str
    name: str
    type: AccountType
    use: str = ""  # a code such as `bank` or `receivable`, where code must know what the account is for

    @property
    def title(self) -> str:
        return titled(self.id, self.name)


class Original(Value):
    """The foreign sum of which a line is the worth."""

    currency: str
    amount: int
    document: int | None = None


class Line(Value):
    account: str
    amount: int  # a debit is positive
    party: int | None = None
    document: int | None = None  # the invoice or bill that this line raises or settles
    memo: str = ""
    # Left out where there is none, so that a close which was signed without this field keeps its signature.
    original: Original | None = Field(default=None, exclude_if=lambda original: original is None)

    def opposite(self) -> "Line":
        return self.but(amount=-self.amount, original=self.original and self.original.but(amount=-self.original.amount))


class Entry(Value):
    key: str  # an entry is posted once under its key, however often it is offered
    date: date
    currency: str
    kind: str
    memo: str
    lines: tuple[Line, ...]
    reverses: int | None = None


class DocumentRow(Value):
    """An invoice or a bill as a file states it. A credit note has a negative amount."""

    kind: DocumentKind = "invoice"
    number: str
    party: str
    due: date  # before `date`, which would hide the type
    date: date
    amount: int
    currency: str
    account: str = ""  # the id or name of its own income or expense account
    memo: str = ""
    bank_account: str = ""  # the party's
    tax_id: str = ""
    issued: int = Field(default=0, exclude=True)  # its whole sum, where `amount` is only what is still owed
    tax: int = Field(default=0, exclude_if=lambda tax: not tax)  # within `amount`
    rate: Decimal = Field(default=Decimal(0), exclude=True)  # what the file says that a unit of its currency is worth
    source: str = Field(default="", exclude=True)  # its id in the program that exported it
    control: str = Field(default="", exclude=True)  # the id of its own receivable or payable account
    lines: tuple[Line, ...] = Field(default=(), exclude=True)  # in place of one line on `account`


class OpenItem(Value):
    """An invoice or a bill with something left to pay."""

    id: int
    kind: DocumentKind = "invoice"
    number: str
    party: str
    due: date  # before `date`, which would hide the type
    date: date
    amount: int
    open: int
    currency: str
    bank_account: str = ""
    tax_id: str = ""


class Document(OpenItem):
    """An invoice or a bill as the books hold it, whether or not anything is left to pay."""

    party_id: int
    control: str  # the receivable or payable account that carries it
    account: str
    memo: str = ""
    tax: int = 0  # within `amount`
    cancelled: bool = False
    taken_back: bool = False  # with its whole import: it is cancelled, and only the ledger's history shows it


class Party(Value):
    id: int
    kind: PartyKind
    name: str


class Posted(Value):
    id: int
    origin: str  # the case under whose signature it was posted, if any
    entry: Entry


class Rows(Value):
    """Ledger lines in one currency, both days included. A filter that is None lets all through."""

    currency: str
    since: date = date.min
    until: date = date.max
    accounts: tuple[str, ...] | None = None
    party: int | None = None
    documents: tuple[int, ...] | None = None
    entries: tuple[int, ...] | None = None
    side: int = Field(default=0, exclude_if=lambda side: not side)  # 1 for debits alone, -1 for credits
    trading: bool = Field(default=False, exclude_if=lambda trading: not trading)  # without opening balances


class Figure(Value):
    """`amount` is the sum of `rows`, with the sign that a reader expects: income and debts are positive."""

    amount: int
    rows: Rows

    @property
    def currency(self) -> str:
        return self.rows.currency


def titled(account: str, name: str) -> str:
    """An account's name, after its number if it has one."""
    numbered = account[:1].isdigit() and not name.startswith(account)
    return f"{account} · {name.removesuffix(f' ({account})')}" if numbered else name


def side(kind: DocumentKind) -> int:
    """The sign of the line that raises a document: an invoice is a debit."""
    return 1 if kind == "invoice" else -1


def followed_key(key: str, prefix: str) -> str:
    """Of the entry that a numbered one follows, such as a translation or a correction of tax."""
    return key.removeprefix(prefix).rpartition("#")[0]


def translated_key(translation: Entry) -> str:
    """Of the foreign entry that it values."""
    return followed_key(translation.key, TRANSLATION)


def netted(lines: Iterable[Line]) -> list[Line]:
    """One line for each account and document, without those that cancel out."""
    sums: dict[tuple[str, int | None], Line] = {}
    for line in lines:
        earlier = sums.get((line.account, line.document))
        sums[line.account, line.document] = earlier.but(amount=earlier.amount + line.amount) if earlier else line
    return [line for line in sums.values() if line.amount]
