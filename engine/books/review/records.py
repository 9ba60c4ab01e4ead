"""What specialists see, and what is kept of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Literal

from pydantic import Field

from engine.base import Value
from engine.ledger.records import Figure, Line

Owner = Literal["treasurer", "accountant", "analyst", "chief"]  # the last says what the books lack
Severity = Literal["high", "medium", "low"]


class ReviewState(StrEnum):
    STARTED = "started"
    GATHERED = "gathered"
    JUDGED = "judged"
    COMPLETE = "complete"
    PARTIAL = "partial"
    FAILED = "failed"


class Sighting(Value):
    """Something that a specialist sees today. Its kind and subject say which finding it is."""

    kind: str
    subject: str
    severity: Severity
    figures: dict[str, Figure] = {}  # noqa: RUF012 - pydantic copies defaults; `amount` is the main one
    values: dict[str, str | int] = {}  # noqa: RUF012 - names, ISO dates, counts and whole percentages

    @classmethod
    def of(cls, kind: str, subject: str, amount: Figure | None = None, /, **more: Figure | str | int) -> "Sighting":
        """Its severity is settled afterwards, by the money at stake."""
        named = {"amount": amount, **more}
        figures = {name: each for name, each in named.items() if isinstance(each, Figure)}
        values = {name: each for name, each in more.items() if not isinstance(each, Figure)}
        return cls(kind=kind, subject=subject, severity="medium", figures=figures, values=values)


class Evidence(Value):
    """What an owner saw when it looked at a finding again. The code says how it is put into words."""

    code: str
    entries: tuple[int, ...] = ()  # the ledger entries that settled it
    figures: dict[str, Figure] = {}  # noqa: RUF012
    values: dict[str, str | int] = {}  # noqa: RUF012


NOT_YET = Evidence(code="not_yet")  # for what only a review of a day still to come could see
NO_NEWS = Evidence(code="no_news")  # for what rests on too little to be worth saying


@dataclass(frozen=True)
class Judgement:
    """A specialist's answer. A finding that it neither sees nor resolves stays open."""

    sightings: Sequence[Sighting] = ()
    resolved: Mapping[int, Evidence] = field(default_factory=dict)  # by finding id


class Dismissal(Value):
    by: str
    day: date
    reason: str
    until: date | None = None  # the day on which a snoozed finding comes back
    stake: int | None = None  # as the person saw it


class Finding(Value):
    id: int
    owner: Owner
    sighting: Sighting  # the latest
    seen: int  # by how many reviews, reopenings included
    opened: date  # or last reopened
    last_seen: date
    closed: date | None = None
    evidence: Evidence | None = None  # while it is closed
    stake: int | None = None  # the money at stake, in the books' currency
    dismissal: Dismissal | None = None  # while it holds

    def days_open(self, day: date) -> int:
        return max(0, ((self.closed or day) - self.opened).days)


class Group(Value):
    """Open findings with one cause. A finding that stands alone is a group of one."""

    id: str  # G, and the number of its oldest member
    cause: str
    stake: int | None
    currency: str
    severity: Severity
    findings: tuple[Finding, ...]  # the cause first
    digest: str


class FindingEvent(Value):
    """A line of a finding's history. `changed` is another amount or severity."""

    event: Literal["opened", "changed", "closed", "reopened", "dismissed", "snoozed", "returned"]
    day: date
    review: str  # empty for a person's act
    sighting: Sighting | None = None
    evidence: Evidence | None = None
    by: str = ""
    reason: str = ""  # a person's words
    until: date | None = None
    news: Literal["", "due", "grown", "joined"] = ""  # why a review brought it back


class Review(Value):
    """One run. It holds no name and no amount, so all of it may go into the audit log."""

    id: str = ""
    as_of: date
    status: ReviewState | Literal["running"] = "running"  # the state in which it ended
    failed: tuple[Owner, ...] = ()
    cause: str = ""  # a code, if it failed as a whole
    area: str = ""  # the one that could not be read
    books: str = ""  # the fingerprint of the ledger that it read
    imports: int = Field(default=0, exclude_if=lambda count: not count)  # the signed ones that it saw
    opened: int = 0  # new or reopened
    seen: int = 0  # seen again
    closed: int = 0
    open: int = 0  # all that were open after it


class Fault(Value):
    """A mistake in the ledger, with the adjustment that mends it where code can tell."""

    sighting: Sighting
    date: date
    action: Literal["reclassify", "reverse", "accrue", "release"] | None = None
    key: str = ""  # of the adjusting entry: the fault is gone once the ledger holds it
    lines: tuple[Line, ...] = ()
    reverses: int | None = None
