"""What the chief understood, and what it says. Wording is the interface's business."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from engine.base.values import Value
from engine.books.review.records import Finding
from engine.ledger.figures import Figure
from engine.ledger.records import Account, Party

MAX_QUESTION = 300
Unit = Literal["days", "week", "month", "quarter", "year", "months"]


class Period(Value):
    """Both days included."""

    since: date
    until: date
    unit: Unit = "days"


class Query(Value):
    """A question as code read it. A tool is given nothing else."""

    tool: str
    period: Period | None = None
    against: Period | None = None
    party: Party | None = None
    accounts: tuple[Account, ...] = ()
    amount: int | None = None
    number: str = ""  # of an invoice or a bill
    count: int | None = None  # how many to list
    days: int | None = None  # overdue by more than this


class Statement:
    """An approved sentence, by its code. A `Figure` is a sum of ledger rows; `Money` is worked out, or guessed."""

    def __init__(self, code: str, /, **values: "Figure | Money | Period | date | str | int") -> None:
        self.code, self.values = code, values


@dataclass(frozen=True)
class Money:
    amount: int
    currency: str


@dataclass
class Answer:
    query: Query | None = None
    refusal: Statement | None = None
    facts: list[Statement] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    guesses: list[Statement] = field(default_factory=list)
    assumptions: list[Statement] = field(default_factory=list)
    currency: str = ""
    suggestion: str = ""  # a question that can be answered, and may be what was meant


class CannotTell(Exception):
    """No answer is better than the answer to another question."""

    def __init__(self, code: str, /, **values: date | str | int) -> None:
        super().__init__(code)
        self.reason = Statement(code, **values)
