"""What the person who imports or exports is told: notes, only where there is something to say, and a fault's place."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.base import InputError, Note

NAMED = 10


def naming(template: str, names: list[str]) -> list[Note]:
    """A note on the first few of `names`, if there are any."""
    return [Note(template, names=", ".join(names[:NAMED]), count=len(names))] if names else []


def counted(text: str, plural: str, count: int) -> list[Note]:
    return [Note(text, plural, count=count)] if count else []


@contextmanager
def located(template: str, **place: int | str) -> Iterator[None]:
    """Makes what is wrong the template's `cause`, unless that names a file already."""
    try:
        yield
    except InputError as error:
        if "file" in error.values:
            raise
        raise InputError(template, **place, cause=error) from None
