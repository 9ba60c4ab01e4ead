"""Numbers that point at a person. Checksums and nearby words choose the label, never whether to hide."""

from collections.abc import Iterator

import phonenumbers
import regex

from engine.language.personal_data.tokens import Span

_CUES = {
    "SNILS": r"снилс\w*|snils|страхов\w+ свидетельств\w+",
    "OMS": r"омс|енп|полис\w{0,2}(?! (?:дмс|осаго|каско))",
    "INN": r"инн|огрнип|inn(?= ?:?\d)",
    "LICENCE": r"водительск\w+|удостоверени\w+|прав(?:а|ах)?|в/?у|licen[cs]e(?! plate)|dl",
    "PASSPORT": r"(?:загран)?паспорт\w*|пасп|passport",
    "SSN": r"ssn|social security|social(?= is)",
    "NHS": r"nhs|chi",
    "INSURANCE": r"insurance|policy|member(?:ship)?|medicare|medicaid|subscriber|nino|дмс|осаго|каско|страховк\w+",
    "RECORD": r"mrn|medical record|record|chart|patient (?:id|number|no)|hospital (?:number|no)|медкарт\w+"
    r"|(?:мед\.?|медицинск\w+|амбулаторн\w+) ?карт\w+|карт\w+ пациента|истори\w+ болезни",
    "PLATE": r"(?:licen[cs]e |number )?plate|(?:car|vehicle) reg(?:istration)?|vin|гос\.? ?номер\w*|стс|птс",
    "DEVICE": r"imei|serial|device id|серийн\w+",
    "ACCOUNT": r"account|acct|a/c|iban|sort code|routing|(?<!на |за )сч[её]т\w{0,2}|на сч[её]т"
    r"|[рл]/сч?|договор\w{0,2}",
    "CARD": r"card|cc|visa|mastercard|amex|карт(?:а|ы|е|у|ой|очк\w+)",
    "PHONE": r"(?:tele|cell)?phone|tel|mobile|cell|fax|call|ring|text|whatsapp|reach|тел(?:ефон\w*)?|моб(?:ильн\w+)?"
    r"|\w*звон\w+|сотов\w+|вотсап\w*|ватсап\w*|факс|landline|городской",
    "ID": r"id|tax (?:number|reference)|itin|utr|(?:customer|client|employee|case|claim) (?:number|no)|табельн\w+",
}
CUE = regex.compile("|".join(rf"\b(?P<{kind}>{cue})\b" for kind, cue in _CUES.items()), regex.I)
_FILLER = (
    r"(?:[ :#№=(,.-]{0,3}(?:number|num|no|nr|id|is|was|it's|its|ref|my|омс|дмс|номер\w{0,2}|серия|серии|рф|мой|это"
    r"|n)\b){0,4}"
    r"[ :#№=(.-]{0,4}\n?"
)
# Right after its label, an identifier may be short or hold letters.
_LABELLED = regex.compile(
    rf"(?:{CUE.pattern}){_FILLER}(?P<value>(?:\p{{L}}{{1,6}}[-/]?|(?-i:\p{{Lu}}{{2,3}} ))?\d[\p{{L}}\d]{{0,24}}"
    r"(?:[-/][\p{L}\d]{1,12}| \d{2,8}\b(?![:.,]\d)){0,6})",
    regex.I,
)
_MONEY = (
    r"[$€£₽¥%]|(?:usd|eur|gbp|rub|dollars?|pounds?|euros?|bucks|quid|руб\w*|р|коп\w*|доллар\w*|евро|тенге|тыс\w*|млн"
    r"|mg|ml|iu|мг|мл|ме|ед|km|км|people|человек|points|балл\w+|бонус\w+|days|months|years|дн\w+|месяц\w*|лет)\b"
)
_DAY, _MONTH, _CLOCK = r"(?:[0-2]?\d|3[01])", r"(?:0?[1-9]|1[0-2])", r"(?:[01]?\d|2[0-4])"
_MEANINGFUL = regex.compile(
    r"(?<![\d+]|\d[./-])(?:"
    rf"(?:19|20)\d\d(?P<s>[./-]){_MONTH}(?P=s){_DAY}|{_DAY}(?P<s>[./-]){_DAY}(?P=s)(?:19|20)\d\d"
    rf"|{_DAY}(?P<s>[./]){_DAY}(?P=s)\d\d|(?<![\d)] ){_DAY}-{_MONTH}-[23]\d(?! \d{{5}})"
    rf"|{_CLOCK}:[0-5]\d(?::[0-5]\d)?(?:-{_CLOCK}:[0-5]\d)?|{_CLOCK}[.-][0-5][05] ?- ?{_CLOCK}[.-][0-5][05]"
    rf"|{_DAY}\.{_MONTH} ?- ?{_DAY}\.{_MONTH}(?:\.(?:20)?\d\d)?|{_DAY}\.{_MONTH} {_CLOCK}[.-][0-5][05]"
    rf"|{_MONTH}/(?:20)?\d\d|(?<!\d )(?:1[89]|20)\d\d(?: ?- ?| )(?:1[89]|20)\d\d(?! \d)"
    # A round number is a sum, unless a label says otherwise.
    r"|(?<![\d)] |(?:[#№]|\b(?:number|no|id|mrn|account|acct|passport|phone|tel|номер|тел|паспорт|полис))"
    r"(?: is)?[ .:]{0,2})"
    r"(?:\d{1,3}(?: \d{3}){0,2} 000|\d{1,4}0?000)(?:-(?:\d{1,3} 000|\d{1,5}000))?(?! \d)"
    r"|(?:[12]?\d\d-)?(?:[12]\d\d|[89]\d)/1?\d\d(?:-1?\d\d){0,2}(?:/1?\d\d)?(?! \d{3})"  # blood pressure
    r"|\d{1,3}(?:,\d{3})+(?:\.\d\d)?|(?<!\d )(?:\d{1,3}(?: \d{3}){1,3}|\d{1,9})[.,]\d\d(?![.,]\d)"
    r")(?!\d|[./-]\d)"
    rf"|(?<![\d+]|\d[ .-])(?:\d{{1,7}}-)?(?:\d{{1,3}}(?:[ .]\d{{3}}){{1,3}}|\d{{1,9}})(?= ?(?:{_MONEY}))"
    rf"|(?<![\d+.-])(?:\d{{1,3}} 000|\d{{1,7}})(?= ?(?:{_MONEY}))(?<!\d{{3}} \d{{3}})"
    r"|(?<=(?:[$€£₽¥]|\b(?:usd|eur|gbp|rub|сумм\w{1,2}|amount(?: of)?|balance(?: of| is)?):?) ?)"
    r"(?:\d{1,3}(?:[ .]\d{3}){1,3}|\d{1,9})(?!\d)"
    r"|(?<=\b(?:transfer(?:red)?|paid|withdraw|borrow|перевести|перевела?|списали|снять|долг) )\d{1,7}(?![ .-]?\d)",
    regex.I,
)
_RUN = regex.compile(
    r"(?:\+ ?)?(?:\(\+?\d{1,5}\)[ .-]?)?\d++"
    r"(?:(?!(?<=\d{10}) \d{10}| \d (?:times|раза?)\b)(?:[ ./-]| - |[ -]?\(\d{1,5}\)[ -]?)\d++){0,24}"
    r"(?P<extension> ?(?:x|ext\.?|доб\.?) ?\d{1,6})?",
    regex.I,
)
_FEWEST_DIGITS = 7


