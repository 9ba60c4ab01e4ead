"""The whitelist: each tool's arguments, and what a draft keeps of a call."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from engine.base import Note, Value

ToolName = Literal["deposit_interest", "loan_payment", "price_list"]


class SumAndTerm(Value):
    """There is no place here for a rate: that comes from the entry alone."""

    amount: Annotated[Decimal, Field(gt=0, lt=10**12, decimal_places=2)]
    months: Annotated[int, Field(ge=1, le=600)]


class Items(Value):
    items: Annotated[tuple[str, ...], Field(min_length=1)]


class Call(Value):
    """With `refusal`, no figure was given, and `working` says why."""

    entry: str
    tool: ToolName
    working: tuple[Note, ...]
    refusal: str | None = None
    arguments: SumAndTerm | Items | None = None
    key: str | None = None
    figures: dict[str, str] = {}  # noqa: RUF012 - pydantic copies defaults
    sentence: str = ""  # as the reply states it; empty where the approved answer already does
