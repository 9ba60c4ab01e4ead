"""The management report of one month, as numbers. It is built after the lock and kept with the close."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta

from engine.base import Value
from engine.books.report.standing import Standing
from engine.books.vat import Vat
from engine.ledger.financial_statements import AGES, FinancialStatements, NoRate, Section, month_end, month_start
from engine.ledger.opening import OPENING_ENTRIES
from engine.ledger.records import Account, DocumentKind


class ReportRow(Value):
    name: str
    amounts: tuple[int, ...]
    account: str = ""


class Block(Value):
    """Rows and their sum, column by column."""

    rows: tuple[ReportRow, ...]
    total: tuple[int, ...]


class Debts(Block):
    """By party: not yet due, each band of days overdue, and the sum."""

    other: int  # on the receivable or payable accounts, but on no invoice or bill


class Point(Value):
    month: date
    income: int
    expenses: int
    cash: int


class Adjustment(Value):
    entry: int
    case: str
    memo: str
    currency: str
    lines: tuple[ReportRow, ...]  # one amount each; a debit is positive
    profit: int  # what it added to the month's


class Signed(Value):
    case: str
    started_by: str
    by: str
    at: datetime
    alone: bool = False  # under `single_signer`
    reason: str = ""


class MonthVat(Value):
    sales: int  # net
    output: int
    purchases: int
    input: int


class ManagementReport(Value):
    """Amounts are in minor units of `currency`, with income and debts positive."""

    month: date  # its first day
    organisation: str
    currency: str
    income: Block  # the month, the month before, the calendar year so far
    expenses: Block
    assets: Block  # at the end of the month, and of the month before
    liabilities: Block
    equity: Block
    earned_before: tuple[int, ...]  # in earlier years; no entry moves a profit to equity
    earned_this_year: tuple[int, ...]
    cash: Block  # by bank account: opening, in, out, moved between the firm's own accounts, closing
    receivables: Debts
    payables: Debts
    trend: tuple[Point, ...]
    adjustments: tuple[Adjustment, ...]
    left_out: tuple[str, ...]  # other currencies in the books
    open_months: tuple[str, ...] = ()  # earlier months with entries, which the first release did not lock
    fingerprint: str
    signed: Signed | None = None
    # The first release's reports lack these.
    standing: Standing | None = None
    no_rate: tuple[NoRate, ...] = ()  # the entries behind `left_out`
    vat: MonthVat | None = None  # None for a month without any
    opened: date | None = None  # up to this day the books have only opening balances

    @property
    def last_day(self) -> date:
        return month_end(self.month)

    @property
    def profit(self) -> tuple[int, ...]:
        return tuple(earned - spent for earned, spent in zip(self.income.total, self.expenses.total, strict=True))

    @property
    def total_equity(self) -> tuple[int, ...]:
        return add(self.equity.total, self.earned_before, self.earned_this_year)


def add(*rows: Sequence[int]) -> tuple[int, ...]:
    return tuple(map(sum, zip(*rows, strict=True)))


def build(
    financials: FinancialStatements, month: date, signed: Signed | None = None, standing: Standing | None = None
) -> ManagementReport:
    """For the month that holds this day. Who may read is the caller's business."""
    ledger, first, last = financials.ledger, month_start(month), month_end(month)
    eve, new_year = first - timedelta(days=1), first.replace(month=1)
    with financials.store.transaction():  # one state of the books for all parts
        chart = ledger.chart.accounts()
        spans = (first, last), (month_start(eve), eve), (new_year, last)
        results = [financials.profit_and_loss(*span, trading=at < 2) for at, span in enumerate(spans)]
        sheets = [financials.balance_sheet(day) for day in (last, eve)]
        this_year = results[2].profit.amount, financials.profit_and_loss(eve.replace(month=1, day=1), eve).profit.amount
        no_rate, opened = tuple(financials.left_out(until=last)), financials.opened()
        return ManagementReport(
            month=first,
            organisation=financials.store.setting("organisation", ""),
            currency=ledger.currency,
            income=_side_by_side(chart, [each.income for each in results]),
            expenses=_side_by_side(chart, [each.expenses for each in results]),
            assets=_side_by_side(chart, [each.assets for each in sheets]),
            liabilities=_side_by_side(chart, [each.liabilities for each in sheets]),
            equity=_side_by_side(chart, [each.equity for each in sheets]),
            earned_before=tuple(each.earnings.amount - own for each, own in zip(sheets, this_year, strict=True)),
            earned_this_year=this_year,
            cash=_cash(financials, chart, first, last),
            receivables=_debts(financials, "invoice", sheets[0].assets, last),
            payables=_debts(financials, "bill", sheets[0].liabilities, last),
            trend=tuple(
                Point(month=each.first, income=each.income.amount, expenses=each.expenses.amount, cash=each.cash.amount)
                for each in financials.months(last)
                if not opened or opened < each.first or each.first == first
            ),
            adjustments=_adjustments(financials, chart, last),
            left_out=tuple(each.currency for each in no_rate),
            fingerprint=ledger.fingerprint(),
            signed=signed,
            standing=standing,
            no_rate=no_rate,
            vat=_vat(financials, first, last),
            opened=opened,
        )


