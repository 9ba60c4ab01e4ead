"""Numbers that customers write in words, in English and in any Russian case, rewritten in digits."""

import re
from decimal import Decimal

from engine.language.personal_data.spoken import ENGLISH, VALUES

_RUSSIAN = (
    "од(?:ин|н[аоу]|ного|ной|ним|ном) дв(?:а|е|ух|ум|умя) тр(?:и|ех|ем|емя) четыр(?:е|ех|ем|ьмя) пят# шест# "
    "сем(?:ь|и) вос(?:емь|ьми|емью) девят# десят# одиннадцат# двенадцат# тринадцат# четырнадцат# пятнадцат# "
    "шестнадцат# семнадцат# восемнадцат# девятнадцат# двадцат# тридцат# сорока? пят[ьи]десяти? шест[ьи]десяти? "
    "сем[ьи]десяти? вос(?:емь|ьми)десяти? девяност[оа] ст[оа] дв(?:ести|ухсот) тр(?:иста|ехсот) четыре(?:ста|хсот) "
    "пят[ьи]сот шест[ьи]сот сем[ьи]сот вос(?:емь|ьми)сот девят[ьи]сот"
)
_VALUES = {
    word: Decimal(value)
    for words in (ENGLISH.removeprefix("zero"), _RUSSIAN.replace("#", "(?:ь|и|ью)"))
    for word, value in zip(words.split(), VALUES[1:], strict=False)
} | {"полтор[аы]|полутора": Decimal("1.5")}
_HALF = "andahalf"  # as one word, so that it can stand inside a number
_SCALES = {
    "hundred|сот(?:ня|ню|ни|ен)": 100,
    r"thousand|grand|ты(?:сяч|щ)(?:а|и|у|е|ей|ам|ами|ах)?|тыс\.?|косар(?:ь|я|ей)": 10**3,
    r"million|(?:миллион|лям)(?:а|у|е|ов|ом|ам|ами|ах)?|млн\.?": 10**6,
}
_WORD = rf"(?:{'|'.join((*_VALUES, *_SCALES))})(?!\w)"
_SCALE = rf"(?:{'|'.join(_SCALES)})(?!\w)"
_SCALED = rf"\d{{1,4}}(?:[.,]\d{{1,3}})? ?{_SCALE}"
_RUN = re.compile(
    rf"(?<![\w.,])(?:{_SCALED}|(?:a (?={_SCALE}))?{_WORD})(?:(?:[ -]| and )(?:{_SCALED}|{_WORD}|{_HALF})){{0,12}}"
    r"(?: \d{3}(?![\w%]|[ .,]\d))?"
)
# In "100-200 тысяч" the scale belongs to both.
_SHARED_SCALE = re.compile(rf"(?<![\d.,])(?<!\d )(\d{{1,3}}) ?(?:[–-]|to|or|до|или) ?(\d{{1,3}}) ?({_SCALE}|[kк]\b)")
_COUNT = rf"(?:{'|'.join(_VALUES)})\b"
# Russian puts the unit first to say "about": "тысяч триста", "года на два". After a number it is that number's unit.
_ABOUT = re.compile(
    rf"(?P<taken>(?:\d|\b{_COUNT}|{_HALF}) ?)?\b(?P<unit>тысяч|миллионов|месяц(?:а|ев)|года|лет"
    r"|(?:тысячи|миллиона)(?= (?:на )?(?:[1-4]|дв[ае]|три|четыре|полтор[аы])\b))"
    rf"(?P<on> на)? (?P<count>(?>\d{{1,3}}(?:[.,]\d\d?)?|{_COUNT}(?: {_COUNT}){{0,2}}))"
    rf"(?!\w|[.,-]\w| ?(?:\d{{3}}|%|{_SCALE}|{_HALF}|дн|день|недел|процент))"
    r"(?=(?P<term> (?:мес|год|лет|month|или|и |до ))?)"
)
# In the order in which they apply.
_SPELLINGS = {
    r"(?<=\d)(?: ?1⁄2| 1/2)\b": ".5",
    r"(?<![\d/])1[/⁄]2(?![\d/])(?: a\b)?": "0.5",
    r"(?<=\d) ?(?:т\. ?|т|ты)р(?:уб)?\b\.?": " тыс руб",
    r"(?<=\d) ?т\b(?![./])": " тыс",
    r"(?<![\d.,])(\d{4,6}) (?=000\b)": r"\1",
    r"(?<![\d.,])(\d) (?=\d{3} ?тыс)": r"\1",
    rf"\b(?:few|several|many|нескольк\w+|(?:tens|hundreds) of|десятк\w+)(?: {_SCALE})+": "some",
    rf"\b(?:half(?: of)?(?: a)? |пол(?:овин[аыу]|у)?[ -]?)(?={_SCALE})": "0.5 ",
    rf"\b(?:three[ -]quarters(?: of)?(?: a)?|три четверти) (?={_SCALE})": "0.75 ",
    rf"\b(?:(?:a |one )?quarter(?: of)?(?: a)?|четверт[ьи]) (?={_SCALE})": "0.25 ",
    r"\b(?:half a year|half[ -]year|пол[у -]?года|полгодика|полугодие|полугодов\w+)\b": "6 months",
    r"\b(?:a year and a half|(?<=на )год с половиной)\b": "18 months",
    r"\b(years?|года?|лет) (?:and a half|с половиной)\b": r"\1 6 months",
    r"\bгодов\w{2,3}(?= (?:вклад|депозит))": "12 months",
    r"\b(получ\w+|будет|выйдет|набежит) через год\b": r"\1 за год",
    r"(?<=[а-я]{2}[хи])(?=месячн)": " ",
    r"\b(?:a couple(?: of)?|пару)\b": "2",
    r"\bна квартал\b": "на 3 months",
}


