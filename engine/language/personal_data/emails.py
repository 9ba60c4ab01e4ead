"""Email addresses, typed or spelt out: "j dot okoro at gmail dot com", "иванов собака мейл точка ру".

Presidio's own email recogniser downloads a list of domain suffixes.
"""

from collections.abc import Iterator

import regex

from engine.language.personal_data import lexicon
from engine.language.personal_data.morphology import CYRILLIC, is_known, name_parts
from engine.language.personal_data.tokens import Span

_DOT = r"(?:\.| \. | ?[\[(](?:dot|точка)[\])] ?| (?:dot|point|period|точка|тчк) )"
_SIGN = rf"(?:{_DOT}| (?:under ?score|hyphen|dash|(?:нижнее )?подч[её]ркивание|дефис|тире) )"
_PROVIDER = (
    r"(?:g ?mail|googlemail|hotmail|outlook|yahoo|icloud|aol|proton(?:mail)?|btinternet|gmx|yandex|rambler|mail(?=.ru)"
    r"|яндексе?|рамблере?|(?:дж?и?|ги?) ?м[еэа][йи]л|м[еэа][йи]л)\b"
)
_SUFFIX = r"(?:com|org|net|co|uk|ru|ком|ру)\b"
_AT = regex.compile(
    rf"(?: ?@ ?| ?[\[(](?:at|собач?ка)[\])] ?| (?:собач?ка|at sign"
    rf"|(?P<plain>at|эт|(?<=[a-z\d] )на(?= {_PROVIDER}))) )"
    rf"(?:(?P<provider>{_PROVIDER})(?:{_DOT}\p{{L}}{{2,10}}\b|[ ,]{_SUFFIX}){{0,3}}"
    rf"|(?:[\w-]{{1,30}} (?=[\w-]{{1,30}} (?:dot|точка) ))?"
    rf"[\w-]{{1,63}}(?:{_SIGN}[\w-]{{1,63}}){{0,4}}{_DOT}\p{{L}}{{2,24}}\b)"
    rf"|(?<=\w)@\p{{L}}[\w-]{{1,63}}(?:,{_SUFFIX})?",
    regex.I,
)
_BOX = regex.compile(rf"(?r)(?<![\w+%-])(?:\w[\w+%'-]{{0,63}}{_SIGN}){{0,8}}\w[\w.+%'-]{{0,63}}", regex.I)
_CUE = regex.compile(
    r"(?r)\b(?:e-?mail|mail|address|почт\w{1,2}|адрес|[еи]-?м[еэ]йл|мыло)(?: is| это)?[ :—-]{1,3}", regex.I
)
_AT_PROVIDER = regex.compile(
    rf"\b{_PROVIDER}(?: is|:) \K(?=[a-z.]{{1,31}}[\d_]|[a-z]{{2,20}}\.[a-z])[a-z][\w.]{{2,63}}(?<!\.)", regex.I
)
_LINKING = regex.compile(r"(?r),? (?:and )?(?:then|а? ?потом|дальше)", regex.I)
_MOST_WORDS = 6


def find_emails(text: str) -> Iterator[Span]:
    yield from (Span(start=match.start(), end=match.end(), kind="EMAIL") for match in _AT_PROVIDER.finditer(text))
    for at in _AT.finditer(text):
        floor = max(0, at.start() - 200)
        link = _LINKING.match(text, floor, at.start())
        box = _BOX.match(text, floor, link.start() if link else at.start())
        if not box:
            continue
        start = box.start() if at[0][0] == "@" else _spread(text, floor, box.start())
        whole = text[start : box.end()]
        if at["plain"] and not _is_mailbox(whole, bool(at["provider"] or _CUE.match(text, floor, start))):
            continue
        # "bob @anna.k" mentions somebody.
        if at["provider"] or not regex.match(r" @\w", at[0]) or regex.search(rf"(?i)\.{_SUFFIX}", at[0]):
            yield Span(start=start, end=at.end(), kind="EMAIL")


def _spread(text: str, floor: int, start: int) -> int:
    """A dictated mailbox has spaces in it: "john smith 85 at …"."""
    for _ in range(_MOST_WORDS):
        box = _BOX.match(text, floor, start - 1) if start > floor and text[start - 1] == " " else None
        if not box or not box[0][-1].isalnum():
            break
        numbered = text[start].isdigit() and box[0].lower() not in lexicon.FUNCTION_WORDS and len(box[0]) > 2
        if _CUE.match(text, floor, start) or not (numbered or _is_odd(box[0]) or _CUE.match(text, floor, box.start())):
            break
        start = box.start()
    return start


def _is_mailbox(words: str, likely: bool) -> bool:
    """ "I looked at amazon dot com" and "it is at example.org" name a site."""
    if words.split()[-1].lower() in lexicon.FUNCTION_WORDS:
        return False
    return likely or words.lower() in ("info", "admin", "office") or not words.isalpha() or _is_odd(words)


def _is_odd(word: str) -> bool:
    """No everyday word."""
    if not word.isalpha():
        return not regex.search(r"'|^\p{L}+-\p{L}+$", word)
    if CYRILLIC.search(word):
        return len(word) > 2 and (not is_known(word) or bool(name_parts(word)))
    return word.lower() not in ("a", "i") and (len(word) == 1 or lexicon.is_proper(word))
