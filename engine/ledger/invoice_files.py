"""A list of invoices or bills as the books take it."""

from pathlib import Path

from engine.base import today
from engine.base.money import share_of
from engine.formats.invoices.columns import VOCABULARIES
from engine.formats.invoices.reading import Listed, read_list
from engine.formats.notes import counted
from engine.formats.tables.finding import read_table
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.formats.tables.table import Table
from engine.ledger.importing.parsed_books import Leg, Named, Paper, ParsedFile
from engine.ledger.imports import InvoiceList
from engine.ledger.records import DocumentKind, DocumentRow, side

DEFAULTS = {"invoice": Named(use="sales"), "bill": Named(use="purchases")}
VAT = {"invoice": Named(use="output_vat"), "bill": Named(use="input_vat")}


def read_document_file(
    path: Path,
    kind: DocumentKind = "invoice",
    currency: str = "",
    answers: Answers = NO_ANSWERS,
    *,
    as_issued: bool = False,
) -> InvoiceList:
    """Each document for what is still owed on it; `as_issued`, for its whole sum, paid or not, as history needs."""
    table = read_table(path, VOCABULARIES[kind], answers)
    listed = read_list(table, currency, only_owed=not as_issued)
    rows = [row_of(each, kind, each.whole if as_issued else each.owed, each.whole) for each in listed]
    notes = counted(
        "{count} document is partly paid, and is taken for what is still owed.",
        "{count} documents are partly paid, and are taken for what is still owed.",
        sum(bool(row.issued) for row in rows),
    )
    return InvoiceList(rows, notes, table.coverage())


def row_of(listed: Listed, kind: DocumentKind, amount: int, issued: int) -> DocumentRow:
    return DocumentRow(
        kind=kind,
        number=listed.number,
        party=listed.party,
        date=listed.date,
        due=listed.due,
        amount=amount,
        issued=issued if issued != amount else 0,
        tax=share_of(sum(line.tax for line in listed.lines), amount, listed.whole),
        currency=listed.currency,
        rate=listed.rate,
        account=listed.lines[0].account,
        memo=listed.lines[0].memo,
        bank_account=listed.bank_account,
        tax_id=listed.tax_id,
    )


def read_papers(table: Table, kind: DocumentKind, currency: str) -> ParsedFile:
    """As history: each for its whole sum, paid or not, with its lines' own accounts and its tax."""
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
    return [leg for leg in [*legs, Leg(VAT[kind], sign * sum(line.tax for line in listed.lines))] if leg.amount]
