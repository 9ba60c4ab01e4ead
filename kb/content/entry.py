"""One approved answer, with the questions that it answers."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal, get_args

from kb.content.rates import Tool

Language = Literal["en", "ru"]
Intent = Literal["faq", "pricing", "payment", "medical_advice", "other"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
INTENTS: tuple[Intent, ...] = get_args(Intent)

# Tokens, blanks, addresses and links are written in Latin letters whatever the language.
NOT_PROSE = re.compile(r"\[[A-Z_]{1,40}_\d+\]|\{[^{}\s]{1,80}\}|(?<!\S)\S*(?:@|://|www\.)\S*")
_WORD = re.compile(r"[^\W\d_]+")
_CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)
# "No fee is charged" and "Нет комиссии" are statements; "No, ..." answers a question.
_YES_OR_NO = re.compile(r"""\W*(?:yes\b|(?:no|да|нет)[\s»”"]*(?:[,.!:;—–]|-\s|$))""", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    language: Language
    intent: Intent
    questions: tuple[str, ...]
    answer: str
    details: tuple[str, ...] = ()
    valid_from: date | None = None
    valid_until: date | None = None
    tool: Tool | None = None

    def valid_on(self, day: date) -> bool:
        """Both ends are included."""
        return (self.valid_from or date.min) <= day <= (self.valid_until or date.max)

    @property
    def opens_with_yes_or_no(self) -> bool:
        return bool(_YES_OR_NO.match(self.answer))


def language_of(text: str) -> Language:
    """Names are capitalised and keep their own script in either language, so they count for little."""
    russian = english = 0.0
    for word in _WORD.findall(NOT_PROSE.sub(" ", text)):
        weight = 1.0 if word.islower() else 0.25
        if _CYRILLIC.search(word):
            russian += weight
        else:
            english += weight
    # Russian borrows Latin words far more often than English borrows Cyrillic ones.
    return "ru" if russian and 3 * russian >= english else "en"
