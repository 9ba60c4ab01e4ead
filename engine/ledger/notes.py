"""Notes for the person who imports or exports, made only where there is something to say."""

from engine.base import Note

NAMED = 10


def naming(template: str, names: list[str]) -> list[Note]:
    """A note on the first few of `names`, if there are any."""
    return [Note(template, names=", ".join(names[:NAMED]), count=len(names))] if names else []


def counted(template: str, count: int) -> list[Note]:
    return [Note(template, count=count)] if count else []
