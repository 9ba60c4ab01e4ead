"""What is kept of a change."""

import secrets
from datetime import datetime
from enum import StrEnum
from typing import Literal, TypeVar

from engine.base import Value
from engine.store import Store

Kind = Literal["kb", "policy", "model"]  # each is also the name of a field of a reply's pins
STAGES = (5, 25, 100)
Pins = TypeVar("Pins", bound=Value)


class State(StrEnum):
    PROPOSED = "proposed"
    ROLLING = "rolling"
    COMPLETE = "complete"
    ROLLED_BACK = "rolled_back"
    WITHDRAWN = "withdrawn"


OPEN = f"state IN ('{State.PROPOSED}', '{State.ROLLING}')"


class Change(Value):
    number: int
    kind: Kind
    version: str  # a hash, or a model's name
    previous: str | None  # what it replaces
    state: State
    percent: int = 0
    by: str
    at: datetime
    started: datetime | None = None  # when it took its first share of cases
    accepted: dict[str, str] = {}  # noqa: RUF012 - who accepted each regression; pydantic copies defaults

    @property
    def id(self) -> str:
        return f"C-{self.number}"

    @property
    def open(self) -> bool:
        return self.state in {State.PROPOSED, State.ROLLING}

    @property
    def next_stage(self) -> int | None:
        return next(stage for stage in STAGES if stage > self.percent) if self.open else None

    def applied_to(self, pins: Pins) -> Pins:
        return pins.but(**{self.kind: self.version})


def select(store: Store, where: str, *values: object) -> list[Change]:
    rows = store.db.execute(f"SELECT json_remove(data, '$.key') FROM changes WHERE {where}", list(values)).fetchall()
    return [Change.model_validate_json(data) for (data,) in rows]


def open_change(store: Store, kind: Kind) -> Change | None:
    """A kind has at most one."""
    return next(iter(select(store, f"kind = ? AND {OPEN}", kind)), None)


def rolling(store: Store) -> Change | None:
    return next(iter(select(store, "state = ?", State.ROLLING)), None)


def key_of(store: Store, change: Change) -> bytes:
    """It decides which messages get the new version, so it is no field of a `Change`, which people are shown."""
    key = store.value("SELECT json_extract(data, '$.key') FROM changes WHERE number = ?", change.number)
    return bytes.fromhex(key) if key else secrets.token_bytes(32)


def save(store: Store, change: Change) -> Change:
    store.db.execute(
        "INSERT INTO changes (number, kind, state, data) VALUES (?, ?, ?, json_set(?, '$.key', ?))"
        " ON CONFLICT (number) DO UPDATE SET state = excluded.state, data = excluded.data",
        [change.number, change.kind, change.state, change.model_dump_json(), key_of(store, change).hex()],
    )
    return change
