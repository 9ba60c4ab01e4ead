"""Russian postal addresses, whole and in any order.

A core that can only be an address, such as a street with a house or a house with a flat, is found first. It then
grows both ways over whatever else an address may hold, from the postcode to the code of the entry phone.
"""

from collections.abc import Iterator

import regex

from engine.language.personal_data.morphology import is_known, name_part, readings
from engine.language.personal_data.numbers import mask_meaningful
from engine.language.personal_data.spoken import UNITS
from engine.language.personal_data.tokens import Span, merge

_STOP = (
    r"(?:минус|плюс|на|в|во|по|у|к|с|и|а|о|я|за|из|от|до|не|это|мой|наш|моя|ваш\w*|уже|был\w?|около|через|более|адрес\w*|живу"
    r"|дом[ае]?|д|кв|квартир\w|участ(?:ок|ке)|корпус|подъезд|этаж|ул|улиц\w)"
)
_WORD = rf"(?!{_STOP}(?![\w-]))\p{{Cyrillic}}[\p{{Cyrillic}}-]{{1,25}}(?<!-)\b"
_TYPE = (
    r"(?:(?:улиц[аеыу]|проспект[еау]?|переул(?:ок|к[еау])|бульвар[еау]?|шоссе|набережн(?:ая|ой|ую)|площад[ьи]"
    r"|проезд[еау]?|тупик[еа]?|алле[яеию]|тракт[еа]?|микрорайон[еа]?|квартал[еа]?|лини[яи])\b"
    r"|(?:ул|пр-к?т|пр-д|просп|пр|пер|б-р|бул|наб|пл|мкрн?|мкр-н|кв-л)\b\.?|ш\.|(?<=[ое]е )ш\b)"
)
_ORDINAL = r"\d{1,3}(?:-?(?:я|й|м|го|ая|ой|ый|ий|ом|летия))?"
# The number in "улица 50 лет Октября" is masked as a length of time.
_NAME = (
    rf"(?:{_ORDINAL} |~~ (?=лет )|(?<=шоссе )в )?[«\"]?(?:\p{{Cyrillic}}{{1,4}}\. ?){{0,2}}{_WORD}(?: {_WORD}){{0,2}}"
    r"(?:-\d\d?\b)?[»\"]?"
)
_ADJECTIVE = rf"(?:{_ORDINAL} )?(?:(?:бол|мал|нов|стар|верхн|нижн)\w{{2,4}} )?{_WORD}(?<=ая|яя|ий|ый|ой|ом|ое|ую|ого)"
_NUMBER = (
    r"(?:№|номер)? ?\d{1,4}(?:-?[а-йл-рт-яa-e]\b|(?=(?:к|с|кв|стр|корп)\.?\d)|[кс]?\b)"
    r"(?:[/-]\d{1,4}[а-е]?\b){0,2}+(?: [«\"]?[абвгд][»\"]?(?=,|$| кв))?"
    rf"(?! ?(?:{UNITS}|градус|утра|вечера|год|числа|метр|кв\.? ?м|м\b"
    r"|янв|фев|март|апр|мая|июн|июл|авг|сент|окт|нояб|дек))"
)
_BUILDING = r"дом[еа]?|д|вл(?:д|адение)?|уч(?:аст(?:ок|ке))?|зд(?:ание)?"
_DWELLING = r"кв(?:артир\w)?"
_WAY_IN = r"под(?:ъезд\w?|ьезд\w?)?|парадн(?:ая|ой)|эт(?:аж\w?)?"
_WITHIN = (
    r"корп(?:ус\w?)?|кор|стр(?:оение)?|оф(?:ис)?|комн?(?:ата)?|пом(?:ещение)?|апарт(?:аменты)?|секция|блок|бокс|а/я"
)
_KEYS = r"[#*вк]?\d[\d#*квkb]{0,11}(?: ?ключ ?\d{1,6})?(?!\w)"
_ENTRY_PHONE = rf"(?:код (?:от )?)?домофон\w?(?: код)?[ :—-]{{1,3}}{_KEYS}"
# A part that names itself, before or after its number.
_PART = (
    rf"(?:(?:{_BUILDING}|{_DWELLING}|{_WAY_IN}|{_WITHIN})[.:]? ?{_NUMBER}|[кс]\.?{_NUMBER}(?<![кс] \d+)"
    rf"|[кс]\.? ?{_NUMBER}(?=,? кв|[,.]|$)|(?:лит(?:ер[аы]?)?|корп(?:ус)?|блок)(?:\. ?| )[«\"]?\p{{L}}\d?\b[»\"]?"
    rf"|{_ORDINAL} (?:дом[е]?|{_DWELLING}|{_WAY_IN}|корпус\w?)\b(?!\.? ?м\b|\.? ?\d{{1,4}}\b(?! (?:кв|эт|под)))"
    rf"|{_ENTRY_PHONE}|(?<=\d, )код {_KEYS})"
)
_HOUSE = rf",?\s?(?:в )?(?:(?:{_BUILDING})\.? ?)?{_NUMBER}"
_TOWN = (
    r"(?:(?:город[еа]?|пос[её]л(?:ок|ке|ка)|сел[оеа]|деревн[яеию]|станиц[аеуы]|хутор[еа]?|аул[еа]?|пгт\.?|[сд]нт|днп"
    r"|тсн|кп|жк|рп|ст-ца) |(?:г|гор|пос|п|с|дер|д|ст|х)\. ?|(?:г|пос|дер) )"
)
_PLURAL = r"\w{2,12}[ыи][ех]"
_SETTLEMENT = rf"{_TOWN}[«\"]?(?:{_ADJECTIVE} |{_PLURAL} )?{_WORD}(?:-\d\d?\b)?(?-i: \p{{Lu}}\p{{Ll}}+\b)?[»\"]?"
_REGION = r"(?:обл\b\.?|(?:област[ьи]|кра[йея]|район[еа]?|р-о?н|округ[еа]?)\b)"
_STREET = (
    rf"(?:(?:{_ADJECTIVE} )?{_TYPE} ?(?P<name>{_NAME})|(?P<name>{_ADJECTIVE}) {_TYPE}|(?P<name>{_ORDINAL}) {_TYPE}"
    rf"|(?:мкрн?\.?|микрорайон) ?(?P<name>\d\d?)\b)"
)
_GAP = r"(?:[,;]\s?|\.? |\n|(?<=\d))(?:(?:в|во|на|по|это) )?"

