"""Lists of words and phrases as a policy's author writes them: any letter case, and `*` for any ending."""

import re
import unicodedata
from functools import lru_cache

import kb.text

GAP = r"[\s\u2010-\u2013-]+"  # people write "risk-free" and "risk free" alike


def fold(text: str) -> str:
    text = kb.text.fold(unicodedata.normalize("NFKC", text)).replace("’", "'")
    return re.sub("[\u00ad\u200b-\u200f\u2060\ufeff]", "", text)


@lru_cache(256)
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    words = (filter(None, re.split(GAP, fold(phrase))) for phrase in phrases)
    spelled = (GAP.join(re.escape(word).replace(r"\*", r"\w*") for word in phrase) for phrase in words)
    return re.compile(rf"(?<!\w)(?:{'|'.join(spelled)})(?!\w)")


def mentions(text: str, phrases: tuple[str, ...]) -> bool:
    return bool(phrases and _pattern(phrases).search(fold(text)))
