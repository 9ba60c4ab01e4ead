"""Russian postal addresses, whole: postcode, region, town, street, house and flat."""

from collections.abc import Iterator

import regex

from engine.privacy.detection.morphology import is_known, name_part, readings
from engine.privacy.detection.numbers import mask_meaningful
from engine.privacy.tokens import Span

_STOP = (
    r"(?:на|в|во|по|у|к|с|и|а|о|за|из|от|до|не|это|мой|наш|моя|ваш\w*|уже|был\w?|около|через|более|адрес\w*|живу|дом"
    r"|кв)"
)
_WORD = rf"(?!{_STOP}\b)\p{{Cyrillic}}[\p{{Cyrillic}}-]{{1,25}}\b"
_TYPE = (
    r"(?:(?:улиц[аеыу]|проспект[еау]?|переул(?:ок|к[еау])|бульвар[еау]?|шоссе|набережн(?:ая|ой|ую)|площад[ьи]"
    r"|проезд[еау]?|тупик[еа]?|алле[яеию]|тракт[еа]?|микрорайон[еа]?|квартал[еа]?|лини[яи])\b"
    r"|(?:ул|пр-к?т|пр-д|просп|пр|пер|б-р|бул|наб|пл|мкрн?|кв-л)\b\.?|ш\.|(?<=[ое]е )ш\b)"
)
_ORDINAL = r"\d{1,3}(?:-?(?:я|й|го|ая|ой|ый|летия))?"
_NAME = rf"(?:{_ORDINAL} )?(?:(?:\p{{Cyrillic}}{{1,4}}\. ?){{0,2}}{_WORD})(?: {_WORD}){{0,2}}"
_ADJECTIVE = rf"(?:{_ORDINAL} )?(?:(?:бол|мал|нов|стар|верхн|нижн)\w{{2,4}} )?{_WORD}(?<=ая|яя|ий|ый|ой|ом|ое|ую|ого)"
_NUMBER = (
    r"№? ?\d{1,4}(?:[а-еa-e]\b|(?=[кс]\d)|\b)(?:[/-]\d{1,4}[а-е]?\b){0,2}(?! ?(?:час|мин|раз|утра|вечера|год|числа))"
)
_PART = (
    r"(?:,? ?(?:корп(?:ус\w?)?|кор|к|стр(?:оение)?|с|лит(?:ера)?|кв(?:артир\w)?|оф(?:ис)?|под(?:ъезд)?|эт(?:аж)?"
    rf"|комн?(?:ата)?|пом)\.? ?{_NUMBER})"
)
_HOUSE = rf",?\s?(?:в )?(?:(?:дом[еа]?|д|вл)\.? ?)?{_NUMBER}{_PART}{{0,5}}"
_TOWN = r"(?:(?:город[еа]?|пос[её]л(?:ок|ке)|сел[ое]|деревн[яе]|станиц[ае]|пгт|снт) |(?:г|гор|пос|п|с|дер|д|ст)\. ?|г )"
_REGION = r"(?:обл\b\.?|област[ьи]|кра[йея]|район[еа]?|р-н)"
_STREET = regex.compile(
    rf"\b(?:(?:{_ADJECTIVE} )?{_TYPE} ?(?P<name>{_NAME})|(?P<name>{_ADJECTIVE}) {_TYPE}|(?P<name>{_ORDINAL} ){_TYPE}"
    rf"|{_TOWN}(?P<name>{_WORD})(?=,? д(?:ом)?\b)){_HOUSE}"
    rf"|\b(?P<name>{_WORD})(?=,? (?:д\.? ?|дом )?\d[\w/]{{0,5}}{_PART}{{0,2}},? ?кв){_HOUSE}",
    regex.I,
)
_ANNOUNCED = regex.compile(
    r"\b(?:адрес\w{0,2}(?: \w{5,12})?|живу|жив[её]\w+|прожива\w+|прописан\w?|зарегистрирован\w?)(?: на| по"
    r"| в)?[ :—-]{1,3}"
    rf"(?:{_TOWN}?{_WORD}, ){{0,2}}\K(?:(?P<name>{_NAME}){_HOUSE}|{_TYPE} ?(?P<name>{_WORD})"
    rf"|(?P<name>{_ADJECTIVE}) {_TYPE})",
    regex.I,
)
_LOCALITY = (
    rf"(?:\d{{6}}\b|россия|рф|{_TOWN}{_WORD}(?: (?P<place>{_WORD}))??|{_WORD} {_REGION}|респ(?:ублика|\.) ?{_WORD}"
    rf"|(?:(?:нижн|велик|стар|нов)\w{{2,3}} )?(?P<place>{_WORD}))"
)
_BEFORE = regex.compile(rf"(?r)\b{_LOCALITY}(?:,\s?|\s| на )$", regex.I)
_AFTER = regex.compile(rf",\s?{_LOCALITY}(?= ?(?:[,.;\n]|$))", regex.I)
_POSTCODE = regex.compile(r"\bиндекс\w{0,2}[ :—-]{1,3}\K\d{6}\b", regex.I)
_FLAT = regex.compile(rf"\b(?:дом|д\.) ?{_NUMBER}{_PART}{{1,4}}", regex.I)
# These words also mean a fare, a floor area, three months or a phone line.
_AMBIGUOUS = regex.compile(r"(?i)\b(?:проезд|площад|квартал|лини|тракт|тупик|пр\b|пер\b)")


def find_addresses(text: str) -> Iterator[Span]:
    if not regex.search(r"\p{Cyrillic}", text):
        return
    masked = mask_meaningful(text)
    for pattern in (_STREET, _ANNOUNCED):
        for match in pattern.finditer(masked):
            doubtful = _AMBIGUOUS.search(match[0]) or not regex.search(rf"(?i)\b{_TYPE}", match[0])
            numbered = regex.search(r"(?i)\b(?:д|дом|кв|квартира)\b", match[0])
            if not doubtful or numbered or _is_street_name(match["name"]):
                start, end = _widen(text, *match.span())
                yield Span(start=start, end=end, kind="ADDRESS")
    yield from (Span(start=match.start(), end=match.end(), kind="ADDRESS") for match in _FLAT.finditer(masked))
    yield from (Span(start=match.start(), end=match.end(), kind="POSTCODE") for match in _POSTCODE.finditer(text))


def is_place(word: str) -> bool:
    return any("Geox" in reading.tag for reading in readings(word)[:3]) or (word.istitle() and not is_known(word))


def _is_street_name(name: str) -> bool:
    last = name.split()[-1]
    return (
        last.istitle()
        or is_place(last)
        or any(name_part(reading) for reading in readings(last))
        or bool(regex.search(r"(?i)(?:[сц]к|[вн])(?:ая|ой|ий|ом|ый)$|^(?:мира|победы|свободы|труда)$", last))
    )


def _widen(text: str, start: int, end: int) -> tuple[int, int]:
    """Take in the town, region and postcode on either side."""
    for _ in range(5):
        before = _BEFORE.search(text, max(0, start - 60), start)
        if before and (not before["place"] or is_place(before["place"])):
            start = before.start()
            if marker := regex.search(rf"(?i)\b{_TOWN}$", text[max(0, start - 10) : start]):
                start -= len(marker[0])
        elif before and (town := regex.search(rf"(?i)\b{_TOWN}$", text[max(0, before.start() - 10) : before.start()])):
            start = before.start() - len(town[0])
        after = _AFTER.match(text, end)
        if after and (not after["place"] or is_place(after["place"])):
            end = after.end()
    return start, end
