"""What a batch holds, and where its entries wait."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date
from enum import StrEnum
from typing import Literal

from pydantic import Field

from engine.base import Value
from engine.core import tombstones
from engine.core.workflow import Case
from engine.ledger.records import Entry
from engine.store import Store

Purpose = Literal[
    "post",  # payments
    "reverse",  # a posted payment
    "cancel",  # an invoice or a bill
    "apply",  # a customer's credit
    "unapply",
    "correct",  # entries that were booked without their tax or their worth
    "entry",  # a journal entry that a bookkeeper typed
    "opening",  # opening balances
    "undo",  # a whole batch
    "import",  # of a journal or a chart, with all that came beside it
    "unimport",
]
# What reverses a whole batch of each purpose. A payment is reversed alone, since it has a case of its own.
UNDOING: dict[Purpose, Purpose] = {
    "apply": "unapply",
    "correct": "undo",
    "entry": "undo",
    "opening": "undo",
    "import": "unimport",
}
IMPORTS = ("import", "unimport")  # these have no items, but a row in `batch_imports`


class BatchState(StrEnum):
    WAITING = "awaiting_approval"
    POSTED = "posted"  # and not yet read back
    VERIFIED = "verified"
    UNVERIFIED = "unverified"
    REJECTED = "rejected"
    WITHDRAWN = "taken_back"
    VOID = "void"


POSTED = (BatchState.POSTED, BatchState.VERIFIED, BatchState.UNVERIFIED)


class BatchItem(Value):
    """The entries of one payment, one cancelled document or one use of credit."""

    payment: str = ""
    revision: int | None = None
    matched_by: str = ""
    entries: tuple[Entry, ...]
    paid_on: date | None = None  # the payment's own day, where a close makes it post on a later one


class Total(Value):
    """What moves on the bank account in one currency."""

    currency: str
    received: int
    paid: int


class Batch(Value):
    purpose: Purpose
    count: int
    automatic: int = 0  # payments that no person matched
    totals: tuple[Total, ...] = ()
    authors: tuple[str, ...]
    reason: str = ""  # why it reverses or cancels
    about: str = Field(default="", exclude_if=lambda about: not about)  # an import's files, or the import reversed
    again: int = 0  # items that had been posted before a restore
    decided_by: str = ""
    rejection: str = ""
    unverified: tuple[str, ...] = ()  # keys of entries that did not read back as signed


def totals(items: Iterable[BatchItem]) -> tuple[Total, ...]:
    sums: Counter[tuple[str, bool]] = Counter()
    for entry in (item.entries[0] for item in items if item.payment):
        bank = entry.lines[0]
        sums[entry.currency, bank.amount > 0] += abs(bank.amount)
    codes = sorted({currency for currency, _ in sums})
    return tuple(Total(currency=code, received=sums[code, True], paid=sums[code, False]) for code in codes)


def entries_of(items: Iterable[BatchItem]) -> list[Entry]:
    return [entry for item in items for entry in item.entries]


def mark(item: BatchItem) -> str:
    return tombstones.mark(item.entries[0].key)


def posted_before(store: Store) -> set[str]:
    return {each for (each,) in store.db.execute("SELECT mark FROM posted_before")}


def among(items: Iterable[BatchItem], marks: set[str]) -> frozenset[str]:
    return frozenset(item.payment for item in items if marks and mark(item) in marks)


def content(batch: Batch, lines: Iterable[str]) -> str:
    """What the approver signs: a line about the batch, then one for each item."""
    return "\n".join([batch.model_dump_json(include={"purpose", "reason", "about", "authors", "again"}), *lines])


def keep(store: Store, number: int, items: Sequence[BatchItem]) -> None:
    store.db.conn.executemany(
        "INSERT INTO batch_items VALUES (?, ?, ?, ?, ?)",
        (
            (number, place, int(item.payment.partition("-")[2]) if item.payment else None, item.revision, line)
            for place, (item, line) in enumerate(zip(items, lines_of(items), strict=True))
        ),
    )


def lines_of(items: Iterable[BatchItem]) -> list[str]:
    return [item.model_dump_json(exclude_defaults=True) for item in items]


def kept_lines(store: Store, number: int, first: int = 0, count: int = -1) -> list[str]:
    query = "SELECT content FROM batch_items WHERE batch = ? AND position >= ? ORDER BY position LIMIT ?"
    return store.column(query, number, first, count)


def signed_lines(store: Store, case: Case[Batch]) -> list[str]:
    """Its items; or what an import changes, and then each of its entries."""
    if case.data.purpose not in IMPORTS:
        return kept_lines(store, case.number)
    signed = store.value("SELECT signed FROM batch_imports WHERE batch = ?", case.number)
    return zlib.decompress(signed).decode().split("\n")


def reaches_back(store: Store, number: int, day: date) -> bool:
    """Whether it has an entry of this day or before. Of an import, only the months are known."""
    query = (
        "SELECT 1 FROM batch_items, json_each(content, '$.entries') WHERE batch = ?1 AND value ->> 'date' <= ?2"
        " UNION ALL SELECT 1 FROM batch_imports, json_each(changes, '$.months')"
        " WHERE batch = ?1 AND value ->> 'month' <= ?2 LIMIT 1"
    )
    return bool(store.value(query, number, day.isoformat()))


def items_of(lines: Iterable[str]) -> list[BatchItem]:
    return [BatchItem.model_validate_json(line) for line in lines]
