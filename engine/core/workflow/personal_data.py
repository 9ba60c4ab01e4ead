"""What a workflow with customers' cases tells the access report, erasure and retention."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Generic, NamedTuple

from engine.base import Person, Value
from engine.core.workflow.definition import Case, D
from engine.formats.message import Message
from engine.language.personal_data.tokens import Redaction

_CATEGORIES = {
    "name": ("PERSON",),
    "contacts": ("PHONE", "EMAIL", "HANDLE", "LINK"),
    "address": ("ADDRESS", "POSTCODE", "PLACE"),
    "birth": ("BIRTH", "AGE"),
    "work": ("EMPLOYER",),
    "money": ("CARD", "ACCOUNT"),
    "documents": ("SSN", "NHS", "INSURANCE", "SNILS", "INN", "PASSPORT", "OMS", "LICENCE", "RECORD"),
}


class InternalNote(Value):
    by: str
    at: datetime
    text: str


class Handling(Value):
    at: datetime
    by: str
    step: str
    verdict: str


class HeldCase(Value):
    """A case as the access report shows it."""

    id: str
    state: str
    received: datetime
    basis: str | None
    message: Message
    reply: str = ""  # empty while there is no answer
    released: bool = False
    undelivered: datetime | None = None  # when a reply came back
    automatic: bool = False  # a machine wrote the message
    holding: str = ""  # what went while a medical question waited
    rejection: str = ""
    second_look: str = ""  # what an approver found wrong after sending
    example: str = ""  # the question that the search has learned from this case
    internal_notes: tuple[InternalNote, ...] = ()
    kinds: dict[str, int] = {}  # noqa: RUF012 - pydantic copies defaults
    handling: tuple[Handling, ...] = ()  # what people did, oldest first; the report takes it from the log


class Held(NamedTuple):
    case: HeldCase
    redaction: Redaction | None = None  # the personal data that was found in its message

    @property
    def message(self) -> Message:
        return self.case.message


class Searchable(NamedTuple):
    number: int
    customer_id: int | None
    sender: str
    texts: Iterable[str]


class Erasable(NamedTuple):
    number: int
    categories: Collection[str]  # for the act: those of `category`, "letters" and "health"
    day: str = ""  # that its idempotency key was made for, so that the message is known if it comes again


class CustomerData(ABC, Generic[D]):
    """Erasure itself empties a case, and deletes the rows of any table with its `case_number`."""

    ended: Collection[str]  # the states from which the retention period counts

    @abstractmethod
    def held(self, case: Case[D]) -> Held: ...

    @abstractmethod
    def searchable(self) -> Iterable[Searchable]:
        """Every case, with all the texts in which somebody may be named."""

    @abstractmethod
    def erasable(self, numbers: Collection[int]) -> Iterable[Erasable]:
        """Those of these cases that are its own, just before they are erased."""

    @abstractmethod
    def forget(self, numbers: Collection[int]) -> None:
        """After an erasure's commit, for whatever keeps the content of cases in memory."""

    @abstractmethod
    def stop(self, by: Person, customer_id: int) -> None:
        """Stops the work that has lost its legal basis, inside the withdrawal's transaction."""


def category(kind: str) -> str:
    return next((name for name, kinds in _CATEGORIES.items() if kind in kinds), "identifiers")
