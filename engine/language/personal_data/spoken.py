"""Numbers told in words, rewritten as digits, so that every rule for digits reads them too.

"oh seven double one" becomes "0711", "восемь девятьсот шестнадцать" "8916" and "the third of May" "the 3rd of May".
Nothing is judged here: whether the digits are a phone, a sum or a date is for the rules that read the result.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import regex

from engine.language.personal_data.plain import Plain
from kb.text import fold

# What a quantity counts. A number before one of these is no part of an identifier.
UNITS = (
    r"(?:times?|(?:sec(?:ond)?|min(?:ute)?|hour|day|week|month|year|dollar|pound|euro|tablet|pill)s?|quid|bucks|mg|ml"
    r"|percent|more|other|раза?|секунд\w?|мин(?:ут\w?)?|час(?:а|ов)?|день|дн(?:я|ей)|сут(?:ок|ки)|недел\w|месяц\w{0,2}"
    r"|лет|руб\w*|тыс\w*|млн|доллар\w*|евро|процент\w*|таблет\w+|штук\w?|мг|мл)\b"
)
VALUES = (*range(20), *range(20, 100, 10), *range(100, 1000, 100))
ENGLISH = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"""
_ENGLISH_ORDINALS = """zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth"""
_RUSSIAN = """ноль один два три четыре пять шесть семь восемь девять десять одиннадцать двенадцать тринадцать
    четырнадцать пятнадцать шестнадцать семнадцать восемнадцать девятнадцать двадцать тридцать сорок пятьдесят
    шестьдесят семьдесят восемьдесят девяносто сто двести триста четыреста пятьсот шестьсот семьсот восемьсот
    девятьсот"""
_RUSSIAN_ORDINALS = """нулев перв втор трет четверт пят шест седьм восьм девят десят одиннадцат двенадцат тринадцат
    четырнадцат пятнадцат шестнадцат семнадцат восемнадцат девятнадцат двадцат тридцат сороков пятидесят шестидесят
    семидесят восьмидесят девяност"""
_ENDINGS = ("ый", "ой", "ое", "ого", "ом", "ая", "ую", "ий", "ье", "ьего", "ьем", "ья", "ью")
_FIGURES = "нол единиц двойк тройк четверк пятерк шестерк семерк восьмерк девятк"


def _numbered(words: str) -> dict[str, int]:
    return dict(zip(words.split(), VALUES, strict=False))


_CARDINALS = {
    **_numbered(ENGLISH), **_numbered(_RUSSIAN), **dict.fromkeys(("oh", "o", "nought", "нуль"), 0),
    "fourty": 40, "одна": 1, "две": 2, "одинадцать": 11, "шеснадцать": 16, "девяноста": 90,
}  # fmt: skip
_ORDINALS = {
    **_numbered(_ENGLISH_ORDINALS),
    **{stem + ending: value for stem, value in _numbered(_RUSSIAN_ORDINALS).items() for ending in _ENDINGS},
    **{"двухтысячн" + ending: 2000 for ending in _ENDINGS},
}
_SCALES = {
    "hundred": 100, **dict.fromkeys(("thousand", "тысяча", "тысячи", "тысяч"), 1000),
    **dict.fromkeys(("million", "миллион", "миллиона", "миллионов"), 10**6),
}  # fmt: skip
# English counts a repeated digit before it, "double seven", and Russian makes a noun of it, "две семёрки".
_REPEATS = {"double": 2, "triple": 3, "treble": 3}
_REPEATED = {"нуля": 0} | {stem + end: value for stem, value in _numbered(_FIGURES).items() for end in "ыия"}
_WORDS = frozenset((*_CARDINALS, *_ORDINALS, *_SCALES, *_REPEATS, *_REPEATED))

_TOKEN = regex.compile(r"(?<![\w'’@]|\w\.)\p{L}++(?![\w'’@])|(?<![\w$£€₽]|\d[.,:/])\d{1,12}+(?![\w%]|[.,:/]\d)")
_GAP = regex.compile(r"[^\S\n]?[,‐-―-]?[^\S\n]{0,2}|\s(?:dash|hyphen|тире|дефис)\s", regex.I)
_UNIT = regex.compile(rf"\s{UNITS}", regex.I)
_CLOSE = regex.compile(r"\s?(?:[,.;!?)\n]|$)")
_PLUS = regex.compile(r"(?r)\b(?:plus|плюс)\s", regex.I)
_COUNT = regex.compile(r"(?r)\b(?:last|final|first|последние|первые)\s", regex.I)
# Times and sums in a row: "ten thirty, eleven fifteen", "сто, двести, триста".
_ROUND = regex.compile(r"(?:(?:(?:[1-9]|1\d) (?=(?:15|30|45) ))?[1-9]\d{0,3}[05] )++")
_MOST_DIGITS = 4  # in one spoken group: nobody dictates an identifier in tens of thousands


@dataclass
class _Group:
    """One number as it is pronounced: "two hundred and six", "double oh", or digits that were typed."""

    start: int
    end: int
    digits: str
    room: int = 0  # a smaller number that follows is added: "twenty" has room for 9
    spelt: bool = True
    ordinal: bool = False


