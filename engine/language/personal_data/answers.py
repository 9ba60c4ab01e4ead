"""Secrets made of plain words: a code word, a mother's maiden name, a first pet.

A question is named, and the words after it are its answer unless they only talk about it: "my code word is wrong".
"""

from collections.abc import Iterator

import regex

from engine.language.personal_data.lexicon import FUNCTION_WORDS
from engine.language.personal_data.morphology import CYRILLIC, is_known, name_part, readings
from engine.language.personal_data.tokens import Span

PASSWORD = r"password|passwd|pwd?|passphrase|парол[ьяем]{1,2}"
_MOTHER = r"(?:матери|мамы)"
_PET = r"(?:питомец|питомц\w{1,2}|(?:домашн\w+\s)?животн\w+|собак\w|кошк\w|кот\w?|пса|п[её]с)"
_QUESTIONS = (
    r"maiden(?:\s(?:sur)?name)?|(?:code|memorable|secret|security|safe)\s?(?:word|phrase|place|name|answer|information)"
    r"|(?:security|secret)\sq(?:uestion)?|mmn|first\s(?:pet|dog|cat|school|car|teacher)|(?:pet|dog|cat)['’]?s\sname"
    r"|(?:childhood|primary)\s(?:nickname|(?:best\s)?friend|pet|school)|(?:town|city|place)\sof\sbirth"
    r"|favou?rite\s(?:teacher|colou?r|food|film|movie|book|team|band|place)|street\si\sgrew\sup\son"
    r"|(?:кодов|секретн|контрольн|проверочн)\w{2,3}\s(?:слов|фраз|вопрос|ответ)\w{0,2}|слово-пароль|кодовое"
    rf"|девичь\w{{1,2}}(?:\sфамили\w{{1,2}})?|фамили\w\s{_MOTHER}|{_MOTHER}?\s?в\sдевичестве|кличк\w|перв\w{{2,3}}\s{_PET}"
    r"|любим\w{2,3}\s(?:блюдо|цвет|фильм|книга|учител\w+)"
)
# Words that still belong to the question, or lead from it to the answer.
_LEAD = (
    r"(?P<says>(?:(?:the|my)\s)?answer)|question|should|would|be|still|now|(?<=car\swas\s?)\s?an?|(?:['’]s\s)?name"
    r"|(?:of|for|on|to|i)(?:\s\w+){1,4}?(?=\s(?:is|was)\b|\s?:)|(?P<says>is|was|it['’]?s)"
    rf"|(?P<names>called|named)|it|(?:about\s)?(?:my\s)?(?:(?:mother|m[uo]m)['’]?s\s)?(?:{_QUESTIONS})"
    rf"|(?:про|о)\s(?:{_QUESTIONS})"
    rf"|{_MOTHER}|{_PET}|перв\w{{2,3}}|мо(?:й|я|[её]|ей|его)|у|меня|не[её]|ответ|был[ао]?|будет|так(?:ое|ой|ая)"
    r"|(?:от|для|по|к)\s(?:личн\w+\s)?\w+|(?P<names>звали|зовут)|(?P<says>это)"
)
_ASKED = regex.compile(
    rf"(?<!\p{{L}})(?:(?P<password>{PASSWORD})|{_QUESTIONS})(?!\p{{L}})"
    rf"(?:\s?\([^()\n]{{1,40}}\))?(?:(?:[^\S\n]|,\s(?=it|(?:the\s)?answer|ответ|это)|[?\"»]\s|\s?[:—–-]\s)?(?:{_LEAD})(?!\p{{L}})){{0,8}}+"
    r"(?:[^\S\n]?(?P<sign>[:=—–?]|-(?=\s))\s?|[^\S\n])(?P<quote>[\"«“'‘])?"
    r"(?=(?P<word>\w[\w'’-]{0,39}(?<!['’]))(?:(?:(?<=\bst)\.)?[^\S\n](?P<word>\w[\w'’-]{0,39}(?<!['’]))){0,3})",
    regex.I,
)
# What is said about a secret rather than being one.
_REMARK = regex.compile(
    r"wrong|right|(?:in)?correct|(?:in)?valid|fine|good|bad|weak|strong|long|short|same|different|old|new|blank|empty"
    r"|lost|gone|unknown|forgotten|forgot|stolen|broken|reset|set|sent|kept|known|shown|given|written|case|safe|secure"
    r"|private|secret|optional|mandatory|necessary|important|personal|unique|temporary|hard|easy|difficult|due|sick|ill"
    r"|never|always|already|often|sometimes|somehow|something|nothing|none|one|each|every|some|more|less|like|how|where"
    r"|whether|without|either|both|though|enough|anymore|help|change|issue|problem|error|ask|enter|put|last|back|later|online|first|use|go|let|\w+n['’]t"
    r"|(?:isn|wasn|doesn|don|won|can)t|i['’]\w+|it['’]?s|\d{1,2}"
    r"|(?:не)?(?:верн|правильн|нужн|обязательн)\w+|(?:стар|нов|друг|прежн|как|как\w+-|слаб|сложн|прост|временн|тако)\w{1,3}"
    r"|то|тот|же|\w+-(?:то|нибудь)|ошибка|проблема|вопрос|слово|банк\w?|карт\w|оператор\w?|пароль|логин|код",
    regex.I,
)
_INFLECTED = regex.compile(r"\w{2}(?:ed|ing|ly|[ai]ble|less|ive)$", regex.I)
_CLOSE = regex.compile(r"\s?(?:[,.;!)\"»”'’\n]|$)|\s(?:and|but|if|so|please|i|и|а|но|если)\b", regex.I)


