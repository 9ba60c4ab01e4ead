"""A table while it is read. Its reader must use or leave each row, and place or dismiss each column that matters."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from engine.base import InputError, Note
from engine.formats.days import is_day
from engine.formats.notes import located
from engine.formats.tables.contents import NOTHING, Content, content_of
from engine.formats.tables.coverage import ColumnUse, Coverage, QuestionError, RowsLeft, Topic, spans
from engine.formats.tables.headings import Places, Vocabulary
from engine.formats.tables.layout import Answers, Layout
from engine.formats.tables.sheets import Sheet
from kb.text import one_line

SAMPLES = 3
MAX_ASKED = 20  # words or rows in one question
AS_SAID = Note("left out as you said")
_SAMPLE_LENGTH = 40
_LIKE_A_DAY = re.compile(r"\d{1,4}([./-])\d\d?\1\d{1,5}")


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet shows it
    cells: list[str]
    places: Places

    def __getitem__(self, name: str) -> str:
        """Empty where the file has no such column."""
        places = self.places.get(name)
        if not places:
            return ""
        if len(places) == 1:
            text = self.cells[places[0]]
            return "" if text in NOTHING else text
        return " ".join(dict.fromkeys(self.cells[place] for place in places if self.cells[place] not in NOTHING))

    def raw(self, name: str) -> str:
        """Where a dash is not an empty cell."""
        return self.cells[self.places[name][0]] if name in self.places else ""

    def line(self, name: str) -> str:
        """On one line, and without the ="…" in which exporters wrap digits that a spreadsheet would round."""
        text = one_line(self[name])
        return text[2:-1] if text.startswith('="') and text.endswith('"') else text

    @property
    def is_dated(self) -> bool:
        """With a date that may be wrong, such as 31 February: that is a bad row, and no footer."""
        written = self["date"] or self["value_date"]
        return is_day(written) or bool(_LIKE_A_DAY.fullmatch(written))


@dataclass
class Table:
    file: str
    vocabulary: Vocabulary
    answers: Answers
    sheet: Sheet
    names: list[str]  # the headings as the file has them
    headings: tuple[str, ...]  # a different one for each column
    layout: Layout = Layout(headings=())  # noqa: RUF009 - frozen
    contents: list[Content] = field(default_factory=list)
    places: Places = field(default_factory=dict)
    rivals: Places = field(default_factory=dict)  # columns with an equal claim to one field
    dismissed: dict[int, Note] = field(default_factory=dict)
    preamble: list[Row] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    _used: set[int] = field(default_factory=set)
    _left: dict[int, Note] = field(default_factory=dict)

    def __contains__(self, name: str) -> bool:
        return name in self.places

    @property
    def kind(self) -> str:
        return self.vocabulary.kind

    def survey(self) -> None:
        """Once the rows are in. A column that has values and no heading is a column too."""
        width = len(self.names)
        for row in self.rows:
            while any(row.cells[width:]):
                width += 1
        self.names = self.names + [""] * (width - len(self.names))
        self.headings += tuple(f"#{place + 1}" for place in range(len(self.headings), width))
        sizes = [len(row.cells) - row.cells.count("") for row in self.rows]
        usual = sorted(sizes)[len(sizes) * 3 // 4] if sizes else 0
        body = [row.cells for row, size in zip(self.rows, sizes, strict=True) if 2 * size > usual]  # with no footers
        for place in range(width):
            content = content_of([cells[place] for cells in body])
            self.contents.append(content_of(self.column(place)) if content == Content.EMPTY else content)

    def column(self, place: int) -> list[str]:
        return [row.cells[place] for row in self.rows]

    def heading(self, name: str) -> str:
        return self.headings[self.places[name][0]] if name in self else ""

    def is_said(self, *names: str) -> bool:
        """Whether the person has placed any of these fields, or said that the table lacks it."""
        return any(name in self.layout.columns for name in names)

    def free(self, contents: Collection[Content] = tuple(Content)) -> list[int]:
        """The columns of these contents that are neither placed nor dismissed."""
        taken = {*chain(*self.places.values()), *self.dismissed}
        return [place for place, content in enumerate(self.contents) if content in contents and place not in taken]

    def adopt(self, name: str, place: int) -> None:
        """Unless the field is placed already, or is the person's to place."""
        if not self.is_said(name) and (name not in self or self.contents[self.places[name][0]] == Content.EMPTY):
            self.places[name] = [place]

    def dismiss(self, place: int, why: Note) -> None:
        self.dismissed[place] = why

    def drop(self, name: str, why: Note) -> None:
        for place in self.places.pop(name, ()):
            self.dismiss(place, why)

    def use(self, row: Row) -> None:
        if self.sheet.unsaved and any((row.number, at) in self.sheet.unsaved for at in chain(*self.places.values())):
            raise InputError(
                "{file}, row {row}, has a formula with no saved result. Open the file in a spreadsheet and save it.",
                file=self.file,
                row=row.number,
            )
        self._used.add(row.number)

    def leave(self, number: int, why: Note) -> None:
        self._used.discard(number)
        self._left[number] = why

    def why(self, number: int) -> Note | None:
        """The row was left out."""
        return self._left.get(number)

    def is_settled(self, row: Row) -> bool:
        return row.number in self._left or row.number in self._used

    def naming(self, row: Row) -> AbstractContextManager[None]:
        return located("{file}, row {row}: {cause}", file=self.file, row=row.number)

    def question(self, text: str, **values: object) -> QuestionError:
        return QuestionError(text, file=self.file, **values)

    def ask(
        self, topic: Topic, error: QuestionError, subjects: Iterable[tuple[str, str]] = (), options: Sequence[str] = ()
    ) -> QuestionError:
        return error.about(
            topic, self._columns(Note("not recognised")), dict(islice(subjects, MAX_ASKED)), tuple(options)
        )

    def expect_columns(self, instead: Mapping[str, Sequence[str]] | None = None) -> None:
        """Those that the table cannot be read without. `instead` names likelier fields to ask for."""
        for name, places in self.rivals.items():
            if self.places.get(name) == places[:1]:
                error = self.question("{file} has two columns for {column}. Say which.", column=name)
                raise self.ask("columns", error, [(name, self.headings[places[0]])])
        if missing := [
            each for name in self.vocabulary.missing(self.places) for each in (instead or {}).get(name, [name])
        ]:
            error = self.question(
                "{file} has no column that is known as: {columns}. Say which column is which, or rename the headings.",
                columns=", ".join(missing),
            )
            raise self.ask("columns", error, ((name, "") for name in missing))

    def ask_columns(self, places: Sequence[int], fields: Sequence[str]) -> None:
        """About unread columns that could change the result, if there are any. `fields` are what they may be."""
        if places:
            error = self.question(
                "{file} has columns that are not understood and could change a sum, a date or a status: {headings}."
                " Say what they are, or leave them out.",
                headings=", ".join(self.headings[place] for place in places),
            )
            raise self.ask(
                "unread", error, ((self.headings[at], " | ".join(self._sample(at))) for at in places), fields
            )

    def ask_rows(self, rows: Iterable[Row], error: QuestionError, options: Sequence[str] = ("keep", "skip")) -> None:
        """About those of `rows` that have no answer yet."""
        if asked := [row for row in rows if self.answers.rows.get(row.number) not in options]:
            shown = ((str(row.number), " | ".join(_short(cell) for cell in row.cells if cell)[:160]) for row in asked)
            raise self.ask("rows", error, shown, options)

    def meanings(
        self, name: str, rows: Iterable[Row], known: Callable[[str], str], options: Sequence[str]
    ) -> dict[str, str]:
        """Which of `options` each word of a column means: as the person said, else as is `known`, else it is asked."""
        said = {one_line(word).casefold(): meant for word, meant in self.layout.words.items() if meant in options}
        said = said if name in self else {}
        numbers: dict[str, list[int]] = {}
        for row in rows:
            numbers.setdefault(row.raw(name), []).append(row.number)
        found = {word: said.get(one_line(word).casefold()) or known(word) for word in numbers}
        if unknown := [word for word, meant in found.items() if not meant]:
            error = self.question(
                "{file}, row {row}: the column {heading} has a word that is not known. Say what it means.",
                row=numbers[unknown[0]][0],
                heading=self.heading(name),
            )
            if not unknown[0]:
                error = QuestionError(
                    "{file}, row {row}: the column {heading} is empty there. Say what an empty cell means.",
                    **error.values,
                )
            raise self.ask("words", error, ((one_line(word), spans(numbers[word], 4)) for word in unknown), options)
        return found

    def coverage(self) -> Coverage:
        """When the reading is over."""
        if passed := [row.number for row in self.rows if not self.is_settled(row)]:
            raise RuntimeError(f"the {self.kind} reader neither used nor left row {passed[0]}")
        reasons: dict[str, tuple[Note, list[int]]] = {}
        for number, why in sorted(self._left.items()):
            reasons.setdefault(why.template, (why, []))[1].append(number)
        notes = list(self.notes)
        if hidden := sorted(self.sheet.hidden_rows & self._used):
            notes.append(Note("Hidden rows are read too: {rows}.", rows=spans(hidden)))
        left_out = tuple(RowsLeft(why, tuple(numbers)) for why, numbers in reasons.values())
        return replace(self._columns(Note("not needed")), read=len(self._used), left_out=left_out, notes=tuple(notes))

    def _columns(self, rest: Note) -> Coverage:
        fields, uses = {place: name for name, places in self.places.items() for place in places}, []
        for place, heading in enumerate(self.headings):
            unread = Note("empty") if self.contents[place] == Content.EMPTY else rest
            why = None if place in fields else self.dismissed.get(place, unread)
            uses.append(ColumnUse(heading, fields.get(place, ""), why, self._sample(place)))
        answered = self.answers.lasting
        return Coverage(self.kind, self.vocabulary.fields, tuple(uses), self.layout, answered, self.sheet.name)

    def _sample(self, place: int) -> tuple[str, ...]:
        filled = (row.cells[place] for row in self.rows if row.cells[place] not in NOTHING and not self.why(row.number))
        return tuple(map(_short, islice(dict.fromkeys(islice(filled, 100)), SAMPLES)))


def listed(table: Table) -> list[Row]:
    """The rows of a table of texts, such as a FAQ, where each stands alone and a hidden one is not meant to be seen."""
    table.expect_columns()
    rows = []
    for row in table.rows:
        if row.number in table.sheet.hidden_rows and table.answers.rows.get(row.number) != "keep":
            table.leave(row.number, Note("hidden"))
        elif not any(row.raw(name) for name in table.places):
            table.leave(row.number, Note("nothing in the columns that are read"))
        else:
            table.use(row)
            rows.append(row)
    return rows


def _short(cell: str) -> str:
    text = one_line(cell[: 2 * _SAMPLE_LENGTH])
    return text if len(text) <= _SAMPLE_LENGTH else text[: _SAMPLE_LENGTH - 1] + "…"
