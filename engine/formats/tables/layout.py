"""What a person says about a table that its file leaves open, and the part of it that is kept for the next file."""

from collections.abc import Collection
from typing import Literal, Self

from engine.base import Value
from engine.formats.tables.headings import key


class _Said(Value):
    """A column with no heading is called by its place: #1, #2."""

    columns: dict[str, str] = {}  # noqa: RUF012 - field: its headings, one on a line; with none the field is not read
    ignored: tuple[str, ...] = ()  # headings of columns to leave out
    day_first: bool | None = None  # this and the mark count only where the file itself does not show
    decimal_mark: Literal["", ".", ","] = ""
    signs: Literal["", "as-written", "reversed"] = ""
    words: dict[str, str] = {}  # noqa: RUF012 - what a status, a type or a direction means
    right_kind: bool = False  # though it looks like another kind of table


class Layout(_Said):
    """The answers for one source's files: those of this kind, with these headings and marks."""

    headings: tuple[str, ...]
    kind: str = "statement"
    marks: str = ""  # what else tells two sources apart, such as the separator and the currency
    origin: int = 0  # the number of the import for which they were given

    def replaces(self, other: "Layout") -> bool:
        return (self.kind, self.headings) == (other.kind, other.headings) and other.marks in ("", self.marks)

    def under(self, answers: "Answers") -> Self:
        """With `answers` over these."""
        moved = {*answers.ignored, *"\n".join(answers.columns.values()).splitlines()}
        kept = {
            field: "\n".join(left)
            for field, headings in self.columns.items()
            if (left := [each for each in headings.splitlines() if each not in moved]) or not headings
        }
        return self.but(
            columns=kept | answers.columns,
            ignored=(*(each for each in self.ignored if each not in moved), *answers.ignored),
            day_first=self.day_first if answers.day_first is None else answers.day_first,
            decimal_mark=answers.decimal_mark or self.decimal_mark,
            signs=answers.signs or self.signs,
            words=self.words | answers.words,
            right_kind=self.right_kind or answers.right_kind,
        )


class Answers(_Said):
    """About the file in hand. The fields of this class are never remembered."""

    rows: dict[int, str] = {}  # noqa: RUF012 - keep, skip, in or out, by the row's number
    encoding: str = ""
    sheet: str = ""
    shared: bool = False  # with other files, so some headings and the sheet may be theirs
    earlier: tuple[Layout, ...] = ()  # the latest first

    @property
    def lasting(self) -> bool:
        """Whether any of them is to be remembered."""
        return any(getattr(self, name) != field.default for name, field in _Said.model_fields.items())

    def within(self, headings: Collection[str]) -> Self:
        """Without what is about other files' columns."""
        own = {key(heading) for heading in headings} | {""}
        columns = {field: named for field, named in self.columns.items() if set(map(key, named.split("\n"))) <= own}
        return self.but(columns=columns, ignored=tuple(each for each in self.ignored if key(each) in own))


NO_ANSWERS = Answers()
