"""Sets of words, and the one that a misspelt or inflected word stands for."""

import re

TYPO_FROM = 5  # letters: in a shorter word, any slip too often makes another word
WRONG_LETTER_FROM = 7
_ENDING = re.compile(
    "(?<=[а-я]{3})(?:ого|его|ому|ему|ами|ями|[ыи]м?[йехи]|[ыи]м|[ое][ймв]|[ая][яхм]|ую|ое|[аеиоуыьюя])$"
)
_LATIN = str.maketrans(
    dict(zip("абвгдезийклмнопрстуфхыэюя", "abvgdeziiklmnoprstufhieua", strict=True))
    | {"ж": "j", "ц": "ts", "ч": "ch", "ш": "sh", "щ": "sh", "ь": "", "ъ": ""}
)
_SOUNDS = (
    ("ph", "f"),
    ("d?zh|dj", "j"),
    ("t?ch|sh", "6"),
    ("gh|h", ""),
    ("[cq]", "k"),
    ("x", "ks"),
    ("(?<=[aeo])w(?![aeiou])", ""),
    ("w", "v"),
    ("z", "s"),
    ("[aeiouy]", ""),
    (r"(.)\1", r"\1"),
)


def stem(word: str) -> str:
    # Russian drops the last vowel of some words in other cases: ветер, ветра.
    return re.sub("(?<=[а-я]{3})[ео](?=[крцл]$)|(?<=[a-z]{3})s$", "", _ENDING.sub("", word))


def sound(word: str) -> str:
    """Its consonants in Latin letters, which a name keeps when it is written in the other alphabet."""
    word = re.sub("c(?=[eiy])", "s", word).translate(_LATIN)
    for letters, plain in _SOUNDS:
        word = re.sub(letters, plain, word)
    return word


class Words:
    """A star at a word's end stands for any ending."""

    def __init__(self, *lines: str | list[str]) -> None:
        words = " ".join(line if isinstance(line, str) else " ".join(line) for line in lines).split()
        self._whole = frozenset(word for word in words if not word.endswith("*"))
        self._starts = tuple(word[:-1] for word in words if word.endswith("*"))

    def __contains__(self, word: str) -> bool:
        return word in self._whole or word.startswith(self._starts)

    def respelt(self, word: str) -> str:
        if word in self or len(word) < TYPO_FROM:
            return word
        for each in sorted(self._whole):
            if len(each) >= TYPO_FROM and _is_slip(word, each, len(word)):
                return each
        for start in self._starts:
            for size in range(len(start) - 1, len(start) + 2):
                if size >= TYPO_FROM and word[:size][-1] == start[-1] and _is_slip(word[:size], start, len(word)):
                    return start + word[size:]
        return word


def _is_slip(typed: str, meant: str, length: int) -> bool:
    """One letter, and not the first, is missing, extra, swapped with the next or, in a long word, wrong."""
    if typed[0] != meant[0]:
        return False
    while typed and typed[:1] == meant[:1]:
        typed, meant = typed[1:], meant[1:]
    swapped = typed[:2] == meant[:2][::-1] and typed[2:] == meant[2:]
    wrong = length >= WRONG_LETTER_FROM and typed[1:] == meant[1:]
    return typed[1:] == meant or typed == meant[1:] or swapped or wrong
