"""What specialists see, and what is kept of it."""

from datetime import date
from typing import Literal

from engine.books.figures import Figure
from engine.books.records import Line
from engine.values import Value

Owner = Literal["treasurer", "accountant", "analyst"]
Severity = Literal["high", "medium", "low"]


class Sighting(Value):
    """Something that a specialist sees today. Its kind and subject say which finding it is."""

    kind: str
    subject: str
    severity: Severity
    figures: dict[str, Figure] = {}  # noqa: RUF012 - pydantic copies defaults; `amount` is the main one
    values: dict[str, str | int] = {}  # noqa: RUF012 - names, ISO dates, counts and whole percentages


class Finding(Value):
    id: int
    owner: Owner
    sighting: Sighting  # the latest
    seen: int
    opened: date
    last_seen: date
    closed: date | None = None


class Fault(Value):
    """A mistake in the ledger, with the adjustment that mends it where code can tell."""

    sighting: Sighting
    date: date
    action: Literal["reclassify", "reverse", "accrue", "release"] | None = None
    key: str = ""  # of the adjusting entry: the fault is gone once the ledger holds it
    lines: tuple[Line, ...] = ()
    reverses: int | None = None
