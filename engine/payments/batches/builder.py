"""Drawing up what would be posted. Nothing here writes."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from engine.base.errors import InputError, RefusedError
from engine.core.workflow.cases import Cases
from engine.core.workflow.definition import Case
from engine.formats.bank.movement import Movement
from engine.ledger.credits import Credit, offset
from engine.ledger.entry_rules import Checks
from engine.ledger.invoices import Invoices, entry_key
from engine.ledger.records import Document
from engine.payments import postings
from engine.payments.batches.data import Item, Total, among, entries_of, lines_of, posted_before, totals
from engine.payments.data import BOOKED, READY, Payment
from engine.payments.outstanding import Outstanding
from engine.payments.records import Match
from engine.store import Store


@dataclass(frozen=True)
class LeftOut:
    payment: str
    movement: Movement
    problem: InputError


@dataclass(frozen=True)
class Preview:
    items: Sequence[Item]
    left_out: Sequence[LeftOut]
    again: frozenset[str]  # payments that had been posted before a restore
    totals: tuple[Total, ...]

    @property
    def digest(self) -> str:
        return hashlib.sha256("\n".join(lines_of(self.items)).encode()).hexdigest()


def preview(invoices: Invoices, payments: Cases[Payment], waiting: Sequence[Sequence[Item]]) -> Preview:
    """Every matched payment that is not in one of the `waiting` batches, which have the first claim on invoices."""
    store, checks = invoices.store, Checks(invoices.store)
    for batch in waiting:
        with suppress(InputError):  # such a batch will not be posted
            checks.admit(entries_of(batch))
    taken = {item.payment for batch in waiting for item in batch}
    ready = [each for each in payments.among(READY) if each.id not in taken]
    matches = [each.data.match or Match() for each in ready]
    known = invoices.items({share.document for match in matches for share in match.shares})
    bank = invoices.ledger.chart.bank()
    find, items, left_out = cache(invoices.ledger.parties.find), [], []
    for case, match, key in zip(ready, matches, _keys(store, ready), strict=True):
        movement = case.data.movement
        party = find(postings.party_kind(movement, match), match.party) if match.party else None
        try:
            entries = postings.entries(key, movement, match, known, party, bank)
            checks.admit(entries)
        except InputError as problem:
            left_out.append(LeftOut(case.id, movement, problem))
        else:
            items.append(
                Item(payment=case.id, revision=case.revision, matched_by=case.data.matched_by, entries=entries)
            )
    return Preview(items, left_out, among(items, posted_before(store)), totals(items))


def reversal(invoices: Invoices, payment: Case[Payment]) -> Item:
    if payment.state not in BOOKED:
        raise RefusedError("{case} is not posted, so there is nothing to reverse.", case=payment.id)
    ledger, keys = invoices.ledger, postings.keys(_keys(invoices.store, [payment])[0])
    entries = tuple(ledger.reversal(key) for key in ledger.read(keys) or keys)
    return Item(payment=payment.id, revision=payment.revision, entries=entries)


def cancellation(invoices: Invoices, document: Document) -> Item:
    if document.open != document.amount and not document.cancelled:
        raise RefusedError(
            "Payments or credit have been posted to {number}. Reverse them first.", number=document.number
        )
    return Item(entries=(invoices.ledger.reversal(entry_key(document.id)),))


def application(invoices: Invoices, invoice: Document, credits: Sequence[Credit], amount: int | None) -> Item:
    """Matched payments that wait to be posted keep their claim on the invoice and on credit notes."""
    notes = [each.note.id for each in credits if each.note and each.party == invoice.party_id]
    free = Outstanding(invoices.store, invoices).of([invoice.id, *notes])
    credits = [replace(c, amount=-free[c.note.id].open) if c.note and c.note.id in free else c for c in credits]
    (lines,) = invoices.store.db.execute("SELECT count(*) FROM lines WHERE document = ?", [invoice.id]).fetchone()
    entry = offset(f"offset:{invoice.id}:{lines}", invoice.but(open=free[invoice.id].open), credits, amount)
    return Item(entries=(entry.but(date=invoices.ledger.periods.first_open(entry.date)),))


def _keys(store: Store, payments: Sequence[Case[Payment]]) -> list[str]:
    """From the statement line's identity, not its case number, so that a restore and a new import keep the key."""
    query = "SELECT number, idempotency FROM cases WHERE number IN (SELECT value FROM json_each(?))"
    identities = dict(store.db.execute(query, [json.dumps([each.number for each in payments])]))
    digests = (hashlib.sha256((identities[each.number] or each.id).encode()).hexdigest() for each in payments)
    return [f"payment:{digest[:24]}:{each.data.posting}" for digest, each in zip(digests, payments, strict=True)]
