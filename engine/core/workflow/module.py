"""What the rest of the engine asks of a workflow."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Any, Literal

from audit.record import Record
from engine.core.workflow.cases import Cases
from engine.core.workflow.definition import Case


@dataclass(frozen=True)
class Replay:
    result: Literal["identical", "different", "unavailable"]
    reason: str


@dataclass(frozen=True)
class Explainer:
    """Records come oldest first. `facts` gets no case once it is erased, and returns no personal data."""

    cases: Cases[Any]
    facts: Callable[[Case[Any] | None, Sequence[Record]], object]
    texts: Callable[[Case[Any]], object] = lambda case: None
    replay: Callable[[Case[Any], Sequence[Record], Event], Replay] | None = None


@dataclass(frozen=True)
class Source:
    """A workflow's cases, and every text of one that a record may hold the keyed hash of."""

    cases: Cases[Any]
    texts: Callable[[Any], Iterable[str]]
    beside: Callable[[int], Iterable[str]] = lambda number: ()  # those kept outside the case's data
