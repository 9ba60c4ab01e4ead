"""The numbers in a payment's reference, which of them may be invoices', and what it says besides."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from kb.dates import english_months, months

MAX_LENGTH = 2000  # characters of a reference that are read
MAX_RANGE = 50  # invoices that "12-15" may stand for

_TWINS = str.maketrans("авекмнорстухё", "abekmhopctyxe")  # letters that look the same in both alphabets
_WORD = re.compile(r"[^\W_]+(?:[-/._][^\W_]+)*")
_WITH_YEAR = re.compile(r"\D*(?:(\d+)/[23]\d|20[23]\d(\d{3,}))")  # `17/25` and `20250017`
_RUN = re.compile(r"[0-9]+|[^\W\d_]+")
_INVOICE = re.compile(
    r"inv|invs|invoices?|bills?|re|rg|rnr|renr|rgnr|rech\w*|fa[ck]tur\w*|s?ch[e]?t\w*|сч|сч[её]т\w*|сф|фактур\w*|упд|cn"
)
_OTHER = re.compile(
    r"contract|agreement|order|po|customer|client|cust|account|acct|vat|tax|tel|phone|iban|week|flat|unit|part"
    r"|instal+ment|q|kd|kdnr|kunde\w*|vertrag\w*|auftrag\w*|bestell\w*|ust|mwst|kw"
    r"|дог|договор\w*|контракт\w*|заказ\w*|заявк\w*|акт|акт[ауы]|ндс|инн|кпп|бик|тел|кв|лс|част[ьи]"
)
_LINKS = frozenset("n no nr nos num number numbers nummer ref and und u и номер ф s".split())  # noqa: SIM905
_IN_RUSSIAN = "|".join(name[:-1] for name in months("ru"))
_MONTH = f"(?:{'|'.join([*english_months(), *months('de')])}|okt|dez|(?:{_IN_RUSSIAN})[аьяйе]?)"
_MONEY = r"(?:eur|usd|gbp|chf|rub|руб\w*|коп\w*)"
_NO_NUMBER = re.compile(
    r"(?<![\w/.-])(?:"
    r"\d{1,2}([./-])\d{1,2}\1(?:20)?\d\d|20\d\d([./-])\d\d\2\d\d|(?:0[1-9]|1[0-2])[./]20\d\d"
    rf"|(?:\d{{1,2}}(?:st|nd|rd|th|\.)? )?{_MONTH}\.? (?:\d{{1,2}}, )?20\d\d|20\d\d ?(?:г|год\w*)"
    rf"|\d+(?:[.,]\d+)? ?%|\d[\d ]{{0,12}}[.,-]\d\d ?{_MONEY}|\d+ ?{_MONEY}|\d+\.\d\d"
    r")(?:г\b)?(?![\w/-]|\.\d)"
    r"|(?:[€$£₽]|\b(?:сумм[аеу]|eur|usd|gbp)\b) ?\d+(?:[ ,.]\d{3}\b)*(?:[.,-]\d\d\b)?"
)
_ACCOUNT = re.compile(r"\b(?:[лрк]/сч?|(?:лицев|расч[её]тн|банковск)\w+ сч[её]т\w*)\b")  # one word for both in Russian
_SPAN = re.compile(r"(?<=\d) ?(?:\.\.+|[–—]| - | to | through | bis | по ) ?(?=\d)")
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


class Mention(NamedTuple):
    key: str
    cue: str  # `invoice` after such a word or on its own, `other` after "contract" and the like, else empty


def _runs(text: str) -> list[str]:
    return [run.lstrip("0") or "0" for run in _RUN.findall(text.translate(_TWINS))]


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text.replace("№", " ")).casefold()


def _digits(runs: list[str]) -> str:
    return "-".join(run for run in runs if run.isdigit())


def spellings(number: str) -> tuple[set[str], set[str]]:
    """The keys of `INV-2025-0017` written in full, with or without its zeros and dashes, and those of `17`."""
    folded = _fold(number)
    runs, written = _runs(folded), _RUN.findall(folded)
    full = {"-".join(runs), "-".join(_runs("".join(written)))}
    digits = [run for run in runs if run.isdigit()]
    serials = [run for run in digits if not re.fullmatch(r"20\d\d", run)] or digits
    short = {_digits(runs), _digits(_runs("".join(filter(str.isdigit, written)))), *serials[-1:]}
    if dated := _WITH_YEAR.fullmatch(folded):
        short.add((dated[1] or dated[2]).lstrip("0"))
    return full - {""}, short - full - {""}


def key_of(number: str) -> str:
    """The same for `INV-0017` and `inv 17`."""
    return "-".join(_runs(_fold(number)))


def squeezed(text: str) -> str:
    """Its letters and digits alone."""
    return "".join(_RUN.findall(_fold(text[:MAX_LENGTH]).translate(_TWINS)))


def serial(number: str) -> str:
    return _digits(_runs(_fold(number))).replace("-", "")


def mentions(reference: str, exists: Callable[[str], bool]) -> list[Mention]:
    """`exists` says whether an invoice has a key, which tells `2025-17` from a range and `03/2025` from a month."""
    text = _ACCOUNT.sub("account", _fold(reference[:MAX_LENGTH]))
    text = _NO_NUMBER.sub(lambda found: found[0] if _is_number(found[0], exists) else " , ", text)
    words = _WORD.findall(_SPAN.sub("-", text))
    found: list[Mention] = []
    # Numbers that open a reference are invoices', unless they count something: "12 months of support".
    counted = next((word for word in words if not any(map(str.isdigit, word)) and word not in _LINKS), "")
    cue, at = "invoice" if not counted or _cue(counted, "") or not words[0].isdigit() else "", 0
    while at < len(words):
        # Banks break lines, and people leave spaces, inside a number.
        length = next(
            (n for n in (3, 2) if at + n <= len(words) and _is_number(" ".join(words[at : at + n]), exists)), 1
        )
        word = " ".join(words[at : at + length])
        at += length
        if any(map(str.isdigit, word)) or exists("-".join(_runs(word))):
            found += _read(word, cue, exists)
        else:
            cue = _cue(word, cue)
    return list(dict.fromkeys(found))


def _is_number(text: str, exists: Callable[[str], bool]) -> bool:
    runs = _runs(text)
    return len(runs) > 1 and exists("-".join(runs))


def _cue(word: str, before: str) -> str:
    for run in _RUN.findall(word):
        if _OTHER.fullmatch(run):
            before = "other"
        elif _INVOICE.fullmatch(run):
            before = "invoice"
        elif run not in _LINKS and not run.isdigit():
            before = ""
    return before


def _read(word: str, cue: str, exists: Callable[[str], bool]) -> Iterator[Mention]:
    runs = _runs(word)
    whole, digits = "-".join(runs), _digits(runs)
    if (len(runs) > 1 or not digits) and exists(whole):
        of_another = cue == "other" and _cue(word, "") != "invoice"
        yield Mention(whole, "invoice" if digits and digits != whole and not of_another else cue)
        return
    if cue == "invoice" and len(runs) > 1 and len(runs[-1]) == 1 and not runs[-1].isdigit():
        yield Mention(whole, cue)  # `17/B` is an invoice that the books lack, and neither 17 nor `17/A`
    cue = _cue(word, cue)
    parts = digits.split("-")
    if len(parts) == 1 or exists(digits):
        yield Mention(digits, cue)
    elif len(parts) == 2 and "-" in word and (numbers := _range(*parts)):
        # Only the ends were written: those between may be other customers', or void.
        yield from (Mention(number, cue) for number in numbers if exists(number) or number in parts)
    elif all(map(exists, parts)):
        yield from (Mention(part, cue) for part in parts)
    else:
        yield Mention(digits, cue)
        yield from (Mention(part, "") for part in parts)


def _range(first: str, last: str) -> list[str]:
    """`1041-43` is read as `1041-1043`."""
    if len(first) > 18 or len(last) > 18:
        return []
    low, high = int(first), int(first[: max(0, len(first) - len(last))] + last)
    return [str(number) for number in range(low, high + 1)] if 0 < high - low < MAX_RANGE else []


def slip(typed: str, meant: str) -> str:
    """`swapped` for two neighbouring digits, `mistyped` for one wrong, extra or missing digit, else empty."""
    from rapidfuzz.distance import OSA

    if OSA.distance(typed, meant, score_cutoff=1) != 1:
        # Swapping may put a zero first, where it is dropped.
        return "swapped" if len(typed) < len(meant) and "0" + typed == meant[1:2] + meant[0] + meant[2:] else ""
    if sorted(typed.zfill(len(meant))) == sorted(meant):
        return "swapped"
    return "mistyped" if len(meant) > 2 else ""


class Remarks(NamedTuple):
    """What the money is for, and the dates of the invoices."""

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
