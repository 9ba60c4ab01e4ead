"""Whether a file holds more than its messages' text, so that deleting it would lose something."""

from collections.abc import Iterable

from engine.formats.message import Message


def holds_more(messages: Iterable[Message]) -> bool:
    """Of an attached document a case has only the words. A file with a note on it may have to be read again."""
    return any(
        m.attachments or m.notes or not all(name.lower().endswith(".txt") for name in m.enclosed) for m in messages
    )
