"""The role of each word in a question: by its spelling, its dictionary form or its part of speech."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from engine.books.questions.spelling import Words
from engine.language.personal_data import lexicon as english
from engine.language.personal_data import morphology
from kb.text import fold

HARMLESS = ""
_ADVERBS = Words(
    "above abroad ahead away below beyond direct directly early extra fast inside locally mid outside overseas past"
    " through till towards upfront via annually daily monthly quarterly weekly yearly"
)
# A tense or a mood changes nothing in these.
_TIMELESS = {HARMLESS, "RUNWAY", "AFFORD", "CAN", "COMPARE", "WHY", "CATEGORY", "RECONCILE", "LIST", "ATTENTION"}


def page(name: str) -> Any:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return yaml.load((files(__package__) / f"{name}.yaml").read_text("utf-8"), loader)


def bounded(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?:(?!\w)|(?<= ))")


def is_russian(text: str) -> bool:
    return bool(morphology.CYRILLIC.search(text))


def is_everyday(word: str) -> bool:
    """A word of the language, and not only a name."""
    if is_russian(word):
        return morphology.is_known(word) and not morphology.name_part(morphology.readings(word)[0])
    return english.is_everyday(word)


def is_grammar(word: str) -> bool:
    """It says when, where or how, as "after" does. So it narrows a question, and is no piece of a name."""
    if is_russian(word):
        return morphology.is_known(word) and morphology.readings(word)[0].tag.POS in ("PREP", "CONJ", "ADVB", "NPRO")
    return word in english.FUNCTION_WORDS or word in _ADVERBS


class Lexicon:
    def __init__(self, words: dict[str, Any]) -> None:
        self.courtesy, self.calendar = bounded("|".join(words["courtesy"])), Words(words["calendar"])
        self.aside, self.pointing = re.compile(words["aside"]), bounded(words["pointing"])
        self.first, self.phrases = ([(bounded(a), b) for a, b in words[part]] for part in ("first", "phrases"))
        lines = {HARMLESS: words["harmless"], **words["roles"]}
        every = {word: role for role, line in lines.items() for word in line.split()}
        self._whole = {word: role for word, role in every.items() if not word.endswith("*")}
        self._starts = {word[:-1]: role for word, role in every.items() if word.endswith("*")}
        self._verbs = {role: re.compile(stems) for role, stems in words["verbs"].items()}
        self.office, self.levy = bounded(words["office"]), bounded(words["levy"])
        self._telling = Words([word for word, role in every.items() if role])

    def role(self, word: str) -> str | None:
        """None for a word that may narrow a question in a way that nobody here knows."""
        if word in self._whole:
            return self._whole[word]
        if len(word) < 3:  # a letter or two may stand for anything
            return None
        readings = morphology.readings(word) if is_russian(word) and morphology.is_known(word) else ()
        readings = tuple(each for each in readings if "Abbr" not in each.tag)
        forms = [fold(each.normal_form) for each in readings if not morphology.name_part(each)]
        for form in forms or [word.removesuffix("s") if len(word) > 3 else word]:
            if form in self._whole:
                return self._whole[form]
        if role := next((role for start, role in self._starts.items() if word.startswith(start)), None):
            return role
        role = next((role for role, stems in self._verbs.items() if stems.match(word)), None)
        if role and morphology.readings(word)[0].tag.POS in ("VERB", "INFN", "PRTS"):
            return role
        tag = readings[0].tag if readings and word not in ("ни", "даже") else None
        return HARMLESS if tag and (tag.POS in ("PRCL", "INTJ") or "Prnt" in tag) else None

    def roles(self, word: str) -> list[str] | None:
        """With what the form of a Russian verb adds: an order, the future, a debt, or another subject."""
        if (role := self.role(word)) is None:
            return None
        tag = morphology.readings(word)[0].tag if is_russian(word) and role not in _TIMELESS else None
        if tag and tag.POS == "INFN" and role in ("PAY", "REPAY"):
            return ["UNPAID", "PAY"]
        if tag and tag.POS == "VERB":
            if all(each.tag.mood == "impr" for each in morphology.readings(word) if each.tag.POS == "VERB"):
                return ["ORDER"]
            if all(each.tag.tense == "futr" for each in morphology.readings(word) if each.tag.POS == "VERB"):
                return ["FUTURE", role]
            if (
                role in ("PAY", "SEND", "ISSUE", "BUY", "GET", "SUPPLY")
                and tag.number == "sing"
                and tag.person != "1per"
            ):
                return ["ONE", role]
        return [role] if role else []

    def mended(self, word: str) -> str:
        """Only what is no word at all, and only towards one with a role, so that no name turns into filler."""
        mended = self._telling.respelt(word)
        return word if mended == word or is_everyday(word) else mended


@cache
def lexicon() -> Lexicon:
    return Lexicon(page("words"))
