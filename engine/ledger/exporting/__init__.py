"""The books as other programs read them."""

from engine.base import Note, Value


class ExportResult(Value):
    entries: int
    notes: tuple[Note, ...] = ()