def mask_meaningful(text: str) -> str:
    """Blank out sums, doses, dates and times, which a reply needs and which must not be taken for identifiers."""
    return _MEANINGFUL.sub(lambda match: "~" * len(match[0]), text)


def find_numbers(text: str) -> Iterator[Span]:
    masked = mask_meaningful(text)
    for match in _LABELLED.finditer(masked):
        kind = next(kind for kind in _CUES if match[kind])
        value = match["value"]
        digits = sum(map(str.isdigit, value))
        # "card 5000" may be a sum, and "policy 2025" a year; a number sign settles it.
        marked = regex.search(r"(?i)[#№]|number|\bno\b|номер|\bid\b|mrn", match[0])
        if not value.isdigit() and digits >= _FEWEST_DIGITS and not regex.search(r"\p{L}", value):
            continue  # a run of digits, labelled below
        if digits >= (3 if marked else 5) and (kind != "PHONE" or value[0].isdigit()):
            yield Span(start=match.start("value"), end=match.end("value"), kind=kind)
    for match in _RUN.finditer(masked):
        start, end = match.span()
        number = masked[start : match.start("extension") if match["extension"] else end]
        digits_only = regex.sub(r"\D", "", number)
        if (len(digits_only) >= _FEWEST_DIGITS and not _is_counting(number)) or _is_three_pairs(number):
            # Letters that touch the digits are part of the identifier, as in "AB1234567C".
            prefix = regex.search(r"(?<!\p{L})[A-Za-z]{1,5}-?$", masked[max(0, start - 7) : start])
            suffix = regex.match(r"[A-Za-z][A-Za-z\d]{0,11}\b", masked[end : end + 13])
            kind = _label(number, digits_only, masked[max(0, start - 45) : start])
            if prefix and not CUE.fullmatch(prefix[0].rstrip("-")):
                start, kind = start - len(prefix[0]), "ID" if kind == "PHONE" else kind
            yield Span(start=start, end=end + (len(suffix[0]) if suffix else 0), kind=kind)


