"""How a reply differs from approved wording, word by word. A dropped "not" matters as much as an added promise."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from engine.replies import composing
from engine.replies.data import Part, Reply
from engine.replies.editing import by_sentence, sentences
from kb.content.entry import Entry

NEW = ("model", "staff")
BLANK = "{}"
TOKEN = re.compile(r"(\{\}|\w+(?:[.,:'’]\w+)*|\S)\s*")
ALIKE = 0.5  # below this share of common words, two sentences are shown apart


@dataclass(frozen=True)
class Run:
    kind: Literal["same", "removed", "added"]
    text: str


Difference = tuple[Run, ...]  # one sentence


def differences(reply: Reply, entries: Sequence[Entry]) -> tuple[Difference, ...]:
    """Sentences that were reworded or added, in the reply's order; then those that were left out."""
    due = _approved([reply.drafted_parts, *(composing.quoted(entry.answer) for entry in entries)])
    optional = _approved([composing.quoted(text) for entry in entries for text in entry.details])
    written = list(by_sentence(reply.shown_parts))
    standing = {sentence for sentence, _ in written}
    missing = [sentence for sentence in dict.fromkeys((*due, *optional)) if sentence not in standing]
    subject = reply.outgoing.own_subject if reply.outgoing else ""
    changes: list[Difference] = [(Run("added", subject),)] if subject else []
    for sentence, pieces in written:
        if not any(piece.source in NEW and piece.text.strip() for piece in pieces):
            continue
        likeness = {old: _matcher(old, sentence).ratio() for old in missing}
        nearest = max(likeness, key=likeness.__getitem__, default=None)
        if nearest and likeness[nearest] >= ALIKE:
            missing.remove(nearest)
            changes.append(tuple(_runs(nearest, sentence)))
        else:
            changes.append((Run("added", sentence),))
    return (*changes, *((Run("removed", old.replace(BLANK, "…")),) for old in missing if old in due))


def _approved(texts: Sequence[Sequence[Part]]) -> list[str]:
    joined = ("".join(BLANK if p.blank else "" if p.source in NEW else p.text for p in parts) for parts in texts)
    return [sentence for text in joined for sentence in sentences(text)]


def _matcher(old: str, new: str) -> SequenceMatcher[str]:
    return SequenceMatcher(None, TOKEN.findall(old), TOKEN.findall(new), autojunk=False)


def _runs(old: str, new: str) -> Iterator[Run]:
    before, after = ([token[0] for token in TOKEN.finditer(text)] for text in (old, new))
    for tag, old_start, old_end, start, end in _matcher(old, new).get_opcodes():
        gone = "".join(token for token in before[old_start:old_end] if token.strip() != BLANK)
        if tag != "equal" and gone:
            yield Run("removed", gone)
        if start < end:
            yield Run("same" if tag == "equal" else "added", "".join(after[start:end]))
