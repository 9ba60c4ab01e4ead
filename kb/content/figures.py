"""Numbers and sums of money in a text."""

import re
from dataclasses import dataclass
from decimal import Decimal

NUMBER = r"(?<!\d)(?:\d{1,3}(?:[ \u00a0\u202f,.']\d{3}(?!\d)){1,6}|\d{1,20})(?:[.,]\d{1,4})?(?!\d)"
CURRENCIES = {
    "USD": r"\$|usd|dollars?|доллар\w*",
    "EUR": r"€|eur|euros?|евро",
    "GBP": r"£|gbp|pounds?|фунт\w*",
    "RUB": r"₽|rub|ro?ubles?|руб(?:л\w+|\.)?|р\.?",
}
SCALES = {r"k|к|thousand|тыс\w*\.?": 10**3, r"m|mn|million|млн\.?|миллион\w*": 10**6, r"bn|billion|млрд\.?": 10**9}
CURRENCY = rf"(?:{'|'.join(CURRENCIES.values())}|[¥₸₴₹₺])"
_SUM = rf"(?P<number>{NUMBER})(?:\s?(?P<scale>{'|'.join(SCALES)})(?![^\W\d]))?"
AMOUNT = re.compile(
    rf"(?:(?P<before>[$€£₽¥₸₴₹₺]|\b(?:usd|eur|gbp|rub))\s?)?{_SUM}(?:\s?(?P<after>{CURRENCY})(?!\w))?", re.IGNORECASE
)
_MONEY_SIGN = re.compile(rf"[%$€£₽¥₸₴₹₺]|\b(?:per ?cent|процент\w*|годовых)\b|\d\s?{CURRENCY}(?!\w)", re.IGNORECASE)


@dataclass(frozen=True)
class Amount:
    value: Decimal
    currency: str  # an ISO code, or the sign itself for a currency that is not listed


def number(text: str) -> Decimal:
    """A separator before exactly three digits groups thousands; before fewer, it is the decimal mark."""
    whole, fraction = text, "0"
    if (match := re.fullmatch(r"(.*)[.,](\d{1,2}|\d{4})", text)) or (match := re.fullmatch(r"(0)[.,](\d+)", text)):
        whole, fraction = match.groups()
    return Decimal(re.sub(r"\D", "", whole) + "." + fraction)


def numbers(text: str) -> set[Decimal]:
    return {number(found) for found in re.findall(NUMBER, text)}


def amount_of(match: re.Match[str]) -> Amount:
    """Reads a match of AMOUNT. The currency is empty where the text names none."""
    sign = match["before"] or match["after"] or ""
    currency = next((code for code, p in CURRENCIES.items() if re.fullmatch(p, sign, re.IGNORECASE)), sign)
    scale = next((by for p, by in SCALES.items() if re.fullmatch(p, match["scale"] or "", re.IGNORECASE)), 1)
    fraction = scale > 1 and re.fullmatch(r"\d{1,3}\.\d{3}", match["number"])  # "$1.125m" is no billion
    return Amount((Decimal(match["number"]) if fraction else number(match["number"])) * scale, currency)


def amounts(text: str) -> list[Amount]:
    return [amount for amount in map(amount_of, AMOUNT.finditer(text)) if amount.currency]


def has_money(text: str) -> bool:
    return bool(_MONEY_SIGN.search(text) or amounts(text))
