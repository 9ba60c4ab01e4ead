"""Each attachment is either read into the message, where hiding and the policy reach it, or named as unread."""

from collections.abc import Iterator

from engine.base import InputError
from engine.customers.senders import address_of
from engine.formats.documents.document import Document
from engine.formats.mail.mail import Attachment, Mail
from engine.formats.mail.readers import is_mail, is_readable, opened
from engine.formats.message import Message
from engine.replies.intake import FILE_NOTES, MAX_MESSAGE, check_text, plain
from kb.messages.own_text import ENCLOSURE

MAX_ENCLOSED = 20_000  # characters of one attachment: more would drown the question
MAX_TRIED = 20  # in a mail and all the mails inside it
MAX_DEPTH = 5
NO_WORDS = "—"


def message_of(found: Document) -> Message:
    return _message(found, iter(range(MAX_TRIED, 0, -1)), 0)


def _message(found: Document, tries: Iterator[int], depth: int) -> Message:
    notes = tuple(dict.fromkeys(found.notes))
    message = Message(
        text=found.text, channel="file", attachments=found.unread, notes=tuple(map(FILE_NOTES.__getitem__, notes))
    )
    if not isinstance(found, Mail):
        return message
    written_from = address_of(found.author).key
    # Anyone can ask for the reply at any address. A form with no such header writes from the office to itself.
    elsewhere = found.reply_to and written_from != address_of(found.reply_to).key
    to_itself = bool(written_from) and written_from == address_of(found.to).key
    message = message.but(
        sender=found.reply_to or found.author,
        origin=found.author if elsewhere or to_itself else "",
        forwarded=found.forwarded or any(map(is_mail, found.attachments)),
        id=found.id,
        subject=found.subject,
        references=found.references,
        channel="email",
        automatic=found.automatic,
    )
    if found.automatic and found.automatic.recipients and len(found.text) > MAX_MESSAGE:  # our own mail, returned
        message = message.but(text=found.text[: MAX_MESSAGE // 2], notes=(*message.notes, FILE_NOTES["cut_short"]))
    return _enclose(message, found.attachments, tries, depth)


def _enclose(message: Message, attachments: tuple[Attachment, ...], tries: Iterator[int], depth: int) -> Message:
    """A mail with nothing but a subject or a photo is still a customer waiting, so it gets a text."""
    texts = [message.text] if message.text.strip() else []
    read: list[str] = []
    unread, notes = list(message.attachments), list(message.notes)
    for attachment in attachments:
        inner = _opened(attachment, tries, depth + 1)
        if inner and not (inner.text.strip() or inner.attachments or inner.notes):
            continue  # Exchange attaches the empty text after each of Apple Mail's pictures
        if (
            inner
            and inner.text.strip()
            and len(inner.text) <= MAX_ENCLOSED
            and len(ENCLOSURE.join([*texts, inner.text])) <= MAX_MESSAGE
        ):
            texts.append(inner.text)
            read += [attachment.name, *inner.enclosed]
            unread += inner.attachments
            notes += [each for each in inner.notes if each not in notes]
        else:
            unread.append(attachment.name)
    # A file's name stays out of the text: "Ivanov_passport.pdf" would not be recognised and hidden from the model.
    text = ENCLOSURE.join(map(plain, texts)) or message.subject or (NO_WORDS if unread or message.automatic else "")
    return message.but(text=text, enclosed=tuple(read), attachments=tuple(unread), notes=tuple(notes))


def _opened(attachment: Attachment, tries: Iterator[int], depth: int) -> Message | None:
    if not (depth <= MAX_DEPTH and is_readable(attachment) and next(tries, 0)):
        return None
    try:
        inner = _message(opened(attachment), tries, depth)
        if inner.text.strip():
            check_text(inner.text)
    except InputError:
        return None
    return inner
