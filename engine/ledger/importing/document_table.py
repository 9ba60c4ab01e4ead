"""Invoices or bills as history: each for its whole sum, paid or not, with its lines' own accounts and its tax."""

from engine.base import today
from engine.formats.invoices.reading import Listed, read_list
from engine.formats.tables.table import Table
from engine.ledger.importing.parsed_books import Leg, Named, Paper, ParsedFile
from engine.ledger.invoice_files import row_of
from engine.ledger.records import DocumentKind, side

DEFAULTS = {"invoice": Named(use="sales"), "bill": Named(use="purchases")}
TAX = Named(use="taxes")


def read_papers(table: Table, kind: DocumentKind, currency: str) -> ParsedFile:
    found, now = ParsedFile(table.file, "invoices" if kind == "invoice" else "bills"), today()
    for listed in read_list(table, currency):
        found.need_currency(listed.currency)
        # `issued` widens what counts as the same document to one that was once booked for what was owed.
        row = row_of(listed, kind, listed.whole, listed.owed)
        found.papers.append(Paper(listed.row, row, _legs(listed, kind), listed.owed, now))
    return found


def _legs(listed: Listed, kind: DocumentKind) -> list[Leg]:
    legs, sign = [], -side(kind)
    for line in listed.lines:
        own = Named(name=line.account, likely="income" if kind == "invoice" else "expense")
        account = own if line.account else DEFAULTS[kind]
        legs.append(Leg(account, sign * (line.gross - line.tax), line.customer, line.memo, "", "customer", line.row))
    return [leg for leg in [*legs, Leg(TAX, sign * sum(line.tax for line in listed.lines))] if leg.amount]
