"""What an export comes to."""

from dataclasses import dataclass, field

from engine.base.notes import Note


@dataclass(frozen=True)
class Written:
    text: str = field(repr=False)
    entries: int
    notes: list[Note] = field(default_factory=list)
