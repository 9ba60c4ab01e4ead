"""What a threshold costs: the reviews that it leaves, and the errors that it lets through."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Self

from engine.base import InputError, Value
from engine.core.calibration.curve import Point
from engine.formats.amounts import parse_amount

PER = 1000  # payments, that a cost is stated for
LIMITS = {"error_hours": 1000, "review_minutes": 600, "hourly": 100_000_000}


class Costs(Value):
    error_hours: Decimal = Decimal(16)  # two working days
    review_minutes: Decimal = Decimal(4)
    hourly: Decimal = Decimal(30)  # in the books' currency

    def typed(self, texts: Mapping[str, str]) -> Self:
        """With some figures replaced by what a person typed."""
        return self.but(**{name: parse_amount(text) for name, text in texts.items()})


class Cost(Value):
    """Of `PER` payments. `at_most` is with as many errors as the confidence bound allows."""

    hours: float
    hours_at_most: float
    money: int  # in whole units
    money_at_most: int


def expect_sound(costs: Costs) -> None:
    if not all(0 < getattr(costs, name) <= limit for name, limit in LIMITS.items()):
        raise InputError(
            "Costs are above zero: up to {error_hours} hours for an error, {review_minutes} minutes for a review"
            " and {hourly} for an hour.",
            **LIMITS,
        )


def cost(point: Point | None, costs: Costs) -> Cost:
    """Without a point, people review everything, and are taken to make no error."""
    automatic = PER * point.answered_share if point else 0.0
    reviews = (PER - automatic) * float(costs.review_minutes) / 60
    # Half an error is added (Jeffreys' estimate), since none seen does not mean none to come.
    shares = ((point.wrong + 0.5) / (point.answered + 1), point.wrong_at_most) if point else (0, 0)
    likely, most = (reviews + automatic * share * float(costs.error_hours) for share in shares)
    hourly = float(costs.hourly)
    return Cost(
        hours=round(likely, 2),
        hours_at_most=round(most, 2),
        money=round(likely * hourly),
        money_at_most=round(most * hourly),
    )
