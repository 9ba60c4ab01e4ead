"""Whether a message is already here: the key under which its case is, or will be, stored."""

import json
import re
from datetime import date

from engine.core import tombstones
from engine.core.audit_log import keyed_hash
from engine.customers import senders
from engine.customers.names import differ
from engine.customers.register import contact_key
from engine.formats.message import Message
from engine.replies.context import Context

_LAYOUT = re.compile(r"<(?:mailto:|tel:|https?://)[^<>\s]{1,2000}>|\[cid:[^\[\]\s]{1,200}\]|[\s*_>|•\u200b]")


def key_for(context: Context, secret: bytes, message: Message, day: date) -> str:
    return _by_id(context, secret, message) or _own(context, idempotency_key(secret, message, day), message)


def _own(context: Context, key: str, message: Message) -> str:
    """`key`, unless another message has taken it through a sender that identifies nobody."""
    cases = context.cases
    first = cases.first_with(key)
    if not first or has_unique_id(message):
        return key
    own = narrower_key(key, message)
    if cases.first_with(own):
        return own
    if cases.is_erased(first):
        return key
    earlier = cases.get(first).data.message
    if particulars(earlier) == particulars(message):
        return key
    names = (senders.address_of(each.sender).name for each in (earlier, message))
    return own if context.links.unlinked(message) or differ(*names) else key


def _by_id(context: Context, secret: bytes, message: Message) -> str | None:
    """The key of an older case of this message, which does not cover its words."""
    if not message.id:
        return None
    cases, key = context.cases, key_by_id(secret, message)
    if cases.first_with(narrower := narrower_key(key, message)):
        return narrower
    if not (first := cases.first_with(key)):  # a restore may have lost the case, but not that it was answered
        return key if tombstones.was_answered(cases.store, key) else None
    same = not cases.is_erased(first) and gist(cases.get(first).data.message) == gist(message)
    return key if same else None


def erased_before(context: Context, secret: bytes, message: Message) -> int | None:
    """The number of its case, of which only a keyed hash is left. With no id that covers the day, so each is tried.

    Words from nobody in particular that only grew old are anybody's question, and may be asked again.
    """
    db, query = context.cases.store.db, "SELECT number, swept FROM erased_messages WHERE idempotency IN (?, ?)"
    days = [] if message.id else db.execute("SELECT DISTINCT day FROM erased_messages").fetchall()
    for day in [date.fromisoformat(day) for (day,) in days] or [date.min]:
        key = idempotency_key(secret, message, day)
        for number, swept in db.execute(query, [key, narrower_key(key, message)]).fetchall():
            if not swept or message.id or not context.links.unlinked(message):
                return int(number)
    # Of an older case only the sender and the id were hashed. A line's number that grew old says nothing.
    key = key_by_id(secret, message)
    for number, swept in db.execute(query, [key, narrower_key(key, message)]).fetchall():
        if message.id and (not swept or has_unique_id(message)):
            return int(number)
    return None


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
