"""Numbers that customers write in words, in English and in any Russian case, rewritten in digits."""

import re
from decimal import Decimal

_ENGLISH = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_RUSSIAN = (
    "од(?:ин|н[аоу]|ного|ной|ним|ном) дв(?:а|е|ух|ум|умя) тр(?:и|ех|ем|емя) четыр(?:е|ех|ем|ьмя) пят# шест# "
    "сем(?:ь|и) вос(?:емь|ьми|емью) девят# десят# одиннадцат# двенадцат# тринадцат# четырнадцат# пятнадцат# "
    "шестнадцат# семнадцат# восемнадцат# девятнадцат# двадцат# тридцат# сорока? пят[ьи]десяти? шест[ьи]десяти? "
    "сем[ьи]десяти? вос(?:емь|ьми)десяти? девяност[оа] ст[оа] дв(?:ести|ухсот) тр(?:иста|ехсот) четыре(?:ста|хсот) "
    "пят[ьи]сот шест[ьи]сот сем[ьи]сот вос(?:емь|ьми)сот девят[ьи]сот"
)
_STEPS = [*range(1, 20), *range(20, 100, 10), *range(100, 1000, 100)]
_VALUES = {
    word: Decimal(value)
    for words in (_ENGLISH, _RUSSIAN.replace("#", "(?:ь|и|ью)"))
    for word, value in zip(words.split(), _STEPS, strict=False)
} | {"полтор[аы]|полутора": Decimal("1.5")}
_SCALES = {
    "hundred": 100,
    r"thousand|grand|тысяч(?:а|и|у|е|ей|ам|ами|ах)?|тыс\.?": 10**3,
    r"million|миллион(?:а|у|е|ов|ом|ам|ами|ах)?|млн\.?": 10**6,
}
_WORD = rf"(?:{'|'.join((*_VALUES, *_SCALES))})(?!\w)"
_SCALE = rf"(?:{'|'.join(_SCALES)})(?!\w)"
_SCALED = rf"\d{{1,3}}(?:[.,]\d{{1,3}})? ?{_SCALE}"
_RUN = re.compile(
    rf"(?<![\w.,])(?:{_SCALED}|(?:a (?={_SCALE}))?{_WORD})(?:(?:[ -]| and )(?:{_SCALED}|{_WORD})){{0,12}}"
)
# In "100-200 тысяч" the scale belongs to both.
_SHARED_SCALE = re.compile(rf"(?<![\d.,])(?<!\d )(\d{{1,3}}) ?(?:[–-]|to|or|до|или) ?(\d{{1,3}}) ?({_SCALE}|[kк]\b)")
_IDIOMS = {
    r"half a million|пол[у -]?миллиона": "500000",
    r"half a year|half-year|пол[у -]?года|полугодие": "6 months",
    r"(?:a|one|1) year and a half": "18 months",
    r"a couple of|пару": "2",
    r"на квартал": "на 3 months",
}


def in_digits(text: str) -> str:
    """Takes text that `fold` has been through."""
    text = re.sub(r"(?<=\d) ?т\. ?р\b\.?", " тыс руб", text)
    text = _SHARED_SCALE.sub(r"\1 \3 or \2 \3", text)
    for idiom, digits in _IDIOMS.items():
        text = re.sub(rf"\b(?:{idiom})\b", digits, text)
    text = re.sub(r"(?<=\d)-?(?:х|ти|ми)\b", "", _RUN.sub(_run, text))
    return re.sub(r"(?<=\d) (?:and a half|с половиной)\b", ".5", text)


def _run(match: re.Match[str]) -> str:
    """A word that cannot continue the number begins another, as in "three and six"."""
    done: list[Decimal] = []
    total = group = Decimal(0)
    room, last_scale = 1000, 10**9
    for word in re.findall(r"\d+(?:[.,]\d+)?|[^\W\d]+", match[0]):
        scale = next((by for pattern, by in _SCALES.items() if re.fullmatch(pattern, word)), None)
        if scale == 100:
            group, room = (group or 1) * Decimal(100), 100
        elif scale:
            if scale >= last_scale:
                done, total = [*done, total], Decimal(0)
            total, group, room, last_scale = total + (group or 1) * scale, Decimal(0), 1000, scale
        elif word not in {"a", "and"}:
            value = _value(word)
            if value >= room:
                done, total, group, last_scale = [*done, total + group], Decimal(0), Decimal(0), 10**9
            group, room = group + value, 100 if value >= 100 else 10 if value >= 20 else 0
    return " / ".join(f"{value.normalize():f}" for value in (*done, total + group))


def _value(word: str) -> Decimal:
    if word[0].isdigit():
        return Decimal(word.replace(",", "."))
    return next(value for pattern, value in _VALUES.items() if re.fullmatch(pattern, word))
