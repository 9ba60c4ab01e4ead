"""Currencies as files write them."""

import re
import unicodedata
from functools import lru_cache

from engine.base import InputError

CODES = frozenset(
    """AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BYR BZD CAD CDF
    CHF CLP CNH CNY COP CRC CUP CVE CZK DEM DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD
    HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD
    MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON
    RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD
    UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG""".split()  # noqa: SIM905
)
_SPELLINGS = {
    "EUR": "€ euro euros евро 978",
    "USD": "us$ доллар долларсша usdollar 840",
    "GBP": "£ 826",
    "RUB": "₽ российскийрубль rur 643 810",
    "CHF": "sfr 756",
    "CNY": "юань rmb 156",
    "KZT": "₸ тенге тг 398",
    "UAH": "₴ грн 980",
    "BYN": "белорусскийрубль 933",
    "UZS": "сум 860",
    "ZAR": "rand",
    "PLN": "zł",
    "INR": "₹",
    "CAD": "c$ ca$",
    "AUD": "a$ au$",
    "BRL": "r$",
}
_NAMES = {name: code for code, names in _SPELLINGS.items() for name in names.split()}
# A sign that several currencies share means the expected one if it can, else the first.
_SHARED = {"$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "ARS", "CLP", "COP", "TWD"), "¥": ("JPY", "CNY")}
_SHARED |= dict.fromkeys(("р", "руб", "рубль", "рубли", "рублей", "рублях"), ("RUB", "BYN"))
_SPOKEN = {
    "USD": r"долларах|доллар\w* США|US dollars?",
    "EUR": r"евро|euros?",
    "BYN": r"белорусск\w+ рубл\w+",
    "RUB": r"российск\w+ рубл\w+",
    "KZT": "тенге",
    "CNY": r"юан\w+",
    "GBP": "sterling",
}
# A code that is no English word, or the digits of a Russian account's number that give its currency.
_CODED = re.compile(r"\b(?!ALL|BAM|BOB|COP|CUP|GEL|MAD|MOP|PEN|RON|SOS|TOP|TRY)([A-Z]{3})\b|\b40\d{3}(\d{3})\d{12}\b")


@lru_cache(maxsize=1024)
def find_currency(text: str, expected: str = "") -> str:
    """The code of the currency that the whole text names, or nothing."""
    name = "".join(unicodedata.normalize("NFKC", text).split()).casefold().rstrip(".")
    if name in _SHARED:
        return expected if expected in _SHARED[name] else _SHARED[name][0]
    return name.upper() if name.upper() in CODES else _NAMES.get(name, "")


def read_currency(text: str, expected: str = "") -> str:
    if not text.strip():
        return expected
    if code := find_currency(text, expected):
        return code
    if len(named := CODES.intersection(re.findall(r"\b[A-Z]{3}\b", text[:60]))) == 1:  # British Pound - GBP
        return min(named)
    if re.fullmatch("[A-Z]{3}", text):  # a new or a withdrawn one
        return text
    raise InputError("A currency is not known. Write its code, like EUR.")


def mentioned(text: str) -> set[str]:
    """The currencies that a title names. Words count only in lower case: Euro and Sterling begin firms' names."""
    coded = {find_currency(found[1] or found[2]) for found in _CODED.finditer(text)} - {""}
    return coded or {code for code, pattern in _SPOKEN.items() if re.search(rf"\b(?:{pattern})\b", text)}
