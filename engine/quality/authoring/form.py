"""An entry as its owner types it. It is kept however unfinished, and checked only on the way to a page."""

import hashlib
from typing import Any, Self

from engine.base import Value
from kb.content.entry import Entry, Intent, Language, language_of
from kb.content.page import check, optional_day
from kb.content.rates import Tool, front_matter, parse_tool
from kb.errors import KbError
from kb.text import one_line, paragraphs

Cell = str | int | bool | list[str]


class Form(Value):
    id: str
    title: str = ""
    questions: str = ""  # one a line
    answer: str = ""
    details: str = ""  # an empty line between two
    intent: Intent = "faq"
    language: Language | None = None  # None leaves it to the text
    valid_from: str = ""
    valid_until: str = ""
    tool: dict[str, Cell | list[dict[str, Cell]]] | None = None  # as in a page's front matter

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(
            id=entry.id,
            title=entry.title,
            questions="\n".join(entry.questions),
            answer=entry.answer,
            details="\n\n".join(entry.details),
            intent=entry.intent,
            language=entry.language,
            valid_from=str(entry.valid_from or ""),
            valid_until=str(entry.valid_until or ""),
            tool=front_matter(entry.tool) if entry.tool else None,
        )

    def entry(self) -> Entry:
        """Raises what is still missing or wrong."""
        questions = tuple(one_line(line) for line in self.questions.splitlines() if line.strip())
        title = one_line(self.title) or next(iter(questions), "")
        first, last = optional_day(self.valid_from.strip()), optional_day(self.valid_until.strip())
        if first and last and first > last:
            raise KbError("The first day is later than the last. Swap them.")
        entry = Entry(
            id=self.id,
            title=title,
            language=self.language or language_of(" ".join((self.answer, self.details, *questions))),
            intent=self.intent,
            questions=questions or (title,),
            # On a page an empty line would start a detail, and the conditions after it could go unsent.
            answer="\n".join(paragraphs(self.answer)),
            details=tuple(paragraphs(self.details)),
            valid_from=first,
            valid_until=last,
            tool=_tool(self.tool) if self.tool else None,
        )
        check(entry)
        return entry


def digest(thing: object) -> str:
    return hashlib.sha256(repr(thing).encode()).hexdigest()


def _tool(typed: dict[str, Any]) -> Tool:
    try:
        return parse_tool(typed)
    except KbError as error:
        if "place" not in error.values:
            raise
        if rows := [step for step in str(error.values["place"]).split(".") if step.isdigit()]:
            raise KbError("Row {row} of the calculator has an empty or unreadable cell.", row=rows[0]) from None
        raise KbError("The calculator is unfinished. Fill in its figures, as plain numbers.") from None
