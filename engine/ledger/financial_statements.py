"""What the books add up to, in their own currency. The review, the assistant and the report all read these."""

import json
from bisect import bisect_left
from calendar import monthrange
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from engine.base import Money
from engine.base.money import money, share_of
from engine.core import Core, Service
from engine.ledger.invoices import Invoices
from engine.ledger.journal import Ledger
from engine.ledger.opening import OPENING_ENTRIES, brought_in, in_force
from engine.ledger.records import DOCUMENT, Account, AccountType, DocumentKind, Entry, Figure, OpenItem, Rows
from engine.store import Store
from engine.store.connection import AMONG

AGES = (0, 30, 60, 90)  # the most days overdue in each band of ageing; the last band has no end
_CREDITS = ("liability", "equity", "income")


@dataclass(frozen=True)
class Section:
    lines: tuple[tuple[Account, Figure], ...]  # without accounts that come to zero
    total: Figure


@dataclass(frozen=True)
class ProfitAndLoss:
    income: Section
    expenses: Section
    profit: Figure


@dataclass(frozen=True)
class BalanceSheet:
    """Assets equal liabilities, equity and `earnings`, since no entry moves a year's profit to equity."""

    assets: Section
    liabilities: Section
    equity: Section
    earnings: Figure


@dataclass(frozen=True)
class MonthTotals:
    first: date
    last: date  # the day asked for, in its own month
    income: Figure
    expenses: Figure
    profit: Figure
    cash: Figure  # at its end

    @property
    def is_over(self) -> bool:
        return self.last == month_end(self.first)


@dataclass(frozen=True)
class Ageing:
    items: tuple[OpenItem, ...]  # credit notes too; a foreign one at its worth in the books' currency
    bands: tuple[Figure, ...]  # not yet due, then one for each step of AGES, then older
    total: Figure


@dataclass(frozen=True)
class LedgerRow:
    entry: int
    date: date
    account: str
    account_name: str
    amount: int
    party: str
    memo: str
    origin: str
    original: Money | None = None  # the foreign sum of which it is the worth


@dataclass(frozen=True)
class Turnover:
    count: int
    debits: int
    credits: int


@dataclass(frozen=True)
class NoRate:
    """The entries in one foreign currency that have no worth in the books' own."""

    currency: str
    count: int
    amount: int
    first: date


def month_start(day: date, ahead: int = 0) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + ahead, 12)
    return date(year, month + 1, 1)


def month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])


