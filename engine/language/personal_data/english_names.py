"""Names in the Latin alphabet: a tagger on text with its capitals restored, then cue words and repetition."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import regex

from engine.language.personal_data import lexicon
from engine.language.personal_data.lexicon import FUNCTION_WORDS, MONTHS, PARTICLES
from engine.language.personal_data.medicines import is_about_treatment, is_medicine, names_medicine
from engine.language.personal_data.name_words import Word, introduced, names
from engine.language.personal_data.tokens import Span
from models.tagger import Tagger

_WORD = regex.compile(r"(?<![\w@]|\w\.(?=\w{2,3}\b))(?:[oOdD]'(?=\p{Latin}{3}))?\p{Latin}++(?![\w@])")
_TITLES = frozenset(("mr", "mrs", "ms", "miss", "mx", "dr", "prof", "doctor", "nurse", "sir", "madam", "professor"))
_EVERYDAY_NAMES = frozenset(
    ("will", "may", "hope", "faith", "joy", "rose", "mark", "rob", "sue", "pat", "rich", "chase")
)
_NO_SIGNATURE = _TITLES | {"bye", "goodbye", "sorry", "xx", "xxx", "doc", "team", "mate", "guys", "anyway", "done"}
# After these, nearly any word is a name.
_NAMING = regex.compile(
    r"\b(?:(?:my|his|her|first|last|full|maiden|middle|\w+'s) (?:sur)?name(?: is| was|'s)|surname(?: is)?|name ?:"
    r"|(?:under|in) the name(?: of)?|name's"
    r"|(?:mr|mrs|mx|dr|prof)\.?|(?<!\d ?)ms\.|меня зовут|menya zovut)[ :]{1,2}$",
    regex.I,
)
_FAREWELL = r"regards|rgds|sincerely|faithfully|thanks|thank you|thanx|ta|cheers|best|wishes|yours"
# After these, a word is a name if it looks like one.
_HINTING = regex.compile(
    r"(?:\b(?:i am|i'm|im|this is|(?:hi|hello|hey|sorry),? it'?s|call me|calls me|named|name of|name is|names?|ask for"
    r"|dear|hi|hello|hey|attn|ms|miss"
    r"|doctor|nurse|patient|son|daughter|wife|husband|partner|mother|father|mum|mom|dad|brother|sister|friend|child"
    r"|grand(?:son|daughter|mother|father|ma|pa|ad)|nan|aunt|uncle|cousin|niece|nephew|carer|landlord"
    r"|(?:payee|recipient|beneficiary|(?:card|account )holder)(?: is| was)?"
    r"|colleague|(?:spoke|talked|speak|talk) (?:to|with)|behalf of|signed)[,:]? "
    rf"|\b(?:{_FAREWELL})[,.!]?\s+)$",
    regex.I,
)
# With no article before the title, even an everyday word is a surname: "with dr young".
_VISITED = regex.compile(r"\b(?:with|see|saw|ask) (?:dr|mr|mrs)\.? $", regex.I)
# Only a person is asked or says something, however medical the rest of the sentence is.
_ADDRESSED = regex.compile(r"\b(?:ask|asked|tell|told|thank|call|phone|email|contact|remind) $", regex.I)
_ACTS = regex.compile(r" (?:said|says|told|asked|wrote|called|rang|prescribed|referred|wants|thinks|and i)\b", regex.I)
# A person is paid or booked, but so is a shop, so here it takes two words that are no everyday ones.
_DEALING = regex.compile(r"\b(?:to|for|from|under|by|its|it's) $", regex.I)
_CLOSE = regex.compile(r" ?(?:[,.;!?\n(]|- |$|\d|(?:and|here|speaking|my|i)\b)", regex.I)
_SIGNING = regex.compile(rf"\b(?:{_FAREWELL})(?:[,.!] ?|[,.!]? ?\n+| - )$", regex.I)
_LAST = regex.compile(r"(?: x{1,3})?[ .!)]{0,3}(?:\n|$)", regex.I)
_SENTENCE_END = regex.compile(r"(?:[!?]|(?<=[\p{Ll}\d]{2})(?<!\b(?:Mrs|Prof))\.)\s+(?=\p{Lu})")
_SHORT = 200
_SURE, _POSSIBLE = 0.4, 0.03


class _Word(Word):
    person = place = 0.0  # the tagger's opinion


class EnglishNames:
    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger

    def load(self) -> None:
        self._tagger.load()
        lexicon.frequency("")

    def find(self, text: str) -> Iterator[Span]:
        words = [_Word(match) for match in _WORD.finditer(text)]
        if not words:
            return
        cased = _recase(text, words)
        # The tagger takes most of the time, and its opinion of everyday words is never used.
        if doubtful := [word.start for word in words if _needs_opinion(word)]:
            self._tag(_keep_sentences(cased, doubtful), words)
        for word in words:
            word.name = _is_name(text, word)
        for first, second in pairwise(words):
            # Drugs and misspelt symptoms come one at a time, so "a prescription for" may be followed by a full name.
            sure = all(word.proper and word.person > 0.9 and word.lower not in _TITLES for word in (first, second))
            sure = sure or _is_unfamiliar_name(text, first, second)
            if sure and first.touches(second) and not names_medicine(text, second.end):
                first.name = second.name = True
        _complete_introductions(words)
        _extend(text, words)
        # The tagger often knows a name in one sentence and not in the next.
        known = {word.lower for word in words if word.name and len(word.typed) > 2} - PARTICLES
        for word in words:
            word.name |= word.proper and word.lower in known and not names_medicine(text, word.end)
        yield from (Span(start=run[0].start, end=run[-1].end, kind="PERSON") for run in names(words))

    def _tag(self, cased: str, words: list[_Word]) -> None:
        # The tagger reads Cyrillic letter by letter, which is slow and tells it nothing.
        latin = regex.sub(r"[\p{Cyrillic}\p{So}]|(?<=[^\p{L}\s]{4})[^\p{L}\s]", " ", cased)
        # It also ignores line breaks, and would read a signature block as one long company name.
        latin = regex.sub(r"(?<=\w ?)\n", ",", latin)
        tagged = {word.start: word.probabilities for word in self._tagger.tag(latin)}
        for word in words:
            if found := tagged.get(word.start):
                word.person, word.place = found["PER"], found["LOC"]


def _recase(text: str, words: list[_Word]) -> str:
    """The text as a newspaper would print it, which is all that the tagger has ever read."""
    characters = list(text)
    previous: _Word | None = None
    for word in words:
        typed, before = word.typed, word.before
        opens = word.start == 0 or bool(regex.search(r"(?:[.!?] |\n)\W*$", before))
        follows_name = previous is not None and previous.proper and text[previous.end : word.start] in (" ", ". ", "-")
        if len(typed) == 1:
            word.proper = typed not in "aAiI" and not before.endswith("'") and typed.isupper()
        elif typed.islower() or typed.isupper():
            word.proper = lexicon.is_proper(typed) and not before.endswith("'")
            if follows_name or _HINTING.search(before):
                word.proper |= word.lower not in FUNCTION_WORDS and lexicon.capital_odds(typed) > -1
            word.proper |= bool(_NAMING.search(before)) and _could_be_name(word)
        else:
            word.proper = word.lower not in FUNCTION_WORDS and (not opens or lexicon.capital_odds(typed) > -1)
        if len(typed) > 1 and not (typed.islower() or typed.isupper()):
            shown = typed
        elif len(typed) > 1 and lexicon.is_acronym(typed) and not lexicon.is_rare(typed):
            shown, word.proper = typed.upper(), False
        else:
            capital = word.proper or opens or word.lower == "i" or word.lower in _TITLES - {"miss", "doctor", "nurse"}
            capital |= len(typed) == 1 and (typed.isupper() or follows_name)
            shown = typed.title() if capital else word.lower
        if len(shown) == len(typed):
            characters[word.start : word.end] = shown
        previous = word
    return "".join(characters)


def _needs_opinion(word: _Word) -> bool:
    if word.lower in FUNCTION_WORDS or len(word.typed) == 1:
        return False
    return word.proper or lexicon.capital_odds(word.typed) > -1.5


def _keep_sentences(text: str, positions: list[int]) -> str:
    """Blank out the sentences that hold none of the sorted positions. A short text is all context, and cheap."""
    if len(text) <= _SHORT:
        return text
    cuts = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return "".join(
        text[start:end] if bisect_left(positions, start) < bisect_left(positions, end) else " " * (end - start)
        for start, end in pairwise(cuts)
    )


def _could_be_name(word: _Word) -> bool:
    """Hope and Will could; "misspelled" and "wrong" could not."""
    if word.lower in _EVERYDAY_NAMES:
        return True
    if word.lower in FUNCTION_WORDS:
        return False
    return word.typed.istitle() or lexicon.capital_odds(word.typed) > -1.6


def _is_name(text: str, word: _Word) -> bool:
    if _is_signature(text, word):
        return True
    if text[word.end : word.end + 2].lower() == "'t":
        return False
    if word.lower in FUNCTION_WORDS or word.lower in _TITLES or len(word.typed) == 1:
        return False
    if _NAMING.search(word.before) and _could_be_name(word):
        return True
    if word.lower in _EVERYDAY_NAMES and _HINTING.search(word.before) and _CLOSE.match(text, word.end):
        return True
    if _VISITED.search(word.before) and lexicon.capital_odds(word.typed) > -3.5:
        return True
    if names_medicine(text, word.end) and not _HINTING.search(word.before):
        return False
    if lexicon.capital_odds(word.typed) < 1.5 and is_medicine(text, word.start, word.end):
        return False
    unfamiliar = lexicon.capital_odds(word.typed) < 1.5 and not _HINTING.search(word.before)
    unfamiliar &= not (_ADDRESSED.search(word.before) or _ACTS.match(text, word.end))
    if unfamiliar and is_about_treatment(text, word.start) and not _has_own_line(text, word):
        return False
    if word.person > _SURE:
        return word.proper or lexicon.capital_odds(word.typed) > (-1.5 if word.person > 0.9 else -0.7)
    if not word.proper or word.lower in MONTHS:
        return False
    if word.person > _POSSIBLE / 3 and _has_own_line(text, word):
        return True
    if _HINTING.search(word.before) and (word.person > _POSSIBLE or lexicon.commonness(word.typed) < -14.5):
        return lexicon.is_proper(word.typed)
    return word.person > 3 * _POSSIBLE and lexicon.is_proper(word.typed)


def _is_signature(text: str, word: _Word) -> bool:
    """The one word after a farewell, even an everyday one: "cheers, rose"."""
    if not (_LAST.match(text, word.end) and _SIGNING.search(word.before)):
        return False
    return len(word.typed) > 1 and word.lower not in _NO_SIGNATURE and _could_be_name(word)


def _is_unfamiliar_name(text: str, first: _Word, second: _Word) -> bool:
    """The tagger knows few names from outside Europe, and takes them for companies or for nothing."""
    return (
        all(w.proper and lexicon.commonness(w.typed) < -14.5 for w in (first, second))
        and any(w.place < 0.5 or lexicon.is_rare(w.typed) for w in (first, second))
        and all(lexicon.is_proper(w.typed) and not is_medicine(text, w.start, w.end) for w in (first, second))
        and bool(_DEALING.search(first.before))
        and not is_about_treatment(text, first.start)
    )


def _complete_introductions(words: list[_Word]) -> None:
    for slot in introduced(words, _CLOSE, _NAMING, _HINTING):
        naming = bool(_NAMING.search(slot[0].before))
        fits = (word.name or _fits_in_name(word, word is slot[0], naming) for word in slot)
        if any(word.name for word in slot) and all(fits):
            for word in slot:
                word.name = True


def _fits_in_name(word: _Word, opens: bool, naming: bool) -> bool:
    if word.lower in _TITLES:
        return False
    if opens and naming:  # "my name is do van minh", but not "my name is not john"
        return word.lower in PARTICLES or lexicon.capital_odds(word.typed) > (1 if word.lower in FUNCTION_WORDS else -3)
    if opens and word.lower not in FUNCTION_WORDS:  # a virtue, but not "i am calling john"
        return (
            lexicon.commonness(word.typed) < -11
            and lexicon.capital_odds(word.typed) > -3
            and not word.typed.endswith("ed")
        )
    return word.lower in PARTICLES or _could_be_name(word)


def _has_own_line(text: str, word: _Word) -> bool:
    """A line of two or three proper names and nothing else is a signature or a letterhead."""
    line = regex.match(
        r"(?:^|\n)\W{0,5}(?P<word>\p{L}+)(?:\.? (?P<word>\p{L}+)){1,3} ?(?:\n|$)",
        text,
        pos=max(0, text.rfind("\n", max(0, word.start - 60), word.start)),
    )
    return bool(
        line and line.end() >= word.end and all(len(w) == 1 or lexicon.is_proper(w) for w in line.captures("word"))
    )


def _extend(text: str, words: list[_Word]) -> None:
    """Half a name is still a name: take in the initials, particles and surnames that touch one."""
    for order in (words, words[::-1]):
        for index, (known, word) in enumerate(pairwise(order), 2):
            if not known.name or word.name or not known.touches(word) or word.lower in _TITLES:
                continue
            beyond = order[index] if index < len(order) and word.touches(order[index]) else None
            continues = beyond is not None and (beyond.name or beyond.proper or beyond.lower in PARTICLES)
            if len(word.typed) == 1:
                dotted = text[word.end : word.end + 1] == "."
                word.name = word.proper or (dotted and text[word.start - 1 : word.start] != "'")
                word.name |= beyond is not None and beyond.name and word.typed not in "aiI"
            elif word.lower in PARTICLES:
                word.name = (continues and order is words) or not lexicon.is_everyday(word.typed)
            elif word.proper and word.lower not in MONTHS and not is_medicine(text, word.start, word.end):
                word.name = lexicon.is_proper(word.typed) or word.person > _POSSIBLE
            elif _is_syllable(text, word) and not is_medicine(text, word.start, word.end):
                word.name = not _HINTING.search(word.typed + " ")


def _is_syllable(text: str, word: _Word) -> bool:
    """Many Asian names are made of short words that English knows only as abbreviations or slips: "anh", "seo"."""
    if word.lower in FUNCTION_WORDS or word.lower in MONTHS or "'" in text[max(0, word.start - 1) : word.end + 1]:
        return False
    return len(word.typed) < 5 and not lexicon.is_everyday(word.typed) and lexicon.capital_odds(word.typed) > -1
