"""Knowing an erased message when it is brought in again, though nothing of it is left but a keyed hash."""

from collections.abc import Callable
from datetime import date

from engine.replies.data import Message
from engine.store import Store


def erased_before(store: Store, message: Message, key_on: Callable[[date], str]) -> int | None:
    """The number of its case. With no id the hash covers the day of arrival, so each such day is tried.

    Words with no sender that only grew old are anybody's question, and may be asked again.
    """
    days = [date.min] if message.id else _days(store)
    query = "SELECT number FROM erased_messages WHERE idempotency = ? AND (? OR NOT swept)"
    for day in days:
        if row := store.db.execute(query, [key_on(day), bool(message.sender or message.id)]).fetchone():
            return int(row[0])
    return None


def _days(store: Store) -> list[date]:
    return [date.fromisoformat(day) for (day,) in store.db.execute("SELECT DISTINCT day FROM erased_messages")]