_AT_HOME = (
    r"(?:(?:адрес\w{0,2}(?: \w{5,12})?|живу|жив[её]\w+|прожива\w+|прописан\w?|зарегистрирован\w?|переехал\w?(?= на))"
    r"(?: на| по| в)?|(?:мы|нахожусь|находимся|приезжайте)(?: сейчас| теперь)? (?:на|в))[ :—-]{1,3}"
)

_CORES = [
    regex.compile(rf"\b{core}", regex.I)
    for core in (
        rf"{_STREET}{_HOUSE}",
        rf"{_SETTLEMENT},? (?:(?:{_BUILDING})\.? ?{_NUMBER}|{_ORDINAL} (?:дом|участок)\b)",
        rf"(?=(?:\d{{1,3}} )?(?:{_BUILDING})(?!\p{{L}})){_PART}{_GAP}(?:{_PART}|{_STREET})",
        rf"{_PART}{_GAP}(?={_DWELLING}(?!\p{{L}})){_PART}",
        rf"(?=(?:\d{{1,3}} )?{_DWELLING}(?!\p{{L}})){_PART}{_GAP}{_PART}",
        rf"{_AT_HOME}(?:{_TOWN}?{_WORD}, ){{0,2}}\K"
        rf"(?:(?P<name>{_NAME}){_HOUSE}|{_TYPE} ?(?P<name>{_WORD})|(?P<name>{_ADJECTIVE}) {_TYPE})",
        # After a village, its street or quarter may go by an adjective alone.
        rf"{_AT_HOME}\K(?:{_SETTLEMENT}|(?:{_PLURAL} )?(?P<place>{_WORD})),? "
        rf"(?:{_ADJECTIVE}|пос[её]лок|усадьба){_HOUSE}(?=[,.]|$)",
    )
]
# A street with no word for street: "Ленина 5-12", "на Садовой, д. 3".
_BARE = regex.compile(
    rf"\b(?<!\b[уко] )(?P<name>(?:(?:бол|мал|нов|стар|верхн|нижн)\w{{2,4}} |\d\d? (?:лет )?(?=мая|март|окт|поб))?"
    rf"{_WORD})(?P<house>{_HOUSE})(?P<parts>(?:{_GAP}{_PART}){{0,3}})",
    regex.I,
)
_LOCALITY = (
    rf"(?:(?:индекс:? )?\d{{6}}\b|россия|рф|{_SETTLEMENT}|{_WORD} {_REGION}|респ(?:ублика|\.) ?{_WORD}"
    rf"|(?:(?:нижн|велик|стар|нов)\w{{2,3}} )?(?P<place>{_WORD}))"
)
_AFTER = [
    regex.compile(rf"{_GAP}{_PART}", regex.I),
    regex.compile(rf"{_GAP}{_STREET}(?:{_HOUSE})?", regex.I),
    regex.compile(rf"(?:,\s?| (?:в )?){_LOCALITY}(?= ?(?:[,.;\n]|$))", regex.I),
]
_BEFORE = [regex.compile(rf"\b{piece}{_GAP}$", regex.I) for piece in (_PART, _STREET, _LOCALITY)]
_STRAY = regex.compile(rf"\b(?=(?:{_ORDINAL} )?(?:кв|под[ъь]езд|этаж|корпус)){_PART}", regex.I)
_ALONE = {
    "POSTCODE": regex.compile(r"\bиндекс\w{0,2}[ :—-]{1,3}\K\d{6}\b", regex.I),
    "ADDRESS": regex.compile(rf"\b(?=код){_ENTRY_PHONE}", regex.I),
}
# These words also mean a fare, a floor area, three months or a phone line.
_AMBIGUOUS = regex.compile(r"(?i)\b(?:проезд|площад|квартал|лини|тракт|тупик|пр\b|пер\b)")
_NUMBERED = regex.compile(r"(?i)\b(?:д|дом|кв|квартира)(?!\p{L})")
_MOST_PIECES = 12


