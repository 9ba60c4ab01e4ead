"""The six things that code gathers before any specialist judges."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta

from engine.base import today
from engine.books.review.findings import Findings
from engine.books.review.materiality import PER_MILLE, materiality, year_before
from engine.books.review.records import Evidence, Finding, Judgement, Owner, Sighting
from engine.ledger.financial_statements import (
    Ageing,
    FinancialStatements,
    MonthTotals,
    ProfitAndLoss,
    month_end,
    month_start,
)
from engine.ledger.imports import UNDONE
from engine.ledger.records import Figure, OpenItem

STALE_DAYS = 45
YOUNG_DAYS = 90  # books that span fewer days have only just begun
EDGE_DAYS = 7  # books that begin or stop further than this inside a month hold only a part of it


class FetchError(Exception):
    def __init__(self, area: str) -> None:
        super().__init__(area)
        self.area = area


@dataclass(frozen=True)
class Cash:
    held: Figure
    known: bool  # whether any line is on a bank account: a balance of zero is not the same as none
    bills: Ageing


@dataclass(frozen=True)
class Receivables:
    ageing: Ageing  # in the books' currency
    invoices: tuple[OpenItem, ...]  # in every currency


@dataclass(frozen=True)
class Quality:
    first: date | None  # the days of the first and last entries in any currency
    last: date | None


@dataclass(frozen=True)
class Facts:
    """All of it, and whatever is read through `financials`, is one snapshot. Nothing can be written through it."""

    as_of: date
    financials: FinancialStatements
    materiality: int
    performance: ProfitAndLoss  # of the last 365 days
    trend: tuple[MonthTotals, ...]  # whole months only, the oldest first
    earlier: tuple[MonthTotals, ...]  # the whole months of the year before those, which tell the seasons
    cash: Cash
    receivables: Receivables
    quality: Quality
    findings: tuple[Finding, ...]  # the open ones

    @property
    def currency(self) -> str:
        return self.cash.held.currency

    @property
    def scale(self) -> int:
        """What severity is measured by: the threshold, unless that is small beside a year's income or expenses."""
        size = max(self.performance.income.total.amount, self.performance.expenses.total.amount)
        return max(self.materiality, size * PER_MILLE // 1000)

    @property
    def young(self) -> bool:
        return self.quality.first is not None and (self.as_of - self.quality.first).days < YOUNG_DAYS

    @property
    def fresh(self) -> bool:
        """A ratio that improves while nothing is entered proves nothing."""
        return self.quality.last is not None and (self.as_of - self.quality.last).days <= STALE_DAYS

    def owned(self, owner: Owner, kind: str = "") -> list[Finding]:
        return [each for each in self.findings if each.owner == owner and kind in ("", each.sighting.kind)]

    def judgement(
        self, owner: Owner, sightings: Sequence[Sighting], proofs: Mapping[tuple[str, str], Evidence]
    ) -> Judgement:
        """`proofs` has, by kind and subject, whatever was examined and found in order."""
        keys = {each.id: (each.sighting.kind, each.sighting.subject) for each in self.owned(owner)}
        return Judgement(sightings, {number: proofs[key] for number, key in keys.items() if key in proofs})


def gather(financials: FinancialStatements, as_of: date) -> Facts:
    with _fetching("ledger_quality"):
        quality = _quality(financials, as_of)
    with _fetching("performance"):
        performance, threshold = financials.profit_and_loss(year_before(as_of), as_of), materiality(financials, as_of)
    with _fetching("trend"):
        months = [month for month in financials.months(as_of, 25) if _is_whole(month, quality, as_of)]
        trend = tuple(month for month in months if month.first >= month_start(as_of, -12))
        earlier = tuple(months[: len(months) - len(trend)])
    with _fetching("cash"):
        cash = Cash(financials.cash(as_of).total, _has_bank_lines(financials, as_of), financials.ageing("bill", as_of))
    with _fetching("receivables"):
        invoices = tuple(financials.invoices.open_items("invoice", as_of))
        receivables = Receivables(financials.ageing("invoice", as_of), invoices)
    with _fetching("open_findings"):
        findings = tuple(Findings(financials.store).listing())
    return Facts(as_of, financials, threshold, performance, trend, earlier, cash, receivables, quality, findings)


@contextmanager
def _fetching(area: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise FetchError(area) from error


def _quality(financials: FinancialStatements, as_of: date) -> Quality:
    """A correction or a translation takes the first open day, on which nothing may have happened."""
    query = (
        f"SELECT min(date), max(date) FROM entries WHERE date <= ? AND id NOT IN {UNDONE}"
        " AND kind NOT IN ('correction', 'translation')"
    )
    first, last = financials.store.db.execute(query, [as_of.isoformat()]).fetchone()
    if first and (opened := financials.opened()):  # the business of the days up to it is not in the books
        first = min(opened + timedelta(1), as_of).isoformat()
    return Quality(first and date.fromisoformat(first), last and date.fromisoformat(last))


def _has_bank_lines(financials: FinancialStatements, as_of: date) -> bool:
    query = (
        "SELECT EXISTS (SELECT 1 FROM lines WHERE currency = ? AND date <= ?"
        " AND account IN (SELECT id FROM ledger_accounts WHERE use = 'bank'))"
    )
    return bool(financials.store.db.execute(query, [financials.ledger.currency, as_of.isoformat()]).fetchone()[0])


def _is_whole(month: MonthTotals, quality: Quality, as_of: date) -> bool:
    end = month_end(month.first)
    over = end < as_of or end == as_of < today()  # today's invoices may be still to come
    if not (over and quality.first and quality.last):
        return False
    return (quality.first - month.first).days < EDGE_DAYS and (end - quality.last).days < EDGE_DAYS
