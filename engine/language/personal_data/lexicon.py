"""How English words are usually written, from spaCy's table of word frequencies, which keeps letter case."""

import gzip
import math
import re
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice
from string import ascii_lowercase

from kb.dates import english_months, weekdays

_ENTRIES = 500_000  # the table is sorted by frequency, and its second half is mostly noise
UNSEEN = -20.0

FUNCTION_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before but by can cannot could did do does
    for from had has have he hello her here hi him his how i if in instead into is it its just me my near next no not
    now of off on once only or our out per please she should since so soon still than thank thanks that the their them
    then there these they this those to today tomorrow too under until up us very was we were what when where which
    while who why with would yes yesterday yet you your regards dear ok okay pm cheers
    hey oh wow lol lmao omg gosh yea yeah pls plz thx im ive dont cant wont didnt doesnt isnt hes shes thats whats
    zdravstvuyte zdravstvuite privet eto menya zovut spasibo pozhaluysta pozhalujsta
    hiya heya dad daddy mum mummy mom mommy granny grandma grandpa grandad granddad tues weds thurs""".split()  # noqa: SIM905
).union(weekdays("en"))
MONTHS = frozenset(english_months())
PARTICLES = frozenset(
    """abd abu al bin bint binti da das de del della den der des di do dos du el ibn kyzy la le ogly oglu qizi
    ter thi ul van von""".split()  # noqa: SIM905
)


@cache
def _table() -> dict[str, float]:
    """Read line by line: parsing the whole file as JSON takes three times the time and memory."""
    source = files("spacy_lookups_data") / "data" / "en_lexeme_prob.json.gz"
    with source.open("rb") as packed, gzip.open(packed, "rt", encoding="utf-8") as lines:
        pairs = (line.rpartition('":') for line in islice(lines, 1, _ENTRIES))
        return {word[3:]: float(value[:-2]) for word, _, value in pairs}


def frequency(spelling: str) -> float:
    """Natural log of the share of running text with exactly this spelling."""
    return _table().get(spelling, UNSEEN)


def commonness(word: str) -> float:
    return max(frequency(word.lower()), frequency(word.capitalize()), frequency(word.upper()))


def capital_odds(word: str) -> float:
    """Log odds that the word is written with a capital: about 3 for "john", 0 for "bill", -3 for "will"."""
    return frequency(word.capitalize()) - frequency(word.lower())


def is_acronym(word: str) -> bool:
    return frequency(word.upper()) > max(frequency(word.lower()), frequency(word.capitalize()))


def is_everyday(word: str) -> bool:
    """Common in lower case, as no name is that is only a name."""
    return frequency(word.lower()) > -13.5 and not is_proper(word)


def is_rare(word: str) -> bool:
    return commonness(word) < -17.5


@lru_cache(maxsize=20_000)
def is_misspelling(word: str) -> bool:
    """Is this one slip away from an everyday word, two such words run together, or just noise ("noooo")?"""
    word = word.lower()
    if re.search(r"(.)\1\1|(h[ae])\2", word):
        return True
    if not 5 <= len(word) <= 20 or not word.isascii():
        return False
    cuts = [(word[:i], word[i:]) for i in range(len(word) + 1)]
    slips = [a + b[1:] for a, b in cuts] + [a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1]
    slips += [a + letter + b[skip:] for a, b in cuts for letter in ascii_lowercase for skip in (0, 1)]
    # Nearly any short name is one slip from some word, so the shorter it is, the commoner that word must be.
    floor = -9.0 - 2.5 * math.log2(len(word) - 4) if len(word) < 9 else -14.5
    return any(frequency(slip) > floor and capital_odds(slip) < -1 for slip in slips) or any(
        min(len(a), len(b)) > 2 and min(frequency(a), frequency(b)) > -10 for a, b in cuts
    )


def is_proper(word: str) -> bool:
    """Would a careful writer give this word a capital, judging by the word alone?"""
    if word.lower() in FUNCTION_WORDS:
        return False
    if is_rare(word):
        return capital_odds(word) > 0 or (capital_odds(word) > -1.5 and not is_misspelling(word))
    return capital_odds(word) > 0.25
