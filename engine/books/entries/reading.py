"""What a reader is shown of the journal: its entries, the trial balance, an account's ledger, and each as a file."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from engine.base import InputError, Person, now, today
from engine.base.money import to_decimal
from engine.books.close.data import Close
from engine.books.entries.typed import Accounts
from engine.core import Core, Service, needs
from engine.core.workflow import Case, Cases
from engine.formats.currencies import read_currency
from engine.formats.workbook import Cell
from engine.ledger.account_ledger import AccountLedger, account_ledger
from engine.ledger.exporting.tables import TableFile
from engine.ledger.financial_statements import FinancialStatements, NoRate, joined
from engine.ledger.invoices import READERS
from engine.ledger.journal import reversal_key
from engine.ledger.journal_search import Search, find_entries
from engine.ledger.opening import CONTROL_USE
from engine.ledger.records import MANUAL, OPENING, Account, Entry, Party, Posted, Rows
from engine.ledger.trial_balance import TrialBalance, in_order, period, sides, trial_balance
from engine.payments import exports
from engine.payments.batches.data import Batch, BatchState, entries_of, items_of, kept_lines
from engine.payments.batches.service import Batches

TYPED = ("entry", "opening")  # the purposes of batches that a bookkeeper typed
REFUSED_DAYS = 7  # for which a rejected or void one stays in sight
_LEDGER = {"date": 12, "entry": 8, "party": 28, "memo": 48, "against": 32, "debit": 14, "credit": 14, "balance": 14}
_LEDGER |= {"currency": 9, "original": 14, "original_currency": 9, "batch": 9, "signed_by": 16}
TRIAL_SUMS = ("opening_debit", "opening_credit", "turnover_debit", "turnover_credit", "debit", "credit")


@dataclass(frozen=True)
class JournalEntry:
    number: int | None  # none until it is posted
    entry: Entry
    origin: str
    signed_by: str = ""
    reversed_by: int | None = None
    state: BatchState | None = None  # of one that is not posted
    rejection: str = ""
    party: str = ""  # of its first line that has one

    @property
    def what(self) -> str:
        return joined(self.entry.memo, "" if self.party in self.entry.memo else self.party)

    @property
    def is_typed(self) -> bool:
        return self.entry.key.startswith((MANUAL, OPENING))

    @property
    def amount(self) -> int:
        return sum(max(line.amount, 0) for line in self.entry.lines)


@dataclass(frozen=True)
class JournalPage:
    entries: list[JournalEntry]  # the latest day first
    first: int
    count: int
    accounts: dict[str, str]  # titles by id; and so the names and the numbers below
    parties: dict[int, str]
    documents: dict[int, str]


@dataclass(frozen=True)
class ChartList:
    accounts: list[Account]
    balances: dict[str, int]
    currency: str
    left_out: list[NoRate]


@dataclass(frozen=True)
class OpenDebt:
    number: str
    party: str
    use: str  # of the accounts that carry such debts
    open: int
    currency: str


@dataclass(frozen=True)
class Choices:
    """What an editor offers."""

    accounts: list[Account]
    parties: list[Party]
    debts: list[OpenDebt]
    currency: str
    first_open: date


class Journal(Service):
    def __init__(self, core: Core, financials: FinancialStatements, batches: Batches, closes: Cases[Close]) -> None:
        super().__init__(core)
        self.financials, self.ledger, self.invoices = financials, financials.ledger, financials.invoices
        self.batches, self.closes = batches, closes

    @needs(*READERS)
    def entries(self, by: Person, search: Search, limit: int = -1, offset: int = 0) -> JournalPage:
        found = find_entries(self.store, search)
        offset = max(0, min(offset, (len(found) - 1) // limit * limit)) if limit > 0 else 0
        return self._page(self._posted(found[offset : offset + limit] if limit > 0 else found), offset, len(found))

    @needs(*READERS)
    def entry(self, by: Person, number: int) -> JournalPage:
        if not 0 < number <= self.ledger.last_entry():
            raise InputError("The books have no such entry.")
        return self._page(self._posted([number]), 0, 1)

    @needs(*READERS)
    def unposted(self, by: Person) -> JournalPage:
        """Typed entries that wait for a signature, and those that were lately rejected or became void."""
        cases, since = self.batches.cases, now() - timedelta(REFUSED_DAYS)
        refused = [each for each in cases.among({BatchState.REJECTED, BatchState.VOID}) if each.updated_at > since]
        found = [
            JournalEntry(None, entry, case.id, state=BatchState(case.state), rejection=case.data.rejection)
            for case in (*self.batches.waiting(), *refused)
            if case.data.purpose in TYPED or self._undoes_typed(case)
            for entry in entries_of(items_of(kept_lines(self.store, case.number)))
        ]
        return self._page(found, 0, len(found))

    @needs(*READERS)
    def accounts(self, by: Person) -> ChartList:
        ledger = self.ledger
        return ChartList(
            in_order(ledger.chart.current()), ledger.balances(), ledger.currency, self.financials.left_out()
        )

    @needs(*READERS)
    def choices(self, by: Person) -> Choices:
        ledger = self.ledger
        debts = [
            OpenDebt(each.number, each.party, use, each.open, each.currency)
            for kind, use in CONTROL_USE.items()
            for each in self.invoices.open_items(kind, credits=True)
        ]
        parties = [*ledger.parties.listing("customer"), *ledger.parties.listing("vendor")]
        return Choices(
            in_order(ledger.chart.current()), parties, debts, ledger.currency, ledger.periods.first_open(today())
        )

    @needs(*READERS)
    def trial_balance(self, by: Person, since: date | None = None, until: date | None = None) -> TrialBalance:
        return trial_balance(self.financials, since, until)

    @needs(*READERS)
    def account_ledger(
        self, by: Person, account: str, days: Search, currency: str = "", limit: int = -1, offset: int | None = None
    ) -> AccountLedger:
        """In the books' currency, or in a foreign one that the account holds. With no `offset`, the last page."""
        found, (since, until) = Accounts(self.ledger.chart.accounts()).find(account), period(days.since, days.until)
        rows = Rows(currency=read_currency(currency.strip().upper(), self.ledger.currency), since=since, until=until)
        return account_ledger(self.financials, found, rows, limit, offset, self._signers)

    @needs(*READERS)
    def save_entries(self, by: Person, path: Path, search: Search) -> int:
        """How many lines were written, here and below."""
        file, found = TableFile(self.core, self.ledger, path), find_entries(self.store, search)
        rows = exports.rows(self.ledger, self.invoices, self.ledger.numbered(found[::-1]))
        return file.save(by, "journal", exports.COLUMNS, list(rows))

    @needs(*READERS)
    def save_ledger(self, by: Person, path: Path, account: str, days: Search, currency: str = "") -> int:
        """The first row has the opening balance."""
        file, found = TableFile(self.core, self.ledger, path), self.account_ledger(by, account, days, currency)
        code, none = found.currency, [None] * 4
        rows: list[list[Cell]] = [[days.since, *none, None, None, to_decimal(found.opening, code), code]]
        rows += (
            [
                *(line.date, line.entry, line.party, line.memo, "; ".join(found.accounts[key] for key in line.against)),
                *_cells(sides(line.amount), code),
                *(to_decimal(line.balance, code), code),
                *((line.original.amount, line.original.currency) if line.original else (None, None)),
                *(line.origin, line.signed_by),
            ]
            for line in found.lines
        )
        return file.save(by, "ledger", _LEDGER, [*rows, *_lacking(found.left_out)])

    @needs(*READERS)
    def save_trial_balance(self, by: Person, path: Path, since: date | None = None, until: date | None = None) -> int:
        file, found = TableFile(self.core, self.ledger, path), self.trial_balance(by, since, until)
        shown, code = slice(0 if since else -2, None), found.currency
        rows: list[list[Cell]] = [
            [line.account.id, line.account.name, *_cells(line.columns[shown], code), code] for line in found.lines
        ]
        rows += [[None, "Total", *_cells(found.totals[shown], code), code], *_lacking(found.left_out)] if rows else []
        widths = {"account": 20, "name": 40} | dict.fromkeys(TRIAL_SUMS[shown], 16) | {"currency": 9}
        return file.save(by, "trial balance", widths, rows)

    def _undoes_typed(self, case: Case[Batch]) -> bool:
        first = items_of(kept_lines(self.store, case.number, 0, 1)) if case.data.purpose == "undo" else []
        return any(each.key.startswith((reversal_key(MANUAL), reversal_key(OPENING))) for each in entries_of(first))

    def _posted(self, numbers: list[int]) -> list[JournalEntry]:
        found: list[Posted] = self.ledger.numbered(numbers)
        signers, undone = self._signers({each.origin for each in found}), self.ledger.reversals(numbers)
        return [JournalEntry(e.id, e.entry, e.origin, signers.get(e.origin, ""), undone.get(e.id)) for e in found]

    def _page(self, entries: list[JournalEntry], first: int, count: int) -> JournalPage:
        lines = [line for each in entries for line in each.entry.lines]
        named, parties = {line.party for line in lines}, self.ledger.parties.names()
        documents = self.invoices.items({line.document for line in lines if line.document})
        whose = (next((parties[line.party] for line in each.entry.lines if line.party), "") for each in entries)
        return JournalPage(
            [replace(each, party=party) for each, party in zip(entries, whose, strict=True)],
            first,
            count,
            {each.id: each.title for each in self.ledger.chart.accounts()},
            {key: name for key, name in parties.items() if key in named},
            {key: each.number for key, each in documents.items()},
        )

    def _signers(self, origins: Collection[str]) -> dict[str, str]:
        return {
            case.id: case.data.decided_by
            for cases in (self.batches.cases, self.closes)
            for case in cases.many(each for each in origins if each.startswith(f"{cases.workflow.prefix}-"))
        }


def _cells(sums: Iterable[int], currency: str) -> list[Decimal | None]:
    return [to_decimal(each, currency) if each else None for each in sums]


def _lacking(left_out: Iterable[NoRate]) -> list[list[Cell]]:
    """Closing rows that name what the sums leave out."""
    return [[f"Left out, with no rate: {to_decimal(e.amount, e.currency)} {e.currency} ({e.count})"] for e in left_out]
