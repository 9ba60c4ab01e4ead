"""What the rest of the engine asks of every workflow, and the list through which it asks."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from threading import Event
from typing import Any, ClassVar, Generic, Literal, Protocol, Self, TypeVar, get_type_hints

from audit.record import Record
from engine.base import OVERSIGHT, Person, Role
from engine.core.service import Core
from engine.core.tombstones import Tombstone
from engine.core.workflow.cases import Cases, case_number, no_such_case
from engine.core.workflow.definition import Case, D, Workflow
from engine.core.workflow.personal_data import CustomerData
from engine.store.connection import AMONG

V = TypeVar("V", covariant=True)  # a case as its reader is shown it
F = TypeVar("F", covariant=True)  # its grounds
T = TypeVar("T", covariant=True)  # its texts

Done = Sequence[tuple[str | None, Tombstone]]  # each with its case, if the restored workspace holds that


@dataclass(frozen=True)
class Replay:
    result: Literal["identical", "different", "unavailable"]
    reason: str


class Decider(Protocol[V]):
    """Each call checks its own roles. `seen` is the digest of what the person read."""

    def view(self, by: Person, case_id: str, /) -> V: ...
    def approve(self, by: Person, case_id: str, /, *, seen: str | None) -> V: ...
    def reject(self, by: Person, case_id: str, reason: str, /, *, seen: str | None) -> V: ...


@dataclass(frozen=True)
class WorkflowModule(ABC, Generic[D, V, F, T]):
    """A member is a dataclass whose fields are the services that it needs, and is listed in `workspace.WORKFLOWS`.

    No duty has a default: a member that has nothing to do for one says so, with None. Records come oldest first.
    """

    core: Core

    workflow: ClassVar[Workflow[Any]]
    followers: ClassVar[tuple[Role, ...]]  # who may follow a case in the log: those who open it, and their overseers
    tombstones: ClassVar[Collection[str]]  # the kinds that it leaves, for `after_restore`

    @classmethod
    def built_from(cls, *services: object) -> Self:
        by_type = {type(each): each for each in services}
        fields: dict[str, Any] = {
            name: by_type[kind] for name, kind in get_type_hints(cls).items() if name in cls.__match_args__
        }
        return cls(**fields)

    @cached_property
    def cases(self) -> Cases[D]:
        return Cases(self.core.store, self.core.audit_log, self.workflow)

    @property
    @abstractmethod
    def decider(self) -> Decider[V] | None:
        """What `case show`, `approve` and `reject` reach."""

    @abstractmethod
    def facts(self, case: Case[D] | None, records: Sequence[Record]) -> F:
        """The grounds, with no personal data. There is no case once it is erased."""

    @abstractmethod
    def texts(self, case: Case[D]) -> T:
        """What a reader is shown only once the log has recorded why they read it."""

    @property
    @abstractmethod
    def replay(self) -> Callable[[Case[D], Sequence[Record], Event], Replay] | None:
        """Does the machine's work again, and compares it with the log."""

    @property
    @abstractmethod
    def disclosed(self) -> Callable[[Case[D]], Iterable[str]] | None:
        """For a bundle: every text of a case that a record may hold the keyed hash of."""

    @property
    @abstractmethod
    def customer_data(self) -> CustomerData[D] | None:
        """For the access report, erasure and retention. None only if no case is ever linked to a customer."""

    @abstractmethod
    def after_restore(self, by: Person, done: Done) -> Iterable[str]:
        """Keeps what its tombstones tell of from being done twice. Returns the cases that it stopped for a person."""

    @abstractmethod
    def resume(self) -> None:
        """At each opening: finishes what a killed process left, so far as that needs no person and no model."""

    def note_lost(self, done: Done, signed: Collection[str]) -> bool:
        """Keeps the marks of cases that were signed after the backup, and says whether there were any.

        The ledger went back with the rest, so it cannot hold an entry twice. Books that took an export of it can.
        """
        kept = self.cases.ids(signed)
        marks = [[mark] for case, stone in done if case not in kept for mark in stone.marks.split(",")]
        self.core.store.db.conn.executemany("INSERT OR IGNORE INTO posted_before VALUES (?)", marks)
        return bool(marks)


Member = WorkflowModule[Any, Any, Any, Any]


class Workflows:
    def __init__(self, core: Core, members: Iterable[Member]) -> None:
        self.store, self.users, self.members = core.store, core.users, tuple(members)

    def __iter__(self) -> Iterator[Member]:
        return iter(self.members)

    def find(self, case_id: str) -> Member | None:
        prefix = case_number(case_id).partition("-")[0]
        return next((each for each in self if each.workflow.prefix == prefix), None)

    def require_follower(self, by: Person, case_id: str) -> None:
        """Before the case is looked up, so that a refusal does not tell whether it exists."""
        if not (member := self.find(case_id)) and by.roles.isdisjoint(OVERSIGHT):
            raise no_such_case()
        self.users.require(by, *(member.followers if member else OVERSIGHT))

    def case(self, case_id: str) -> Case[Any]:
        if not (member := self.find(case_id)):
            raise no_such_case()
        return member.cases.get(case_id)

    def decider(self, case_id: str) -> Decider[Any]:
        if not ((member := self.find(case_id)) and member.decider):
            raise no_such_case()
        return member.decider

    def ids(self, numbers: Iterable[int]) -> tuple[str, ...]:
        """In the order of their numbers, which all workflows draw from one series."""
        prefixes = {each.workflow.name: each.workflow.prefix for each in self}
        query = f"SELECT workflow, number FROM cases WHERE number {AMONG} ORDER BY number"
        return tuple(f"{prefixes[name]}-{n}" for name, n in self.store.db.execute(query, [json.dumps([*numbers])]))

    def with_customers(self) -> list[tuple[Cases[Any], CustomerData[Any]]]:
        return [(each.cases, data) for each in self if (data := each.customer_data)]

    def stop_for(self, by: Person, customer_id: int) -> None:
        for _, data in self.with_customers():
            data.stop(by, customer_id)