def find_addresses(text: str) -> Iterator[Span]:
    if not regex.search(r"\p{Cyrillic}", text):
        return
    masked = mask_meaningful(text)
    cores = merge(Span(start=start, end=end, kind="ADDRESS") for start, end in _cores(masked))
    yield from (_grow(text, masked, core) for core in cores)
    if cores:  # "…, Садовая 5. Это второй подъезд"
        yield from (Span(start=match.start(), end=match.end(), kind="ADDRESS") for match in _STRAY.finditer(masked))
    for kind, pattern in _ALONE.items():
        yield from (Span(start=match.start(), end=match.end(), kind=kind) for match in pattern.finditer(text))


def is_place(word: str) -> bool:
    return any("Geox" in reading.tag for reading in readings(word)[:3]) or (word.istitle() and not is_known(word))


def _cores(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _CORES:
        yield from (match.span() for match in pattern.finditer(text) if _is_credible(match))
    for match in _BARE.finditer(text):
        name, house, parts = match["name"], match["house"], match["parts"]
        if _NUMBERED.search(parts):
            yield match.span()
        elif parts or _NUMBERED.search(house):
            if _is_street_name(name):
                yield match.span()
        elif _is_only_a_street(name) and (
            regex.search(r"\d[/кс-]\d|\d[а-е]", house) or _is_located(text, match.start())
        ):
            yield match.span()


def _is_credible(match: regex.Match[str]) -> bool:
    name, place = (match.groupdict().get(group) for group in ("name", "place"))
    if place:
        return is_place(place) or not is_known(place)
    doubtful = _AMBIGUOUS.search(match[0]) or not regex.search(rf"(?i)\b{_TYPE}", match[0])
    return bool(not name or not doubtful or _NUMBERED.search(match[0]) or _is_street_name(name))


def _is_street_name(name: str) -> bool:
    last = name.split()[-1]
    return (
        last.istitle()
        or is_place(last)
        or any(name_part(reading) for reading in readings(last))
        or bool(regex.search(r"(?i)(?:[сц]к|[вн])(?:ая|ой|ий|ом|ый)$", last))
        or _is_only_a_street(last)
    )


def _is_only_a_street(name: str) -> bool:
    """Streets are named for somebody or something, in the genitive, or by an adjective with no noun."""
    last = name.split()[-1]
    return any("Surn" in reading.tag and reading.tag.case == "gent" for reading in readings(last)) or bool(
        regex.search(r"(?i)(?:[сц]к(?:ая|ой|ом)|^мира|^победы|^свободы|^труда|^революции|^строителей)$", last)
        or regex.fullmatch(r"\p{Lu}\p{Ll}+[вн](?:ая|ой)", last)
    )


def _is_located(text: str, start: int) -> bool:
    """ "на Гоголя 18" and "Тверь, Гоголя 18" are addresses, where "Петрова 18" may be a patient and her age."""
    before = regex.search(rf"(?i)\b(?:(?P<on>на)|(?P<place>{_WORD}),?) $", text[max(0, start - 30) : start])
    return bool(before and (before["on"] or "Geox" in readings(before["place"])[0].tag))


def _grow(text: str, masked: str, core: Span) -> Span:
    start, end = core.start, core.end
    for _ in range(_MOST_PIECES):
        # A round postcode is masked as a sum, so a locality is read from the text itself.
        sources = (masked, masked, text)
        after = (pattern.match(source, end) for pattern, source in zip(_AFTER, sources, strict=True))
        if not (found := next(filter(_belongs, after), None)):
            break
        end = found.end()
    for _ in range(_MOST_PIECES):
        floor = max(0, start - 60)
        before = (pattern.search(source, floor, start) for pattern, source in zip(_BEFORE, sources, strict=True))
        if not (found := next(filter(_belongs, before), None)):
            break
        start = found.start()
    return Span(start=start, end=end, kind="ADDRESS")


def _belongs(match: regex.Match[str] | None) -> bool:
    if not match:
        return False
    name, place = (match.groupdict().get(group) for group in ("name", "place"))
    if place:
        return is_place(place)
    return not name or not _AMBIGUOUS.search(match[0]) or _is_street_name(name)
