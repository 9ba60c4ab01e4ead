"""Lists of words and phrases as a policy's author writes them: any letter case, and `*` for any ending."""

import re
import unicodedata
from functools import lru_cache


def fold(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold().replace("ё", "е").replace("’", "'")
    return re.sub("[\u00ad\u200b-\u200f\u2060\ufeff]", "", text)


@lru_cache(256)
def _pattern(phrases: tuple[str, ...]) -> re.Pattern[str]:
    spelled = (r"\s+".join(re.escape(word).replace(r"\*", r"\w*") for word in fold(p).split()) for p in phrases)
    return re.compile(rf"(?<!\w)(?:{'|'.join(spelled)})(?!\w)")


def mentions(text: str, phrases: tuple[str, ...]) -> bool:
    return bool(phrases and _pattern(phrases).search(fold(text)))
