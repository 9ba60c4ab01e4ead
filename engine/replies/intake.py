"""Checks and normalises a message, and derives the key that makes a repeat recognisable."""

import json
import re
import unicodedata
from datetime import date

from engine.base.errors import InputError
from engine.core.audit_log import keyed_hash
from engine.customers.register import contact_key
from engine.formats.message import Message
from engine.language.personal_data.secrets import drop_secrets

MAX_MESSAGE = 100_000
MAX_HEADER = 4000
NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff]")
_LAYOUT = re.compile(r"<(?:mailto:|tel:|https?://)[^<>\s]{1,2000}>|\[cid:[^\[\]\s]{1,200}\]|[\s*_>|•\u200b]")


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


def has_unique_id(message: Message) -> bool:
    """A Message-ID, or one that a reader made. A line's number in an export is not."""
    return "@" in message.id or message.id.startswith(("file:", "telegram:"))


def particulars(message: Message) -> str:
    """All that can tell two people's messages apart when their address cannot."""
    return json.dumps([message.sender.casefold(), message.origin.casefold(), message.subject, message.text.split()])


def gist(message: Message) -> str:
    """Its subject and words, the same however a mail program wrapped, marked up or saved them."""
    return _LAYOUT.sub("", f"{message.subject}\0{message.text}")


def idempotency_key(secret: bytes, message: Message, day: date) -> str:
    """An id alone proves nothing: exports number their lines from 1, and some forms give every mail the same one."""
    if message.id:
        return keyed_hash(secret, json.dumps([_sender(message), message.id, gist(message), message.attachments]))
    return keyed_hash(secret, json.dumps([_sender(message), day.isoformat(), " ".join(message.text.split())]))


def key_by_id(secret: bytes, message: Message) -> str:
    """The key of a case that was opened when the sender and the id were all that counted."""
    return keyed_hash(secret, json.dumps([_sender(message), message.id]))


def _sender(message: Message) -> str:
    return contact_key(message.sender) or message.sender.casefold()


def narrower_key(key: str, message: Message) -> str:
    """For a message whose idempotency key another person's message has taken."""
    return keyed_hash(bytes.fromhex(key), particulars(message))
