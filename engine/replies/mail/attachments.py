"""Each attachment is either read into the message, where hiding and the policy reach it, or named as unread."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import PurePath

from engine.errors import InputError
from engine.replies.data import Message
from engine.replies.intake import MAX_MESSAGE, check_text, plain
from engine.replies.mail.documents import DOCUMENTS
from kb.errors import KbError
from kb.message import ENCLOSURE

MAX_ENCLOSED = 20_000  # characters of one attachment: more would drown the question
MAX_TRIED = 20
NO_WORDS = "—"


@dataclass(frozen=True)
class Attachment:
    name: str
    read: Callable[[], Message] | None = None


def document(name: str, data: bytes) -> Attachment:
    reader = DOCUMENTS.get(PurePath(name).suffix.lower())
    return Attachment(name, (lambda: reader(data, name)) if reader else None)


def enclose(message: Message, attachments: Iterable[Attachment]) -> Message:
    """A mail with nothing but a subject or a photo is still a customer waiting, so it gets a text."""
    texts = [message.text] if message.text.strip() else []
    read: list[str] = []
    unread: list[str] = []
    tried = 0
    for attachment in attachments:
        tried += bool(attachment.read)
        inner = _opened(attachment) if tried <= MAX_TRIED else None
        if inner and len(inner.text) <= MAX_ENCLOSED and len(ENCLOSURE.join([*texts, inner.text])) <= MAX_MESSAGE:
            texts.append(inner.text)
            read += [attachment.name, *inner.enclosed]
            unread += inner.attachments
        else:
            unread.append(attachment.name)
    # A file's name stays out of the text: "Ivanov_passport.pdf" would not be recognised and hidden from the model.
    text = ENCLOSURE.join(map(plain, texts)) or message.subject or (NO_WORDS if unread else "")
    return message.but(text=text, enclosed=tuple(read), attachments=tuple(unread))


def _opened(attachment: Attachment) -> Message | None:
    if not attachment.read:
        return None
    try:
        inner = attachment.read()
        check_text(inner.text)
    except (InputError, KbError):
        return None
    return inner