def in_digits(text: str) -> Plain | None:
    """None if the text has no number in words."""
    pieces: list[str] = []
    sources: list[tuple[int, int]] = []
    done = 0
    for run in _runs(text):
        start, end, digits = run[0].start, run[-1].end, "".join(group.digits for group in run)
        if run[-1].ordinal and text[end - 1].isascii():
            digits += text[end - 2 : end]
        if len(digits) > 9 and (plus := _PLUS.match(text, done, start)):
            start, digits = plus.start(), "+" + digits
        pieces += [text[done:start], digits]
        sources += [(i, i + 1) for i in range(done, start)] + [(start, end)] * len(digits)
        done = end
    if not pieces:
        return None
    return Plain("".join(pieces) + text[done:], sources + [(i, i + 1) for i in range(done, len(text))])


def _runs(text: str) -> Iterator[list[_Group]]:
    """Groups that are dictated as one number."""
    run: list[_Group] = []
    for group in _groups(text):
        touches = run and _GAP.fullmatch(text, run[-1].end, group.start)
        if touches and _UNIT.match(text, group.end):
            continue  # "900123 two times" keeps its word, or the digits would run on
        if run and (not touches or run[-1].ordinal or _is_count(text, run)):
            yield from _trim(text, run)
            run = []
        run.append(group)
    yield from _trim(text, run)


def _is_count(text: str, run: list[_Group]) -> bool:
    """The four in "last four 0087" is none of the digits."""
    return len(run) == 1 and run[0].digits == "4" and bool(_COUNT.match(text, 0, run[0].start))


def _trim(text: str, run: list[_Group]) -> Iterator[list[_Group]]:
    """Leave out the numbers that only happen to stand together."""
    spelt = [group for group in run if group.spelt]
    if not spelt or any(len(group.digits) > _MOST_DIGITS for group in spelt):
        return
    if len(run) > 2 and _ROUND.fullmatch(" ".join(group.digits for group in run) + " "):
        return
    if len(spelt) == 1 and len(spelt[0].digits) == 1:
        word = text[spelt[0].start : spelt[0].end].lower()
        if word in ("o", "oh", "one") and spelt[0] is run[0] and (len(run) > 1 or word != "one"):
            return  # "the new one 07700 900123"
        if spelt[0] is run[-1] and (spelt[0].ordinal or not _CLOSE.match(text, run[-1].end)):
            if len(run) > 1 and "," not in text[run[-2].end : run[-1].start]:
                return  # "900123 one of my numbers", "call 900123 first"
            run = spelt
    commas = [i for i, (a, b) in enumerate(pairwise(run), 1) if "," in text[a.end : b.start]]
    for start, end in pairwise([0, *(commas if len(spelt) < 3 else ()), len(run)]):
        if any(group.spelt for group in run[start:end]):
            yield run[start:end]


def _groups(text: str) -> list[_Group]:
    groups: list[_Group] = []
    repeat: tuple[int, int, int] | None = None
    for token in _TOKEN.finditer(text):
        word, (start, end) = fold(token[0], str.lower), token.span()
        if word not in _WORDS and not word.isdecimal():
            continue
        last = groups[-1] if groups else None
        gap = text[last.end : start].lower() if last and start - last.end < 6 else ""
        if not (last and (gap.isspace() or gap == "-" or (gap == " and " and last.room >= 100))):
            last = None
        value = _CARDINALS.get(word, _ORDINALS.get(word))
        if word in _REPEATS:
            repeat = start, end, _REPEATS[word]
        elif word in _REPEATED:
            if last and last.digits in ("2", "3", "4"):
                last.digits, last.end = str(_REPEATED[word]) * int(last.digits), end
            elif last and last.digits[-1] in "234":  # "сорок два ноля" is 40 00
                last.digits, last.end = last.digits[:-1] + "0" + str(_REPEATED[word]) * int(last.digits[-1]), end
        elif word in _SCALES:
            _scale(groups, last, _Group(start, end, str(_SCALES[word]), _SCALES[word]))
        elif repeat and repeat[1] + 1 == start and len(digit := word if value is None else str(value)) == 1:
            groups.append(_Group(repeat[0], end, digit * repeat[2]))
        elif value is None:
            groups.append(_Group(start, end, word, spelt=False))
        else:
            room = 0 if word in _ORDINALS or value < 20 else 10 if value < 100 else 100
            # "nine hundred one two" is 900 12, where "nine hundred and one" and "девятьсот один" are 901.
            apart = last and last.room == 100 and value < 10 and word.isascii() and gap != " and "
            if last and 0 < value < last.room and not apart:
                last.digits, last.end, last.room = str(int(last.digits) + value), end, room
            else:
                groups.append(_Group(start, end, str(value), room))
            groups[-1].ordinal = word in _ORDINALS
    return groups


def _scale(groups: list[_Group], last: _Group | None, scale: _Group) -> None:
    """In "one thousand two hundred", the hundred multiplies only the two."""
    if last and not last.ordinal and (count := int(last.digits) % scale.room):
        last.digits = str(int(last.digits) - count + count * scale.room)
        last.end, last.room, last.spelt = scale.end, scale.room, True
    else:
        groups.append(scale)
