"""What the Russian dictionary knows about a word, and names in the nominative."""

import re
from functools import cache, lru_cache
from typing import Any

from kb.text import fold

CYRILLIC = re.compile(r"[а-яё]", re.IGNORECASE)
NAME_PARTS = ("Name", "Surn", "Patr")
_CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")


@cache
def _dictionary() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


@lru_cache(maxsize=20_000)
def readings(word: str) -> tuple[Any, ...]:
    """pymorphy3's parses, likeliest first. No real word is as long as the cut, and guessing at one is slow."""
    return tuple(_dictionary().parse(word.lower()[:40]))


@lru_cache(maxsize=20_000)
def is_known(word: str) -> bool:
    return bool(_dictionary().word_is_known(word.lower()))


def name_part(reading: Any) -> str | None:
    return next((part for part in NAME_PARTS if part in reading.tag), None)


def name_parts(word: str) -> set[str]:
    """Which of first name, surname and patronymic the word can be."""
    return {part for reading in readings(word) if (part := name_part(reading))}


def lemmas(word: str) -> set[str]:
    """Every dictionary form that the word may be an inflection of, itself included."""
    if not CYRILLIC.search(word):
        return {fold(word), re.sub(r"(?<=\w{3})['’]?s$", "", fold(word))}
    found = {fold(word)} | {fold(reading.normal_form) for reading in readings(word)}
    if not is_known(word):
        found.add(re.sub(r"(?<=\w{3})(?:ами|ах|ом|ем|ой|ей|ов|[аяуюеыи])$", "", fold(word)))
    return found


def nominative(words: list[str]) -> list[str]:
    """The words of one name, in lower case, put in the nominative.

    The words must agree in case and gender. The nominative is tried first, so that "Александра Иванова" stays a
    woman rather than becoming the genitive of a man.
    """
    options = [
        [r for r in readings(word) if name_part(r) and "plur" not in r.tag] if len(word) > 1 else [] for word in words
    ]
    for case in _CASES:
        for gender in ("femn", "masc"):
            agreeing = [
                next((r for r in found if r.tag.case == case and (gender in r.tag or "ms-f" in r.tag)), None)
                for found in options
            ]
            if all(reading or not found for reading, found in zip(agreeing, options, strict=True)):
                return [
                    form.word if reading and case != "nomn" and (form := reading.inflect({"nomn"})) else word.lower()
                    for word, reading in zip(words, agreeing, strict=True)
                ]
    return [word.lower() for word in words]
