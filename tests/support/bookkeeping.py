"""Invoices and matched payments for tests of the ledger."""

from datetime import date

from engine.formats.bank.statement import Movement, Statement
from engine.ledger.importing.file_kinds import read_contents
from engine.ledger.importing.sources import contents_of
from engine.ledger.records import DocumentRow
from engine.payments.records import Match, Share

DAY, PAID = date(2026, 3, 2), date(2026, 4, 10)


def invoice(number, amount=10_000, party="Nova Dental", **fields):
    return DocumentRow(
        **{"date": DAY, "due": PAID, "currency": "EUR"} | fields, number=number, party=party, amount=amount
    )


def movement(amount, **fields):
    return Movement(**{"date": PAID, "currency": "EUR", "counterparty": "Nova Dental"} | fields, amount=amount)


def receive(office, *movements):
    statements = office.workspace.statements
    return statements.commit(
        office.drafter, statements.preview_of(office.drafter, Statement("csv", movements)).id
    ).cases


def pay(office, amount, shares, by=None, fields=None, **match):
    """A payment that a person has matched. `shares` has amounts by number."""
    workspace = office.workspace
    (case,) = receive(
        office, movement(amount, **{"id": f"T{len(workspace.payments.listing(office.admin))}"} | (fields or {}))
    )
    ids = {
        each.number: each.id for kind in ("invoice", "bill") for each in workspace.invoices.listing(office.admin, kind)
    }
    chosen = tuple(Share(document=ids[number], number=number, amount=part) for number, part in shares.items())
    workspace.payments.accept(by or office.drafter, case, Match(shares=chosen, **match), None)
    return case


def post(office):
    batches = office.workspace.batches
    return batches.approve(office.approver, batches.prepare(office.drafter).id)


def left(office, kind="invoice", **options):
    return {each.number: each.open for each in office.workspace.invoices.open_items(kind, **options)}


def import_signed(office, paths, **options):
    """An import of other books by `office.drafter`, which `office.approver` signs if it waits."""
    outcome = office.workspace.books_files.import_files(office.drafter, paths, **options)
    if outcome.batch:
        office.workspace.batches.approve(office.approver, outcome.batch)
    return outcome


def read_files(paths, kind, currency, answers=None, earlier=()):
    return read_contents(contents_of(paths), kind, currency, answers or {}, earlier)
