"""Card codes, PINs, one-time codes, passwords and security answers. Nobody at the desk needs them, so none is kept."""

from collections.abc import Iterator

import regex

from engine.language.personal_data.answers import PASSWORD, find_answers
from engine.language.personal_data.spoken import in_digits
from engine.language.personal_data.tokens import Span, merge

_LINK = (
    r"(?:[\s:=#№\"'«(,–—-]{0,4}(?:is|are|was|it['’]?s|it|to|as|of|on|for|my|the|new|old|now|code|number|no\.|card|back|be"
    r"|should|код\w{0,2}|это|был|будет|от|на|для|с|у|меня|мой|моей|карт\w{1,2}|такой|новый|старый|обороте|сзади)(?!\p{L}))"
    r"{0,6}[\s:=#№\"'«(,–—-]{0,5}"
)
# A count or a sum is no code: "typed my PIN 100 times", "PIN for 500 dollars".
_END = r"(?![\d%]|[.,:/-]\d|\s?(?:[$€£₽]|(?:times|days|dollars?|pounds?|euros?|usd|eur|gbp|раза?|дн\w+|руб\w*|р)\b))"
_CARD_CODE = (
    r"[cс]v[vcс]2?|csc|cvn|цвв|цвц|свв|сиви(?:ви|си)|security\s(?:code|number)|(?:digits|code|numbers?|three|3)\s(?:on|off|from)\s(?:the\s)?back"
    r"|(?:three|3)[\s-]digit\s(?:code|number)"
    r"|код\sбезопасности|(?:код|цифры)\s(?:на\sобороте|с\sоборота|сзади|(?:на|с)\sобратной\sсторон[еы])"
)
_PIN = r"pin(?:-?code|-?код\w{0,2})?|пин(?:-?код\w{0,2}|а|ом)?|passcode|код\s(?:от\s)?карты"
_ONE_TIME = (
    r"otp|2fa|(?:one[\s-]time|verification|confirmation|sms|text|login|access|auth\w{0,10})\s(?:pass)?code"
    r"|code\s(?:from|in)\s(?:the\s)?(?:sms|text)"
    r"|code\s(?:that\s)?(?:(?:you|they)\s(?:just\s)?(?:sent|texted|gave)|i\s(?:got|received|was\ssent))(?:\sme)?"
    r"|(?<=\b(?:the|my)\s)code(?=\s(?:is|was)\s\d{4,6}\b)"
    r"|код\w{0,2}\s(?:из\s(?:смс|sms|сообщения|пуш\w*)|подтверждения|доступа)|(?:смс|sms)[\s-]код\w{0,2}"
    r"|одноразов\w{2,3}\s(?:код|пароль)|(?:приш[её]л|прислали|(?:назвал|продиктовал|сообщил)а?(?:\sим|\sему|\sей)?)\sкод"
)
_OF_CARD = (
    r"(?:\s(?:for|of|on|от|для)\s(?:my\s|the\s)?(?:card|карты)\s(?:ending\s(?:in\s)?)?\*?\d{4}(?=\s?(?:is|[:—–-])))?+"
)
_WHOSE = (
    r"(?:\s(?:for|to|on|i|от|для|к|в)(?:\s\p{L}{2,15}){1,3}?(?=\sis\s|\swas\s|\s?[:—]|(?<=\p{Cyrillic})\s\p{L}+\d))?"
)
_VALUES = (
    (_CARD_CODE, rf"{_OF_CARD}{_LINK}(?P<secret>\d(?:[ -]\d){{2,3}}|\d{{3,4}}){_END}"),
    (
        _PIN,
        rf"{_OF_CARD}(?:\sfrom)?(?:\sс)?{_LINK}(?P<secret>\d(?:[ -]\d){{3,5}}|\d\d[ -]\d\d|\d{{4,8}}){_END}"
        rf"(?:\s(?:to|or|на|или)\s(?P<secret>\d{{4,8}}){_END})?",
    ),
    (_ONE_TIME, rf"{_LINK}(?P<secret>\d(?:[ -]?\d){{3,7}}){_END}"),
    # A password with a digit or a sign, in quotes or on a line of its own. One of plain words is read as an answer.
    (
        PASSWORD,
        rf"{_WHOSE}{_LINK}(?<![\w/.])(?!\d\d?(?:[./-]\d\d?[./-]|:\d\d|st|nd|rd|th))(?=\S{{0,63}}[\d@#$%^&_])(?P<secret>[^\s*]\S{{2,62}}[^\s.,;?\"'»)])(?=[.,;?\"'»)]{{0,2}}(?!\S))",
    ),
    (PASSWORD, r"(?:\sis)?[\s:=—-]{1,3}[\"«](?P<secret>[^\s\"»*]{4,64})[\"»]"),
    (PASSWORD, r"\s?[:=]\s?(?P<secret>[^\s*]{4,64}?)(?=[.,;]?[ \r]{0,4}(?:\n|$))"),
)
_PATTERNS = [regex.compile(rf"(?<!\p{{L}})(?:{cue})(?!\p{{L}}){value}", regex.I) for cue, value in _VALUES]
# The label may also follow: "123 is the CVV", "код 4821 из смс".
_PATTERNS.append(
    regex.compile(
        rf"(?<![\w*#№$€£₽]|\d[ .,:/-]|(?:card|ending|in|карт\w|на)\s)(?P<secret>\d{{3,6}})"
        rf"\s(?:is\s(?:my|the)|[—–-]?\s?это(?:\sмой)?)\s(?:{_CARD_CODE}|{_PIN}|{_ONE_TIME})(?=\s?(?:[,.;!)\n]|$))"
        r"|\bкод\s(?P<secret>\d{4,8})\s(?:из|в)\s(?:смс|sms)",
        regex.I,
    )
)
# A card copied out whole needs no label: number, expiry, code.
_PATTERNS.append(
    regex.compile(
        rf"(?<!\d)(?:\d{{4}}[\s-]?){{3}}\d{{4}}[\s,;|]{{1,3}}(?:[\p{{L}}.:]{{2,10}}\s){{0,2}}[01]\d[/.|](?:20)?\d\d"
        rf"[\s,;|]{{1,3}}(?:(?:code|код):?\s)?(?P<secret>\d{{3}})(?!\s\d){_END}",
        regex.I,
    )
)


def find_secrets(text: str) -> list[Span]:
    found = [*_find_codes(text), *find_answers(text)]
    if digits := in_digits(text):
        found += map(digits.locate, _find_codes(digits.text))
    return merge(found)


def _find_codes(text: str) -> Iterator[Span]:
    for pattern in _PATTERNS:
        for match in pattern.finditer(text):
            yield from (Span(start=start, end=end, kind="SECRET") for start, end in match.spans("secret"))


def drop_secrets(text: str) -> str:
    """Each secret becomes as many asterisks, so offsets into the text stay true."""
    characters = list(text)
    for span in find_secrets(text):
        characters[span.start : span.end] = "*" * (span.end - span.start)
    return "".join(characters)
