"""A day as it is typed in a page of the knowledge base."""

import re
from datetime import date

from kb.dates import one_day, readings

_DIGITS = r"\d{4}([./-]) ?\d\d?\2 ?\d\d?|\d\d?([./-]) ?\d\d?\3 ?(?:\d\d){1,2}"
_NUMERIC = re.compile(rf"({_DIGITS})(?:[ T]\d\d?:\d\d.*| ?г\.?)?")
_WORDED = re.compile(r"(?:\d\d? [^\W\d]+|[^\W\d]+ \d\d?) \d{4}|\d\d? [^\W\d]{3} \d\d")


def parse_day(text: str) -> date:
    """Only in plain spellings, since "14-15 March" would be read as a day of 2015. "31.12.99" is a far end: 2099."""
    if numeric := _NUMERIC.fullmatch(text := text.strip()):
        return one_day(text, readings(numeric[1], since=2000))
    worded = re.sub(r"[\s,.-]+", " ", text).strip()
    return one_day(text, readings(worded, since=1969) if _WORDED.fullmatch(worded) else (None, None))
