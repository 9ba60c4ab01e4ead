"""The customers, vendors and other payees that a question names. Only the books' own names are looked for."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from engine.books.questions.lexicon import is_everyday, is_grammar, is_russian, lexicon
from engine.books.questions.spans import is_calendar
from engine.books.questions.spelling import sound, stem
from engine.language.personal_data.morphology import lemmas
from kb.text import fold

PARTY = "PARTY"
WORD = re.compile(r"\w+")
_FORMS = re.compile("ltd|limited|llc|llp|inc|co|corp|plc|gmbh|ag|bv|ооо|оао|зао|пао|ао|ип|ooo")
_JOINING = ("the", "and", "и")
_LONGEST = 8  # words of a name that are compared
# Where only a name can stand, whatever else its word may mean.
_SUBJECT = re.compile(r"(?:^|\b(?:does|did|has|have) )@ (?:(?:still|ever|last|already|actually) )?(?:owes?|pay|paid)\b")
_OBJECT = re.compile(r"\b(?:owe|pay|paid|invoiced?|bill(?:ed)?)(?: to)? @(?:\W*$| (?:in|for|this|last|since|any\w+)\b)")
_BESIDE = re.compile(
    r"\b(?:to|from|with|pay|paid|owe|does|did|has|about|only|except|excluding|and|invoiced?|bill|vs) @"
)
_VAGUE = re.compile(r"\b(?:ato|cra|irs|government|бюджет|государств|казну|налоговая$)")
_PAID = re.compile(r"\b(?:pay|paid|paying|payments?)(?: to)? @|(?:плат|отда|перечисл)\w+ @|@ \w*(?:плат|отда|перечисл)")
_A_THING = re.compile(r"\b(?:на|за|в|по) @")
_PREPOSITION = re.compile(r"\b(?:от|у|по|с|со|о|для|перед|на|в|за|без|кроме) (?:\w{2,3} )?@")
_A_BANK = re.compile(
    r"account|balance|счет|остат|\b(?:in|into|out of|(?:pay|paid|spen[dt]).* from|в|на|со?|из|через) (?:the )?@"
)


def plain(text: str) -> str:
    """Lower case, with no possessives, apostrophes or quotes."""
    text = re.sub(r"['’`]s\b", "", fold(text))
    return " ".join(re.sub(r"""['’`"«»“”„]""", "", text).split())


def words_of(name: str) -> tuple[str, ...]:
    """Those that tell one name from another."""
    return tuple(word for word in WORD.findall(plain(name)) if not (is_legal_form(word) or word in _JOINING))


def is_legal_form(word: str) -> bool:
    return bool(_FORMS.fullmatch(word))


def is_office(name: str) -> bool:
    """Whether it is the tax office's. A firm may be named with one of the vaguer words for that."""
    words = lexicon()
    if not (found := words.office.search(plain(name))):
        return False
    rest = words.levy.sub("", plain(name).replace(found[0], ""))
    return not (_VAGUE.search(found[0]) and re.search(r"[^\W\d]", rest))


def is_alike(said: str, word: str) -> bool:
    """The same word, in any case or number."""
    if said[:2] != word[:2]:
        return False
    return stem(said) == stem(word) or (is_russian(said) and not lemmas(said).isdisjoint(lemmas(word)))


@dataclass(frozen=True)
class Payee:
    said: str
    names: tuple[str, ...]  # all that the words fit
    is_dative: bool = False  # Russian for "to them"


class Names:
    """`meaning` says what else a word may stand for: a `topic`, a `bank` account, another `account`, or nothing."""

    def __init__(
        self, parties: Iterable[str], loose: Collection[str], capitals: Collection[str], meaning: Callable[[str], str]
    ) -> None:
        self._names = {name: words for name in parties if not "".join(words := words_of(name)[:_LONGEST]).isdecimal()}
        self._loose, self._capitals, self._meaning = loose, capitals, meaning
        self.found: list[Payee] = []

    def take(self, text: str) -> str:
        """Goes before periods and sums are read, since a name may hold a month or a number."""
        tokens = [each for each in WORD.finditer(text) if not (is_legal_form(each[0]) or each[0] in _JOINING)]
        runs: dict[tuple[int, int], dict[str, int]] = {}  # by their start and size: each name, and the place in it
        starts = {each[0][:2] for each in tokens}
        for name, words in self._names.items():
            for place in (place for place, word in enumerate(words) if word[:2] in starts):
                for start in range(len(tokens)):
                    for size, (token, word) in enumerate(zip(tokens[start:], words[place:], strict=False), 1):
                        if not is_alike(token[0], word):
                            break
                        runs.setdefault((start, size), {}).setdefault(name, place)
        for (start, size), places in sorted(runs.items(), key=lambda each: (-each[0][1], each[0][0])):
            first, last = tokens[start].start(), tokens[start + size - 1].end()
            said, around = tuple(each[0] for each in tokens[start : start + size]), f"{text[:first]}@{text[last:]}"
            if names := [name for name, place in places.items() if self._is_meant(name, place, said, around)]:
                names = [name for name in names if len(self._names[name]) == size] or names
                names = [name for name in names if plain(name) in text] or names
                names = [name for name in names if self._names[name] == said] or names
                names = [name for name in names if name not in self._loose] or names
                is_bent = not set(said) <= set(self._names[names[0]])
                return self.take(text[:first] + self._mark(said, names, is_bent, around) + text[last:])
        return text

    def take_foreign(self, word: str, around: str) -> str:
        """A name that is written in the other alphabet, by its first word. Nothing if there is none."""
        if is_everyday(word) and word not in self._capitals:
            return ""
        sounds = {each for each in (sound(word), sound(stem(word))) if len(each) > 2 or word in self._capitals}
        names = [
            name
            for name, words in self._names.items()
            if words and is_russian(words[0]) != is_russian(word) and abs(len(words[0]) - len(word)) <= 3
            if sounds & {sound(words[0]), sound("".join(words))} - {""}
        ]
        return self._mark((word,), names, word.endswith(("у", "ю")), around) if names else ""

    def goes_on(self, word: str) -> bool:
        """Whether it sounds like a later word of the name that was last found."""
        later = (each for name in self.found[-1].names for each in self._names[name][1:])
        return any(sound(each) in (sound(word), sound(stem(word))) for each in later)

    def _mark(self, said: tuple[str, ...], names: list[str], is_bent: bool, around: str) -> str:
        is_dative = is_bent and said[-1].endswith(("у", "ю", "е", "ой", "ам", "ям")) and not _PREPOSITION.search(around)
        self.found.append(Payee(" ".join(said), tuple(names), is_dative))
        return f"{PARTY}{len(self.found) - 1}"

    def _is_meant(self, name: str, place: int, said: tuple[str, ...], around: str) -> bool:
        is_whole, roles = len(said) == len(self._names[name]), [lexicon().role(word) for word in said]
        is_capital = said[0] in self._capitals and (is_russian(said[0]) or not is_calendar(said[0]))
        before, after = (WORD.findall(part) for part in around.split("@", 1))
        if (is_whole and is_office(name)) or (not place and any(map(is_legal_form, before[-1:] + after[:1]))):
            return True
        common = [
            role is not None or is_calendar(word) or is_grammar(word) for word, role in zip(said, roles, strict=True)
        ]
        meanings = [self._meaning(word) for word in said]
        if all(meant == "bank" for meant in meanings) and _A_BANK.search(around):
            return False
        is_proper = not (is_everyday(said[0]) or common[0] or meanings[0] == "topic" or lexicon().levy.match(said[0]))
        if is_whole and is_proper and _PAID.search(around):  # a lender or a bank, though an account has its name too
            return True
        if name in self._loose and all(is_common or meant for is_common, meant in zip(common, meanings, strict=True)):
            return False
        if is_whole and len(said) > 1:
            return is_capital or not all(common) or bool(_SUBJECT.search(around) or _OBJECT.search(around))
        if all(common):
            if place or {"WE", "US", "WHO", "THEM"} & {*roles}:
                return False
            in_place = _SUBJECT.search(around) or _OBJECT.search(around)
            return bool(in_place and (is_whole or is_calendar(said[0]))) or (
                is_capital and (is_whole or len(said) > 1 or bool(in_place))
            )
        own = [(word, meant) for word, meant, is_common in zip(said, meanings, common, strict=True) if not is_common]
        if all(meant == "bank" for _, meant in own) and _A_BANK.search(around):
            return False
        if all(meant == "topic" for _, meant in own):
            return is_capital and not place and (is_whole or len(said) > 1 or bool(_OBJECT.search(around)))
        is_a_kind = not is_whole and lexicon().role("".join(after[:1])) in ("CUSTOMER", "VENDOR")  # "british suppliers"
        is_a_place = before[-1:] in (["на"], ["в"]) and len(said) == 1 and not is_capital and is_everyday(said[0])
        if (common[0] and place) or is_a_kind or is_a_place:
            return False
        if is_capital or len(said) > 1 or (is_whole and name not in self._loose and not own[0][1]):
            return not (own[0][1] and place)
        if len(said[0]) < 3:
            return False
        if not is_everyday(said[0]):
            return True
        beside = (
            not _A_THING.search(around) if is_russian(said[0]) else _BESIDE.search(around) or _SUBJECT.search(around)
        )
        return bool(beside) and not place and (is_whole or not own[0][1])
