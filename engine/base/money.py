"""Money is an integer of minor units beside an ISO 4217 code."""

from decimal import Decimal
from fractions import Fraction

from engine.base import InputError, Money

MAX_DIGITS = 13  # before the decimal point, so that sums of many amounts stay within 64 bits
_WHOLE = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF"
_THOUSANDTHS = "BHD IQD JOD KWD LYD OMR TND"
_PLACES = dict.fromkeys(_WHOLE.split(), 0) | dict.fromkeys(_THOUSANDTHS.split(), 3)


def places(currency: str) -> int:
    return _PLACES.get(currency, 2)


def to_minor(amount: Decimal, currency: str) -> int:
    """Never rounds."""
    if not amount.is_finite() or amount.adjusted() >= MAX_DIGITS:
        raise InputError("An amount can have up to {limit} digits before its decimals.", limit=MAX_DIGITS)
    minor = amount.scaleb(places(currency))
    if minor != minor.to_integral_value():
        raise InputError("An amount in this currency can have up to {limit} decimals.", limit=places(currency))
    return int(minor)


def to_decimal(minor: int, currency: str) -> Decimal:
    return Decimal(minor).scaleb(-places(currency))


def money(minor: int, currency: str) -> Money:
    """As a value of a note."""
    return Money(amount=to_decimal(minor, currency), currency=currency)


def share_of(amount: int, part: int, whole: int) -> int:
    """`amount` times `part` over `whole`, with a half rounded away from zero."""
    return rounded(Fraction(amount * part, whole))


def rounded(amount: Fraction) -> int:
    """Half away from zero, so that a credit note mirrors its invoice."""
    return int(abs(amount) + Fraction(1, 2)) * (1 if amount > 0 else -1)
