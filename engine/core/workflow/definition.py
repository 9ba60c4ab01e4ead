"""A workflow is a declared table: what code does in each running state, and a person in each waiting one."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import datetime
from threading import Event
from typing import Any, Generic, TypeVar, get_args

from pydantic import BaseModel

from engine.base import StorageError, Value

D = TypeVar("D", bound=Value)
ERASED = "erased"


class Effort(Value):
    """A budget, or how much of it the machine has spent since a person last acted."""

    steps: int = 0
    seconds: float = 0
    tokens: int = 0

    def reaches(self, budget: "Effort") -> bool:
        return self.steps >= budget.steps or self.seconds >= budget.seconds or self.tokens >= budget.tokens


@dataclass(frozen=True, kw_only=True)
class Case(Generic[D]):
    id: str
    number: int
    state: str
    revision: int = 1
    priority: int = 0
    customer_id: int | None = None
    created_by: str
    created_at: datetime
    updated_at: datetime
    reasons: tuple[str, ...] = ()
    editors: tuple[str, ...] = ()
    spent: Effort = field(default_factory=Effort)
    key: bytes = field(repr=False)
    data: D = field(repr=False)


@dataclass(frozen=True)
class Outcome(Generic[D]):
    """A step's result. It commits in one transaction with the new state, the audit record and `on_commit`."""

    state: str
    data: D
    verdict: str
    reasons: tuple[str, ...] = ()
    texts: Mapping[str, str] = field(default_factory=dict)  # logged only as keyed hashes
    personal_data: Mapping[str, int] = field(default_factory=dict)
    details: Mapping[str, Any] = field(default_factory=dict)
    tokens: int = 0
    on_commit: Callable[[], None] | None = None
    precondition: Callable[[], bool] | None = None  # asked under the write lock: are its grounds still true?


@dataclass(frozen=True)
class Step(Generic[D]):
    name: str
    run: Callable[[Any, Case[D], Event], Outcome[D]]
    to: Set[str]
    # A step with an outside effect never hands a fault to a person: it stays where it is and is resumed.
    effect: bool = False


@dataclass(frozen=True)
class Action:
    at: Set[str]
    to: Set[str]
    edits: bool = False  # whoever takes it cannot be the second signer


@dataclass(frozen=True)
class Workflow(Generic[D]):
    name: str
    prefix: str
    data: type[D]
    steps: Mapping[str, Step[D]]
    actions: Mapping[str, Action]
    budget: Effort
    on_fault: Callable[[Case[D], str, Exception | None], Outcome[D]]
    title: Callable[[D], str]
    priority: Callable[[D, tuple[str, ...]], int]  # of the data and the reasons; the highest comes first
    fingerprints: Callable[[D], Mapping[str, str]]
    queue: Callable[[D], str] = lambda data: ""  # whose the case is, where it is not everyone's
    party: str = "$.party"  # JSON path in the data to whoever the case is with, for lists
    # The first turns version 1 of the stored data into version 2. To rename or drop a field, add one at the end.
    upgraders: Sequence[Callable[[dict[str, Any]], dict[str, Any]]] = ()

    @property
    def data_version(self) -> int:
        return 1 + len(self.upgraders)

    def load(self, stored: str, version: int) -> D:
        if version > self.data_version:
            raise StorageError("This workspace was saved by a newer version of Countersign. Update the app to open it.")
        for upgrade in self.upgraders[version - 1 :]:
            stored = json.dumps(upgrade(json.loads(stored)))
        return self.data.model_validate_json(stored)

    def allowed(self, state: str) -> frozenset[str]:
        return frozenset(name for name, action in self.actions.items() if state in action.at)


def json_path(model: type[BaseModel], *fields: str) -> str:
    """`json_path(Reply, "message.sender")` is `$.message.sender`. The fields may also be given one by one.

    Call it at import: a renamed field then stops the program, where SQL would silently read NULL.
    """
    path, models, stored = ".".join(fields), [model], ["$"]
    for name, bracket, index in (step.partition("[") for step in path.split(".")):
        if not (found := [each.model_fields[name] for each in models if name in each.model_fields]):
            raise AttributeError(f"{model.__name__} has no field {path}")
        models = [inner for each in found for inner in models_in(each.annotation)]
        stored.append(f"{found[0].serialization_alias or name}{bracket}{index}")
    return ".".join(stored)


def models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from models_in(inner)
