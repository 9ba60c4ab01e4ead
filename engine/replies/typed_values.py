"""Dates, times, sums and numbers as people type them, and the same values as a letter gives them."""

import re
from dataclasses import dataclass

from kb.content.figures import CURRENCIES, NUMBER, SCALES
from kb.dates import months, weekdays

# "Sat" and "sun" are words too, so they count only where a day would stand.
_AS_A_DAY = r"(?:(?<=\bon )|(?<=\bto )|(?<=\bfor )|(?<=next )|(?<=this )){0}|{0}(?=,? (?:at )?\d)"
_SHORT = ["mon", "tues?", "weds?", "thu(?:rs?)?", "fri", _AS_A_DAY.format("sat"), _AS_A_DAY.format("sun")]
_SHORT += ["пнд?", "вт", "ср", "чт", "пт", "сб", "вск?"]
_CASES = {"y": "y", "к": "ка?", "г": "га?", "а": "[ауы]", "е": "[ея]"}  # by a name's last letter
_NAMES = (*map(str.title, weekdays("en")), *weekdays("ru"))
DAYS = {name: f"{name[:-1].lower()}{_CASES[name[-1]]}|{short}" for name, short in zip(_NAMES, _SHORT, strict=True)}
MONTHS = (*map(str.title, months("en")), *months("ru"))
RELATIVE = "today|tomorrow|tmrw?|yesterday|сегодня|(?:после)?завтра|вчера"
_WHICH = r"(?:следующ|ближайш)\w\w|эт(?:от|у|о)"
_MONTH = "|".join(dict.fromkeys(month[:size] for size in (9, 4, 3) for month in MONTHS))
_DAY, _NTH = "|".join(DAYS.values()), r"(?:3[01]|[12]\d|0?[1-9])"
_CALENDAR = (
    rf"(?:the )?{_NTH}(?:st|nd|rd|th|-?го)? ?(?:of )?(?:{_MONTH})\b(?: 20\d\d(?: года)?)?"
    rf"|(?:{_MONTH})\.? {_NTH}(?:st|nd|rd|th)?\b(?![:.]\d| ?[ap]\.?m\b)(?:,? 20\d\d)?"
    rf"|20\d\d-\d\d-\d\d|{_NTH}[./]{_NTH}[./](?:20)?\d\d|the {_NTH}(?:st|nd|rd|th)(?! (?:floor|time)\b)"
)
_CURRENCY, _SUM = "|".join(CURRENCIES.values()), rf"{NUMBER}(?: ?(?:{'|'.join(SCALES)})(?![^\W\d]))?"
_HOUR, _AT = r"(?:[01]?\d|2[0-3])", r"(?:(?<=\bat )|(?<=\bв )|(?<=\bк )|(?<=@))"
_SHAPES = {
    "money": rf"(?:[$€£₽]|usd|eur|gbp|rub)\s?{_SUM}|{_SUM}\s?(?:{_CURRENCY})",
    "date": rf"(?:(?:(?:next|this|last|{_WHICH}) )?(?:{_DAY})|{RELATIVE})\b(?:,? (?:{_CALENDAR}))?|{_CALENDAR}",
    "time": rf"(?:1[0-2]|0?[1-9])(?:[:.][0-5]\d)? ?[ap](?:\.m\.|m)|{_HOUR}:[0-5]\d|noon|полдень|{_AT}{_HOUR}"
    r"(?:[.-][0-5]\d|(?: час(?:а|ов)?)? (?:утра|дня|вечера)| час(?:а|ов)?| o'clock|(?= ?(?:[,.;?!]|$)))",
    "pair": r"\d\d?[./]\d\d?",
    "number": NUMBER,
}
_ANY = "|".join(f"(?P<{kind}>{shape})" for kind, shape in _SHAPES.items())
_VALUE = re.compile(rf"(?<![\w/])(?<!\d[.,:-])(?:{_ANY})(?!\w|[.,:/-]\d)", re.IGNORECASE)
_NO_SUCH_DAY = re.compile(
    r"\b3[01]\D{0,6}(?:feb|фев)|\b31\D{0,6}(?:apr|jun|sep|nov|апр|июн|сен|ноя)"
    r"|feb\D{1,6}3[01](?!\d)|(?:apr|jun|sep|nov)\D{1,7}31(?!\d)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class TypedValue:
    start: int
    end: int
    type: str  # that of the blanks which it can fill
    text: str


def find_values(text: str) -> list[TypedValue]:
    found: list[TypedValue] = []
    for match in _VALUE.finditer(text):
        kind, typed = str(match.lastgroup), match[0]
        if kind == "money":
            typed = typed.rstrip(".")  # the full stop may be the sentence's
        if kind == "date" and _NO_SUCH_DAY.search(typed):
            kind = "text"
        if kind == "pair":
            kind = _pair(
                typed, after_date=bool(found and found[-1].type == "date" and match.start() - found[-1].end < 3)
            )
        start, end = match.start(), match.start() + len(typed)
        if match["pair"] and kind == "date" and found and found[-1].type == "date" and start - found[-1].end < 3:
            start = found.pop().start  # "пт 25.03" is one date
        found.append(TypedValue(start, end, kind, text[start:end]))
    return found


def _pair(text: str, *, after_date: bool) -> str:
    """14.30 is a time and 25.03 a date. After a day, 10.05 could be either, so it fills neither blank."""
    first, second = map(int, re.split("[./]", text))
    if "/" in text:
        return "date" if 0 < min(first, second) <= 12 and max(first, second) <= 31 and text != "24/7" else "number"
    if text[-2] == ".":
        return "number"
    if 0 < first <= 31 and 0 < second <= 12:
        return "number" if after_date and first < 24 else "date"
    return "time" if after_date and first < 24 and second < 60 else "number"


def spelt(value: TypedValue, before: str = "") -> str:
    """In full words, and in the case that the Russian preposition `before` it asks for. No digit changes."""
    if value.type == "money":
        return re.sub(r" ?(?:руб|р)$", " ₽", value.text, flags=re.IGNORECASE)
    if value.type != "date":  # the last stop of "p.m." would double the sentence's
        return re.sub(r"(?<=[ap])\.m\.$", "m", value.text, flags=re.IGNORECASE)
    preposition = "".join(before.lower().split()[-1:])
    if which := re.match(_WHICH, value.text, re.IGNORECASE):  # the day must keep agreeing with its adjective
        preposition = "на" if which[0][-1] in "ую" else ""
    text = re.sub(r"[^\W\d]+", lambda word: _word(word[0], preposition), value.text)
    return re.sub(rf"(?<=[a-z])\.(?= \d)|(?<=\d)(?=(?:{'|'.join(MONTHS)}))", lambda m: "" if m[0] else " ", text)


def _word(word: str, preposition: str) -> str:
    low = word.lower()
    for day, pattern in DAYS.items():
        if re.fullmatch(pattern, low) or low == day[:3].lower():
            if day.isascii():
                return day
            if preposition in {"от", "с", "со", "до", "после", "вместо"}:
                return {"а": day[:-1] + "ы", "е": day[:-1] + "я"}.get(day[-1], day + "а")
            if preposition in {"к", "ко"}:
                return {"а": day[:-1] + "е", "е": day[:-1] + "ю"}.get(day[-1], day + "у")
            return re.sub("а$", "у", day) if preposition in {"на", "в", "во", "по", "за"} else day
    if low in {"tmr", "tmrw"}:
        return "tomorrow"
    return next((month for month in MONTHS if len(low) > 2 and month.lower().startswith(low)), low)
