"""What the books' assistant understood, and what it says. Wording is the interface's business."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from engine.base import Day, Value
from engine.books.review.records import Finding
from engine.ledger.records import Account, Figure, Party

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


class Estimate(Value):
    """An amount that is worked out or guessed, where a `Figure` is a sum of ledger rows."""

    amount: int
    currency: str


class Statement(Value):
    """An approved sentence, by its code: `Statement("cash", amount=figure)`."""

    code: str
    values: dict[str, Figure | Estimate | Period | Day | str | int]

    def __init__(self, code: str = "", /, **values: object) -> None:
        filling = {name: Day(day=each) if isinstance(each, date) else each for name, each in values.items()}
        super().__init__(**({"code": code, "values": filling} if code else values))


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
