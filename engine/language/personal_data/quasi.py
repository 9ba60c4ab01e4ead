"""Details that are harmless apart and single a person out together: an age or birth year with a place or employer."""

from collections.abc import Iterable, Iterator

import regex

from engine.language.personal_data import lexicon
from engine.language.personal_data.morphology import CYRILLIC, name_parts
from engine.language.personal_data.russian_addresses import is_place
from engine.language.personal_data.shapes import BORN, BORN_AFTER, DATE, YEAR
from engine.language.personal_data.tokens import Span

_BIRTH_YEAR = regex.compile(
    rf"{BORN}\K(?:{YEAR}\b(?![./-]\d)|(?<=\b(?:in|в) '?)[3-9]\d(?=[,.](?!\d)|$| году| and))"
    rf"|\b(?:{YEAR}|(?<![\d./-])\d\d){BORN_AFTER}|\b(?:born in"
    rf"|родил\w+ в) [\p{{L}} ,-]{{2,30}} (?:in|в) \K{YEAR}\b",
    regex.I,
)
_BIRTH_DATE = regex.compile(rf"{BORN}{DATE}|\b{DATE}{BORN_AFTER}", regex.I)
_BESIDE_NAME = regex.compile(rf"[ .,(\n-]{{1,3}}(?P<date>{DATE})(?<=20[01]\d|[./]\d\d?[./][013-9]\d)(?!\d)", regex.I)
_SPELLED = r"(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:[ -](?:one|two|three|four|five|six|seven|eight|nine))?"
_AGE = regex.compile(
    rf"\b(?:\d{{1,3}}|{_SPELLED})(?=[ -]?(?:(?:years?|yrs?)[ -](?:old|of age)|y[./]?o\b)|-?летн)"
    r"|\b(?:aged?|i am|i'm|im|(?:s?he|son|daughter|mother|father|wife|husband) is|turned|возраст):? \K(?:\d{1,3}"
    rf"|{_SPELLED})"
    r"\b(?=[,.;)](?!\d)|$|\n| (?:and|from|years|now|лет|год))"
    r"|(?:\b(?:мне|ей|ему|сыну|дочери|дочке|реб[её]нку|маме|папе|отцу|мужу|жене|пациент\w{0,2}|мужчин\w"
    r"|женщин\w)(?: уже)?|,) "
    r"\K\d{1,3}(?= (?:лет|года?)\b(?! назад))|\bмне \K\d\d(?=[,.](?!\d)| и )"
    r"|(?<![\w$£€.,])\d\d(?=[fm](?:[,)]| from| in| here))|"
    r"\b(?:(?:fe)?male|(?:wo)?man|m[uo]m|mother|dad|father|wife|husband|son|daughter), \K\d\d(?=,| from)",
    regex.I,
)
_WORDS = r"(?P<word>[\p{L}&][\p{L}\d&'-]{0,30})(?: (?P<word>[\p{L}&][\p{L}\d&'-]{0,30})){0,3}"
_SETTLEMENT = r"(?:город|село|деревня|пос[её]лок) |(?:г|с|пос|дер)\. ?"
_PLACE = regex.compile(
    r"\b(?:from|in|near|outside|(?:resident|native|village|town|city) of|из|в|во|под|жител\w+|урожен\w+)"
    rf" (?P<marker>(?:города?|городе|сел[ае]|деревн[ие]|пос[её]лк[ае]|станиц[ые]) |(?:г|с|пос|дер)\. ?)?(?={_WORDS})"
    # Notes and forms list a town with no preposition.
    rf"|, (?P<marker>{_SETTLEMENT})(?={_WORDS})"
    rf"|(?:\b(?:лет|года?|рождения|г\.? ?р\.?|old|y[./]?o\.?)|\b{YEAR}), (?!{_SETTLEMENT})(?={_WORDS})",
    regex.I,
)
_REGION = regex.compile(r"\b[\p{L}-]{3,30}[сц]к\w{2,3} (?:обл\b|област[ьи]|кра[йея]\b|район\w?|р-н\w?)", regex.I)
_EMPLOYER = regex.compile(
    r"\b(?:(?:work(?:s|ed|ing)?(?: as an? \w+(?: \w+)?)?|employed|teach(?:es)?|job|employee"
    r"|(?:(?:i'?m|am|s?he is|s?he's|as|\d,) an?|old)(?: \w{3,})? (?:\w{3,}(?:er|or|ist|ian)|nurse))"
    r" (?:at|for|by)(?: the| an?)?|employer(?: is|:)|(?:работа(?:ю|ет|ла?)|служ(?:у|ит))(?: \w+(?:ом|ем"
    r"|ей|ой))? (?:в|на)"
    r"|(?<=, )(?:завод|фабрика|комбинат|ооо|пао|ао)|работодатель:?|место работы:?|сотрудни\w{1,3}) "
    r"\K(?:(?!(?:and|but|as|in|for|since|so|who|to|i|my|you|your|me|и|а|но|уже|в|с|мне|я|ваш\w*|home)\b)"
    r"[«\"№]?[\p{L}\d&][\p{L}\d&'-]{0,30}[»\"]? ?){1,4}(?<! )",
    regex.I,
)


def find_quasi_identifiers(text: str) -> Iterator[Span]:
    years = [Span(start=match.start(), end=match.end(), kind="BIRTH") for match in _BIRTH_YEAR.finditer(text)]
    yield from years
    ages = [Span(start=match.start(), end=match.end(), kind="AGE") for match in _AGE.finditer(text)]
    if years or ages or _BIRTH_DATE.search(text):
        employers = [Span(start=match.start(), end=match.end(), kind="EMPLOYER") for match in _EMPLOYER.finditer(text)]
        if whereabouts := [*employers, *_places(text)]:
            yield from ages + whereabouts


def find_dates_beside_names(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """Patients identify themselves as "Tom Baker, 12/03/2015". From 2020 on, such a date may well be an appointment."""
    for span in spans:
        if span.kind == "PERSON" and (match := _BESIDE_NAME.match(text, span.end)):
            yield Span(start=match.start("date"), end=match.end("date"), kind="BIRTH")


def _places(text: str) -> Iterator[Span]:
    for match in _REGION.finditer(text):
        yield Span(start=match.start(), end=match.end(), kind="PLACE")
    for match in _PLACE.finditer(text):
        words, ends = match.captures("word"), match.ends("word")
        count = next((i for i, word in enumerate(words) if not _is_place_word(word)), len(words))
        if (
            not count
            and len(words) > 1
            and regex.fullmatch(r"(?i)new|north|south|east|west|(?:нижн|велик)\w+", words[0])
        ):
            count = 2 * _is_place_word(words[1])
        if count := max(count, bool(match["marker"])):
            yield Span(start=match.starts("word")[0], end=ends[count - 1], kind="PLACE")


def _is_place_word(word: str) -> bool:
    if CYRILLIC.search(word):
        return is_place(word) or (word.istitle() and bool(name_parts(word)))
    if word.lower() in lexicon.MONTHS or word.lower().split("'")[0] in lexicon.FUNCTION_WORDS:
        return False
    return word.istitle() or lexicon.is_proper(word)