class FinancialStatements(Service):
    """For the engine's own services, which check the role."""

    def __init__(self, core: Core, ledger: Ledger, invoices: Invoices) -> None:
        super().__init__(core)
        self.ledger, self.invoices = ledger, invoices

    @classmethod
    def of(cls, core: Core, snapshot: Store) -> "FinancialStatements":
        core, ledger = replace(core, store=snapshot), Ledger(snapshot)
        return cls(core, ledger, Invoices(core, ledger))

    def opened(self) -> date | None:
        """The day up to which the books have opening balances in place of the business itself."""
        if not (found := in_force(self.store)):
            return None
        query = (
            "SELECT 1 FROM lines WHERE currency = ? AND date < ?"
            " AND account IN (SELECT id FROM ledger_accounts WHERE type IN ('income', 'expense'))"
            f" AND entry IN (SELECT id FROM entries WHERE kind = 'journal') AND entry NOT IN {OPENING_ENTRIES}"
        )
        has_history = self.store.value(query, self.ledger.currency, month_start(found.day).isoformat())
        return found.day if found.has_result or not has_history else None

    def profit_and_loss(self, since: date, until: date, *, trading: bool = False) -> ProfitAndLoss:
        """Ask for `trading` for less than a year so far: opening balances hold the months before them in one sum."""
        income, expenses = self._sections(("income", "expense"), since, until, trading=trading)
        return ProfitAndLoss(income, expenses, _less(income.total, expenses.total))

    def balance_sheet(self, as_of: date) -> BalanceSheet:
        *sheet, income, expenses = self._sections(
            ("asset", "liability", "equity", "income", "expense"), date.min, as_of
        )
        return BalanceSheet(sheet[0], sheet[1], sheet[2], _less(income.total, expenses.total))

    def cash(self, as_of: date) -> Section:
        banks = [each for each in self.ledger.chart.accounts() if each.use == "bank"]
        return _section(banks, self.ledger.balances(until=as_of), Rows(currency=self.ledger.currency, until=as_of))

    def months(self, as_of: date, count: int = 12) -> list[MonthTotals]:
        """The oldest first, ending with the month of `as_of`, and none before the first entry or the opening balances.

        Income and expenses are the month's own business, without those balances.
        """
        currency, chart = self.ledger.currency, self.ledger.chart.accounts()
        moved: dict[str, dict[str, int]] = defaultdict(dict)
        brought: dict[str, dict[str, int]] = defaultdict(dict)
        for sums, where in ((moved, "currency = ?"), (brought, f"+currency = ? AND entry IN {OPENING_ENTRIES}")):
            query = (
                f"SELECT substr(date, 1, 7), account, sum(amount) FROM lines WHERE {where} AND date <= ? GROUP BY 2, 1"
            )
            for month, account, amount in self.store.db.execute(query, [currency, as_of.isoformat()]):
                sums[month][account] = amount
        start = month_start(min(self.opened() or date.min, as_of))
        banks, months = tuple(each.id for each in chart if each.use == "bank"), []
        for first in (month_start(as_of, back) for back in range(1 - count, 1)):
            name, last = first.isoformat()[:7], min(month_end(first), as_of)
            if first >= start and (so_far := [sums for month, sums in moved.items() if month <= name]):
                rows = Rows(currency=currency, since=first, until=last, trading=name in brought)
                own = _without(moved.get(name, {}), brought.get(name, {}))
                income, expenses = (
                    _section([each for each in chart if each.type == kind], own, rows).total
                    for kind in ("income", "expense")
                )
                held = sum(sums.get(bank, 0) for sums in so_far for bank in banks)
                cash = Figure(amount=held, rows=Rows(currency=currency, until=last, accounts=banks))
                months.append(MonthTotals(first, last, income, expenses, _less(income, expenses), cash))
        return months

    def ageing(self, kind: DocumentKind, as_of: date) -> Ageing:
        currency = self.ledger.currency
        every = self.invoices.open_items(kind, as_of, credits=True)
        items = [item for each in every if (item := each if each.currency == currency else self.worth(each, as_of))]
        bands: list[list[OpenItem]] = [[] for _ in range(len(AGES) + 1)]
        for item in items:
            bands[bisect_left(AGES, (as_of - item.due).days)].append(item)
        return Ageing(tuple(items), tuple(owed(band, currency, as_of) for band in bands), owed(items, currency, as_of))

    def worth(self, item: OpenItem, as_of: date) -> OpenItem | None:
        """A foreign invoice or bill in the books' currency, at the rate at which it was booked. None without one."""
        query = "SELECT sum(original_amount), sum(amount) FROM lines WHERE original_document = ? AND date <= ?"
        held, carried = self.store.db.execute(query, [item.id, as_of.isoformat()]).fetchone()
        if not held:
            return None
        whole, left = (share_of(carried, part, held) for part in (item.amount, item.open))
        return item.but(amount=whole, open=left, currency=self.ledger.currency)

    def left_out(self, since: date = date.min, until: date = date.max) -> list[NoRate]:
        """What the totals of these days lack, by currency. Whatever shows a total must name it."""
        found: dict[str, list[Entry]] = defaultdict(list)
        for each in self.ledger.untranslated(since, until):
            found[each.entry.currency].append(each.entry)
        return [
            NoRate(code, len(entries), _business(entries), min(each.date for each in entries))
            for code, entries in sorted(found.items())
        ]

    def total(self, rows: Rows) -> int:
        """Debits less credits."""
        found = self.turnover(rows)
        return found.debits - found.credits

    def turnover(self, rows: Rows) -> Turnover:
        where, values = _where(rows)
        sums = "count(*), coalesce(sum(max(amount, 0)), 0), coalesce(sum(max(-amount, 0)), 0)"
        return Turnover(*self.store.db.execute(f"SELECT {sums} FROM lines WHERE {where}", values).fetchone())

    def lines(self, rows: Rows, limit: int = -1, offset: int = 0) -> list[LedgerRow]:
        """The newest first."""
        where, values = _where(rows)
        found = self.store.db.execute(
            "SELECT entry, lines.date, account, ledger_accounts.name, amount, coalesce(parties.name, ''),"
            " entries.memo, lines.memo, origin, original_amount, original_currency"
            f" FROM (SELECT * FROM lines WHERE {where}"
            "  ORDER BY date DESC, entry DESC, position LIMIT ? OFFSET ?) AS lines"
            " JOIN entries ON entries.id = entry JOIN ledger_accounts ON ledger_accounts.id = account"
            " LEFT JOIN parties ON parties.id = party ORDER BY lines.date DESC, entry DESC, position",
            [*values, limit, offset],
        )
        return [
            LedgerRow(entry, date.fromisoformat(day), account, name, amount, party, joined(memo, own), origin, of)
            for entry, day, account, name, amount, party, memo, own, origin, foreign, code in found
            for of in [money(foreign, code) if code else None]
        ]

    def _sections(
        self, types: Sequence[AccountType], since: date, until: date, *, trading: bool = False
    ) -> list[Section]:
        chart, sums = self.ledger.chart.accounts(), self.ledger.balances(since=since, until=until)
        rows = Rows(currency=self.ledger.currency, since=since, until=until)
        if trading and (brought := brought_in(self.store, rows.currency, since, until)):
            sums, rows = _without(sums, brought), rows.but(trading=True)
        return [_section([each for each in chart if each.type == kind], sums, rows) for kind in types]


