"""The demo's books: a year of the firm whose payments it matches, written to files and imported as a user's are."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date

from engine.base import Person
from engine.base.money import to_decimal
from engine.demo import payments
from engine.demo.firms import CURRENCY
from engine.demo.payments import FOLDER, PAYMENT_HEADINGS, making_day, payment_row, write_tables
from engine.demo.year import Year, forgotten_lines, plant
from engine.ledger.chart import standard
from engine.ledger.records import DocumentKind, DocumentRow
from engine.payments.records import Match, PastPayment
from engine.workspace import Workspace

CHART, INVOICES, BILLS, JOURNAL = "books-chart.csv", "books-invoices.csv", "books-bills.csv", "books-journal.csv"
OLD_STATEMENT = "old-statement.csv"
_DONE = "demo_books"
_HEADINGS = {
    "chart": ("Account number, Account name, Type", "Код счёта, Наименование счёта, Тип счёта"),
    "invoice": (
        "Number, Customer, Date, Due date, Amount, Currency, Account",
        "Номер, Покупатель, Дата, Срок оплаты, Сумма, Валюта, Счёт учёта",
    ),
    "bill": (
        "Number, Vendor, Date, Due date, Amount, Currency, Account",
        "Номер, Поставщик, Дата, Срок оплаты, Сумма, Валюта, Счёт учёта",
    ),
    "journal": (
        "Entry, Date, Account, Account name, Debit, Credit, Currency, Name, Billable to, Document, Memo",
        "Проводка, Дата, Код счёта, Наименование счёта, Дебет, Кредит, Валюта, Контрагент, Перевыставить, Документ,"
        " Содержание",
    ),
}
Rows = Iterator[Sequence[object]]


def complete_books(workspace: Workspace, by: Person, signer: Person, language: str) -> None:
    """Puts the year around the invoices of the demo's payments. Each step can be repeated, if it is interrupted."""
    if not workspace.store.setting(_DONE):
        invoiced = workspace.invoices.preview(by, workspace.home / FOLDER / payments.INVOICES).rows
        add_books(workspace, by, signer, language, making_day(workspace), besides=invoiced)
        if workspace.match_calibration.stale() and (choice := workspace.match_calibration.active()):
            workspace.match_calibration.choose(by, choice.level)  # the year brought a new customer
        workspace.store.set_setting(_DONE, True)


def add_books(
    workspace: Workspace,
    by: Person,
    signer: Person,
    language: str,
    last: date,
    faults: bool = True,
    besides: Sequence[DocumentRow] = (),
) -> None:
    """Twelve whole months, and the days up to `last`. `besides` are invoices that the books get another way."""
    year, folder = Year(language, last), workspace.home / FOLDER
    year.spend()
    if faults:
        plant(year, besides)
    else:
        year.sell(besides)
    names = workspace.ledger.chart.names() | {each.id: each.name for each in year.accounts}
    tables: dict[str, Iterable[Sequence[object]]] = {
        CHART: [_headings(year, "chart"), *((each.id, each.name, each.type) for each in year.accounts)],
        INVOICES: _documents(year, "invoice"),
        BILLS: _documents(year, "bill"),
        JOURNAL: _journal(year, names),
    }
    write_tables(folder, tables)
    if batch := workspace.books_files.import_files(by, [folder / name for name in tables]).batch:
        workspace.batches.approve(signer, batch)
    if faults:
        _forget_lines(workspace, by, year)


def _forget_lines(workspace: Workspace, by: Person, year: Year) -> None:
    folder, lines = workspace.home / FOLDER, forgotten_lines(year)
    rows = [PAYMENT_HEADINGS[year.language], *(payment_row(PastPayment(movement=each, invoices=())) for each in lines)]
    write_tables(folder, {OLD_STATEMENT: [row[:-1] for row in rows]})
    preview = workspace.statements.preview(by, folder / OLD_STATEMENT)
    with workspace.store.transaction():
        if case := workspace.statements.commit(by, preview.id).cases[-1]:  # none, if it is known
            workspace.payments.accept(by, case, Match(account=standard("bank_fees")), None)
    workspace.payments.match(by)


def _headings(year: Year, table: str) -> list[str]:
    return _HEADINGS[table][year.language == "ru"].split(", ")


def _documents(year: Year, kind: DocumentKind) -> Rows:
    yield _headings(year, kind)
    for row in sorted(year.documents, key=lambda row: row.date):
        if row.kind == kind:
            amount = to_decimal(row.amount, row.currency)
            yield row.number, row.party, row.date, row.due, amount, row.currency, row.account


def _journal(year: Year, names: Mapping[str, str]) -> Rows:
    yield _headings(year, "journal")
    currency = CURRENCY[year.language]
    for number, each in enumerate(sorted(year.transfers, key=lambda each: each.date), 1):
        about = (each.party, "", each.settles.number) if each.settles else ("", each.party, "")
        for account, amount, tags in ((standard("bank"), each.amount, ("",) * 3), (each.account, -each.amount, about)):
            debit, credit = (to_decimal(max(sign * amount, 0), currency) or "" for sign in (1, -1))
            yield number, each.date, account, names[account], debit, credit, currency, *tags, each.memo
