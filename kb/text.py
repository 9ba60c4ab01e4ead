"""Files as text."""

import re
from pathlib import Path

from charset_normalizer import from_bytes

from kb.errors import KbError

MEGABYTE = 1_000_000


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise KbError("{file} does not exist. Check the name.", file=path.name) from None
    except OSError as error:
        raise KbError("{file} cannot be read: {cause}.", file=path.name, cause=error.strerror) from None
    if len(data) > limit:
        raise KbError("{file} is larger than {limit} MB. Split it.", file=path.name, limit=limit // MEGABYTE)
    return data


def decode(data: bytes, name: str) -> str:
    readings = from_bytes(data, threshold=100.0, cp_isolation=["utf_8", "utf_16", "cp1251", "cp1252"])
    # Valid UTF-8 is UTF-8, though its emoji or "£" may score better as Windows-1251.
    match = next((reading for reading in readings if "utf_8" in reading.could_be_from_charset), readings.best())
    if match is None or "\0" in str(match):
        raise KbError("{file} is not text. Save it as UTF-8.", file=name)
    return plain_lines(str(match))


def plain_lines(text: str) -> str:
    """The same text whichever system saved it."""
    return re.sub("\r+\n|\r", "\n", text.lstrip("\ufeff"))


def paragraphs(text: str) -> list[str]:
    return [paragraph for block in re.split(r"\n\s*\n", plain_lines(text)) if (paragraph := block.strip())]


def one_line(text: str) -> str:
    return " ".join(text.split())
