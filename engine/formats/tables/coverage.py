"""What became of each column and row of a table, and the questions that stop its reading."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

from engine.base import InputError, Note
from engine.formats.tables.layout import Layout

Topic = Literal["columns", "unread", "day_first", "decimal_mark", "signs", "words", "rows", "kind", "sheet"]


@dataclass(frozen=True)
class ColumnUse:
    heading: str
    field: str  # that it is read as
    why: Note | None  # it is left out
    sample: tuple[str, ...]  # the file's own values: for the person, never for a log


@dataclass(frozen=True)
class RowsLeft:
    why: Note
    numbers: tuple[int, ...]  # as a spreadsheet shows them


@dataclass(frozen=True)
class Coverage:
    kind: str
    fields: tuple[str, ...]  # that a column of this kind of table can be read as
    columns: tuple[ColumnUse, ...]
    layout: Layout  # the answers in force
    answered: bool  # whether some of them are new, and are to be remembered once the file is imported
    sheet: str = ""
    read: int = 0  # rows
    left_out: tuple[RowsLeft, ...] = ()
    notes: tuple[Note, ...] = ()  # how it was read, where the person could not know


class QuestionError(InputError):
    """`Answers` can settle it. Its message names rows and headings, and quotes no value."""

    topic: Topic = "columns"
    coverage: Coverage | None = None  # of the columns, as they would be read
    subjects: dict[str, str]  # each field, heading, word, row or sheet asked about, with some of the file's values
    options: tuple[str, ...] = ()  # what each of them can mean

    def about(
        self, topic: Topic, coverage: Coverage | None, subjects: dict[str, str], options: tuple[str, ...] = ()
    ) -> Self:
        self.topic, self.coverage, self.subjects, self.options = topic, coverage, subjects, options
        return self


def spans(numbers: Iterable[int], most: int = 12) -> str:
    """Ascending numbers as 1–3, 7, 9–12, cut after `most` of those."""
    found: list[list[int]] = []
    for number in numbers:
        if found and found[-1][1] == number - 1:
            found[-1][1] = number
        elif len(found) == most:
            return f"{_joined(found)} …"
        else:
            found.append([number, number])
    return _joined(found)


def _joined(found: list[list[int]]) -> str:
    return ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in found)
