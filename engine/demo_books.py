"""The demo's books: a year of the firm whose payments the demo matches."""

from collections.abc import Sequence
from datetime import date

from engine.books.chart import standard
from engine.books.records import DocumentRow, Entry, Line
from engine.demo_faults import Planted, forgotten_lines, plant
from engine.demo_firms import CURRENCY
from engine.demo_year import BANK, Year
from engine.payments.records import Match
from engine.payments.statements.statement import Statement
from engine.workspace import Workspace


def add_books(
    workspace: Workspace, language: str, last: date, faults: bool = True, besides: Sequence[DocumentRow] = ()
) -> list[Planted]:
    """Twelve whole months, and the days up to `last`. `besides` are invoices that the books get another way."""
    year, by, ledger = Year(language, last), workspace.user, workspace.ledger
    year.spend()
    planted = plant(year, besides) if faults else []
    if not faults:
        year.sell(besides)
    ledger.chart.add(year.accounts)
    workspace.documents.add(by, sorted(year.documents, key=lambda row: row.date))
    ids = {(d.party, d.number): d for k in ("invoice", "bill") for d in workspace.documents.listing(by, k)}
    entries = []
    for n, each in enumerate(sorted(year.transfers, key=lambda each: each.date)):
        document = ids[each.party, each.settles.number] if each.settles else None
        party = document.party_id if document else ledger.parties.find("customer", each.party)
        line = Line(account=each.account, amount=-each.amount, party=party, document=document and document.id)
        lines = Line(account=BANK, amount=each.amount), line
        entries.append(
            Entry(
                key=f"demo:{n}",
                date=each.date,
                currency=CURRENCY[language],
                kind="journal",
                memo=each.memo,
                lines=lines,
            )
        )
    ledger.post(entries)
    if faults:
        statement = Statement("csv", forgotten_lines(year))
        cases = workspace.statements.take(by, workspace.statements.preview_of(by, statement)).cases
        if cases:
            workspace.payments.accept(by, cases[1], Match(account=standard("bank_fees")), None)
    return planted
