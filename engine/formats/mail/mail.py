"""What is read from a mail, whichever program saved it."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.base import InputError
from engine.formats.documents.document import Document
from engine.formats.mail.automatic import Automatic

MAX_PARTS = 1000


@dataclass(frozen=True)
class Attachment:
    name: str
    data: bytes = b""
    content_type: str = ""
    charset: str = ""
    inner: Callable[[], Document] | None = None  # reads what lies in the mail's own structure, and is no file


@dataclass(frozen=True)
class Mail(Document):
    author: str = ""
    reply_to: str = ""
    to: str = ""
    subject: str = ""
    id: str = ""
    references: str = ""
    forwarded: bool = False  # its headers show that it passes on somebody's message
    automatic: Automatic | None = None
    attachments: tuple[Attachment, ...] = ()


def expect_few(parts: int, name: str) -> None:
    if parts > MAX_PARTS:
        raise InputError("{file} has more than {limit} parts. Open it and paste its text.", file=name, limit=MAX_PARTS)
