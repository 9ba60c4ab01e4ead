"""The words by which two payments are told to be of one kind."""

import re
from functools import cache, lru_cache

from engine.base import InputError
from engine.payments.matching.names import Name, read_name
from kb.dates import english_months, months
from kb.text import fold

MAX_READ = 400  # characters of a name or a reference that a habit goes by
KEPT = 20_000  # texts that are not read again: more than habits are made of
_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(
    r"(?<=[а-я]{3})(?:[ая]м?и|[ое]го|[ое]му|[ыи][ехмй]|[оеа][йвмхяе]|ую|и[яию]|[аеиоуыьюяй])$|(?<=[a-z]{3})s$"
)
_FILLERS = "the for of to and from no nr ref за по на от из для и без год мае"
_SERIAL = re.compile(r"\d.*\d.*\d")


def stem(word: str) -> str:
    """`аренду` is `аренда`, and `fees` is `fee`."""
    return _ENDING.sub("", fold(word))


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, _WORD.findall(text)))


@cache
def _passing() -> frozenset[str]:
    named = [*english_months(), *months("ru"), *months("ru", "stand-alone"), *months("de")]
    return stems(" ".join([*named, _FILLERS]))


def lasting(reference: str) -> dict[str, str]:
    """Its words by their stems, without the numbers and months that change from one payment to the next."""
    found = {stem(word): word for word in _WORD.findall(reference[:MAX_READ]) if word.isalpha() and len(word) > 1}
    return {key: word for key, word in found.items() if key not in _passing()}


@lru_cache(maxsize=KEPT)
def purpose(reference: str) -> frozenset[str]:
    return frozenset(lasting(reference))


def expect_name(text: str, limit: int) -> None:
    if len(text) > limit or re.search("[\x00-\x1f\ud800-\udfff]", text):
        raise InputError("A name is one line of up to {limit} characters.", limit=limit)


def plain_name(counterparty: str) -> str:
    """Without the card's, the till's or the order's number that a bank writes into it."""
    bare = _WORD.sub(lambda found: "" if _SERIAL.search(found[0]) else found[0], counterparty[:MAX_READ])
    return " ".join(bare.split()).strip("*#/- ") if any(map(str.isalpha, bare)) else counterparty[:MAX_READ].strip()


@lru_cache(maxsize=KEPT)
def name_of(counterparty: str) -> Name:
    return read_name(plain_name(counterparty))


@lru_cache(maxsize=KEPT)
def name_words(text: str) -> frozenset[str]:
    """In any order, alphabet and legal form. `Bank` is among those of `BANK OF IRELAND 4417`."""
    return frozenset(read_name(text).words)
