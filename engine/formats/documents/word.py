"""A .docx, with its tracked changes accepted."""

import re
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any
from zipfile import ZipFile

from engine.base import InputError
from engine.formats.documents.document import TICKED, Document, damage_named, damaged, expect_short
from engine.formats.text import MEGABYTE
from kb.text import paragraphs

MAX_UNPACKED = 20 * MEGABYTE
_KINDS = ("document", "footnotes", "endnotes", "comments", "header", "footer")
_TEXT_PART = re.compile(rf"word/({'|'.join(_KINDS)})\d*\.xml")
_OTHER_PART = re.compile(r"word/(?:(?:media|embeddings)/[^/]+|charts/chart\d*\.xml|diagrams/data\d*\.xml|afchunk[^/]+)")
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def read(data: bytes, name: str) -> Document:
    """Part by part, since Word opens packages that python-docx refuses as a whole."""
    with damage_named(name), ZipFile(BytesIO(data)) as archive:
        parts = [(found[1], part) for part in archive.infolist() if (found := _TEXT_PART.fullmatch(part.filename))]
        if "document" not in dict(parts):
            raise damaged(name)
        if sum(part.file_size for _, part in parts) > MAX_UNPACKED:
            raise InputError(
                "{file} unpacks to more than {limit} MB. Paste only the part to answer.",
                file=name,
                limit=MAX_UNPACKED // MEGABYTE,
            )
        texts = []
        for kind, part in sorted(parts, key=lambda each: _KINDS.index(each[0])):
            with archive.open(part) as file:
                text = _text(file.read(part.file_size), name)
            if kind == "document" or not text.isdigit():  # a page's number
                texts.append(text)
        unread = [f"{name}/{PurePosixPath(path).name}" for path in archive.namelist() if _OTHER_PART.fullmatch(path)]
    return Document("\n\n".join(filter(None, dict.fromkeys(texts))), tuple(unread))


def _text(xml: bytes, name: str) -> str:
    from docx.oxml.parser import parse_xml  # slow to import, and the window should not wait for it
    from lxml import etree

    root: Any = parse_xml(xml.replace(_STRICT, _W.encode()))
    etree.strip_elements(root, "{*}Fallback", "{*}moveFrom", "{*}del")  # the first is a text box's second copy
    expect_short(sum(len(each.text or "") for each in root.iter("{*}t")), name)
    for each in root.iter(f"{{{_W}}}br"):
        each.attrib.clear()  # a page's end parts two words too
    # A paragraph's own text leaves out the runs in insertions, fields and content controls.
    lines: dict[Any, list[str]] = {}
    for element in root.iter("{*}p", "{*}r", "{*}checkBox"):
        if element.tag.endswith("}p"):
            lines[element] = []
        else:
            lines.setdefault(next(element.iterancestors("{*}p"), root), []).append(_piece(element))
    return "\n\n".join(paragraphs("\n".join(map("".join, lines.values())).replace("\t", " ")))


def _piece(element: Any) -> str:
    if element.tag.endswith("}checkBox"):
        states = [*element.iter("{*}checked"), *element.iter("{*}default")]
        return f"{TICKED} " if states and states[0].get(f"{{{_W}}}val", "1") in {"1", "true", "on"} else "☐ "
    return str(element.text if element.tag == f"{{{_W}}}r" else element.findtext("{*}t", ""))  # a formula's, a shape's
