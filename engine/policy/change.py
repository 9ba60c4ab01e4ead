"""What is kept of a change."""

from datetime import datetime
from typing import Literal, TypeVar

from engine.base.values import Value

Kind = Literal["kb", "policy", "model"]  # each is also the name of a field of a reply's pins
State = Literal["proposed", "rolling", "complete", "rolled_back", "withdrawn"]
STAGES = (5, 25, 100)
Pins = TypeVar("Pins", bound=Value)


class Change(Value):
    number: int
    kind: Kind
    version: str  # a hash, or a model's name
    previous: str | None  # what it replaces
    state: State
    percent: int = 0
    by: str
    at: datetime
    key: str  # decides which messages get the new version
    started: datetime | None = None  # when it took its first share of cases
    accepted: dict[str, str] = {}  # noqa: RUF012 - who accepted each regression; pydantic copies defaults

    @property
    def id(self) -> str:
        return f"C-{self.number}"

    @property
    def open(self) -> bool:
        return self.state in {"proposed", "rolling"}

    @property
    def next_stage(self) -> int | None:
        return next(stage for stage in STAGES if stage > self.percent) if self.open else None

    def applied_to(self, pins: Pins) -> Pins:
        return pins.but(**{self.kind: self.version})