def owed(items: Sequence[OpenItem], currency: str, as_of: date) -> Figure:
    """What is left to pay on these invoices, or on these bills."""
    rows = Rows(currency=currency, until=as_of, documents=tuple(item.id for item in items))
    return Figure(amount=sum(item.open for item in items), rows=rows)


def _business(entries: Sequence[Entry]) -> int:
    """Their debits, with an invoice and its payment counted once."""
    keys = {each.key for each in entries}
    lines = [(each.key, line) for each in entries for line in each.lines]
    settling = (line for key, line in lines if (issued := f"{DOCUMENT}{line.document}") in keys and issued != key)
    return sum(max(line.amount, 0) for _, line in lines) - sum(abs(line.amount) for line in settling)


def overdue(items: Sequence[OpenItem], as_of: date) -> list[OpenItem]:
    """A credit note lessens what its own customer or vendor has overdue, and nobody else's."""
    late, sums = [each for each in items if each.due < as_of], Counter[str]()
    for each in late:
        sums[each.party] += each.open
    return [each for each in late if sums[each.party] > 0]


def _without(sums: dict[str, int], part: dict[str, int]) -> dict[str, int]:
    return {account: amount - part.get(account, 0) for account, amount in sums.items()}


def _section(accounts: Sequence[Account], sums: dict[str, int], rows: Rows) -> Section:
    lines = tuple(
        (each, Figure(amount=-amount if each.type in _CREDITS else amount, rows=rows.but(accounts=(each.id,))))
        for each in accounts
        if (amount := sums.get(each.id))
    )
    whole = rows.but(accounts=tuple(each.id for each in accounts))
    return Section(lines, Figure(amount=sum(figure.amount for _, figure in lines), rows=whole))


def _less(income: Figure, expenses: Figure) -> Figure:
    accounts = (*(income.rows.accounts or ()), *(expenses.rows.accounts or ()))
    return Figure(amount=income.amount - expenses.amount, rows=income.rows.but(accounts=accounts))


def joined(*parts: str) -> str:
    return " · ".join(dict.fromkeys(filter(None, parts)))


def _where(rows: Rows) -> tuple[str, list[object]]:
    # The plus signs keep SQLite from scanning a whole currency where a few entries or documents are named.
    narrow = "+" if rows.entries is not None or rows.documents is not None else ""
    where = [f"{narrow}currency = ?", "date BETWEEN ? AND ?"]
    values: list[object] = [rows.currency, rows.since.isoformat(), rows.until.isoformat()]
    for column, among in (("account", rows.accounts), ("entry", rows.entries)):
        if among is not None:
            where.append(f"{column} {AMONG}")
            values.append(json.dumps(among))
    if rows.documents is not None:
        where.append(f"(document {AMONG} OR original_document {AMONG})")
        values += [json.dumps(rows.documents)] * 2
    if rows.trading:
        where.append(f"entry NOT IN {OPENING_ENTRIES}")
    if rows.side:
        where.append("amount > 0" if rows.side > 0 else "amount < 0")
    if rows.party is not None:
        where.append("party = ?")
        values.append(rows.party)
    return " AND ".join(where), values
