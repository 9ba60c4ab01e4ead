"""Whether a message is already here: the key under which its case is, or will be, stored."""

from datetime import date

from engine.core import tombstones
from engine.customers import senders
from engine.customers.names import differ
from engine.formats.message import Message
from engine.replies import intake
from engine.replies.context import Context


def key_for(context: Context, secret: bytes, message: Message, day: date) -> str:
    return _by_id(context, secret, message) or _own(context, intake.idempotency_key(secret, message, day), message)


def _own(context: Context, key: str, message: Message) -> str:
    """`key`, unless another message has taken it through a sender that identifies nobody."""
    cases = context.cases
    first = cases.first_with(key)
    if not first or intake.has_unique_id(message):
        return key
    own = intake.narrower_key(key, message)
    if cases.first_with(own):
        return own
    if cases.is_erased(first):
        return key
    earlier = cases.get(first).data.message
    if intake.particulars(earlier) == intake.particulars(message):
        return key
    names = (senders.address_of(each.sender).name for each in (earlier, message))
    return own if context.links.unlinked(message) or differ(*names) else key


def _by_id(context: Context, secret: bytes, message: Message) -> str | None:
    """The key of an older case of this message, which does not cover its words."""
    if not message.id:
        return None
    cases, key = context.cases, intake.key_by_id(secret, message)
    if cases.first_with(narrower := intake.narrower_key(key, message)):
        return narrower
    if not (first := cases.first_with(key)):  # a restore may have lost the case, but not that it was answered
        return key if tombstones.was_answered(cases.store, key) else None
    same = not cases.is_erased(first) and intake.gist(cases.get(first).data.message) == intake.gist(message)
    return key if same else None
