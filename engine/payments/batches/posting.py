"""Posting a signed batch, and reading it back."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from threading import Event
from typing import NamedTuple

from filelock import Timeout

from engine.base import ConflictError, InputError
from engine.core import tombstones
from engine.core.workflow import Case, Cases, Outcome, runner
from engine.core.workflow.runner import SYSTEM
from engine.ledger.importing.changes import booked
from engine.ledger.importing.plans import differing
from engine.ledger.invoices import Invoices
from engine.ledger.journal import Ledger
from engine.payments.batches.data import (
    IMPORTS,
    Batch,
    BatchItem,
    BatchState,
    entries_of,
    items_of,
    kept_lines,
    mark,
    signed_lines,
)
from engine.payments.data import Payment, PaymentState
from engine.payments.pairings import Pairings
from engine.store import Store
from engine.store.long_work import LongWork, in_parts

NAMED = 100


class Books(NamedTuple):
    ledger: Ledger
    invoices: Invoices
    payments: Cases[Payment]


def post(books: Books, batch: Case[Batch], items: Sequence[BatchItem]) -> None:
    """Call last in the signature's transaction, and then `finish`.

    An item's entries, its payment's state and their records exist together or not at all.
    """
    store = books.ledger.store
    if entries := entries_of(items):
        books.ledger.periods.expect_not_closing(min(entry.date for entry in entries))
    if batch.data.purpose == "post":
        tombstones.signed(store, "posted", batch.number, map(mark, items))
    _posting(store).begin(batch.number, _parts(len(items)), partial(_post, books, batch))


def finish(books: Books, batches: Cases[Batch], case_id: str, *, wait: bool = True) -> Case[Batch]:
    """Posts what is left of a signed batch, and reads it back. Without `wait`, it raises Timeout if another does."""
    batch, store = batches.get(case_id), batches.store
    with _posting(store).claim(batch.number, wait=wait):
        with suppress(InputError, ConflictError):  # the read-back then finds what is missing
            _posting(store).run(batch.number, partial(_post, books, batch))
        batch = runner.run(batches, books, case_id)
        _confirming(store).run(batch.number, partial(_confirm, books, batch))
    Pairings(books.payments, books.ledger).settle()
    return batch


def resume(books: Books, batches: Cases[Batch]) -> None:
    confirming = (f"{batches.workflow.prefix}-{number}" for number in _confirming(batches.store).unfinished())
    for case_id in {*batches.ids({BatchState.POSTED}), *confirming}:
        with suppress(Timeout):
            finish(books, batches, case_id, wait=False)


def _posting(store: Store) -> LongWork:
    return LongWork(store, "post", holds_books=True)


def _confirming(store: Store) -> LongWork:
    return LongWork(store, "confirm")


def _parts(count: int) -> list[str]:
    return [f"{part[0] if part else 0} {len(part)}" for part in in_parts(range(count))]


def _items(books: Books, batch: Case[Batch], part: str) -> list[BatchItem]:
    return items_of(kept_lines(books.ledger.store, batch.number, *map(int, part.split())))


def _post(books: Books, batch: Case[Batch], part: str) -> None:
    items = _items(books, batch, part)
    books.ledger.post(entries_of(items), batch.id)
    payments = books.payments.many(item.payment for item in items if item.payment)
    if books.payments.commit_many(SYSTEM, ((each, [_move(batch, each)]) for each in payments)):
        raise ConflictError("Case {case} has just been changed by someone else. Read it again.", case=batch.id)


def _move(batch: Case[Batch], payment: Case[Payment]) -> tuple[str, Outcome[Payment]]:
    data, details = payment.data, {"batch": batch.id}
    if batch.data.purpose == "post":
        return "post", Outcome(PaymentState.POSTED, data.but(batch=batch.id), "posted", details=details)
    undone = data.but(match=None, matched_by="", batch="", posting=data.posting + 1, held=True)
    return "reverse", Outcome(PaymentState.NEEDS_REVIEW, undone, "done", ("reversed",), details=details)


def verify(books: Books, batch: Case[Batch], cancel: Event) -> Outcome[Batch]:
    """Runs after the commit, and compares every line that the ledger returns with what was signed."""
    if batch.data.purpose in IMPORTS:
        return _verify_import(books.ledger.store, batch)
    items = items_of(kept_lines(books.ledger.store, batch.number))
    signed = {entry.key: entry for entry in entries_of(items)}
    found = {each.entry.key: each.entry for each in books.ledger.entries(origin=batch.id)}
    wrong = {key for key in signed.keys() | found.keys() if signed.get(key) != found.get(key)}
    data = batch.data.but(unverified=tuple(sorted(wrong)[:NAMED]))
    counts = {"entries": len(found), "wrong": len(wrong)}
    if wrong or len(items) != batch.data.count:
        return Outcome(BatchState.UNVERIFIED, data, "failed", ("read_back_differs",), details=counts)
    confirm = partial(
        _confirming(books.ledger.store).begin, batch.number, _parts(len(items)), partial(_confirm, books, batch)
    )
    return Outcome(BatchState.VERIFIED, data, "verified", details=counts, on_commit=confirm)


def _verify_import(store: Store, batch: Case[Batch]) -> Outcome[Batch]:
    signed, found = signed_lines(store, batch)[1:], booked(store, batch.id)
    wrong = len(list(differing(signed, found))) + abs(len(signed) - len(found))
    counts = {"entries": len(found), "wrong": wrong}
    if wrong:
        return Outcome(BatchState.UNVERIFIED, batch.data, "failed", ("read_back_differs",), details=counts)
    return Outcome(BatchState.VERIFIED, batch.data, "verified", details=counts)


def _confirm(books: Books, batch: Case[Batch], part: str) -> None:
    payments = books.payments.many(item.payment for item in _items(books, batch, part) if item.payment)
    moves = (
        (each, [("verify", Outcome(PaymentState.VERIFIED, each.data, "verified", details={"batch": batch.id}))])
        for each in payments
        if each.state == PaymentState.POSTED and each.data.batch == batch.id
    )
    with books.ledger.store.bulk():
        books.payments.commit_many(SYSTEM, moves)