def in_digits(text: str) -> str:
    """Takes text that `fold` has been through."""
    text = re.sub(r"(?<=\d) (?:and a half|с половиной)\b", ".5", text)
    text = re.sub(rf"\b({_WORD}) (?:and a half|с половиной)\b", rf"\1 {_HALF}", text)
    for spelling, plain in _SPELLINGS.items():
        text = re.sub(spelling, plain, text)
    text = _ABOUT.sub(_count_first, _ABOUT.sub(_count_first, text))  # the sum first: "тысяч триста года на два"
    text = _SHARED_SCALE.sub(_shared, text)
    return re.sub(r"(?<=\d)-?(?:х|ти|ми)\b", "", _RUN.sub(_run, text))


def _count_first(match: re.Match[str]) -> str:
    of_money, small = re.fullmatch(_SCALE, match["unit"]), _value(match["count"].split()[0]) < 100
    if match["taken"] or (match["term"] and small) or not (of_money or small):
        return match[0]
    return f"{match['on'] or ''} {match['count']} {match['unit']}".lstrip()


def _shared(match: re.Match[str]) -> str:
    """Not in "от 500 до 1 млн", whose lower end has a scale of its own that the customer left out."""
    low, high, scale = match.groups()
    return f"{low} {scale} or {high} {scale}" if int(low) < int(high) else f"{high} {scale}"


def _run(match: re.Match[str]) -> str:
    """A word that cannot continue the number begins another, as in "three and six"."""
    done: list[Decimal] = []
    total = group = Decimal(0)
    room, last_scale = 10**4, 10**9
    for word in re.findall(r"\d+(?:[.,]\d+)?|[^\W\d]+", match[0]):
        scale = next((by for pattern, by in _SCALES.items() if re.fullmatch(pattern, word)), None)
        if scale == 100:
            group, room = (group or 1) * Decimal(100), 100
        elif scale:
            if scale >= last_scale:
                done, total = [*done, total], Decimal(0)
            total, group, room, last_scale = total + (group or 1) * scale, Decimal(0), 1000, scale
        elif word == _HALF:
            total, group = (total + last_scale // 2, group) if total and not group else (total, group + Decimal("0.5"))
        elif word not in {"a", "and"}:
            value = _value(word)
            if value >= room:
                done, total, group, last_scale = [*done, total + group], Decimal(0), Decimal(0), 10**9
            group, room = group + value, 100 if value >= 100 else 10 if value >= 20 else 0
    if last_scale == 10**6 and group >= 100:  # "миллион двести" leaves out its thousands
        group *= 1000
    return " / ".join(f"{value.normalize():f}" for value in (*done, total + group))


def _value(word: str) -> Decimal:
    if word[0].isdigit():
        return Decimal(word.replace(",", "."))
    return next(value for pattern, value in _VALUES.items() if re.fullmatch(pattern, word))
