"""Figures in a message or a reply, read as the knowledge base reads its own."""

import re

from kb.content.figures import CURRENCIES, CURRENCY, NUMBER, Amount, amounts, number, numbers

__all__ = ["CURRENCIES", "NUMBER", "Amount", "amounts", "has_money", "number", "numbers"]

_MONEY_SIGN = re.compile(rf"[%$€£₽¥₸₴₹₺]|\b(?:per ?cent|процент\w*|годовых)\b|\d\s?{CURRENCY}(?!\w)", re.IGNORECASE)


def has_money(text: str) -> bool:
    return bool(_MONEY_SIGN.search(text) or amounts(text))
