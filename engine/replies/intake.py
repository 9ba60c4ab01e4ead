"""Checks and normalises a message."""

import re
import unicodedata

from engine.base import InputError, Note
from engine.formats.documents.document import Remark
from engine.formats.message import Message
from engine.language.personal_data.secrets import drop_secrets

MAX_MESSAGE = 100_000
MAX_HEADER = 4000
NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff]")
# What staff are told of damage that a reader forgave, and of what it passed over.
FILE_NOTES: dict[Remark, Note] = {
    "cut_short": Note("It may have been cut short. Check in your mail program that nothing is missing."),
    "headers": Note("Its headers are not written as usual. Check the sender and the subject."),
    "base64": Note("A part of it was packed wrongly, and was read all the same."),
    "encoding": Note("Its encoding was guessed. If the words look wrong, open the file in another encoding."),
    "hidden_text": Note("It has text that a reader would not see, which was left out."),
    "signature": Note("It has a digital signature, which was not checked."),
}


def check_text(text: str) -> None:
    if len(text) > MAX_MESSAGE:
        raise InputError(
            "The message has {count} character, and the limit is {limit}. Paste only the part to answer.",
            "The message has {count} characters, and the limit is {limit}. Paste only the part to answer.",
            count=len(text),
            limit=MAX_MESSAGE,
        )
    if NOT_TEXT.search(text):
        raise InputError("This is binary data, not text. Paste the words of the message.")
    if not any(unicodedata.category(character)[0] not in "CZ" for character in text):
        raise InputError("The message is empty. Paste the customer's words.")


def checked_reply(text: str) -> str:
    if len(text) > MAX_MESSAGE or NOT_TEXT.search(text):
        raise InputError("A reply must be plain text of up to {limit} characters.", limit=MAX_MESSAGE)
    return text


def plain(text: str) -> str:
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n")).strip("\ufeff").strip()


def one_line(text: str) -> str:
    if len(text) > MAX_HEADER:
        raise InputError("A sender, subject or id can have up to {limit} characters.", limit=MAX_HEADER)
    return " ".join(NOT_TEXT.sub(" ", text).split())


def normalise(message: Message) -> Message:
    """CVVs and PINs go here for good, before anything is stored or hashed."""
    check_text(message.text)
    return message.but(
        text=drop_secrets(plain(message.text)),
        sender=one_line(message.sender),
        origin=one_line(message.origin),
        id=one_line(message.id),
        subject=drop_secrets(one_line(message.subject)),
        references=one_line(message.references[-MAX_HEADER:]),
        attachments=tuple(one_line(name[:MAX_HEADER]) for name in message.attachments),
        enclosed=tuple(one_line(name[:MAX_HEADER]) for name in message.enclosed),
        automatic=message.automatic and message.automatic.but(subject=drop_secrets(message.automatic.subject)),
    )
