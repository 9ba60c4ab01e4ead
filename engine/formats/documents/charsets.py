"""Text whose charset a mail or a page states, which it may do wrongly."""

import codecs
import re
from contextlib import suppress

import webencodings

from engine.base import InputError
from engine.formats.documents.document import MAX_CHARACTERS, NOT_TEXT, Document, Remark, expect_short
from engine.formats.text import GUESSED, decode
from kb.text import plain_lines

MAX_TEXT = 4 * MAX_CHARACTERS  # bytes
AMONG = (*GUESSED, "koi8-r")
_MARKED = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SAYS_NOTHING = {"", "us-ascii", "ascii", "ansi_x3.4-1968", "x-user-defined"}
_MAIL_ONLY = re.compile(r"cp\d+|utf-7|iso2022_kr|mac-\w+")  # which the browsers' table leaves out
# Russian in a Latin charset, and KOI8-R and Windows-1251 in each other's.
_GARBLED = re.compile(r"[À-ÿ]{5}|\b[а-я][А-Я]{4}")


def text_in(data: bytes, name: str, label: str = "", chosen: str = "", limit: int = MAX_TEXT) -> Document:
    """`label` is the file's word, and `chosen` a person's, which is never doubted."""
    expect_short(len(data), name, limit)
    if chosen:
        return Document(decode(data, name, chosen))
    text, guessed = _decoded(data, name, label.strip().lower())
    cut = text.endswith("\ufffd") and guessed  # in the middle of a letter
    notes: tuple[Remark, ...] = ("cut_short",) if cut else ("encoding",) if guessed else ()
    without_controls, controls = NOT_TEXT.subn("", text)
    return Document(plain_lines(without_controls if controls <= 2 + len(text) // 50 else text), notes=notes)


def _decoded(data: bytes, name: str, label: str) -> tuple[str, bool]:
    """With whether it is another text than the label gives."""
    if data.startswith(_MARKED):
        label = "utf-8" if data.startswith(codecs.BOM_UTF8) else "utf-16"
    codec = _codec(label, data)
    if not codec.startswith("utf-16"):
        data = data.rstrip(b"\0")
    stated, as_utf8 = None, data.decode(errors="replace")
    with suppress(ValueError):
        stated = data.decode(codec or ("ascii" if label else "utf-8"))
    # Other charsets hardly ever make valid UTF-8. So it is UTF-8 if little of it is broken, whatever the label says.
    broken, unusual = as_utf8.count("\ufffd"), len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
    if unusual > 4 * broken and b"\0" not in data:
        return as_utf8, as_utf8 != stated
    if codec.startswith("utf-16") and data.isascii() and not NOT_TEXT.search(as_utf8):
        return as_utf8, True
    if stated is not None and not _GARBLED.search(stated):
        return stated, False
    with suppress(InputError):
        text = decode(data, name, among=AMONG)
        if stated is None or not _GARBLED.search(text):
            return text, True
    return (data.decode(codec or "utf-8", "replace"), True) if stated is None else (stated, False)


def _codec(label: str, data: bytes) -> str:
    if label in _SAYS_NOTHING:
        return ""
    if label == "utf-16" and data.startswith(_MARKED):
        return label
    if (web := webencodings.lookup(label)) and web.name != "replacement":
        return str(web.codec_info.name)
    with suppress(LookupError, ValueError):
        if _MAIL_ONLY.fullmatch(codec := codecs.lookup(label).name):
            return codec
    return ""
