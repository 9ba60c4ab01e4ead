"""What the books lack, so that having nothing to judge never reads as "all is well"."""

from engine.books.review.analyst import TREND_MONTHS
from engine.books.review.facts import Facts
from engine.books.review.materiality import year_before
from engine.books.review.records import Evidence, Judgement, Severity, Sighting
from engine.ledger.records import Figure, Rows


def judge(facts: Facts) -> Judgement:
    sightings, proofs = [], {}
    for area, filled in _areas(facts).items():
        if filled:
            proofs["missing_data", area] = Evidence(code="data_present", values={"area": area})
        else:
            severity: Severity = "high" if area == "ledger_quality" else "medium"
            sightings.append(Sighting(kind="missing_data", subject=area, severity=severity))
    if (last := facts.quality.last) and facts.fresh:
        proofs["stale_books", "ledger"] = Evidence(code="books_current", values={"last": last.isoformat()})
    elif last:
        values: dict[str, str | int] = {"last": last.isoformat(), "days": (facts.as_of - last).days}
        sightings.append(Sighting(kind="stale_books", subject="ledger", severity="high", values=values))
    query = "SELECT currency FROM documents EXCEPT SELECT currency FROM standing_documents"
    for (currency,) in facts.financials.store.db.execute(query):
        if currency not in facts.quality.foreign:
            proofs["other_currency", currency] = Evidence(code="currency_taken_back")
    for currency, day in facts.quality.foreign.items():
        if day >= year_before(facts.as_of) or _is_held(facts, currency):
            values = {"own": facts.currency}
            sightings.append(Sighting(kind="other_currency", subject=currency, severity="low", values=values))
        else:
            proofs["other_currency", currency] = Evidence(code="currency_settled", values={"last": day.isoformat()})
    for subject, figures in _debts(facts).items():
        if (difference := figures["booked"].amount - figures["listed"].amount) and abs(difference) >= facts.materiality:
            sightings.append(Sighting(kind="unlisted_debts", subject=subject, severity="medium", figures=figures))
        else:
            proofs["unlisted_debts", subject] = Evidence(code="debts_agree", figures=figures)
    return facts.judgement("chief", sightings, proofs)


def _areas(facts: Facts) -> dict[str, bool]:
    """Having no open findings is the one empty area that is no gap."""
    return {
        "performance": bool(facts.performance.income.lines or facts.performance.expenses.lines),
        "trend": sum(bool(month.income.amount or month.expenses.amount) for month in facts.trend) >= TREND_MONTHS,
        "cash": facts.cash.known,
        "receivables": facts.receivables.known,
        "ledger_quality": facts.quality.last is not None,
    }


def _debts(facts: Facts) -> dict[str, dict[str, Figure]]:
    """What the balance sheet carries, beside what the invoices and bills leave to pay. Only the latter is judged."""
    financials, found = facts.financials, {}
    for use, sign, ageing in (("receivable", 1, facts.receivables.ageing), ("payable", -1, facts.cash.bills)):
        accounts = tuple(each.id for each in financials.ledger.chart.accounts() if each.use == use)
        rows = Rows(currency=facts.currency, until=facts.as_of, accounts=accounts)
        found[f"{use}s"] = {"booked": Figure(amount=sign * financials.total(rows), rows=rows), "listed": ageing.total}
    return found


def _is_held(facts: Facts, currency: str) -> bool:
    ledger = facts.financials.ledger
    balances = ledger.balances(currency, until=facts.as_of)
    return any(
        balances.get(each.id) for each in ledger.chart.accounts() if each.use in ("bank", "receivable", "payable")
    )
