"""What the books lack, so that having nothing to judge never reads as "all is well"."""

from engine.books.review import loose_ends
from engine.books.review.facts import Facts
from engine.books.review.materiality import year_before
from engine.books.review.records import NO_NEWS, Evidence, Judgement, Sighting
from engine.ledger.records import Figure, Rows


def judge(facts: Facts) -> Judgement:
    areas, quality = _areas(facts), facts.quality
    # Empty books lack everything for one reason, and a firm that has just begun has had no time for more.
    wanted = {"ledger_quality"} if not quality.last or facts.young else {"performance", "cash"}
    sightings = [Sighting.of("missing_data", area) for area in sorted(wanted) if not areas[area]]
    proofs = {
        ("missing_data", area): Evidence(code="data_present", values={"area": area}) if areas.get(area) else NO_NEWS
        for area in (each.sighting.subject for each in facts.owned("chief", "missing_data"))
    }
    if (last := quality.last) and facts.fresh:
        proofs["stale_books", "ledger"] = Evidence(code="books_current", values={"last": last.isoformat()})
    elif last and quality.first:
        earned = facts.performance.income.total.rows.but(trading=True)
        days, income = (facts.as_of - last).days, max(-facts.financials.total(earned), 0)
        covered = max((last - max(quality.first, year_before(facts.as_of))).days, 30)
        unseen = income * min(days // 30 * 30, covered) // covered  # by whole months, so that it does not change daily
        sightings.append(Sighting.of("stale_books", "ledger", last=last.isoformat(), days=days, stake=unseen))
    for each in (*loose_ends.bank(facts), *loose_ends.corrections(facts), *loose_ends.signatures(facts)):
        if isinstance(each, Sighting):
            sightings.append(each)
        else:
            proofs[each[0]] = each[1]
    for subject, figures in _debts(facts).items():
        if (difference := figures["booked"].amount - figures["listed"].amount) and abs(difference) >= facts.materiality:
            sightings.append(Sighting.of("unlisted_debts", subject, **figures))
        else:
            proofs["unlisted_debts", subject] = Evidence(code="debts_agree", figures=figures)
    return facts.judgement("chief", sightings, proofs)


def _areas(facts: Facts) -> dict[str, bool]:
    return {
        "performance": bool(facts.performance.income.lines or facts.performance.expenses.lines),
        "cash": facts.cash.known,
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
