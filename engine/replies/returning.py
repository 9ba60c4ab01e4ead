"""Knowing an erased message when it is brought in again, though nothing of it is left but a keyed hash."""

from datetime import date

from engine.customers.links import Links
from engine.formats.message import Message
from engine.replies import intake
from engine.store import Store


def erased_before(links: Links, secret: bytes, message: Message) -> int | None:
    """The number of its case. With no id the hash covers the day of arrival, so each such day is tried.

    Words from nobody in particular that only grew old are anybody's question, and may be asked again.
    """
    query = "SELECT number, swept FROM erased_messages WHERE idempotency IN (?, ?)"
    for day in [date.min] if message.id else _days(links.store):
        key = intake.idempotency_key(secret, message, day)
        for number, swept in links.store.db.execute(query, [key, intake.narrower_key(key, message)]).fetchall():
            if not swept or message.id or not links.unlinked(message):
                return int(number)
    # Of an older case only the sender and the id were hashed. A line's number that grew old says nothing.
    key = intake.key_by_id(secret, message)
    for number, swept in links.store.db.execute(query, [key, intake.narrower_key(key, message)]).fetchall():
        if message.id and (not swept or intake.has_unique_id(message)):
            return int(number)
    return None


def _days(store: Store) -> list[date]:
    return [date.fromisoformat(day) for (day,) in store.db.execute("SELECT DISTINCT day FROM erased_messages")]
