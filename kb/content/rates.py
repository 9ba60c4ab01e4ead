"""The tool that an entry declares, with its rates, limits or prices. Each of them must stand in the entry's text."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from kb.content.figures import NUMBER, Amount, amounts, number, numbers
from kb.errors import KbError

_PERCENT = re.compile(r"(?<![\d.,])(\d{1,3}(?:[.,]\d{1,4})?)\s?(?:%|per ?cent|процент)", re.IGNORECASE)
_TERM = re.compile(r"(?<![\d.,])(\d{1,3})[\s-]?(?:(month|мес)|year|год\b|года|лет)", re.IGNORECASE)


def _percent(value: object) -> object:
    return value.replace(",", ".").rstrip("% ") if isinstance(value, str) else value


def _money(value: object) -> object:
    return number(value) if isinstance(value, str) and re.fullmatch(NUMBER, value) else value


Percent = Annotated[Decimal, Field(ge=0, le=999, decimal_places=4), BeforeValidator(_percent)]
Money = Annotated[Decimal, Field(gt=0, lt=10**12, decimal_places=2), BeforeValidator(_money)]
Months = Annotated[int, Field(ge=1, le=600)]
Words = Annotated[str, Field(pattern=r"^[^\n{}]*\w[^\n{}]*$", max_length=100)]


class _Declared(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class _Tool(_Declared):
    currency: Literal["USD", "EUR", "GBP", "RUB"]


class _Limited(_Tool):
    min_amount: Money | None = None
    max_amount: Money | None = None


class Rate(_Declared):
    months: Months
    percent: Percent


class Deposit(_Limited):
    name: Literal["deposit_interest"]
    rates: Annotated[tuple[Rate, ...], Field(min_length=1, max_length=50)]

    @model_validator(mode="after")
    def _one_rate_a_term(self) -> Self:
        if len({rate.months for rate in self.rates}) < len(self.rates):
            raise KbError("The tool has two rates for one term. Keep one.")
        return self


class Loan(_Limited):
    name: Literal["loan_payment"]
    percent: Percent
    min_months: Months
    max_months: Months


class Item(_Declared):
    name: Words
    price: Money
    words: Annotated[tuple[Words, ...], Field(max_length=30)] = ()  # other ways in which customers name it
    always: bool = False  # charged once with any other item


class PriceList(_Tool):
    name: Literal["price_list"]
    items: Annotated[tuple[Item, ...], Field(min_length=1, max_length=200)]

    @model_validator(mode="after")
    def _one_price_a_name(self) -> Self:
        if len({item.name.casefold() for item in self.items}) < len(self.items):
            raise KbError("The tool has two items of one name. Rename one.")
        return self


Tool = Deposit | Loan | PriceList
TOOLS: dict[str, type[Tool]] = {"deposit_interest": Deposit, "loan_payment": Loan, "price_list": PriceList}


def parse_tool(value: object) -> Tool:
    name = value.get("name") if isinstance(value, dict) else None
    if not isinstance(name, str) or name not in TOOLS:
        raise KbError("The tool needs a name, one of: {tools}.", tools=", ".join(TOOLS))
    try:
        return TOOLS[name].model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(step + 1 if isinstance(step, int) else step) for step in first["loc"])
        raise KbError("The tool is wrong at {place}: {cause}.", place=place[:100], cause=first["msg"]) from None


def front_matter(tool: Tool) -> dict[str, Any]:
    return {"name": tool.name} | tool.model_dump(mode="json", exclude_defaults=True)


def check_tool(tool: Tool, text: str) -> None:
    """Customers read the text and code reads the declaration, so the two may not differ."""
    if figure := next(_unstated(tool, text), None):
        raise KbError("The tool declares {figure}, which the answer does not say. Make them agree.", figure=figure)
    limits: list[tuple[Any, Any]] = [] if isinstance(tool, PriceList) else [(tool.min_amount, tool.max_amount)]
    limits += [(tool.min_months, tool.max_months)] if isinstance(tool, Loan) else []
    if any(least and most and least > most for least, most in limits):
        raise KbError("A minimum of the tool is above its maximum. Swap them.")


def prices_in_order(tool: PriceList, text: str) -> bool:
    stated = iter(amount.value for amount in amounts(text))
    return all(price in stated for price in dict.fromkeys(item.price for item in tool.items))


def _unstated(tool: Tool, text: str) -> Iterator[str]:
    if isinstance(tool, PriceList):
        sums: list[Decimal | None] = [item.price for item in tool.items]
        yield from (item.name for item in tool.items if not numbers(item.name) <= numbers(text))
    else:
        sums = [tool.min_amount, tool.max_amount]
        yield from _unstated_rates(tool, text)
    stated = amounts(text)
    missing = (value for value in sums if value and Amount(value, tool.currency) not in stated)
    yield from (f"{value.normalize():f} {tool.currency}" for value in missing)


def _unstated_rates(tool: Deposit | Loan, text: str) -> Iterator[str]:
    percents = [Decimal(found.replace(",", ".")) for found in _PERCENT.findall(text)]
    terms = [int(count) * (1 if months else 12) for count, months in _TERM.findall(text)]
    if isinstance(tool, Loan):
        declared = [(tool.percent, tool.min_months), (tool.percent, tool.max_months)]
    else:
        declared = [(rate.percent, rate.months) for rate in tool.rates]
    # In "from 1 to 5 years" the first number has no unit of its own.
    spans = re.findall(r"(\d{1,3})\s?(?:to|or|and|до|или|и|[–-])\s?\d{1,3} (?:year|год|лет)", text)
    months = {*terms, *numbers(text), *(12 * int(years) for years in spans)}
    # A text that gives one term for each rate also says which belongs to which.
    paired = isinstance(tool, Deposit) and len(percents) == len(terms)
    for percent, term in declared:
        if percent not in percents:
            yield f"{percent}%"
        elif term not in months or (paired and (percent, term) not in zip(percents, terms, strict=True)):
            yield f"{percent}% / {term}"
