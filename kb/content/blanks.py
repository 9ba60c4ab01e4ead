"""Places in an answer that staff fill: `{date}`, `{time}`, `{fee:money}`."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

BlankType = Literal["date", "time", "money", "number", "text"]
TYPES: dict[str, BlankType] = {name: name for name in get_args(BlankType)}
BLANK = re.compile(r"\{ *([^\W\d][\w-]*(?: [\w-]+)*) *(?:: *(\w*) *)?\}")


@dataclass(frozen=True)
class Blank:
    name: str
    type: BlankType

    @property
    def placeholder(self) -> str:
        return f"{{{self.name}}}"


def split_blanks(text: str) -> list[str | Blank]:
    """A mistyped type still makes a blank, of text, so that it never reaches a customer unfilled."""
    pieces: list[str | Blank] = []
    position = 0
    for match in BLANK.finditer(text):
        name, kind = match.groups()
        pieces += [text[position : match.start()], Blank(name, TYPES.get((kind or name).lower(), "text"))]
        position = match.end()
    return [piece for piece in (*pieces, text[position:]) if piece]
