"""What a reference says besides its numbers: what the money is for, and the dates of the invoices."""

import re
from typing import NamedTuple

from engine.payments.matching.references import MAX_LENGTH, key_of, spellings

_NO_SALE = re.compile(
    r"\b(?:refund|reversal|chargeback|loan\b|security deposit|darlehen|kaution|storno|rück(?:zahl|überw|lastschr|buch)"
    r"|rueck(?:zahl|ueberw|lastschr|buch)|(?:rück|rueck)?erstattung|возврат|за[йеё]м(?:[ау]|ом)?\b|залог|сторно)"
)
_ADVANCE = re.compile(r"\b(?:advance\b|prepay|deposit\b|anzahlung|vorauszahlung|vorkasse|аванс|предоплат)")
_INSTALMENT = re.compile(r"\b(?:instal+ment|partial|part pay|teilzahlung|teilbetrag|частичн)")
_DISCOUNT = re.compile(r"\b(?:discount|skonto|rabatt|скидк)")
_DATED = re.compile(
    r"(?<![\w/-])([\w/-]{1,30}) (?:от|dated|of|vom|v\.) ?"
    r"(?:\d\d?[./]\d\d?[./](?:20)?(\d\d)|20(\d\d)-\d\d-\d\d|\d\d?\.? [^\W\d]{3,9}\.? 20(\d\d))(?!\d)"
)


class Remarks(NamedTuple):
    no_sale: bool  # a refund, a loan or the like
    advance: bool
    instalment: bool
    discount: bool
    years: dict[str, int]  # by the key of a number

    def other_year(self, number: str, year: int) -> bool:
        """Many firms count from 1 again each year, so `17 of 12.01.2025` is not this year's 17."""
        keys = set.union(*spellings(number)) if self.years else set()
        return any(self.years.get(key, year) != year for key in keys)


def remarks(reference: str) -> Remarks:
    text = " ".join(reference[:MAX_LENGTH].casefold().split())
    no_sale, advance, instalment, discount = (
        bool(words.search(text)) for words in (_NO_SALE, _ADVANCE, _INSTALMENT, _DISCOUNT)
    )
    years = {key_of(number): 2000 + int("".join(year)) for number, *year in _DATED.findall(text)}
    return Remarks(no_sale, advance, instalment, discount, years)
