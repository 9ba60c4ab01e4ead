"""Posting a signed batch, and reading it back."""

from collections.abc import Sequence
from functools import partial
from threading import Event
from typing import NamedTuple

from engine.base import ConflictError
from engine.core import tombstones
from engine.core.workflow import Case, Cases, Outcome
from engine.core.workflow.runner import SYSTEM
from engine.ledger.invoices import Invoices
from engine.ledger.journal import Ledger
from engine.payments.batches.data import Batch, BatchItem, BatchState, entries_of, items_of, kept_lines, mark
from engine.payments.data import Payment, PaymentState

NAMED = 100


class Books(NamedTuple):
    ledger: Ledger
    invoices: Invoices
    payments: Cases[Payment]


def post(books: Books, batch: Case[Batch], items: Sequence[BatchItem]) -> None:
    """Call in the signature's transaction: entries, states and records then exist together or not at all."""
    books.ledger.post(entries_of(items), batch.id)
    payments = books.payments.many(item.payment for item in items if item.payment)
    if books.payments.commit_many(SYSTEM, ((each, [_move(batch, each)]) for each in payments)):
        raise ConflictError("Case {case} has just been changed by someone else. Read it again.", case=batch.id)
    if batch.data.purpose == "post":
        tombstones.signed(books.ledger.store, "posted", batch.number, map(mark, items))


def _move(batch: Case[Batch], payment: Case[Payment]) -> tuple[str, Outcome[Payment]]:
    data, details = payment.data, {"batch": batch.id}
    if batch.data.purpose == "post":
        return "post", Outcome(PaymentState.POSTED, data.but(batch=batch.id), "posted", details=details)
    undone = data.but(match=None, matched_by="", batch="", posting=data.posting + 1, held=True)
    return "reverse", Outcome(PaymentState.NEEDS_REVIEW, undone, "done", ("reversed",), details=details)


def verify(books: Books, batch: Case[Batch], cancel: Event) -> Outcome[Batch]:
    """Runs after the commit, and compares every line that the ledger returns with what was signed."""
    items = items_of(kept_lines(books.ledger.store, batch.number))
    signed = {entry.key: entry for entry in entries_of(items)}
    found = {each.entry.key: each.entry for each in books.ledger.entries(origin=batch.id)}
    wrong = {key for key in signed.keys() | found.keys() if signed.get(key) != found.get(key)}
    data = batch.data.but(unverified=tuple(sorted(wrong)[:NAMED]))
    counts = {"entries": len(found), "wrong": len(wrong)}
    if wrong or len(items) != batch.data.count:
        return Outcome(BatchState.UNVERIFIED, data, "failed", ("read_back_differs",), details=counts)
    confirm = partial(_confirm, books, batch, items)
    return Outcome(BatchState.VERIFIED, data, "verified", details=counts, on_commit=confirm)


def _confirm(books: Books, batch: Case[Batch], items: Sequence[BatchItem]) -> None:
    payments = books.payments.many(item.payment for item in items if item.payment)
    moves = (
        (each, [("verify", Outcome(PaymentState.VERIFIED, each.data, "verified", details={"batch": batch.id}))])
        for each in payments
        if each.state == PaymentState.POSTED and each.data.batch == batch.id
    )
    with books.ledger.store.bulk():
        books.payments.commit_many(SYSTEM, moves)
