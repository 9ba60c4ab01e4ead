"""The books as other programs read them."""

from engine.base.notes import Note
from engine.base.values import Value


class ExportResult(Value):
    entries: int
    notes: tuple[Note, ...] = ()
