"""Which mentions of names are one person. In doubt they are two: a spare token harms less than a shared one."""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

from engine.language.personal_data.morphology import CYRILLIC, nominative
from kb.text import fold

_WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
_TITLE = re.compile(r"\b(?:(?P<man>mr)|(?P<woman>mrs|ms|miss)|(?P<doctor>dr|doctor|доктор\w*|врач\w*))\.? $", re.I)
_MOST_NAMESAKES = 50


class _Name(NamedTuple):
    words: tuple[str, ...]
    title: str | None


def group_people(text: str, mentions: list[tuple[int, int]]) -> dict[int, tuple[object, str]]:
    """For each mention's start: who it is, and that person's fullest name as typed."""
    names: dict[int, _Name] = {}
    spelling: dict[_Name, str] = {}
    for start, end in mentions:
        typed = text[start:end]
        title = _TITLE.search(text, max(0, start - 12), start)
        name = names[start] = _Name(_words(typed), title.lastgroup if title else None)
        if name not in spelling or _neatness(typed, name) > _neatness(spelling[name], name):
            spelling[name] = typed

    person: dict[_Name, _Name] = {}
    bearers: defaultdict[str, list[_Name]] = defaultdict(list)
    titles: dict[_Name, str | None] = {}
    for name in sorted(spelling, key=lambda name: (-sum(len(word) > 1 for word in name.words), -len(name.words))):
        namesakes = min((bearers[word] for word in name.words if len(word) > 1), key=len, default=[])
        fitting = [
            full
            for full in (namesakes if len(namesakes) <= _MOST_NAMESAKES else [])
            if _shortens(name, full) and _same_title(name, titles[full], full)
        ]
        if len(fitting) == 1:
            person[name] = fitting[0]
            titles[fitting[0]] = titles[fitting[0]] or name.title
        else:
            person[name], titles[name] = name, name.title
            for word in set(name.words):
                bearers[word].append(name)
    return {start: (person[name], spelling[person[name]]) for start, name in names.items()}


def _words(typed: str) -> tuple[str, ...]:
    words = _WORD.findall(unicodedata.normalize("NFC", typed))
    if CYRILLIC.search(typed):
        if len(words) == 2 and len(words[1]) == 2 and words[1].isupper() and not words[0].isupper():
            words = [words[0], *words[1]]  # "Кузнецов ПИ"
        words = nominative(words)
    return tuple(re.sub(r"['’]s$", "", fold(word)) for word in words) or (typed,)


def _neatness(typed: str, name: _Name) -> tuple[bool, bool]:
    return tuple(_WORD.findall(fold(typed))) == name.words, typed.istitle()


def _shortens(name: _Name, full: _Name) -> bool:
    """Is each word of the name one of the fuller name's words, or the initial of one?"""
    left = list(full.words)
    for word in sorted(name.words, key=len, reverse=True):
        match = next((other for other in left if other == word or (len(word) == 1 and other[0] == word)), None)
        if match is None:
            return False
        left.remove(match)
    return True


def _same_title(name: _Name, title: str | None, full: _Name) -> bool:
    """Mr Lee is not Mrs Lee, and Dr Lee is not taken for the patient Anna Lee."""
    if name.title == "doctor" and title is None:
        return len(name.words) > 1 or name.words == full.words
    return None in (name.title, title) or name.title == title
