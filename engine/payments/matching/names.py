"""Company and personal names as banks mangle them: other case, word order, legal form, alphabet or length."""

import re
import unicodedata
from typing import NamedTuple

_LATIN = "a b v g d e zh z i y k l m n o p r s t u f kh ts ch sh shch _ y _ e yu ya e i i e g".replace("_", "").split(
    " "
)
_LETTERS = str.maketrans(
    dict(zip("абвгдежзийклмнопрстуфхцчшщъыьэюяёіїєґ", _LATIN, strict=True))
    | {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", ".": " ", "'": "", "’": ""}
)
_FORMS = {
    "limited": "obshchestvo s ogranichennoy otvetstvennostyu|limited liability company|ltd|limited|llc|ooo|too",
    "stock": "(?:(?:publichnoe|zakrytoe|otkrytoe) )?aktsionernoe obshchestvo|ao|pao|zao|oao|jsc|pjsc|cjsc|ojsc|plc",
    "corporation": "inc|incorporated|corp|corporation",
    "trader": "individualnyy predprinimatel|ip",
    "gmbh": "gesellschaft mit beschrankter haftung|gmbh|mbh",
    **{form: form for form in ("ag", "kg", "ug", "llp", "bv", "nv", "sa", "sarl", "sas", "srl", "spa", "oy", "ab")},
}
_FORM = re.compile(r"\b(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _FORMS.items()) + r")\b")
_FILLERS = frozenset({"the", "and", "und", "co", "company", "mr", "mrs", "ms", "dr", "herr", "frau"})
_DOTTED = re.compile(r"\b(?:l\.l\.[cp]|s\.a|b\.v|n\.v|a\.g|p\.l\.c|s\.r\.l|s\.p\.a|о\.о\.о)\b")
# What the usual schemes of transliteration, and German without umlauts, disagree on.
_SOUNDS = (
    ("shch|sch", "sh"), ("kh", "h"), ("x", "ks"), ("t[sz]", "c"), ("w", "v"), ("ph", "f"), ("[yj]", "i"),
    ("i[oe]", "e"), ("([aou])e", r"\1"), (r"([a-z])\1+", r"\1"),
)  # fmt: skip
_SOUND_RULES = [(re.compile(written), heard) for written, heard in _SOUNDS]
ALIKE = 88  # of 100, by edit distance
CUT_AT = 16  # a name of so many letters may be the start of a longer one that the bank cut


class Name(NamedTuple):
    spelling: str  # the words in alphabetical order
    sound: str
    words: tuple[str, ...]  # as they sound, in the order written
    form: str


def latin(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold().translate(_LETTERS)
    return "".join(each for each in unicodedata.normalize("NFD", folded) if not unicodedata.combining(each))


def read_name(text: str) -> Name:
    undotted = _DOTTED.sub(lambda found: found[0].replace(".", ""), text.casefold())
    plain = " ".join(re.findall(r"[^\W_]+", latin(undotted)))
    form = _FORM.search(plain)
    written = [word for word in _FORM.sub(" ", plain).split() if word not in _FILLERS] or plain.split()
    heard = " ".join(written)
    for pattern, replacement in _SOUND_RULES:
        heard = pattern.sub(replacement, heard)
    words = tuple(heard.split())
    return Name(" ".join(sorted(written)), " ".join(sorted(words)), words, (form and form.lastgroup) or "")


def alike(payer: Name, party: Name) -> bool:
    """Enough to propose, and never enough to tell two customers apart."""
    from rapidfuzz.fuzz import ratio

    short, long = sorted((payer.words, party.words), key=len)
    joined, whole = "".join(payer.words), "".join(party.words)
    return (
        max(ratio(payer.sound, party.sound), ratio(joined, whole)) >= ALIKE
        or (len(joined) >= CUT_AT and whole.startswith(joined))
        or (len(party.words) > 1 and whole in payer.words)  # a card's `PAYPAL *PIXELSOFT`
        or (len("".join(short)) > 3 and set(short) <= set(long))
        or _initials(payer.words, party.words)
        or _initials(party.words, payer.words)
    )


def is_cut(payer: str, party: str) -> bool:
    """`REDWOOD ESTATES LT`: the bank left off nothing but a part of the legal form."""
    start, whole = (" ".join(latin(each).split()) for each in (payer, party))
    return (
        len(start) >= CUT_AT and whole.startswith(start) and set(read_name(party).words) <= set(read_name(payer).words)
    )


def _initials(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """`Sidorov P. I.` for `Pyotr Ilyich Sidorov`."""
    spelt = {word for word in short if len(word) > 1}
    letters = {word for word in short if len(word) == 1}
    return bool(spelt and letters) and spelt <= set(full) and letters <= {word[0] for word in set(full) - spelt}