def _is_three_pairs(number: str) -> bool:
    """A sort code or a town's phone number. But "03-14-27" is a date, and "10-15-20" a choice of sizes."""
    return bool(regex.fullmatch(r"(?!\d[05]-\d[05]-\d[05]|[0-3]\d-[0-3]\d-\d\d(?<![4-9]\d))\d\d-\d\d-\d\d", number))


def _is_counting(number: str) -> bool:
    """Dates or sizes in a row, such as "10 11 12 13"."""
    groups = number.split()
    return (
        len(groups) > 3 and all(g.isdigit() and len(g) < 3 for g in groups) and groups == sorted(set(groups), key=int)
    )


def cued_kind(before: str) -> str | None:
    """The kind that the nearest label names, unless another number has used that label up."""
    cues = list(CUE.finditer(regex.split(r"\d{4}", before)[-1]))
    return next(kind for kind in _CUES if cues[-1][kind]) if cues else None


def _label(number: str, digits: str, before: str) -> str:
    size, cue = len(digits), cued_kind(before)
    if number[0] in "+(":
        return "PHONE"
    if size == 20:
        return "ACCOUNT"
    if cue and not (cue == "CARD" and size < 12) and not (cue == "PHONE" and size > 15):
        return cue
    if regex.fullmatch(r"\d{3}-\d\d-\d{4}", number):
        return "SSN"
    if regex.fullmatch(r"\d{3}-\d{3}-\d{3}[ -]\d\d", number):
        return "SNILS"
    if regex.fullmatch(r"\d\d ?\d\d \d{6}", number):
        return "PASSPORT"
    if size == 16 or (13 <= size <= 19 and _luhn(digits)):
        return "CARD"
    if size <= 15 and any(_is_phone(number, region) for region in ("RU", "US", "GB")):
        return "PHONE"
    if size == 11 and _snils(digits):
        return "SNILS"
    return "PHONE" if size <= 12 and not number.isdigit() else "ID"


def _is_phone(number: str, region: str) -> bool:
    try:
        parsed = phonenumbers.parse(number, region)
    except phonenumbers.NumberParseException:
        return False
    return phonenumbers.is_valid_number(parsed) or (number[0] == "0" and phonenumbers.is_possible_number(parsed))


def _luhn(digits: str) -> bool:
    return sum(sum(divmod(int(digit) * (1 + i % 2), 10)) for i, digit in enumerate(reversed(digits))) % 10 == 0


def _snils(digits: str) -> bool:
    return sum(int(digit) * (9 - i) for i, digit in enumerate(digits[:9])) % 101 % 100 == int(digits[9:])
