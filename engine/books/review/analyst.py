"""The analyst: dependence on one customer, and swings of revenue and margin."""

import json
from collections.abc import Callable, Iterator, Sequence
from statistics import median

from engine.books.review.facts import Facts
from engine.books.review.records import NOT_YET, Evidence, Judgement, Severity, Sighting
from engine.ledger.financial_statements import MonthTotals
from engine.ledger.periods import month_of
from engine.ledger.records import Figure

CONCENTRATED, DEPENDENT = 35, 50  # percent of a year's income
USUAL_MONTHS = 3  # a month is held against the median of up to this many before it
TREND_MONTHS = 3  # itself and at least two of those
REVENUE_PERCENT = 25
MARGIN_POINTS = 15

# Of a month and those before it: a swing, True if it is within the usual, or False if that cannot be told.
Test = Callable[[MonthTotals, Sequence[MonthTotals], int], Sighting | bool]


def judge(facts: Facts) -> Judgement:
    sightings, proofs = [], {}
    for name, sales in _customers(facts):
        total = facts.performance.income.total
        percent = min(100, sales.amount * 100 // total.amount)
        if percent >= CONCENTRATED and sales.amount >= facts.materiality:
            severity: Severity = "high" if percent >= DEPENDENT else "medium"
            sightings.append(
                Sighting.of("customer_concentration", name, severity, sales, income=total, percent=percent)
            )
        elif facts.fresh:
            code = "share_normal" if percent < CONCENTRATED else "immaterial"
            evidence = Evidence(
                code=code, figures={"amount": sales, "income": total}, values={"percent": max(percent, 0)}
            )
            proofs["customer_concentration", name] = evidence
    for kind, test in (("revenue_swing", _revenue), ("margin_swing", _margin)):
        results = {
            month_of(month.first): test(month, facts.trend[max(0, place - USUAL_MONTHS) : place], facts.materiality)
            for place, month in enumerate(facts.trend)
            if place >= TREND_MONTHS - 1
        }
        latest = max(results, default="")
        if isinstance(swing := results.get(latest), Sighting):
            sightings.append(swing)
        for month in (each.sighting.subject for each in facts.owned("analyst", kind)):
            if results.get(month) is True:
                proofs[kind, month] = Evidence(code="swing_gone", values={"month": month})
            elif month >= month_of(facts.as_of) and month not in results:
                proofs[kind, month] = NOT_YET
            elif latest > month and swing is True:
                proofs[kind, month] = Evidence(code="month_steady", values={"month": latest})
            elif latest > month and isinstance(again := results.get(month), Sighting):
                sightings.append(again)
    return facts.judgement("analyst", sightings, proofs)


def _customers(facts: Facts) -> Iterator[tuple[str, Figure]]:
    """The year's income from each large customer, and from each that a finding is open about."""
    total = facts.performance.income.total
    if total.amount <= 0:
        return
    rows, watched = total.rows, {each.sighting.subject for each in facts.owned("analyst", "customer_concentration")}
    sums = dict(
        facts.financials.store.db.execute(
            "SELECT party, -sum(amount) FROM lines WHERE currency = ? AND date BETWEEN ? AND ?"
            " AND account IN (SELECT value FROM json_each(?)) GROUP BY party",
            [rows.currency, rows.since.isoformat(), rows.until.isoformat(), json.dumps(rows.accounts)],
        )
    )
    for party in facts.financials.ledger.parties.listing("customer"):
        amount = sums.get(party.id, 0)
        if party.name in watched or amount * 100 >= total.amount * CONCENTRATED:
            yield party.name, Figure(amount=amount, rows=rows.but(party=party.id))


def _revenue(month: MonthTotals, before: Sequence[MonthTotals], materiality: int) -> Sighting | bool:
    middle = int(median(each.income.amount for each in before))
    if middle <= 0:
        return False
    change = month.income.amount - middle
    if abs(change) < materiality or abs(change) * 100 < middle * REVENUE_PERCENT:
        return month.income.amount > 0
    severity: Severity = "low" if change > 0 else "high" if -change * 2 >= middle else "medium"
    percent = round(change * 100 / middle)
    return Sighting.of("revenue_swing", month_of(month.first), severity, month.income, percent=percent, usual=middle)


def _margin(month: MonthTotals, before: Sequence[MonthTotals], materiality: int) -> Sighting | bool:
    """Profit as a share of income. Books with no expenses have no margin to speak of."""
    if any(each.income.amount <= 0 for each in (month, *before)) or not any(each.expenses.amount for each in before):
        return False
    margin, *earlier = (100 * each.profit.amount / each.income.amount for each in (month, *before))
    points = margin - (usual := median(earlier))
    if abs(points) < MARGIN_POINTS or abs(points) * month.income.amount < 100 * materiality:
        return True
    severity: Severity = "low" if points > 0 else "high" if margin < 0 else "medium"
    percents = {"percent": round(margin), "usual_percent": round(usual)}
    return Sighting.of("margin_swing", month_of(month.first), severity, month.profit, income=month.income, **percents)
