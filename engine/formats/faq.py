"""A spreadsheet of questions and answers becomes a knowledge base, and the other way round."""

import json
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from engine.base import Note
from engine.formats.tables import statuses
from engine.formats.tables.contents import Content
from engine.formats.tables.coverage import Coverage
from engine.formats.tables.figures import Figures
from engine.formats.tables.finding import read_table
from engine.formats.tables.headings import Vocabulary, words
from engine.formats.tables.layout import NO_ANSWERS, Answers
from engine.formats.tables.table import listed
from engine.formats.workbook import Workbook
from kb.content.base import KnowledgeBase, check_size, from_entries
from kb.content.entry import Entry, language_of
from kb.content.page import check, optional_day, parse_intent, parse_language
from kb.content.rates import Tool, front_matter, parse_tool
from kb.errors import KbError
from kb.text import one_line, paragraphs

COLUMNS = {
    "question": "question, questions, question text, q, вопрос, вопросы, текст вопроса",
    "answer": "answer, answers, answer text, a, reply, response, ответ, ответы, текст ответа",
    "id": "id, entry id, key, код, ид, идентификатор",
    "title": "title, заголовок, название",
    "intent": "intent, намерение",
    "valid_from": "valid_from, действует с, действителен с",
    "valid_until": "valid_until, valid to, expires, действует до, действует по, действителен до",
    "entry_language": "entry_language",
    "calculator_data": "calculator_data",
}
_DAYS = ("valid_from", "valid_until")
FAQ = Vocabulary(
    "faq",
    COLUMNS | {"status": "status, статус"},
    (("question",), ("answer",)),
    holds=dict.fromkeys(_DAYS, (Content.DAY,)) | dict.fromkeys(("question", "status"), (Content.TEXT,)),
    stems={
        "valid_until": r"expir|end|until|till|окончан|истека|до\b|срок",
        "valid_from": r"start|from|effective|начал",
        "status": statuses.STEMS,
    },
    ranked=False,
)
_status = statuses.lexicon(
    keep=r"|active|published|live|approved|current|final|public|актив\w+|актуал\w+|опубликован\w*|утвержден\w*|действует",
    skip=r"draft|archived?|inactive|obsolete|outdated|expired|retired|internal|черновик|архив\w*|устарел\w*|неактуал\w+",
)
_EDITED = re.compile(r"updat|modif|creat|edit|added|обновл|измен|созда|добавл")
T = TypeVar("T")


@dataclass(frozen=True)
class Faq:
    base: KnowledgeBase
    coverage: Coverage


@dataclass(frozen=True)
class _Row:
    number: int
    cells: dict[str, str]


def read_faq(path: Path, title: str, answers: Answers = NO_ANSWERS) -> Faq:
    table = read_table(path, FAQ, answers)
    statuses.find(table, "status", _status)
    statuses.find_ticks(table, _status)
    rows, figures, kept = listed(table), Figures(table), []
    days = [place for place in table.free([Content.DAY]) if not _EDITED.search(words(table.names[place]))]
    table.ask_columns([] if "valid_until" in table else days, _DAYS[::-1])
    states = statuses.states(table, rows, _status, ("keep", "skip"))
    for row in rows:
        if states[row.number] == "skip":
            table.leave(row.number, Note("not in use, by its status"))
            continue
        with table.naming(row):
            dates = {name: figures.day(row, name).isoformat() if row[name] else "" for name in _DAYS}
        kept.append(_Row(row.number, {name: row.raw(name) for name in COLUMNS} | dates))
    return Faq(_base(path, title, kept), table.coverage())


def _base(path: Path, title: str, table: list[_Row]) -> KnowledgeBase:
    """Rows with one id make one entry. So do rows that have no id and the same answer."""
    groups: dict[tuple[str, str], list[_Row]] = {}
    answered = {row.cells["id"] for row in table if row.cells["answer"]}
    retyped = {loosely(key): key for key in sorted(answered)}
    for row in table:
        key = row.cells["id"]
        key = key if key in answered else retyped.get(loosely(key), key)
        groups.setdefault((key, "" if key else row.cells["answer"]), []).append(row)
    if not groups:
        raise KbError("{file} has no questions under its header.", file=path.name)
    check_size(len(groups))
    taken = {key for key, _ in groups}
    entries = [_entry(path.name, key or _new_id(rows[0], taken), rows) for (key, _), rows in groups.items()]
    return from_entries(title, "", entries)


def workbook(kb: KnowledgeBase) -> bytes:
    """An XLSX that `read_faq` reads back as the same entries: a row for each question."""
    rows = []
    for entry in kb.entries.values():
        text = "\n\n".join((entry.answer, *entry.details))
        days = str(entry.valid_from or ""), str(entry.valid_until or "")
        tool = json.dumps(front_matter(entry.tool), ensure_ascii=False) if entry.tool else ""
        rows.append([entry.questions[0], text, entry.id, entry.title, entry.intent, *days, entry.language, tool])
        rows += [[question, "", entry.id] for question in entry.questions[1:]]
    book, widths = Workbook(), dict(zip(COLUMNS, (50, 80, 24, 36, 12, 12, 12, 15, 16), strict=True))
    book.table("faq", widths, rows, wrapped=("question", "answer"))
    return book.finish()


def _tool(text: str) -> Tool | None:
    try:
        return parse_tool(json.loads(text)) if text else None
    except (ValueError, RecursionError):
        raise KbError("The cell calculator_data is damaged. Empty it, and set the calculator up in the form.") from None


def _entry(file: str, entry_id: str, rows: list[_Row]) -> Entry:
    def agreed(column: str, parse: Callable[[str], T]) -> T:
        values = []
        for row in rows:
            try:
                values += [parse(row.cells[column])] if row.cells[column] else []
                if values and values[-1] != values[0]:
                    raise KbError("An earlier row of this entry has another {column}. Keep one.", column=column)
            except KbError as error:
                raise KbError("{file}, row {row}: {cause}", file=file, row=row.number, cause=error) from None
        return values[0] if values else parse("")

    questions = tuple(dict.fromkeys(one_line(row.cells["question"]) for row in rows if row.cells["question"])) or ("",)
    answer, *details = agreed("answer", paragraphs) or [""]
    language = agreed("entry_language", parse_language)
    entry = Entry(
        id=entry_id,
        title=agreed("title", one_line) or questions[0],
        language=language or language_of(" ".join((answer, *details, *questions))),
        intent=agreed("intent", parse_intent),
        questions=questions,
        answer=answer,
        details=tuple(details),
        valid_from=agreed("valid_from", optional_day),
        valid_until=agreed("valid_until", optional_day),
        tool=agreed("calculator_data", _tool),
    )
    try:
        if not answer and rows[0].cells["id"]:
            raise KbError("No row with the id “{id}” has an answer. Add one, or correct the id.", id=entry_id[:100])
        check(entry)
    except KbError as error:
        raise KbError("{file}, row {row}: {cause}", file=file, row=rows[0].number, cause=error) from None
    return entry


def loosely(entry_id: str) -> str:
    """An id is often typed again by hand, as "Saver" for "saver"."""
    return unicodedata.normalize("NFKC", entry_id).casefold()


def _new_id(row: _Row, taken: set[str]) -> str:
    """Made from the question, so that it outlives a change of the answer or of the rows' order."""
    stem = "-".join(re.findall(r"\w+", row.cells["question"].lower()))[:60].strip("-") or "entry"
    entry_id, count = stem, 1
    while entry_id in taken:
        count += 1
        entry_id = f"{stem}-{count}"
    taken.add(entry_id)
    return entry_id
