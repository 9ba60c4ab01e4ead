"""Drawing up what would be posted. Nothing here writes."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache

from engine.base import InputError, Note, RefusedError
from engine.core.workflow import Case
from engine.formats.bank.statement import Movement
from engine.ledger import twins
from engine.ledger.bank_accounts import BankAccounts
from engine.ledger.counted import Counted
from engine.ledger.credits import OFFSET, offset
from engine.ledger.entry_rules import Checks
from engine.ledger.invoices import entry_key
from engine.ledger.journal import Ledger, postponed, reversal_of
from engine.ledger.opening import expect_reversible
from engine.ledger.records import TAX_CORRECTION, Document
from engine.ledger.translation import Translator
from engine.payments import postings, queries
from engine.payments.batches.data import BatchItem, Total, among, entries_of, lines_of, posted_before, totals
from engine.payments.batches.posting import Books
from engine.payments.data import BOOKED, READY, Payment
from engine.payments.offsets import CreditBook
from engine.payments.outstanding import Outstanding
from engine.payments.records import Match
from engine.store import Store
from engine.store.connection import AMONG


@dataclass(frozen=True)
class LeftOut:
    payment: str
    movement: Movement
    problem: Note


@dataclass(frozen=True)
class BatchPreview:
    items: list[BatchItem]
    left_out: list[LeftOut]
    again: frozenset[str]  # payments that had been posted before a restore
    totals: tuple[Total, ...]
    accounts: dict[str, str]  # names by id
    digest: str


def preview(books: Books, waiting: Sequence[Sequence[BatchItem]]) -> BatchPreview:
    """Every matched payment that is not in one of the `waiting` batches, which have the first claim on invoices."""
    ledger, invoices, payments = books
    store, checks, translator = ledger.store, Checks(ledger.store), Translator(ledger)
    for batch in waiting:
        with suppress(InputError):  # such a batch will not be posted
            checks.admit(entries_of(batch))
            translator.admit(entries_of(batch))
    taken = {item.payment for batch in waiting for item in batch}
    ready = [each for each in payments.among(READY) if each.id not in taken]
    matches = [each.data.match or Match() for each in ready]
    known = invoices.items({share.document for match in matches for share in match.shares})
    bank, find, items, left_out = _banks(store, ready), cache(ledger.parties.find), [], []
    counted = Counted(ledger)
    first_open, usual = ledger.periods.first_open(date.min), cache(ledger.chart.usual)
    uses = {each.id: each.use for each in ledger.chart.accounts()}
    for case, match, key in zip(ready, matches, _keys(store, ready), strict=True):
        movement, matched_by = case.data.movement, case.data.matched_by
        party = find(postings.party_kind(movement, uses.get(match.account, "")), match.party) if match.party else None
        earlier = [f"{key.rpartition(':')[0]}:{posting}" for posting in range(case.data.posting)]
        day = max(first_open, ledger.corrected_on(earlier))
        try:
            entries = postings.entries(key, movement, match, known, party, bank(case), usual)
            entries += tuple(counted.offsets(entries, movement.date))
            checks.admit([postponed(each, day) for each in entries])
            # Only now, since it counts what it has valued; and at the rate of the payment's own day.
            valued = tuple(postponed(each, day) for each in translator.complete(entries))
            checks.admit(valued[len(entries) :])
        except InputError as problem:
            left_out.append(LeftOut(case.id, movement, Note.of(problem)))
        else:
            item = BatchItem(payment=case.id, revision=case.revision, matched_by=matched_by, entries=valued)
            items.append(item.but(paid_on=movement.date) if movement.date < day else item)
    digest = hashlib.sha256("\n".join(lines_of(items)).encode()).hexdigest()
    return BatchPreview(
        items, left_out, among(items, posted_before(store)), totals(items), ledger.chart.names(), digest
    )


def reversal(ledger: Ledger, payment: Case[Payment]) -> BatchItem:
    if payment.state not in BOOKED:
        raise RefusedError("{case} is not posted, so there is nothing to reverse.", case=payment.id)
    keys = postings.keys(_keys(ledger.store, [payment])[0])
    moves = (each.entry.key for each in ledger.standing(twins.MOVED + keys[0]))
    undone = [ledger.reversal(key) for key in (*(ledger.read(keys) or keys), *moves)]
    # A journal's entry that built on this posting becomes whole, and then holds the line.
    whole = [
        postponed(e, undone[0].date) for *_, e in twins.left_out(ledger.store, "moved AND payment = ?", payment.number)
    ]
    entries = Translator(ledger).complete([*undone, *whole])
    return BatchItem(payment=payment.id, revision=payment.revision, entries=entries)


def cancellation(ledger: Ledger, invoice: Document) -> BatchItem:
    if invoice.open != invoice.amount:
        raise RefusedError(
            "Payments or credit have been posted to {number}. Reverse them first.", number=invoice.number
        )
    key = entry_key(invoice.id)
    keys = [key, *(each.entry.key for each in ledger.standing(TAX_CORRECTION + key))]
    return BatchItem(entries=Translator(ledger).complete([ledger.reversal(each) for each in keys]))


def undoing(ledger: Ledger, batch: str) -> BatchItem:
    """Reverses all that a batch posted, the last entry first."""
    if not (posted := list(ledger.entries(origin=batch))):
        raise RefusedError("{case} is not posted, so there is nothing to reverse.", case=batch)
    expect_reversible(ledger.periods, [each.entry for each in posted])
    first_open = cache(ledger.periods.first_open)
    entries = [reversal_of(each, first_open(each.entry.date)) for each in reversed(posted)]
    return BatchItem(entries=Translator(ledger).complete(entries))


def application(books: Books, invoice: Document, amount: int | None) -> BatchItem:
    """Matched payments that wait to be posted keep their claim on the invoice."""
    store, credits = books.ledger.store, CreditBook(books.invoices, invoice.kind).of(invoice)
    free = Outstanding(store, books.invoices).of([invoice.id])[invoice.id]
    (lines,) = store.db.execute("SELECT count(*) FROM lines WHERE document = ?", [invoice.id]).fetchone()
    entry = offset(f"{OFFSET}{invoice.id}:{lines}", free, credits, amount)
    return BatchItem(
        entries=Translator(books.ledger).complete([entry.but(date=books.ledger.periods.first_open(entry.date))])
    )


def _banks(store: Store, payments: Sequence[Case[Payment]]) -> Callable[[Case[Payment]], str]:
    """Gives the account of a payment's statement."""
    query, sources = f"SELECT payment, statement FROM bank_lines WHERE payment {AMONG}", BankAccounts(store).sources
    statements = dict(store.db.execute(query, [json.dumps([each.number for each in payments])]))

    def bank(case: Case[Payment]) -> str:
        source = sources[statements[case.number]]
        if not source.account:
            raise InputError(
                "Say which bank account import {number} belongs to: under Books → Bank, or with `books bank-account`.",
                number=source.statement,
            )
        if case.data.match and case.data.match.account == source.account:
            raise InputError("It is matched as a transfer to its own bank account. Match it again.")
        return source.account

    return bank


def _keys(store: Store, payments: Sequence[Case[Payment]]) -> list[str]:
    """From the statement line's identity, not its case number, so that a restore and a new import keep the key."""
    identities = queries.keys(store, (each.number for each in payments))
    digests = (hashlib.sha256((identities[each.number] or each.id).encode()).hexdigest() for each in payments)
    return [f"payment:{digest[:24]}:{each.data.posting}" for digest, each in zip(digests, payments, strict=True)]
