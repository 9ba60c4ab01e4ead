"""Bytes into text."""

from collections.abc import Collection
from functools import partial
from itertools import islice
from pathlib import Path

from engine.base import InputError
from kb.text import plain_lines

MEGABYTE = 1_000_000
# KOI8-R is never guessed for a file: Windows-1251 in capitals, as banks write it, would be taken for it.
GUESSED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp1252", "cp866")
ENCODINGS = ("UTF-8", "UTF-16", "Windows-1251", "Windows-1252", "Windows-1250", "KOI8-R", "CP866", "CP850", "CP852")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = b"".join(islice(iter(partial(file.read, MEGABYTE), b""), limit // MEGABYTE + 1))
    except FileNotFoundError:
        raise InputError("{file} does not exist. Check the name.", file=path.name) from None
    except OSError as error:
        raise InputError("{file} cannot be read: {cause}.", file=path.name, cause=error.strerror) from None
    check_length(data, path.name, limit)
    return data


def check_length(data: bytes, name: str, limit: int) -> None:
    if len(data) > limit:
        raise InputError("{file} is larger than {limit} MB. Split it.", file=name, limit=limit // MEGABYTE)


def decode(data: bytes, name: str, encoding: str = "", among: Collection[str] = GUESSED) -> str:
    """`encoding` is the person's choice or the file's own word. With none, the likeliest of `among` is taken."""
    import chardet  # slow to import

    found = encoding or chardet.detect(data, include_encodings=among, max_bytes=len(data) or 1)["encoding"]
    try:
        text = data.decode(found) if found else "\0"
    except (LookupError, ValueError):
        raise InputError(
            "{file} is not text in the encoding {encoding}. Choose another, or save it as UTF-8.",
            file=name,
            encoding=found,
        ) from None
    if "\0" in text:
        raise InputError("{file} is not text. Save it as UTF-8.", file=name)
    return plain_lines(text)