def find_answers(text: str) -> Iterator[Span]:
    for asked in _ASKED.finditer(text):
        words, starts, ends = asked.captures("word"), asked.starts("word"), asked.ends("word")
        quoted = asked["quote"] and next((i for i, end in enumerate(ends, 1) if text[end : end + 1] in "\"»”'’"), 0)
        count = quoted or _answer_length(asked, words)
        if not count:
            continue
        closed = _CLOSE.match(text, ends[count - 1])
        if asked["password"] and not quoted and not (closed and _is_told(asked)):
            continue
        if asked["sign"] == "?" and not closed:
            continue
        # With nothing to show where the answer stops, only its first word is sure.
        yield Span(start=starts[0], end=ends[count - 1 if closed or count < 3 else 0], kind="SECRET")


def _is_told(asked: regex.Match[str]) -> bool:
    """Passwords are mostly talked about, so only "my password is …" and "мой пароль …" give one."""
    mine = regex.search(r"(?i)\b(?:my|мой)\s(?:\w+\s)?$", asked.string[max(0, asked.start() - 20) : asked.start()])
    return bool(mine) and asked["sign"] != "?"


def _answer_length(asked: regex.Match[str], words: list[str]) -> int:
    if CYRILLIC.search(asked[0]):
        fits = [_is_russian_answer(word) for word in words]
    else:
        named = bool(asked["names"] or regex.search(r"(?i)name|birth|pet", asked[0]))
        if not (asked["names"] or asked["says"] or asked["sign"] or words[0].istitle() or _is_brief(asked)):
            return 0  # "my first pet insurance claim"
        fits = [_is_english_answer(word, named) for word in words]
    return [*fits, False].index(False)


def _is_brief(asked: regex.Match[str]) -> bool:
    """In a list of details, "code word tulip, …" needs no verb."""
    ends = asked.ends("word")[: 2 if "word" in asked[0].lower() else 1]
    return any(_CLOSE.match(asked.string, end) for end in ends)


def _is_english_answer(word: str, named: bool) -> bool:
    if word.lower() in FUNCTION_WORDS or _REMARK.fullmatch(word):
        return False
    if word.istitle() or not _INFLECTED.search(word):
        return True
    return named and not regex.search(r"(?i)\w{3}[^em]ed$|^(?:us|miss|show)|lly$", word)


def _is_russian_answer(word: str) -> bool:
    """An answer names something, so it stands in the nominative, where talk about it has verbs and other cases."""
    if _REMARK.fullmatch(word) or word.lower() in FUNCTION_WORDS:
        return False
    found = readings(word)
    if not is_known(word):
        return word.istitle() or found[0].tag.POS not in ("VERB", "INFN") or any(map(name_part, found))
    if found[0].tag.POS in ("PREP", "CONJ", "PRCL", "NPRO", "INTJ", "ADVB", "PRED") or "Apro" in found[0].tag:
        return False
    return word.istitle() or any(r.tag.POS in ("NOUN", "ADJF") and r.tag.case == "nomn" for r in found)
