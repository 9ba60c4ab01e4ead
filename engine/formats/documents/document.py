"""What is read from a document."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from engine.base import InputError

MAX_CHARACTERS = 300_000
NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff]")
TICKED = "☒"

# What a reader forgave, guessed or passed over.
Remark = Literal["cut_short", "headers", "base64", "encoding", "hidden_text", "signature"]


@dataclass(frozen=True)
class Document:
    text: str = ""
    unread: tuple[str, ...] = ()  # names of the pictures, pages and files in it that gave no text
    notes: tuple[Remark, ...] = ()


def expect_short(size: int, name: str, limit: int = MAX_CHARACTERS) -> None:
    if size > limit:
        raise InputError("{file} is too long for a message. Paste only the part to answer.", file=name)


def expect_shallow(depth: int, name: str, limit: int) -> None:
    if depth > limit:
        raise InputError(
            "{file} has more than {limit} parts inside one another. Open it and paste its text.", file=name, limit=limit
        )


def damaged(name: str) -> InputError:
    return InputError(
        "{file} is damaged, unfinished or protected by a password. Open it and paste its text.", file=name
    )


@contextmanager
def damage_named(name: str) -> Iterator[None]:
    """On a broken file the libraries raise anything at all, and their words may quote it."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception:
        raise damaged(name) from None
