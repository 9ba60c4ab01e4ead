"""The morning brief, as code orders it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from engine.base import Value
from engine.books.questions import analysis, tools
from engine.books.questions.bookkeeping import doubts
from engine.books.questions.periods import whole
from engine.books.questions.records import CannotTell, Query, Statement
from engine.books.questions.snapshot import Snapshot
from engine.books.questions.topics import Choice, Topic
from engine.books.review.findings import Findings
from engine.books.review.records import Group

KEPT = "books_brief"
PLACES = 5  # any further items are counted


class Kept(Value):
    """The model's choice for one review."""

    review: str
    findings: tuple[int, ...]  # the first of each group
    opening: str


@dataclass(frozen=True)
class Brief:
    day: date
    review: str
    doubts: list[Statement]  # said first
    facts: list[Statement]
    opening: Statement | None
    groups: list[Group]
    rest: list[Statement]
    refined: bool
    refinable: bool  # the model has something to order, and has not yet


def topics(groups: Sequence[Group]) -> list[Topic]:
    return [Topic(each.findings[0].sighting.kind, each.severity) for each in groups]


def openings(groups: Sequence[Group]) -> tuple[str, ...]:
    """None of them is calming, so no choice can play a finding down."""
    severe = any(each.severity == "high" for each in groups)
    return ("act_today", "cannot_wait") if severe else ("worth_a_look", "start_with")


def kept_of(review: str, groups: Sequence[Group], choice: Choice) -> Kept:
    return Kept(
        review=review, findings=tuple(groups[at].findings[0].id for at in choice.topics), opening=choice.opening
    )


def compose(view: Snapshot) -> Brief:
    """The money at stake decides what is named. The model may only reorder the lesser ones among those."""
    review, doubted, stored = view.review, doubts(view), view.financials.store.setting(KEPT)
    kept = Kept(**stored) if stored else None
    found, name = Findings(view.financials.store).groups(), review.id if review else ""
    shown, hidden = found[:PLACES], found[PLACES:]
    by_id, first = {each.findings[0].id: each for each in shown}, openings(shown)[0]
    if refined := bool(kept and kept.review == name and by_id.keys() == set(kept.findings)):
        assert kept
        shown, first = [by_id[number] for number in kept.findings], kept.opening
    rest = []
    if severe := sum(each.severity == "high" for each in hidden):
        rest.append(Statement("more_severe", count=severe))
    if len(hidden) > severe:
        rest.append(Statement("more_findings", count=len(hidden) - severe))
    if review and (news := _news(view, found)):
        rest.append(news)
    opening = Statement(first) if found else None if doubted else Statement("all_clear")
    stale = any(each.findings[0].sighting.kind == "stale_books" for each in shown)  # which says where the books end
    facts = [each for each in _facts(view) if not (stale and each.code == "books_end")]
    return Brief(view.today, name, doubted, facts, opening, shown, rest, refined, bool(found) and not refined)


def _news(view: Snapshot, found: Sequence[Group]) -> Statement | None:
    """By the day, so that reviewing again does not wipe out the morning's news."""
    new = sum(any(each.opened == view.today for each in group.findings) for group in found)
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
        facts += [Statement("no_rate", currency=each.currency) for each in view.financials.left_out(until=view.today)]
    return facts
