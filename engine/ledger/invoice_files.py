"""A list of invoices or bills as the books take it."""

from pathlib import Path

from engine.formats.invoices.columns import VOCABULARIES
from engine.formats.invoices.reading import Listed, read_list
from engine.formats.notes import counted
from engine.formats.tables.finding import read_table
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.ledger.imports import InvoiceList
from engine.ledger.records import DocumentKind, DocumentRow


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
        currency=listed.currency,
        account=listed.lines[0].account,
        memo=listed.lines[0].memo,
        bank_account=listed.bank_account,
        tax_id=listed.tax_id,
    )
