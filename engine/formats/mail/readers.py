"""Which reader takes a file, whether it came alone or attached to a mail."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from engine.base import InputError
from engine.formats.documents import markup, pdf, word
from engine.formats.documents.charsets import MAX_TEXT, text_in
from engine.formats.documents.document import Document, expect_short
from engine.formats.mail import eml, outlook, winmail
from engine.formats.mail.mail import Attachment, Mail, fullest
from engine.formats.text import decode

MAILS = (".eml", ".msg", ".dat")
_HEADER = re.compile(rb"[\w-]{1,80}: ")
CONTENT_TYPES = {
    "message/rfc822": ".eml",
    "message/global": ".eml",
    "application/vnd.ms-outlook": ".msg",
    "application/pdf": ".pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "text/plain": ".txt",
    "text/html": ".html",
}


def text_file(data: bytes, name: str, chosen: str = "") -> Document:
    expect_short(len(data), name, MAX_TEXT)
    return Document(decode(data, name, chosen))


def _mail(data: bytes, name: str, chosen: str) -> Mail:
    """People and programs give a saved mail whichever extension they know."""
    if data.startswith(outlook.MAGIC) or (name.lower().endswith(".msg") and not _HEADER.match(data)):
        return outlook.read(data, name, chosen)
    packed = data.startswith(winmail.MAGIC) or name.lower().endswith(".dat")
    return (winmail.read if packed else eml.read)(data, name, chosen)


# Each takes the bytes, the file's name, and the encoding that a person chose.
DOCUMENTS: dict[str, Callable[[bytes, str, str], Document]] = {
    ".txt": text_file,
    ".docx": lambda data, name, _: word.read(data, name),
    ".pdf": lambda data, name, _: pdf.read(data, name),
    ".html": markup.read,
    ".htm": markup.read,
}
READERS = {**dict.fromkeys(MAILS, _mail), **DOCUMENTS}


def read(data: bytes, name: str, chosen: str = "") -> Document:
    """`chosen` is the encoding that a person asked for. The files attached to a mail keep their own."""
    return _unwrapped(READERS[PurePath(name).suffix.lower()](data, name, chosen), chosen)


def is_readable(attachment: Attachment) -> bool:
    return bool(attachment.inner or _kind(attachment))


def is_mail(attachment: Attachment) -> bool:
    return _kind(attachment) in MAILS


def opened(attachment: Attachment) -> Document:
    kind, data, name = _kind(attachment), attachment.data, attachment.name
    if attachment.inner:
        return _unwrapped(attachment.inner())
    if kind == ".txt":
        return text_in(data, name, attachment.charset)
    if kind in {".html", ".htm"}:
        return markup.read(data, name, label=attachment.charset)
    return _unwrapped(READERS[kind](data, name, ""))


def _kind(attachment: Attachment) -> str:
    suffix = PurePath(attachment.name).suffix.lower()
    return suffix if suffix in READERS and suffix != ".dat" else CONTENT_TYPES.get(attachment.content_type, "")


def _unwrapped(mail: Document, chosen: str = "") -> Document:
    """winmail.dat, and the envelope in which Outlook keeps a signed mail, are the mail itself and no attachment."""
    if not isinstance(mail, Mail):
        return mail
    for wrapper in mail.attachments:
        if wrapper.data.startswith(winmail.MAGIC) or wrapper.content_type == "multipart/signed":
            with suppress(InputError):
                inside = _mail(wrapper.data, wrapper.name, chosen)
                outside = replace(mail, attachments=tuple(each for each in mail.attachments if each is not wrapper))
                body = fullest([outside, inside])
                return replace(
                    mail,
                    text=body.text,
                    unread=body.unread,
                    attachments=body.attachments,
                    notes=tuple(dict.fromkeys(mail.notes + inside.notes)),
                    automatic=mail.automatic or inside.automatic,
                )
            break
    return mail
