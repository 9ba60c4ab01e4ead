"""The options that answer a table's questions, and the account of its columns and rows, for every import."""

import shlex
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from desktop.cli.common import warn
from desktop.wording import tables as words
from desktop.wording import tr, translate_message
from desktop.wording.explanations import printable
from engine.api import InputError
from engine.api.tables import ENCODINGS, UNREMEMBERED, Answers, Coverage, QuestionError

_ROW_MEANINGS = ("keep", "skip", "in", "out")
_WORD_MEANINGS = (*_ROW_MEANINGS, "paid", "unpaid", "invoice", "credit")
_COMMANDS = {
    "statement": "payments import",
    "invoice": "invoices import",
    "bill": "bills import",
    "journal": "books import --kind journal",
}
_OPTIONS = {
    "--column": {"multiple": True, "metavar": "FIELD=HEADING", "help": "Read a column as a field: amount=Umsatz."},
    "--ignore-column": {"multiple": True, "metavar": "HEADING", "help": "Leave a column out."},
    "--day-first/--month-first": {"default": None, "help": "How to read 03/04/2026, where the file does not show."},
    "--decimal-mark": {"type": click.Choice([".", ","]), "help": "How to read 1,234, where the file does not show."},
    "--signs": {"type": click.Choice(["as-written", "reversed"]), "help": "Reversed, if no minus is money out."},
    "--word": {"multiple": True, "metavar": "WORD=MEANING", "help": "What a status or a type means: Returned=skip."},
    "--row": {"multiple": True, "metavar": "[FILE:]N=MEANING", "help": "What to do with a row: keep, skip, in or out."},
    "--sheet": {"metavar": "NAME", "help": "The sheet to read."},
    "--right-kind": {"is_flag": True, "help": "Go on, though the file looks like another kind of table."},
    "--encoding": {"type": click.Choice(ENCODINGS, case_sensitive=False), "help": "If the text comes out garbled."},
}


class Said:
    """The options given, as answers for each file."""

    def __init__(self, options: dict[str, Any]) -> None:
        columns: dict[str, str] = {}
        for field, heading in (_pair(each, "--column FIELD=HEADING", first=True) for each in options.pop("column")):
            columns[field.lower()] = f"{columns.get(field.lower(), '')}\n{heading}".strip()
        self._rows = [_pair(each, "--row N=MEANING", _ROW_MEANINGS) for each in options.pop("row")]
        self._answers = Answers(
            columns=columns,
            ignored=options.pop("ignore_column"),
            words=dict(_pair(each, "--word WORD=MEANING", _WORD_MEANINGS) for each in options.pop("word")),
            day_first=options.pop("day_first"),
            right_kind=options.pop("right_kind"),
        ).but(**{name: options.pop(name) or "" for name in ("decimal_mark", "signs", "sheet", "encoding")})
        self.several = False

    def about(self, path: Path) -> Answers:
        return self.about_each([path])[path.name]

    def about_each(self, paths: Sequence[Path]) -> dict[str, Answers]:
        self.several = len(paths) > 1
        rows: dict[str, dict[int, str]] = {path.name: {} for path in paths}
        for place, meaning in self._rows:
            file, _, number = place.rpartition(":")
            file = Path(file).name or ("" if self.several else paths[0].name)
            if file not in rows or not (number.isdecimal() and len(number) < 9):
                raise click.UsageError(tr("Write --row 7=skip, or with several files --row FILE:7=skip."))
            rows[file][int(number)] = meaning
        return {name: self._answers.but(rows=own, shared=self.several) for name, own in rows.items()}


def table_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as `said`. A question that stops it is printed with the options that answer it."""

    @wraps(command)
    def answering(*arguments: Any, **options: Any) -> None:
        said = Said(options)
        try:
            command(*arguments, said=said, **options)
        except QuestionError as error:
            hints = "".join(f"\n  {printable(line)}" for line in _hints(error, said.several))
            raise InputError("{cause} {answer}", cause=printable(translate_message(error)), answer=hints) from None

    for name, settings in reversed(_OPTIONS.items()):
        answering = click.option(name, **settings)(answering)  # type: ignore[arg-type]
    return answering


def tell(coverage: Coverage | None, file: str = "") -> None:
    """On standard error, since it is no result."""
    if coverage:
        used = ", ".join(f"{use.heading} → {use.field}" for use in coverage.columns if use.field)
        first = " ".join(filter(None, [file and f"{file}:", coverage.sheet and f"[{coverage.sheet}]"]))
        lines = [f"{first} {words.counts(coverage)}".strip(), tr("Read as: {columns}.", columns=used)]
        warn("\n  ".join(map(printable, [*lines, *words.left_out(coverage)])))


def _pair(text: str, form: str, meanings: Sequence[str] = (), *, first: bool = False) -> tuple[str, str]:
    name, mark, value = text.partition("=") if first else text.rpartition("=")
    if not mark:
        raise click.UsageError(tr("Write it as {form}.", form=form))
    if meanings and value.strip().lower() not in meanings:
        raise click.UsageError(tr("After = write one of: {meanings}.", meanings=", ".join(meanings)))
    return name.strip(), value.strip().lower() if meanings else value.strip()


def _option(name: str, value: str) -> str:
    """Double quotes work in Windows' shells too."""
    if shlex.quote(value) == value or value.replace("=", "").isalnum():
        return f"{name}{'=' if value.startswith('-') else ' '}{value}"
    return f"{name} {shlex.quote(value)}" if set(value) & set('"$`\\!') else f'{name} "{value}"'


def _hints(error: QuestionError, several: bool) -> list[str]:
    columns = error.coverage.columns if error.coverage else ()
    file = f"{error.values['file']}:" if several else ""
    fixed = {
        "day_first": ["--day-first", "--month-first"],
        "decimal_mark": ["--decimal-mark .", "--decimal-mark ,"],
        "signs": ["--signs as-written", "--signs reversed"],
        "kind": ["--right-kind"],
    }
    lines = []
    for subject, sample in error.subjects.items():
        if error.topic == "columns":
            options = [f"--column {subject}=HEADING"]
        elif error.topic == "unread":
            options = [_option("--column", f"{field}={subject}") for field in error.options]
            options += [_option("--ignore-column", subject)] * any(u.why for u in columns if u.heading == subject)
        elif error.topic == "words":
            options = [_option("--word", f"{subject}={meaning}") for meaning in error.options]
            sample = tr("in rows: {rows}", rows=sample)
        elif error.topic == "rows":
            options = [_option("--row", f"{file}{subject}={meaning}") for meaning in error.options]
        else:
            options = fixed.get(error.topic) or [_option("--sheet", subject)]
        lines.append(tr("Add {options}", options=tr(" or ").join(options)) + (f"   ({sample})" if sample else ""))
    if error.topic == "kind":
        lines.insert(0, tr("For such a file use: countersign {command}", command=_COMMANDS[next(iter(error.subjects))]))
    if error.topic == "columns":
        lines += [tr("Its headings: {headings}.", headings=", ".join(use.heading for use in columns))]
        lines += [f"  {use.heading}: {' | '.join(use.sample)}" for use in columns if use.sample]
    lasting = error.coverage and error.coverage.kind not in UNREMEMBERED and error.topic != "rows"
    return lines + [tr("The answer is remembered for files of this layout.")] * bool(lasting)
