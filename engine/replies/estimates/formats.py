"""Figures as a reply's language writes them. Babel's own patterns may change, and an old draft must replay."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from babel import Locale

SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "RUB": "₽"}
_MARKS = {"en": {}, "ru": str.maketrans(",.", "\u00a0,")}
_MONEY = {"en": "{sign}{digits}", "ru": "{digits}\u00a0{sign}"}
_MONTHS = {"en": {"one": "month", "other": "months"}, "ru": {"one": "месяц", "few": "месяца", "many": "месяцев"}}
_AND = {"en": " and ", "ru": " и "}


def rounded(value: Decimal) -> Decimal:
    return value.quantize(Decimal("0.01"), ROUND_HALF_UP)


def money(value: Decimal, currency: str, language: str) -> str:
    digits = f"{rounded(value):,f}".removesuffix(".00").translate(_MARKS[language])
    return _MONEY[language].format(sign=SIGNS[currency], digits=digits)


def percent(value: Decimal, language: str) -> str:
    return f"{value.normalize():f}%".translate(_MARKS[language])


def term(months: int, language: str) -> str:
    return f"{months} {_MONTHS[language][Locale(language).plural_form(months)]}"


def listed(words: Sequence[str], language: str) -> str:
    return _AND[language].join(filter(None, (", ".join(words[:-1]), words[-1])))
