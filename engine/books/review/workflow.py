"""The review workflow: started → gathered → judged → complete, partial or failed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Event

from engine.books.review.facts import Facts, FetchError, gather
from engine.books.review.findings import Findings, counts
from engine.books.review.records import Judgement, Owner, Review, ReviewState
from engine.books.review.stakes import graded
from engine.core.workflow import Case, Effort, Outcome, Step, Workflow
from engine.ledger.financial_statements import FinancialStatements

Specialist = Callable[[Facts], Judgement]


@dataclass
class Sitting:
    """What one run holds between its steps. It dies with the process, so a review is run again, never resumed."""

    financials: FinancialStatements  # of the snapshot
    findings: Findings
    specialists: Mapping[Owner, Specialist]
    facts: Facts = field(init=False)
    judgements: dict[Owner, Judgement] = field(default_factory=dict)


def _gather(sitting: Sitting, case: Case[Review], cancel: Event) -> Outcome[Review]:
    sitting.facts = gather(sitting.financials, case.data.as_of)
    return Outcome(
        ReviewState.GATHERED, case.data.but(id=case.id, books=sitting.financials.ledger.fingerprint()), "done"
    )


def _judge(sitting: Sitting, case: Case[Review], cancel: Event) -> Outcome[Review]:
    errors: dict[Owner, str] = {}
    facts = sitting.facts
    for owner, specialist in sitting.specialists.items():
        try:
            found = specialist(facts)
            sightings = [graded(each, facts.currency, facts.scale) for each in found.sightings]
            sitting.judgements[owner] = replace(found, sightings=sightings)
        except Exception as error:
            errors[owner] = type(error).__name__  # its message might quote the books
    details = {f"{owner}_error": name for owner, name in errors.items()}
    review = case.data.but(failed=tuple(errors))
    return Outcome(ReviewState.JUDGED, review, "partial" if errors else "done", _failures(review), details=details)


def _record(sitting: Sitting, case: Case[Review], cancel: Event) -> Outcome[Review]:
    before = {each.id: each for each in sitting.facts.findings}
    updates = sitting.findings.updates(before, sitting.judgements, case.data.as_of, case.id)
    tally = counts(updates)
    tally["open"] = len(before) + tally["opened"] - tally["closed"]
    state = ReviewState.PARTIAL if case.data.failed else ReviewState.COMPLETE
    review = case.data.but(status=state, **tally)
    save = partial(sitting.findings.save, updates, sitting.facts.scale, review.as_of, case.id)
    return Outcome(state, review, state, _failures(review), details=tally, on_commit=save)


def _failures(review: Review) -> tuple[str, ...]:
    return tuple(f"{owner}_failed" for owner in review.failed)


def failure(case: Case[Review], code: str, error: Exception | None) -> Outcome[Review]:
    area, cause = (error.area, error.__cause__) if isinstance(error, FetchError) else ("", error)
    code = "fetch_failed" if area else code
    details = {"area": area, "error": type(cause).__name__} if cause else {}
    review = case.data.but(id=case.id, status=ReviewState.FAILED, cause=code, area=area)
    return Outcome(ReviewState.FAILED, review, "failed", (code,), details=details)


REVIEWS = Workflow(
    name="review",
    prefix="D",
    data=Review,
    steps={
        ReviewState.STARTED: Step("review_gather", _gather, {ReviewState.GATHERED}),
        ReviewState.GATHERED: Step("review_judge", _judge, {ReviewState.JUDGED}),
        ReviewState.JUDGED: Step("review_record", _record, {ReviewState.COMPLETE, ReviewState.PARTIAL}),
    },
    actions={},
    budget=Effort(steps=4, seconds=3600, tokens=1),
    on_fault=failure,
    title=lambda review: review.as_of.isoformat(),
    priority=lambda review, reasons: 0,
    fingerprints=lambda review: {"books": review.books} if review.books else {},
)
ENDED = (ReviewState.COMPLETE, ReviewState.PARTIAL, ReviewState.FAILED)