def _vat(financials: FinancialStatements, first: date, last: date) -> MonthVat | None:
    for each in Vat(financials.core, financials.ledger, financials).periods("month", first, last):
        if each.output.amount or each.input.amount:
            return MonthVat(
                sales=each.sales, output=each.output.amount, purchases=each.purchases, input=each.input.amount
            )
    return None


def _block(rows: Iterable[ReportRow], width: int) -> Block:
    kept = tuple(row for row in rows if any(row.amounts))
    return Block(rows=kept, total=add((0,) * width, *(row.amounts for row in kept)))


def _side_by_side(chart: Sequence[Account], sections: Sequence[Section]) -> Block:
    columns = [{account.id: figure.amount for account, figure in each.lines} for each in sections]
    rows = (
        ReportRow(name=each.name, account=each.id, amounts=tuple(c.get(each.id, 0) for c in columns)) for each in chart
    )
    return _block(rows, len(sections))


def _cash(financials: FinancialStatements, chart: Sequence[Account], first: date, last: date) -> Block:
    """An entry that touches only the firm's own bank accounts is neither money in nor money out.

    Opening balances that were entered for a day of this month count as held from its start.
    """
    banks = [each for each in chart if each.use == "bank"]
    moved = financials.store.db.execute(
        "WITH banks AS (SELECT value FROM json_each(?)) SELECT account, sum(amount * (amount > 0) * outside),"
        " -sum(amount * (amount < 0) * outside), sum(amount * (NOT outside)) FROM (SELECT account, amount,"
        "  EXISTS (SELECT 1 FROM lines AS o WHERE o.entry = lines.entry AND o.account NOT IN banks) AS outside"
        "  FROM lines WHERE currency = ? AND account IN banks AND date BETWEEN ? AND ?"
        f"  AND entry NOT IN {OPENING_ENTRIES}) GROUP BY account",
        [json.dumps([each.id for each in banks]), financials.ledger.currency, first.isoformat(), last.isoformat()],
    )
    flows, closing = {account: sums for account, *sums in moved}, financials.ledger.balances(until=last)
    net = {account: came - went + own for account, (came, went, own) in flows.items()}
    opening = {account: held - net.get(account, 0) for account, held in closing.items()}
    rows = (
        ReportRow(
            name=each.name,
            account=each.id,
            amounts=(opening.get(each.id, 0), *flows.get(each.id, (0, 0, 0)), closing.get(each.id, 0)),
        )
        for each in banks
    )
    return _block(rows, 5)


def _debts(financials: FinancialStatements, kind: DocumentKind, section: Section, last: date) -> Debts:
    owed: dict[str, list[int]] = defaultdict(lambda: [0] * (len(AGES) + 1))
    for item in financials.ageing(kind, last).items:
        owed[item.party][bisect_left(AGES, (last - item.due).days)] += item.open
    rows = (ReportRow(name=party, amounts=(*bands, sum(bands))) for party, bands in owed.items())
    block = _block(sorted(rows, key=lambda row: (-row.amounts[-1], row.name)), len(AGES) + 2)
    use = "receivable" if kind == "invoice" else "payable"
    carried = sum(figure.amount for account, figure in section.lines if account.use == use)
    return Debts(rows=block.rows, total=block.total, other=carried - block.total[-1])


def _adjustments(financials: FinancialStatements, chart: Sequence[Account], last: date) -> tuple[Adjustment, ...]:
    """Those of earlier closes of the month too, since they stay in the books when it is reopened."""
    accounts = {each.id: each for each in chart}
    return tuple(
        Adjustment(
            entry=each.id,
            case=each.origin,
            memo=each.entry.memo,
            currency=each.entry.currency,
            lines=tuple(
                ReportRow(name=accounts[line.account].name, account=line.account, amounts=(line.amount,))
                for line in each.entry.lines
            ),
            profit=-sum(
                line.amount for line in each.entry.lines if accounts[line.account].type in ("income", "expense")
            ),
        )
        for each in financials.ledger.entries(last, last)
        if each.entry.kind == "adjustment"
    )
