"""The treasurer: overdue invoices, old debts, how long cash will last, and bills coming due."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta

from engine.books.ratios import is_sound
from engine.books.review import advances, settlements
from engine.books.review.facts import Facts
from engine.books.review.records import NO_NEWS, Evidence, Judgement, Sighting
from engine.books.review.stakes import BILL_PERCENT, SHORT_RUNWAY
from engine.ledger.financial_statements import owed
from engine.ledger.records import OpenItem
from engine.payments.offsets import CreditBook

OVERDUE = "overdue_invoice"
OLD_DAYS = 60
OLD_PERCENT = 20  # of all that customers owe
BURN_MONTHS = 3
BILL_DAYS = 14


def judge(facts: Facts) -> Judgement:
    idle, used = advances.examine(facts)
    sightings, proofs = [*_overdue(facts), *idle], dict(_settled(facts)) | used
    for key, found in (
        (("receivables_ageing", "receivables"), _ageing(facts)),
        (("cash_runway", "cash"), _runway(facts)),
        (("bills_due", "bills"), _bills(facts)),
    ):
        if isinstance(found, Sighting):
            sightings.append(found)
        elif found:
            proofs[key] = found
    return facts.judgement("treasurer", sightings, proofs)


def _overdue(facts: Facts) -> Iterator[Sighting]:
    late = sorted((each for each in facts.receivables.invoices if each.due < facts.as_of), key=lambda each: each.date)
    worths = {each.id: each.open for each in facts.receivables.ageing.items}
    in_credit = CreditBook(facts.financials.invoices, "invoice").holders(facts.as_of) if late else set()
    for item, subject in zip(late, _subjects(facts, late), strict=True):
        days = (facts.as_of - item.due).days
        amount = owed([item], item.currency, facts.as_of)
        invoice: dict[str, str | int] = {
            "number": item.number,
            "party": item.party,
            "due": item.due.isoformat(),
            "year": item.date.year,
        }
        if item.currency != facts.currency and item.id in worths:
            invoice["stake"] = worths[item.id]
        if (item.party, item.currency) in in_credit:
            invoice["credit"] = 1
        yield Sighting.of(OVERDUE, subject, amount, **invoice, days=days, document=item.id)


def _subjects(facts: Facts, late: Sequence[OpenItem]) -> Iterator[str]:
    """The number, with the year if another invoice's finding has that number. An invoice keeps its subject."""
    query = (
        "SELECT subject, json_extract(sighting, '$.values.document'), json_extract(sighting, '$.values.year')"
        " FROM findings WHERE kind = ?"
    )
    holders = {subject: (held, year) for subject, held, year in facts.financials.store.db.execute(query, [OVERDUE])}
    given = {held: subject for subject, (held, _) in holders.items()}
    unpaid = {each.id for each in facts.receivables.invoices}
    for item in late:
        year = item.date.year
        if not (subject := given.get(item.id, "")):
            for subject in (item.number, f"{item.number} ({year})", f"{item.number} ({year}, {item.id})"):
                held, its_year = holders.get(subject, (0, year))
                if its_year == year and held not in unpaid:  # free, or this one corrects a cancelled invoice
                    break
            holders[subject] = item.id, year
        yield subject


def _settled(facts: Facts) -> Iterator[tuple[tuple[str, str], Evidence]]:
    """Reads each invoice's own lines: one that is merely missing from the open list proves nothing."""
    unpaid, subjects = {each.id: each for each in facts.receivables.invoices}, {}
    for finding in facts.owned("treasurer", OVERDUE):
        document, subject = int(finding.sighting.values["document"]), finding.sighting.subject
        if not (item := unpaid.get(document)):
            subjects[document] = subject
        elif item.due >= facts.as_of:  # found by a review of a day still to come
            yield (OVERDUE, subject), Evidence(code="not_due", values={"due": item.due.isoformat()})
    lines = defaultdict(list)
    for document, *line in facts.financials.store.db.execute(
        "SELECT document, amount, entry, lines.date, reverses FROM lines CROSS JOIN entries ON id = entry"
        " WHERE document IN (SELECT value FROM json_each(?)) AND lines.date <= ? ORDER BY lines.date, entry",
        [json.dumps(list(subjects)), facts.as_of.isoformat()],
    ):
        lines[document].append(line)
    settled = settlements.Reader(facts).evidence
    for document, own in lines.items():
        undone = {reverses for *_, reverses in own}
        settling = [line for line in own if line[0] < 0 and line[1] not in undone]
        if settling and sum(amount for amount, *_ in own) == 0:
            *_, day, reverses = settling[-1]
            entries = tuple(dict.fromkeys(entry for _, entry, *_ in settling))
            proof = Evidence(code="invoice_cancelled", entries=entries, values={"day": day})
            yield (OVERDUE, subjects[document]), proof if reverses else settled(document, proof)


