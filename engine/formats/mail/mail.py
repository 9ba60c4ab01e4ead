"""What is read from a mail, whichever program saved it. Its plain text and its HTML need not say the same."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

from engine.base import InputError
from engine.formats.documents.document import Document
from engine.formats.mail.automatic import Automatic

MAX_PARTS = 1000
STUB_WORDS = 60
OWN_SHARE = 0.3  # of a version's words: with more that the other lacks, it is another text
_WORD = re.compile(r"https?://\S+|\[cid:[^\]\s]{0,200}\]|([^\W_]+)")
_SOURCE = re.compile(r"</(?:p|div|html|td|span|a)>|<br ?/?>|&nbsp;", re.IGNORECASE)
_STUB = re.compile(
    r"\b(?:html|mime|browser|plain.?text|rich.?text|(?:e-?)?mail (?:client|program|reader|viewer)|web version"
    r"|браузер|почтов\w+ (?:клиент|программ)|(?:текстов|веб)\w{0,3}.верси)",
    re.IGNORECASE,
)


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


def fullest(versions: Sequence[Mail], *, cut: bool = False) -> Mail:
    """The plainest comes first. It is taken if it lacks no word, as it has the writer's own lines and quote marks.

    `cut`: the mail ends too soon, perhaps inside a word of the last version.
    """
    return reduce(partial(_better, cut=cut), versions)


def _better(plain: Mail, rich: Mail, *, cut: bool) -> Mail:
    plain_words, rich_words = _words(plain.text), _words(" ".join(rich.text.split()[:-1]) if cut else rich.text)
    source = bool(_SOURCE.search(plain.text)) and not _SOURCE.search(rich.text)
    enough = plain.text.strip() and rich_words <= plain_words and not source
    taken, left = (plain, rich) if enough or not rich.text.strip() else (rich, plain)
    attachments = plain.attachments + rich.attachments
    differs = taken is rich and len(plain_words - rich_words) > OWN_SHARE * len(plain_words)
    if differs and not source and (_is_stub(rich) or not _is_stub(plain)):
        attachments = (Attachment("text/plain", inner=lambda: Document(plain.text, notes=plain.notes)), *attachments)
    unread = tuple(dict.fromkeys(plain.unread + rich.unread))
    lost = tuple(note for note in left.notes if note == "cut_short")
    return replace(taken, unread=unread, attachments=attachments, notes=taken.notes + lost)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold())) - {""}


def _is_stub(version: Mail) -> bool:
    text = version.text
    return len(text) < 2000 and len(_words(text)) <= STUB_WORDS and bool(_STUB.search(re.sub(r"\S*/\S*", "", text)))
