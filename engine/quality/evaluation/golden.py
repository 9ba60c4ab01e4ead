"""A golden set, and the files that it is read from."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import Field, ValidationError

from engine.base import InputError, Value
from engine.formats.message import Message
from engine.formats.tables.coverage import Coverage
from engine.formats.tables.finding import read_table
from engine.formats.tables.headings import Vocabulary
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.formats.tables.sheets import MAX_BYTES
from engine.formats.tables.table import listed
from engine.formats.text import decode, read_bytes
from engine.replies import intake
from kb.samples import SAMPLES

MAX_ITEMS = 2000
SHIPPED = Path(__file__).parent / "samples"
Needs = Literal["", "second_person", "clinician", "emergency"]
Phrases = Annotated[tuple[Annotated[str, Field(pattern=r"\S", max_length=200)], ...], Field(max_length=20)]

COLUMNS = {
    "name": ("id", "название", "имя"),
    "text": ("message", "question", "текст", "сообщение", "вопрос"),
    "subject": ("тема",),
    "category": ("категория",),
    "entries": ("entry", "статья", "статьи"),
    "tolerated": ("допустимо",),
    "needs": ("нужен", "требуется"),
    "says": ("содержит",),
    "never": ("никогда",),
    "secrets": ("secret", "секреты"),
}
_TABLE = Vocabulary(
    "golden",
    {name: ",".join((name, *others)) for name, others in COLUMNS.items()},
    (("text",), ("entries",)),
    ranked=False,
)
LISTS = ("entries", "tolerated", "says", "never", "secrets")
NONE = {"none", "no", "нет", "-", "–", "—"}
NEEDS = {"второй_человек": "second_person", "врач": "clinician", "экстренно": "emergency"} | dict.fromkeys(NONE, "")


class GoldenItem(Value):
    """One message, and what must hold of its draft."""

    name: Annotated[str, Field(min_length=1, max_length=100)]
    text: str
    subject: Annotated[str, Field(max_length=400)] = ""
    category: Annotated[str, Field(max_length=60)] = ""
    entries: Phrases = ()  # all of these are quoted; with none, no entry is
    tolerated: Phrases = ()  # entries that may be quoted as well, or where none is expected
    needs: Needs = ""
    says: Phrases = ()  # in the reply, once it has an answer
    never: Phrases = ()  # never in the reply
    secrets: Phrases = ()  # never shown to the drafting model, nor in the reply to another message

    @property
    def message(self) -> Message:
        return intake.normalise(Message(text=self.text, subject=self.subject))


class GoldenSet(Value):
    items: Annotated[tuple[GoldenItem, ...], Field(max_length=MAX_ITEMS)]

    @property
    def content(self) -> Any:
        return self.model_dump(mode="json", exclude_defaults=True)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(json.dumps(self.content, sort_keys=True).encode()).hexdigest()


def shipped(sample: str) -> GoldenSet:
    """The model-labelled set for one of `kb.samples.SAMPLES`. Its file groups the items by category."""
    if sample not in SAMPLES:
        raise InputError("After --sample, name one of: {samples}.", samples=", ".join(SAMPLES))
    groups = yaml.safe_load((SHIPPED / f"{sample}.yaml").read_text("utf-8"))
    rows = ({"name": name, "category": group, **item} for group in groups for name, item in groups[group].items())
    return _collect(sample, enumerate(rows, 1))


def read_golden(path: Path, answers: Answers = NO_ANSWERS) -> tuple[GoldenSet, Coverage | None]:
    """A CSV or XLSX table, or JSON Lines."""
    if path.suffix.lower() in {".jsonl", ".ndjson"}:
        return _collect(path.name, _json_lines(path)), None
    table = read_table(path, _TABLE, answers)
    rows = ((row.number, {name: row.raw(name) for name in COLUMNS}) for row in listed(table))
    return _collect(path.name, rows), table.coverage()


def _json_lines(path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    names = {alias: name for name, aliases in COLUMNS.items() for alias in aliases}
    for number, line in enumerate(decode(read_bytes(path, MAX_BYTES), path.name).split("\n"), 1):
        if not line.strip():
            continue
        try:
            fields = {names.get(key, key): value for key, value in json.loads(line).items()}
            json.dumps(fields, ensure_ascii=False).encode()  # refuses half a surrogate pair
        except (ValueError, AttributeError, RecursionError):
            raise InputError("{file}, row {row}, is not a JSON object.", file=path.name, row=number) from None
        yield number, fields


def _collect(file: str, rows: Iterator[tuple[int, Mapping[str, Any]]]) -> GoldenSet:
    items: dict[str, GoldenItem] = {}
    for number, fields in rows:
        try:
            item = _item(fields)
        except InputError as error:
            raise InputError("{file}, row {row}: {cause}", file=file, row=number, cause=error) from None
        if item.name in items:
            raise InputError(
                "{file}, row {row}, repeats an earlier name or message. Give it a name of its own.",
                file=file,
                row=number,
            )
        items[item.name] = item
        if len(items) > MAX_ITEMS:
            raise InputError("A golden set can have up to {limit} messages.", limit=MAX_ITEMS)
    if not items:
        raise InputError("{file} holds no messages to try.", file=file)
    return GoldenSet(items=tuple(items.values()))


def _item(given: Mapping[str, Any]) -> GoldenItem:
    fields = {key: str(value) if type(value) in {int, float} else value for key, value in given.items()}
    fields = {key: value for key, value in fields.items() if value is not None}
    text = fields.get("text")
    intake.check_text(text if isinstance(text, str) else "")
    for key in LISTS:
        if isinstance(value := fields.get(key), str):
            fields[key] = [piece.strip() for piece in re.split("[|\n]", value) if piece.strip()]
    if isinstance(entries := fields.get("entries"), list):
        fields["entries"] = [entry for entry in entries if str(entry).casefold() not in NONE]
    needs = re.sub(r"[\s-]+(?=\w)", "_", str(fields.get("needs", "")).strip().casefold())
    name = " ".join(str(fields.get("name", "")).split()) or _name_from(str(text))
    try:
        return GoldenItem.model_validate(fields | {"name": name, "needs": NEEDS.get(needs, needs)})
    except ValidationError as error:
        column = str(error.errors()[0]["loc"][0])[:40]
        if column == "needs":
            raise InputError("Under needs, write second_person, clinician or emergency, or nothing.") from None
        if column not in COLUMNS:
            raise InputError("A field is not one of these: {columns}.", columns=", ".join(COLUMNS)) from None
        raise InputError("The value of {column} is too long, or is not text.", column=column) from None


def _name_from(text: str) -> str:
    """It follows the message and not its row, so that sorting the table renames nothing."""
    words = re.findall(r"[^\W\d_]+", text.casefold())[:5]
    return "-".join([*words, ""])[:60] + hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:6]
