"""Checks and normalises a message, and derives the key that makes a repeat recognisable."""

import json
import re
import unicodedata
from datetime import date

from engine.errors import InputError
from engine.journal import keyed_hash
from engine.privacy.secrets import drop_secrets
from engine.privacy.subjects import contact_key
from engine.replies.data import Message

MAX_MESSAGE = 100_000
MAX_HEADER = 4000
NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff]")


def check_text(text: str) -> None:
    if len(text) > MAX_MESSAGE:
        raise InputError(
            "The message has {length} characters, and the limit is {limit}. Paste only the part to answer.",
            length=f"{len(text):,}".replace(",", "\u00a0"),
            limit=f"{MAX_MESSAGE:,}".replace(",", "\u00a0"),
        )
    if NOT_TEXT.search(text):
        raise InputError("This is binary data, not text. Paste the words of the message.")
    if not any(unicodedata.category(character)[0] not in "CZ" for character in text):
        raise InputError("The message is empty. Paste the customer's words.")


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
    )


def has_unique_id(message: Message) -> bool:
    """A Message-ID, or one that a reader made. A line's number in an export is not."""
    return "@" in message.id or message.id.startswith(("file:", "telegram:"))


def particulars(message: Message) -> str:
    """All that can tell two people's messages apart when their address cannot."""
    return json.dumps([message.sender.casefold(), message.origin.casefold(), message.subject, message.text.split()])


def idempotency_key(secret: bytes, message: Message, day: date) -> str:
    sender = contact_key(message.sender) or message.sender.casefold()
    # Two exports can both number their lines from 1, so an id counts only together with its sender.
    identity = [sender, message.id] if message.id else [sender, day.isoformat(), " ".join(message.text.split())]
    return keyed_hash(secret, json.dumps(identity))


def narrower_key(key: str, message: Message) -> str:
    """For a message whose idempotency key another person's message has taken."""
    return keyed_hash(bytes.fromhex(key), particulars(message))
