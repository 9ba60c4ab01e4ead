"""A PDF's text layer, and what was typed into its form or onto its pages."""

import logging
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from engine.base import InputError
from engine.formats.documents.document import NOT_TEXT, TICKED, Document, damage_named, damaged, expect_short
from engine.formats.text import MEGABYTE
from kb.text import plain_lines

MAX_PAGES = 50
MAX_DRAWING = 10 * MEGABYTE  # the pages' own instructions, unpacked
MAX_FIELD_DEPTH = 20
_PASSWORD, _RADIO = 1 << 13, 1 << 15
_WORDLESS = {"/Ink", "/Stamp", "/Sound", "/Movie", "/RichMedia"}
_NOT_REMARKS = {"/Link", "/Popup", "/Widget"}

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its warnings quote the file


class _Exhausted(BaseException):
    """No Exception, which pypdf would catch and go on."""


class _Rationed(BytesIO):
    """Mending a damaged file, pypdf can read it again from each of its lines, for hours."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._reads = 500_000 + 4 * len(data)

    def read(self, size: int | None = -1, /) -> bytes:
        self._reads -= 1
        if self._reads < 0:
            raise _Exhausted
        return super().read(size)


def read(data: bytes, name: str) -> Document:
    try:
        return _document(data, name)
    except _Exhausted:
        raise damaged(name) from None


def _document(data: bytes, name: str) -> Document:
    from pypdf import PdfReader  # slow to import, and the window should not wait for it

    with damage_named(name):
        reader = PdfReader(_Rationed(data))
        if len(reader.pages) > MAX_PAGES:
            raise InputError(
                "{file} has more than {limit} pages. Paste only the part to answer.", file=name, limit=MAX_PAGES
            )
        drawing = 0
        for page in reader.pages:
            drawing += len(contents.get_data()) if (contents := page.get_contents()) is not None else 0
            expect_short(drawing, name, MAX_DRAWING)
        texts, unread = [], []
        filled: set[tuple[str, str]] = set()
        for number, page in enumerate(reader.pages, 1):
            printed, marks = page.extract_text().strip(), _dictionaries(page, "/Annots")
            texts += [printed, "\n".join(line for mark in marks for line in _typed(mark, filled))]
            expect_short(sum(map(len, texts)), name)
            unread += [f"{name}#page={number}{kind}" for kind in _passed_over(page, marks, printed)]
        form = _value(reader.root_object, "/AcroForm") or {}
        texts.append("\n".join(line for field in _fields(form) for line in _filled(field, filled)))
        unread += [f"{name}/XFA"] if "/XFA" in form and not filled else []
        unread += [f"{name}/{file}" for file in reader.attachments]
    text = plain_lines(NOT_TEXT.sub(" ", "\n\n".join(filter(None, texts))))
    if not text.strip():
        raise InputError("{file} holds pictures and no text, as a scan does. Type the message instead.", file=name)
    return Document(text, tuple(unread))


def _passed_over(page: Any, marks: list[Any], printed: str) -> list[str]:
    kinds = [""] if not printed else ["/image"] if len(page.images) else []
    for mark in marks:
        if _inherited(mark, "/FT") == "/Sig" and _inherited(mark, "/V"):
            kinds.append("/Sig")
        elif (kind := str(_value(mark, "/Subtype"))) in {*_WORDLESS, "/FileAttachment"}:
            kinds.append(kind)
    return list(dict.fromkeys(kinds))


def _typed(mark: Any, filled: set[tuple[str, str]]) -> Iterator[str]:
    kind = str(_value(mark, "/Subtype"))
    if kind == "/Widget":
        yield from _filled(mark, filled)
    elif kind not in _NOT_REMARKS and (words := _words(_value(mark, "/Contents"))):
        yield words


def _filled(field: Any, filled: set[tuple[str, str]]) -> Iterator[str]:
    """Once, though a field has a widget for each of its buttons, and is listed in the form too."""
    kind, value, flags = (_inherited(field, key) for key in ("/FT", "/V", "/Ff"))
    flags = flags if isinstance(flags, int) else 0
    label = _words(_inherited(field, "/TU") or _inherited(field, "/T")).rstrip(":")
    options = [option.get_object() for option in _inherited(field, "/Opt") or ()]
    if kind == "/Btn":
        state = _words(value or _value(field, "/AS")).removeprefix("/")
        shown = {str(number): _words(option) for number, option in enumerate(options)}.get(state, state)
        line = "" if state in {"", "Off"} else f"{label}: {shown}" if flags & _RADIO else f"{TICKED} {label}"
    else:
        names = {_words(option[0]): _words(option[-1]) for option in options if isinstance(option, list) and option}
        shown = ", ".join(names.get(each, each) for each in map(_words, value if isinstance(value, list) else [value]))
        line = "" if not shown or flags & _PASSWORD else f"{label}: {shown}" if label else shown
    key = ".".join(_words(_value(each, "/T")) for each in _lineage(field) if "/T" in each), line
    if line and key not in filled:
        filled.add(key)
        yield line


def _fields(form: Any) -> Iterator[Any]:
    waiting, seen = _dictionaries(form, "/Fields")[::-1], set()
    while waiting:
        if id(field := waiting.pop()) not in seen:
            seen.add(id(field))
            waiting += _dictionaries(field, "/Kids")[::-1]
            yield field


def _lineage(field: Any) -> Iterator[Any]:
    for _ in range(MAX_FIELD_DEPTH):
        if isinstance(field, dict):
            yield field
            field = _value(field, "/Parent")


def _inherited(field: Any, key: str) -> Any:
    return next((value for each in _lineage(field) if (value := _value(each, key)) is not None), None)


def _value(dictionary: Any, key: str) -> Any:
    """With a reference followed, and None for PDF's null."""
    value = dictionary[key] if key in dictionary else None  # noqa: SIM401 - `get` would not follow it
    return value if isinstance(value, dict | list | str | bytes | int) else None


def _dictionaries(dictionary: Any, key: str) -> list[Any]:
    return [found for each in _value(dictionary, key) or () if isinstance(found := each.get_object(), dict)]


def _words(value: Any) -> str:
    from pypdf.generic import StreamObject, create_string_object

    value = value.get_object() if hasattr(value, "get_object") else value
    if isinstance(value, StreamObject):  # a long answer
        value = create_string_object(value.get_data())
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return str(value).strip() if isinstance(value, str | int) else ""
