"""Amounts as people and banks write them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from engine.base import InputError
from engine.formats.currencies import find_currency

ROUNDED = re.compile(r"[-+]?\d(?:[.,]\d+)?E[-+]\d\d", re.I)  # what a spreadsheet leaves of a long number
_MAX_LENGTH = 60
_PLAIN = re.compile(r"(-?)(\d+)(?:([.,])(\d\d?))?", re.ASCII)
_PARTS = re.compile(r"(\D*?)((?:(?<![^\W\d])[.,])?\d(?:[\d.,' ]*\d)?(?:-\d\d)?)(\D*)")
_GROUPS = re.compile(r"\d*|[1-9]\d{0,2}([.,' ])(?:\d{3}\1)*\d{3}|[1-9]\d?,(?:\d\d,)+\d{3}")  # the last is Indian
_UNDECIDED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SIDE = re.compile(r"(?<![^\W\d])(?:(dr|db|d|s)|cr|c|h)\b\.?(?!\$)")
_NO_KOPECKS = re.compile(r"^(?:[.,]-+|=|[.,](?= |$))")
_SAME = str.maketrans("−–—‐’`", "----''", "\u200b\u200e\u200f\u202a\u202c")


class Written(NamedTuple):
    """An amount taken apart. `digits` keeps its mark only where that could also group thousands, as in 1,234."""

    negative: bool
    digits: str
    mark: str  # the decimal mark that this amount shows, if it shows one
    unit: str
    undecided: bool = False

    def value(self, mark: str) -> Decimal:
        digits = self.digits
        if self.undecided:
            digits = digits.replace(mark, ".") if mark in digits else re.sub("[.,]", "", digits)
        return Decimal("-" + digits if self.negative else digits)


def take_apart(text: str) -> Written | None:
    """Nothing, where the text is not an amount."""
    if len(text) > _MAX_LENGTH:
        return None
    if plain := _PLAIN.fullmatch(text):
        return Written(bool(plain[1]), f"{plain[2]}.{plain[4] or 0}", plain[3] or "", "")
    if ROUNDED.fullmatch(text):
        value = Decimal(text.replace(",", "."))
        has_cents = int(value.as_tuple().exponent) <= -2
        return Written(value < 0, f"{abs(value):f}", "", "") if has_cents else None
    parts = _PARTS.fullmatch(unicodedata.normalize("NFKC", text).translate(_SAME).casefold().strip().lstrip("'"))
    if not parts:
        return None
    around = f"{parts[1]} {_NO_KOPECKS.sub('', parts[3])}"
    side = _SIDE.search(around)
    negative = "-" in around or "(" in around or bool(side and side[1])
    unit = re.sub(r"[-+()\s]", "", _SIDE.sub("", around, count=1))
    signs = around.count("-") + around.count("+") + around.count("(")
    if (unit and not find_currency(unit)) or signs > 1 or around.count("(") != around.count(")"):
        return None
    number = parts[2]
    if _UNDECIDED.fullmatch(number):
        return Written(negative, number, "", unit, undecided=True)
    mark = next((sign for sign in reversed(number) if sign in ".,-"), "")  # Russian forms write 1500-00
    if mark and number.count(mark) == 1:
        whole, fraction = number.split(mark)
    else:
        whole, fraction, mark = number, "0", {".": ",", ",": "."}.get(mark, "")
    if not _GROUPS.fullmatch(whole) or not fraction.isdigit():
        return None
    return Written(negative, re.sub(r"\D", "", whole) + "." + fraction, mark.strip("-"), unit)


def decimal_mark(amounts: Iterable[Written | None]) -> str:
    """The mark that a column shows; nothing where it shows none, or both."""
    marks = {amount.mark for amount in amounts if amount and amount.mark}
    return marks.pop() if len(marks) == 1 else ""


def read_amount(written: Written | None, mark: str = "") -> Decimal:
    if written is None:
        raise InputError("An amount cannot be read. Write it like 1234.50.")
    if written.undecided and not mark:
        raise InputError("The mark in an amount could set off decimals or thousands. Write it like 1234 or 1234.50.")
    return written.value(mark)


def parse_amount(text: str, mark: str = "") -> Decimal:
    """One amount on its own. `mark` decides only an amount like 1,234."""
    return read_amount(take_apart(text.strip()), mark)


def parse_rate(text: str) -> Decimal:
    """An exchange rate. It has more decimals than money and no thousands, so its one mark is the decimal one."""
    if not re.fullmatch(r"[0-9]{1,9}(?:[.,][0-9]{1,20})?", plain := "".join(text[:60].split())):
        raise InputError("A rate is a number above zero, such as 0.92.")
    return Decimal(plain.replace(",", "."))


def parse_percent(text: str) -> Decimal | None:
    """A tax rate such as `20`, `5,5` or `7.7%`. Nothing for none, or for zero."""
    if not re.fullmatch(r"(?:[0-9]{1,2}(?:[.,][0-9]{1,3})?)?", plain := text[:60].strip().removesuffix("%").strip()):
        raise InputError("A VAT rate is a percentage above 0 and below 100, such as 20. For no VAT, give none.")
    return Decimal(plain.replace(",", ".") or 0) or None
