"""The accountant's tools: what needs attention, and which months are closed."""

from datetime import date

from engine.books.questions.periods import whole
from engine.books.questions.records import Answer, CannotTell, Query, Statement
from engine.books.questions.snapshot import LISTED, Snapshot
from engine.books.review.findings import Findings
from engine.books.review.records import Finding, ReviewState
from engine.ledger.financial_statements import month_start
from engine.ledger.periods import month_of

MONTHS_SHOWN, MOST_MONTHS = 6, 24


def doubts(view: Snapshot) -> list[Statement]:
    """Why the findings may not be the whole truth. Only where there is none may anyone say that all is well."""
    review = view.review
    if not review:
        return [Statement("review_none")]
    said = [] if review.status == ReviewState.COMPLETE else [Statement(f"review_{review.status}", day=review.as_of)]
    if review.as_of != view.today:
        said.append(Statement("review_old", day=review.as_of))
    elif review.status != ReviewState.FAILED and review.books != view.financials.ledger.fingerprint():
        said.append(Statement("review_overtaken"))
    return said


def open_findings(view: Snapshot) -> list[Finding]:
    """The first of each group, with the most at stake first; then the others. Dismissed ones are left out."""
    groups = Findings(view.financials.store).groups()
    return [*(each.findings[0] for each in groups), *(each for group in groups for each in group.findings[1:])]


def attention(view: Snapshot, query: Query) -> Answer:
    return _listed(view, query, open_findings(view), "all_clear")


def duplicates(view: Snapshot, query: Query) -> Answer:
    found = [each for each in Findings(view.financials.store).listing() if each.sighting.kind == "duplicate_bill"]
    return _listed(view, query, found, "no_duplicates")


def _listed(view: Snapshot, query: Query, found: list[Finding], none: str) -> Answer:
    facts = doubts(view)
    shown = found[: query.count or LISTED]
    if found:
        facts.append(Statement("findings", count=len(found), shown=len(shown)))
    return Answer(facts=facts or [Statement(none)], findings=shown)


def closed(view: Snapshot, query: Query) -> Answer:
    first = month_start(query.period.since if query.period else month_start(view.today, -MONTHS_SHOWN))
    last = min(query.period.until, view.today) if query.period else view.today
    if month_start(first, MOST_MONTHS) <= last:
        raise CannotTell("long_list", limit=MOST_MONTHS)
    months: list[date] = [month_start(first, ahead) for ahead in range(MOST_MONTHS)]
    locked = [month_of(month) for month in months if view.financials.ledger.periods.is_locked(month)]
    states = dict.fromkeys(view.closing, "month_waiting") | dict.fromkeys(locked, "month_closed")
    held = [month for month in months if month_start(view.days[0]) <= month <= last]
    return Answer(
        facts=[Statement(states.get(month_of(month), "month_open"), month=whole("month", month)) for month in held]
    )
