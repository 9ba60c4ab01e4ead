"""The morning brief, as code orders it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from engine.base import Value
from engine.books.questions import analysis, tools
from engine.books.questions.bookkeeping import doubts, open_findings
from engine.books.questions.records import CannotTell, Query, Statement
from engine.books.questions.snapshot import Snapshot
from engine.books.questions.spans import whole
from engine.books.questions.topics import Choice, Topic, ranked
from engine.books.review.records import Finding

KEPT = "books_brief"
PLACES = 3
MOST_SEVERE = 5  # any further ones are counted


class Kept(Value):
    """The model's choice for one review."""

    review: str
    findings: tuple[int, ...]
    opening: str


@dataclass(frozen=True)
class Brief:
    day: date
    review: str
    doubts: list[Statement]  # said first
    facts: list[Statement]
    opening: Statement | None
    findings: list[Finding]
    rest: list[Statement]
    refined: bool
    refinable: bool  # the model has findings to choose among, and has not chosen yet


def topics(findings: Sequence[Finding]) -> list[Topic]:
    return [Topic(each.sighting.kind, each.sighting.severity) for each in findings]


def openings(findings: Sequence[Finding]) -> tuple[str, ...]:
    """None of them is calming, so no choice can play a finding down."""
    severe = any(each.sighting.severity == "high" for each in findings)
    return ("act_today", "cannot_wait") if severe else ("worth_a_look", "start_with")


def kept_of(review: str, findings: Sequence[Finding], choice: Choice) -> Kept:
    return Kept(review=review, findings=tuple(findings[at].id for at in choice.topics), opening=choice.opening)


def compose(view: Snapshot) -> Brief:
    review, doubted, stored = view.review, doubts(view), view.financials.store.setting(KEPT)
    kept = Kept(**stored) if stored else None
    found, name = open_findings(view), review.id if review else ""
    by_id = {each.id: each for each in found}
    refined = bool(kept and kept.review == name and by_id.keys() >= set(kept.findings))
    if not (kept and refined):
        kept = kept_of(name, found, ranked(topics(found), PLACES, openings(found)))
    shown = [by_id[number] for number in kept.findings[:MOST_SEVERE]]
    hidden = [each for each in found if each not in shown]
    rest = []
    if severe := sum(each.sighting.severity == "high" for each in hidden):
        rest.append(Statement("more_severe", count=severe))
    if len(hidden) > severe:
        rest.append(Statement("more_findings", count=len(hidden) - severe))
    if review and (news := _news(view, found)):
        rest.append(news)
    opening = Statement(kept.opening) if found else None if doubted else Statement("all_clear")
    stale = any(each.sighting.kind == "stale_books" for each in shown)  # which says where the books end
    facts = [each for each in _facts(view) if not (stale and each.code == "books_end")]
    return Brief(view.today, name, doubted, facts, opening, shown, rest, refined, bool(found) and not refined)


def _news(view: Snapshot, found: Sequence[Finding]) -> Statement | None:
    """By the day, so that reviewing again does not wipe out the morning's news."""
    new = sum(each.opened == view.today for each in found)
    query = "SELECT count(*) FROM findings WHERE closed = ?"
    (closed,) = view.financials.store.db.execute(query, [view.today.isoformat()]).fetchone()
    return Statement("news", new=new, closed=closed) if new or closed else None


def _facts(view: Snapshot) -> list[Statement]:
    facts = []
    with suppress(CannotTell):  # what the books lack is a finding of its own
        limits = tools.limits(view)
        with suppress(CannotTell):
            facts.append(Statement("cash", amount=view.cash(view.today)))
        with suppress(CannotTell):
            month = whole("month", view.today).but(until=view.today)
            if view.days[1] >= month.since:
                facts += analysis.profit(view, Query(tool="profit", period=month)).facts
        facts += limits
    return facts