def _ageing(facts: Facts) -> Sighting | Evidence | None:
    items = [each for each in facts.receivables.ageing.items if each.open > 0]
    old = [each for each in items if (facts.as_of - each.due).days > OLD_DAYS]
    amount, total = owed(old, facts.currency, facts.as_of), sum(each.open for each in items)
    values: dict[str, str | int] = {"days": OLD_DAYS, "count": len(old), "percent": amount.amount * 100 // (total or 1)}
    if old and amount.amount >= facts.materiality and amount.amount * 100 >= total * OLD_PERCENT:
        return Sighting.of("receivables_ageing", "receivables", amount, **values)
    if not _accounted_for(facts, "receivables_ageing", facts.receivables.ageing.items):
        return None
    return Evidence(code="ageing_normal", figures={"amount": amount}, values=values)


def _runway(facts: Facts) -> Sighting | Evidence | None:
    """At the pace of the last whole months. It is a forecast, and its sentence says so."""
    held, months = facts.cash.held, facts.trend[-BURN_MONTHS - 1 :]
    if held.amount < 0:
        return Sighting.of("cash_runway", "cash", held)
    if not facts.cash.known or len(months) < BURN_MONTHS:
        # Too little for a pace, but an overdraft needs none, and so neither does its end.
        overdrawn = [each for each in facts.owned("treasurer", "cash_runway") if "days" not in each.sighting.values]
        return Evidence(code="cash_positive", figures={"amount": held}) if overdrawn and facts.cash.known else None
    first, last = months[0], months[-1]
    rows = held.rows.but(since=first.last + timedelta(days=1), until=last.last, trading=True)
    fall = -facts.financials.total(rows)
    steep = is_sound(fall, least=facts.materiality)
    if steep and (days := held.amount * (last.last - first.last).days // fall) < SHORT_RUNWAY:
        fallen = held.but(amount=fall, rows=rows)
        return Sighting.of("cash_runway", "cash", held, fall=fallen, days=days, months=len(months) - 1)
    lasting = Evidence(code="cash_lasts", figures={"amount": held}, values={"days": SHORT_RUNWAY})
    return (NO_NEWS if fall > 0 and not steep else lasting) if facts.fresh else None


def _bills(facts: Facts) -> Sighting | Evidence | None:
    until, cash = facts.as_of + timedelta(days=BILL_DAYS), facts.cash
    bills = [each for each in cash.bills.items if each.open > 0 and each.due <= until]
    due = owed(bills, facts.currency, facts.as_of)
    figures = {"amount": due} | ({"cash": cash.held} if cash.known else {})
    values: dict[str, str | int] = {"count": len(bills), "until": until.isoformat()}
    if bills and due.amount * 100 > cash.held.amount * BILL_PERCENT:
        return Sighting.of("bills_due", "bills", **figures, **values)
    if not _accounted_for(facts, "bills_due", cash.bills.items):
        return None
    return Evidence(code="bills_covered" if bills else "bills_settled", figures=figures, values=values)


def _accounted_for(facts: Facts, kind: str, listed: Sequence[OpenItem]) -> bool:
    """Whether the ledger's own lines agree that what a finding counted, and is no longer listed, has been settled."""
    ids = {each.id for each in listed}
    for finding in facts.owned("treasurer", kind):
        rows = finding.sighting.figures["amount"].rows
        gone = tuple(set(rows.documents or ()) - ids)
        if facts.financials.total(rows.but(documents=gone, until=facts.as_of)):
            return False
    return True
