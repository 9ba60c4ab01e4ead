"""What reviews and wrong matches cost a firm."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Self

from engine.base import InputError, Value
from engine.core.calibration.curve import Point
from engine.formats.amounts import parse_amount

PER = 1000  # payments, that a cost is stated for
LIMITS = {"error_hours": 1000, "review_minutes": 600, "hourly": 100_000_000}
HOURLY = 30  # for the euro, the dollars, the pound, the franc and any currency that is not below
# Rough, round guesses at an hour of a bookkeeper's time. They turn hours into money, and never decide a level.
_HOURLY = {
    10: "AZN", 20: "BYN GEL", 25: "BGN", 50: "MYR", 60: "BRL RON", 80: "CNY PLN SAR", 100: "AED MDL",
    120: "ILS", 200: "HKD MXN EGP", 250: "DKK ZAR THB", 300: "UAH", 350: "NOK SEK PHP", 400: "KGS TRY",
    450: "CZK TWD", 500: "INR", 1000: "RUB PKR KES", 1200: "RSD", 3000: "AMD JPY", 4000: "KZT", 5000: "ISK NGN",
    6000: "HUF", 10_000: "CLP", 30_000: "KRW COP", 60_000: "UZS", 80_000: "IDR", 150_000: "VND",
}  # fmt: skip


class Costs(Value):
    error_hours: Decimal = Decimal(16)  # two working days
    review_minutes: Decimal = Decimal(4)
    hourly: Decimal = Decimal(HOURLY)  # in the books' currency

    def typed(self, texts: Mapping[str, str]) -> Self:
        """With some figures replaced by what a person typed."""
        return self.but(**{name: parse_amount(text) for name, text in texts.items()})

    def pays(self, wrong: int, answered: int) -> bool:
        """Whether matches with this record are likely to cost less in errors than they save in reviews."""
        return _likely(wrong, answered) * float(self.error_hours) < float(self.review_minutes) / 60


class Cost(Value):
    """Of the reviews and errors in `PER` payments. `at_most` has as many errors as the confidence bound allows."""

    hours: float
    hours_at_most: float
    money: int  # in whole units
    money_at_most: int


def usual_hourly(currency: str) -> Decimal:
    return Decimal(next((hourly for hourly, codes in _HOURLY.items() if currency in codes.split()), HOURLY))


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
    shares = (_likely(point.wrong, point.answered), point.wrong_at_most) if point else (0, 0)
    likely, most = (reviews + automatic * share * float(costs.error_hours) for share in shares)
    hourly = float(costs.hourly)
    return Cost(
        hours=round(likely, 2),
        hours_at_most=round(most, 2),
        money=round(likely * hourly),
        money_at_most=round(most * hourly),
    )


def _likely(wrong: int, answered: int) -> float:
    """Half an error is added (Jeffreys' estimate), since none seen does not mean none to come."""
    return (wrong + 0.5) / (answered + 1)
