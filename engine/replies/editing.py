"""Staff's changes to a reply. Whatever is no longer approved wording is marked as theirs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from engine.base import InputError
from engine.replies.data import Part
from kb.content.blanks import Blank, split_blanks
from kb.content.entry import Entry

SENTENCE = re.compile(r"\S(?:[^\n]*?[.!?…](?=\s+[^\sa-zа-яё]|\s*$)|[^\n]*\S|)", re.MULTILINE)
MAX_BLANK = 200
WHEN = (
    r"(?:mon|tue|wed|thu|fri|sat|sun|today|tomorrow|yesterday|вчера|послезавтра|noon"
    r"|понед|вторн|сред|четв|пятн|субб|воскр|сегодн|завтра|полд)"
)
BLANK_SHAPES = {
    "date": rf".*(?:\d|\b{WHEN}).*",
    "time": r"\D*\b(?:[01]?\d|2[0-3])(?:[:.][0-5]\d)?(?![:.]?\d).*|noon|полдень",
    "money": r".*\d.*",
    "number": r"[\d\s.,/-]*\d[\d\s.,/-]*",
    "text": r".+",
}


def sentences(text: str) -> list[str]:
    return SENTENCE.findall(text)


def by_sentence(parts: Sequence[Part]) -> Iterator[tuple[str, list[Part]]]:
    owners = [index for index, part in enumerate(parts) for _ in part.text]
    text = "".join(part.text for part in parts)
    for match in SENTENCE.finditer(text):
        runs = groupby(range(*match.span()), owners.__getitem__)
        yield match[0], [parts[index].but(text="".join(text[at] for at in run)) for index, run in runs]


def _merged(parts: Sequence[Part]) -> tuple[Part, ...]:
    runs = groupby(parts, lambda part: part.but(text=""))
    return tuple(kind.but(text="".join(part.text for part in run)) for kind, run in runs)


def rewrite(text: str, known: Sequence[Sequence[Part]]) -> tuple[Part, ...]:
    """Splits an edited text into parts.

    The unit is the sentence: deleting one word can reverse the meaning of the words that remain, so a sentence
    keeps its source only while it stands exactly as in one of the `known` texts, of which the last wins.
    """
    sourced = {sentence: pieces for parts in known for sentence, pieces in by_sentence(parts)}
    blanks = {part.text: part for parts in known for part in parts if part.blank and part.source == "kb"}
    result: list[Part] = []
    end = 0
    for match in SENTENCE.finditer(text):
        pieces = sourced.get(match[0]) or [
            blanks.get(piece) or Part(source="staff", text=piece)
            for piece in re.split(r"(\{[\w -]+\})", match[0])
            if piece
        ]
        if gap := text[end : match.start()]:
            inside = gap == " " and result and result[-1].source == pieces[0].source
            result.append(Part(source=pieces[0].source if inside else "template", text=gap))
        result += pieces
        end = match.end()
    return _merged(result)


def with_paragraph(text: str, words: str, before: str) -> str:
    """Ahead of the closing line `before`; if staff removed that, ahead of the last paragraph."""
    head, mark, tail = text.rpartition(f"\n\n{before}") if f"\n\n{before}" in text else text.rpartition("\n\n")
    return f"{head}\n\n{words}{mark}{tail}" if mark else f"{text}\n\n{words}"


def with_paragraph_at(text: str, words: str, at: int) -> str:
    """After the sentence that holds this place: one cut in two would no longer be approved wording."""
    at = next((match.end() for match in SENTENCE.finditer(text) if match.start() < at < match.end()), max(at, 0))
    return "\n\n".join(filter(None, (text[:at].rstrip(), words, text[at:].lstrip())))


def paragraphs(entries: Sequence[Entry]) -> list[str]:
    return [text for entry in entries for text in (entry.answer, *entry.details)]


def blanks_of(entries: Sequence[Entry]) -> dict[str, Blank]:
    return {
        piece.name: piece for text in paragraphs(entries) for piece in split_blanks(text) if isinstance(piece, Blank)
    }


def fill(parts: Sequence[Part], blanks: Mapping[str, Blank], values: Mapping[str, str]) -> tuple[Part, ...]:
    """An empty value opens its blank again."""
    filled = {}
    for name, typed in values.items():
        if name not in blanks or all(part.blank != name for part in parts):
            raise InputError("This reply has no blank called {name}.", name=name[:MAX_BLANK])
        value = " ".join(typed.split())
        if len(value) > MAX_BLANK:
            raise InputError("A blank takes up to {limit} characters. Write more in the reply itself.", limit=MAX_BLANK)
        if value and not re.fullmatch(BLANK_SHAPES[blanks[name].type], value, re.IGNORECASE):
            raise _wrong_shape(blanks[name])
        filled[name] = Part(source="staff" if value else "kb", text=value or blanks[name].placeholder, blank=name)
    return tuple(filled.get(part.blank or "", part) for part in parts)


def _wrong_shape(blank: Blank) -> InputError:
    if blank.type == "date":
        return InputError("{name} needs a date, such as 14 March.", name=blank.name)
    if blank.type == "time":
        return InputError("{name} needs a time, such as 14:30.", name=blank.name)
    return InputError("{name} needs a number, written in digits.", name=blank.name)
