"""What the books' assistant understood, and what it says. Wording is the interface's business."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from engine.base import Day, Value
from engine.books.review.records import Finding
from engine.ledger.financial_statements import NoRate
from engine.ledger.records import Account, Figure

MAX_QUESTION = 300
Unit = Literal["days", "week", "month", "quarter", "year", "months"]
Grouping = Literal["", "account", "party", "days", "week", "month", "quarter", "year"]
# `average` is for each stretch of `by`, and `mean` for each payment or invoice. `issued` dates debts by their papers.
View = Literal["", "why", "share", "of_income", "average", "mean", "count", "last", "first", "list", "issued", "both"]
# `sales` leaves out other income, and `trade` all but customers or vendors. The last two are the sides of VAT.
Part = Literal["", "sales", "trade", "output", "input"]
# The tax office was named, and stands for `all` taxes or beside `some`.
Office = Literal["", "some", "all"]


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
    assumed: bool = False  # the question named no period
    follows: bool = False  # it takes what it does not say from the question before
    parties: tuple[str, ...] = ()
    accounts: tuple[Account, ...] = ()
    banks: tuple[Account, ...] = ()  # that money left or reached
    but_parties: tuple[str, ...] = ()
    but_accounts: tuple[Account, ...] = ()
    near: tuple[Account, ...] = ()  # not counted, though the words might be stretched to them
    office: Office = ""
    part: Part = ""
    with_vat: bool = False
    view: View = ""
    by: Grouping = ""
    order: Literal["", "most", "least"] = ""
    count: int | None = None  # how many to list
    over: int | None = None  # only sums above this
    under: int | None = None
    amount: int | None = None  # to be afforded
    number: str = ""  # of an invoice or a bill
    days: int | None = None  # overdue by more than this


@dataclass(frozen=True)
class Known:
    """What the books hold that a question can name."""

    parties: Mapping[str, frozenset[str]]  # the kinds of each; none for a name that only payments carry
    accounts: Sequence[Account]
    used: set[str]  # the accounts that have lines
    currency: str
    today: date
    first: date  # the day of the first entry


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
    counted: list[Statement] = field(default_factory=list)  # which accounts, by which days, with VAT or not
    currency: str = ""
    left_out: list[NoRate] = field(default_factory=list)
    suggestion: str = ""  # a question that can be answered, and may be what was meant


class CannotTell(Exception):
    """No answer is better than the answer to another question."""

    def __init__(self, code: str, /, **values: date | str | int) -> None:
        super().__init__(code)
        self.reason = Statement(code, **values)


def strange(words: Sequence[str]) -> CannotTell:
    said = next(filter(None, words), "")[:60]
    return CannotTell("unknown_words", words=said) if said else CannotTell("no_tool")
