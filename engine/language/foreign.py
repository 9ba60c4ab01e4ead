"""Tells a third language from English and Russian, however sloppily those are typed."""

import re
from functools import cache
from typing import Any

from kb.content.entry import LANGUAGES, NOT_PROSE

# In log odds. "r u open sat" is 10 likelier to be Dutch; four words of real German or Ukrainian are 25 or more.
CLEARLY = 14.0
CLEARLY_A_LETTER = 0.35  # a long English sentence full of Latin terms gathers odds slowly
_CODE = re.compile(r"(?<!\S)\S*(?:\d|\w[-/]\w)\S*|\b[A-Z]{2,4}\b")  # references and abbreviations are in no language


def is_foreign(sentence: str) -> bool:
    text = _CODE.sub(" ", NOT_PROSE.sub(" ", sentence)).lower()
    odds = dict(_identifier().rank(text))
    lead = max(odds.values()) - max(odds[language] for language in LANGUAGES)
    return bool(lead > max(CLEARLY, CLEARLY_A_LETTER * len(text)))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # slow to load

    return LanguageIdentifier.from_model_file(MODEL_FILE)
