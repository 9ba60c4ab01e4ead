"""Letters, lines and paragraphs of text."""

import re
from collections.abc import Callable


def plain_lines(text: str) -> str:
    """The same text whichever system saved it."""
    return re.sub("\r+\n|\r", "\n", text.lstrip("\ufeff"))


def paragraphs(text: str) -> list[str]:
    return [paragraph for block in re.split(r"\n\s*\n", plain_lines(text)) if (paragraph := block.strip())]


def one_line(text: str) -> str:
    return " ".join(text.split())


def fold(text: str, case: Callable[[str], str] = str.casefold) -> str:
    """In small letters, with е for ё. With `str.lower`, ß and ligatures stay as they are."""
    return case(text).replace("ё", "е")


def any_of(*patterns: str) -> re.Pattern[str]:
    """In any letter case."""
    return re.compile("|".join(patterns), re.IGNORECASE)
