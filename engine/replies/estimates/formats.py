"""Figures as each language writes them."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "RUB": "₽"}
NO_BREAK = "\u00a0"


def rounded(value: Decimal) -> Decimal:
    return value.quantize(Decimal("0.01"), ROUND_HALF_UP)


def money(value: Decimal, currency: str, language: str) -> str:
    digits = f"{rounded(value):,f}".removesuffix(".00")
    if language == "ru":
        return f"{digits.replace(',', NO_BREAK).replace('.', ',')}{NO_BREAK}{SIGNS[currency]}"
    return SIGNS[currency] + digits


def percent(value: Decimal, language: str) -> str:
    return f"{value.normalize():f}%".replace(".", "," if language == "ru" else ".")


def term(months: int, language: str) -> str:
    if language != "ru":
        return f"{months} month" + "s" * (months != 1)
    last = 0 if 11 <= months % 100 <= 14 else months % 10
    return f"{months} месяц" + ("" if last == 1 else "а" if 2 <= last <= 4 else "ев")


def listed(words: Sequence[str], language: str) -> str:
    return (" и " if language == "ru" else " and ").join(filter(None, (", ".join(words[:-1]), words[-1])))
