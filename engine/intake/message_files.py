"""Messages in files. The readers of each kind are in `engine.formats`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from engine.base import InputError
from engine.customers.senders import address_of
from engine.formats.documents.document import Document
from engine.formats.mail import telegram
from engine.formats.mail.mail import Attachment, Mail
from engine.formats.mail.readers import READERS, is_mail, is_readable, opened, read, text_file
from engine.formats.message import Message
from engine.formats.text import MEGABYTE, decode, read_bytes
from engine.replies.intake import FILE_NOTES, MAX_MESSAGE, check_text, one_line, plain
from kb.messages.own_text import ENCLOSURE

MAX_FILE = 50 * MEGABYTE
SINGLE = tuple(READERS)
KINDS = (*SINGLE, ".json", ".jsonl")
MAX_ENCLOSED = 20_000  # characters of one attachment: more would drown the question
MAX_TRIED = 20  # in a mail and all the mails inside it
MAX_DEPTH = 5
NO_WORDS = "—"


@dataclass(frozen=True)
class Contents:
    messages: list[Message]
    answered: frozenset[str] = frozenset()  # ids of the messages that an exported chat already answers

    @property
    def waiting(self) -> list[Message]:
        return [message for message in self.messages if message.id not in self.answered]


def read_messages(path: Path) -> list[Message]:
    return read_file(path).messages


def read_file(path: Path, encoding: str = "") -> Contents:
    """All of the file's messages or none: one bad line stops the batch before any case is made."""
    if path.is_dir():
        raise InputError(
            "{file} is a folder. Name a file in it, drop the folder on the window, or make it the watched folder.",
            file=path.name or str(path),
        )
    kind = path.suffix.lower()
    if kind not in KINDS:
        raise InputError(
            "{file} is not a kind of file that holds messages. Use {kinds}.", file=path.name, kinds=", ".join(KINDS)
        )
    data = read_bytes(path, MAX_FILE)
    if kind == ".jsonl":
        return Contents(_lines(decode(data, path.name, encoding)))
    if kind != ".json":
        return Contents([_checked(message_of(read(data, path.name, encoding)))])
    if not (found := telegram.read(data, path.name, encoding)):
        raise InputError("The file holds no messages.")
    answered = frozenset(post.id for post, answered in found if answered)
    return Contents([_checked(_from_chat(post)) for post, _ in found], answered)


def _from_chat(post: Mail) -> Message:
    """The subject is ours and names the customer, so it never stands in for the text."""
    return message_of(replace(post, subject="")).but(subject=post.subject, channel="telegram")


def from_text(data: bytes, name: str, encoding: str = "") -> Message:
    return _checked(Message(text=text_file(data, name, encoding).text))


def _checked(message: Message) -> Message:
    check_text(message.text)
    for header in (message.sender, message.origin, message.id, message.subject):
        one_line(header)
    return message


def _lines(text: str) -> list[Message]:
    messages = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            messages += [_checked(_line(line))] if line.strip() else []
        except InputError as error:
            raise InputError("Line {line}: {cause}", line=number, cause=error) from None
    if not messages:
        raise InputError("The file holds no messages.")
    return messages


def _line(line: str) -> Message:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    fields = {name.strip().lower(): value for name, value in row.items()} if isinstance(row, dict) else {}
    if not isinstance(text := fields.get("text"), str):
        raise InputError('Each line must be a JSON object with a string under "text".')
    check_text(text)
    optional = {
        name: one_line(str(fields[name])) for name in ("id", "sender", "subject") if fields.get(name) is not None
    }
    return Message.model_validate({"text": text, "channel": "file", **optional})


def message_of(found: Document) -> Message:
    """Each attachment is either read into the message, where hiding and the policy reach it, or named as unread."""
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
