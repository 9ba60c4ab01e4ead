"""The reader of each kind of document. It takes the bytes, the file's name, and the encoding that a person chose."""

from collections.abc import Callable

from engine.formats.documents import markup, pdf, word
from engine.formats.documents.charsets import MAX_TEXT
from engine.formats.documents.document import Document, expect_short
from engine.formats.text import decode


def text_file(data: bytes, name: str, chosen: str = "") -> Document:
    expect_short(len(data), name, MAX_TEXT)
    return Document(decode(data, name, chosen))


DOCUMENTS: dict[str, Callable[[bytes, str, str], Document]] = {
    ".txt": text_file,
    ".docx": lambda data, name, _: word.read(data, name),
    ".pdf": lambda data, name, _: pdf.read(data, name),
    ".html": markup.read,
    ".htm": markup.read,
}
