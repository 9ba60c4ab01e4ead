"""The analyst: dependence on one customer, and swings of revenue and margin."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from statistics import median

from engine.books.checks.suspect_lines import source_key
from engine.books.ratios import is_sound
from engine.books.review.facts import Facts
from engine.books.review.records import NO_NEWS, NOT_YET, Evidence, Judgement, Sighting
from engine.ledger.financial_statements import MonthTotals, month_start
from engine.ledger.periods import month_of
from engine.ledger.records import TAX_CORRECTION, TRANSLATION, Figure

CONCENTRATED = 35  # percent of a year's income
USUAL_MONTHS = 3  # a month is held against the median of up to this many before it
TREND_MONTHS = 3  # itself and at least two of those
REVENUE_PERCENT = 25
MARGIN_POINTS = 15

# Of a month and those before it: a swing, True if it is within the usual, or False if that cannot be told.
Test = Callable[[MonthTotals, Sequence[MonthTotals], int], Sighting | bool]
# Corrections and translations that are dated on a month's first day, as those of locked months are.
_MAYBE_LATE = (
    "SELECT key, entries.date, type, sum(amount) FROM entries CROSS JOIN lines ON entry = entries.id"
    " CROSS JOIN ledger_accounts ON ledger_accounts.id = account"
    f" WHERE (key GLOB '{TAX_CORRECTION}*' OR key GLOB '{TRANSLATION}*') AND entries.date LIKE '%-01'"
    " AND +entries.currency = ? AND type IN ('income', 'expense') GROUP BY 1, 3"
)


def judge(facts: Facts) -> Judgement:
    sightings = []
    proofs: dict[tuple[str, str], Evidence] = {}
    total, spent = facts.performance.income.total, facts.performance.expenses.total.amount
    for name, sales in _customers(facts):
        percent = min(100, sales.amount * 100 // total.amount)
        if facts.young or not is_sound(total.amount, spent):
            proofs |= {("customer_concentration", name): NO_NEWS} if facts.fresh else {}
        elif percent >= CONCENTRATED and sales.amount >= facts.materiality:
            sightings.append(Sighting.of("customer_concentration", name, sales, income=total, percent=percent))
        elif facts.fresh:
            code = "share_normal" if percent < CONCENTRATED else "immaterial"
            evidence = Evidence(
                code=code, figures={"amount": sales, "income": total}, values={"percent": max(percent, 0)}
            )
            proofs["customer_concentration", name] = evidence
    own = _own_business(facts)
    for kind, test in (("revenue_swing", _revenue), ("margin_swing", _margin)):
        results = {
            month_of(month.first): _swing(facts, test, place, own)
            for place, month in enumerate(facts.trend)
            if place >= TREND_MONTHS - 1
        }
        latest = max(results, default="")
        if isinstance(swing := results.get(latest), Sighting):
            sightings.append(swing)
        for month in (each.sighting.subject for each in facts.owned("analyst", kind)):
            if results.get(month) is True:
                proofs[kind, month] = Evidence(code="swing_gone", values={"month": month})
            elif results.get(month) is False:
                proofs[kind, month] = NO_NEWS
            elif month >= month_of(facts.as_of) and month not in results:
                proofs[kind, month] = NOT_YET
            elif latest > month and swing is True:
                proofs[kind, month] = Evidence(code="month_steady", values={"month": latest})
            elif latest > month and isinstance(again := results.get(month), Sighting):
                sightings.append(again)
    return facts.judgement("analyst", sightings, proofs)


def _swing(facts: Facts, test: Test, place: int, own: dict[date, MonthTotals]) -> Sighting | bool:
    """It is none if entries for earlier months made it, or if the same month was like it a year ago."""
    month, before = facts.trend[place], facts.trend[max(0, place - USUAL_MONTHS) : place]
    if not isinstance(found := test(month, before, facts.materiality), Sighting):
        return found
    ago = own.get(month_start(month.first, -12))
    usuals = [[own[each.first] for each in before], *([[ago]] if ago else [])]
    return any(test(own[month.first], usual, facts.materiality) is True for usual in usuals) or found


def _own_business(facts: Facts) -> dict[date, MonthTotals]:
    """Each whole month, less what was booked in it only because an earlier one was locked."""
    store, late = facts.financials.store, Counter[tuple[str, str]]()
    for key, day, kind, amount in store.db.execute(_MAYBE_LATE, [facts.currency]).fetchall():
        if (store.value("SELECT date FROM entries WHERE key = ?", source_key(key)) or day) < day:
            late[day, kind] += amount

    def own(month: MonthTotals) -> MonthTotals:
        income = month.income.amount + late[month.first.isoformat(), "income"]
        spent = month.expenses.amount - late[month.first.isoformat(), "expense"]
        sums = {"income": income, "expenses": spent, "profit": income - spent}
        return replace(month, **{name: getattr(month, name).but(amount=amount) for name, amount in sums.items()})

    return {month.first: own(month) for month in (*facts.earlier, *facts.trend)}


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
    if not is_sound(middle, int(median(each.expenses.amount for each in before)), materiality):
        return False
    change = month.income.amount - middle
    if abs(change) < materiality or abs(change) * 100 < middle * REVENUE_PERCENT:
        return month.income.amount > 0
    percent = round(change * 100 / middle)
    return Sighting.of("revenue_swing", month_of(month.first), month.income, percent=percent, usual=middle)


def _margin(month: MonthTotals, before: Sequence[MonthTotals], materiality: int) -> Sighting | bool:
    """Profit as a share of income. Books with no expenses, or next to no income, have no margin to speak of."""
    sound = all(is_sound(each.income.amount, each.expenses.amount, materiality) for each in (month, *before))
    if not (sound and any(each.expenses.amount for each in before)):
        return False
    margin, *earlier = (100 * each.profit.amount / each.income.amount for each in (month, *before))
    points = margin - (usual := median(earlier))
    if abs(points) < MARGIN_POINTS or abs(points) * month.income.amount < 100 * materiality:
        return True
    percents = {"percent": round(margin), "usual_percent": round(usual)}
    return Sighting.of("margin_swing", month_of(month.first), month.profit, income=month.income, **percents)
