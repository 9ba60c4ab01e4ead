"""A page is one entry: optional front matter, a title, the answer and its details."""

import re
from datetime import date
from pathlib import PurePosixPath

import yaml

from kb.content.days import parse_day
from kb.content.entry import INTENTS, LANGUAGES, Entry, Intent, Language, language_of
from kb.content.markdown import block_of
from kb.content.rates import check_tool, front_matter, parse_tool
from kb.errors import KbError
from kb.text import one_line, paragraphs

FIELDS = ("id", "intent", "language", "valid_from", "valid_until", "questions", "tool")
MAX_CHARACTERS = 20_000
MAX_QUESTION = 1_000
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
# The base loader keeps every value as text: `id: 007` and a question "No" mean what they say.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def parse_page(name: str, text: str, link_title: str) -> Entry:
    fields, body = _front_matter(text)
    first, _, rest = body.lstrip().partition("\n")
    block, heading = block_of(first)
    title, body = (heading, rest) if block == "title" and heading else (one_line(link_title), body)
    answer, *details = paragraphs(body) or [""]
    questions = _questions(fields.get("questions") or [title])
    stated = {key: _value(key, value) for key, value in fields.items() if key not in {"questions", "tool"}}
    entry = Entry(
        id=stated.get("id") or PurePosixPath(name).stem,
        title=title,
        language=parse_language(stated.get("language", "")) or language_of(" ".join((answer, *details, *questions))),
        intent=parse_intent(stated.get("intent", "")),
        questions=questions,
        answer=answer,
        details=tuple(details),
        valid_from=optional_day(stated.get("valid_from", "")),
        valid_until=optional_day(stated.get("valid_until", "")),
        tool=parse_tool(fields["tool"]) if "tool" in fields else None,
    )
    check(entry)
    return entry


def write_page(name: str, entry: Entry) -> str:
    fields = {
        "id": entry.id if entry.id != PurePosixPath(name).stem else None,
        "intent": entry.intent,
        "language": entry.language,
        "valid_from": entry.valid_from,
        "valid_until": entry.valid_until,
        "questions": list(entry.questions),
        "tool": entry.tool and front_matter(entry.tool),
    }
    stated = {key: value for key, value in fields.items() if value}
    # The pure-Python writer: libyaml's quotes differently, and the hash must not depend on which is installed.
    front = yaml.dump(stated, Dumper=_Writer, allow_unicode=True, sort_keys=False, width=10 * MAX_QUESTION)
    return f"---\n{front}---\n" + "\n\n".join((f"# {one_line(entry.title)}", entry.answer, *entry.details)) + "\n"


class _Writer(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def check(entry: Entry) -> None:
    if not entry.answer:
        raise KbError("The answer is missing.")
    if not entry.title or not all(entry.questions):
        raise KbError("A question or the title is empty.")
    if sum(map(len, (entry.answer, *entry.details))) > MAX_CHARACTERS:
        raise KbError("The answer is longer than {limit} characters. Split it into entries.", limit=MAX_CHARACTERS)
    if max(map(len, (entry.title, *entry.questions))) > MAX_QUESTION:
        raise KbError("A question or the title is longer than {limit} characters. Shorten it.", limit=MAX_QUESTION)
    if entry.valid_from and entry.valid_until and entry.valid_from > entry.valid_until:
        raise KbError("valid_from is later than valid_until.")
    if entry.tool:
        check_tool(entry.tool, "\n".join((entry.answer, *entry.details)))


def parse_intent(text: str) -> Intent:
    spelled = re.sub(r"[\s-]+", "_", text.lower()) or "faq"
    for intent in INTENTS:
        if intent == spelled:
            return intent
    raise KbError("The intent must be one of: {intents}.", intents=", ".join(INTENTS))


def parse_language(text: str) -> Language | None:
    if text and text.lower() not in LANGUAGES:
        raise KbError("The language must be en or ru.")
    return next((language for language in LANGUAGES if language == text.lower()), None)


def optional_day(text: str) -> date | None:
    return parse_day(text) if text else None


def _front_matter(text: str) -> tuple[dict[str, object], str]:
    match = _FRONT_MATTER.match(text)
    if not match:
        if text.lstrip().startswith("---"):
            raise KbError("The front matter is not closed. End it with a line of three hyphens.")
        return {}, text
    try:
        if sum(map(match[1].count, "[{")) > MAX_QUESTION or "- " * 50 in match[1]:  # libyaml recurses without a limit
            raise yaml.YAMLError
        fields = yaml.load(match[1], _LOADER) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = text.count("\n", 0, match.start(1)) + 1 + (mark.line if mark else 0)
        raise KbError("Line {line} is not valid YAML. Put text with punctuation in quotes.", line=line) from None
    if not isinstance(fields, dict):
        raise KbError("The front matter must be lines like “intent: faq”.")
    for key in fields:
        # A mistyped `valid_until` that passed unseen would keep an old rate on offer.
        if key not in FIELDS:
            raise KbError("{field} is not a known field. Use: {fields}.", field=key, fields=", ".join(FIELDS))
        if len(re.findall(rf"^{key} *:", match[1], re.MULTILINE)) > 1:
            raise KbError("{field} must have one value.", field=key)
    return fields, text[match.end() :]


def _value(key: str, value: object) -> str:
    if not isinstance(value, str):
        raise KbError("{field} must have one value.", field=key)
    return value.strip()


def _questions(value: object) -> tuple[str, ...]:
    questions = []
    for item in value if isinstance(value, list) else [value]:
        # YAML reads "- Fees: what are they?" as a pair; the author meant a question.
        if isinstance(item, dict) and len(item) == 1 and isinstance(rest := next(iter(item.values())), str):
            item = f"{next(iter(item))}: {rest}"
        if not isinstance(item, str):
            raise KbError("Each question must be one line of text. Put it in quotes.")
        questions.append(one_line(item))
    return tuple(questions)
