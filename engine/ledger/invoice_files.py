"""A list of invoices or bills as the books take it."""

from pathlib import Path

from engine.base import N_, Note, today
from engine.base.money import share_of
from engine.formats.invoices.columns import VOCABULARIES
from engine.formats.invoices.reading import NOTHING_OWED, Listed, read_list
from engine.formats.notes import counted
from engine.formats.tables.finding import read_table
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.formats.tables.table import Table
from engine.ledger.chart import standard
from engine.ledger.importing.parsed_books import Leg, Named, Paper, ParsedFile
from engine.ledger.imports import InvoiceList
from engine.ledger.records import DocumentKind, DocumentRow, Line, side

DEFAULTS = {"invoice": Named(use="sales"), "bill": Named(use="purchases")}
VAT = {"invoice": Named(use="output_vat"), "bill": Named(use="input_vat")}
_ONLY_OWED = N_(
    "What the file calls paid adds no income, cost or VAT here. If the books lack those, take this import back, and"
    " import the file under Books (`books import`)."
)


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
    coverage = table.coverage()
    notes = counted(
        "{count} document is partly paid, and is taken for what is still owed.",
        "{count} documents are partly paid, and are taken for what is still owed.",
        sum(bool(row.issued) for row in rows),
    )
    if not as_issued:
        rows = [row.but(lines=_lines(each, row)) for each, row in zip(listed, rows, strict=True)]
        notes += [Note(_ONLY_OWED)] if notes or any(each.why == NOTHING_OWED for each in coverage.left_out) else []
    return InvoiceList(rows, notes, coverage)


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


def _lines(listed: Listed, row: DocumentRow) -> tuple[Line, ...]:
    """Net, and with their accounts as the file names them. Nothing where one account takes it all."""
    if len({line.account for line in listed.lines}) < 2:
        return ()
    nets = [share_of(line.gross - line.tax, row.amount, listed.whole) for line in listed.lines]
    nets[0] += row.amount - row.tax - sum(nets)
    return tuple(
        Line(account=line.account or standard(DEFAULTS[row.kind].use), amount=-side(row.kind) * net, memo=line.memo)
        for line, net in zip(listed.lines, nets, strict=True)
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
