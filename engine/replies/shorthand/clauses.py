"""Reads a staff note beside an entry. A clause is dropped only where the entry's filled sentence says all of it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from engine.replies.data import Part
from engine.replies.shorthand import abbreviations
from engine.replies.typed_values import RELATIVE, TypedValue, find_values, spelt
from kb.content.blanks import Blank

_TITLE = r"(?<!\bdr)(?<!\bmr)(?<!\bms)(?<!\bmrs)(?<!\bst)(?<!\bул)(?<!\b[^\W\d])"
_STOP = re.compile(rf"\s*[;\n]\s*|(?<=[!?])\s+|{_TITLE}\.(?:\s+|$)", re.IGNORECASE)
# A condition stays with what it limits: "no fee, if you call first" must not become "There is no fee."
_LIMITS = r"(?:if|unless|when|once|only|except|provided|until|если|когда|только|кроме|при|пока)\b"
_COMMA = re.compile(rf"(?<!пожалуйста),\s+(?!{_LIMITS}|пожалуйста(?:,|$))", re.IGNORECASE)
# The time that was given up, or a mere bound, is not the one for the blank.
_FORMER = re.compile(r"\b(?:from|instead of|was|after|before|until|с|со|вместо|после|до) $", re.IGNORECASE)


@dataclass
class Reading:
    values: dict[str, str] = field(default_factory=dict)  # by the name of the blank
    acts: set[str] = field(default_factory=set)  # deeds that both the note and the entry report
    verbs: bool = False  # the note has the entry's own word for a deed, and nothing else
    rest: list[str] = field(default_factory=list)  # what the entry does not say, in the note's order

    @property
    def free_words(self) -> list[str]:
        return [clause for clause in self.rest if not is_stock(clause)]


def is_stock(clause: str) -> bool:
    return bool(abbreviations.snippet_name(clause) or abbreviations.stock_sentence(clause))


def clauses(note: str, language: str) -> list[list[str]]:
    """Sentence by sentence, with abbreviations spelt out."""
    found = []
    for sentence in _STOP.split(abbreviations.spell_out(note, language)):
        sentence = " ".join(sentence.split()).strip(" ,").removeprefix("- ")
        if re.search(r"\w", sentence):
            dates = find_values(sentence)
            cuts = [m for m in _COMMA.finditer(sentence) if not any(v.start < m.start() < v.end for v in dates)]
            limit = re.search(rf"(?:^|, ){_LIMITS}", sentence, re.IGNORECASE)
            cuts = [cut for cut in cuts if not limit or cut.start() < limit.start()]
            starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(sentence)]
            pieces = (sentence[start:end] for start, end in zip(starts, ends, strict=True))
            found.append([clause for piece in pieces for clause in _without_tail(piece) if clause])
    return found


def _without_tail(clause: str) -> list[str]:
    """Staff leave out the comma in "moved to Tue 14:30 no fee"."""
    if (found := find_values(clause)) and abbreviations.acts(clause) and not re.match(_LIMITS, clause, re.IGNORECASE):
        for value in found:
            if is_stock(tail := re.sub(r"^(?:[-–—]|and|и) ", "", clause[value.end :].strip())):
                return [clause[: value.end], tail]
    return [clause]


def read(note: str, language: str, parts: Sequence[Part] = (), blanks: Mapping[str, Blank] | None = None) -> Reading:
    said = abbreviations.blank_sentences(parts)
    known, deeds = abbreviations.FILLERS | set(abbreviations.words(said)), abbreviations.acts(said)
    kinds = {part.blank: blanks[part.blank].type for part in parts if blanks and part.blank}
    befores = dict(zip((p.blank for p in parts), accumulate((p.text for p in parts), initial=""), strict=False))
    reading = Reading()
    for sentence in clauses(note, language):
        joins = False
        for clause in sentence:
            found = find_values(clause)
            bare = _around(clause, found)
            own = abbreviations.acts(bare)
            covered = all(word in known or abbreviations.acts(word) for word in abbreviations.words(bare))
            covered = covered and not re.search(r"[^\w\s.,:!@–—-]", bare)
            # Bare values count only while nothing else has been said that they could belong to.
            reports = bool(own) or (covered and not reading.free_words)
            if kinds and reports and own <= deeds and not abbreviations.DOUBT.search(bare):
                placed = _placed(clause, found, {name: kinds[name] for name in kinds if name not in reading.values})
                reading.values |= {name: spelt(value, befores[name]) for name, value in placed.items()}
                reading.acts |= own
                if covered and len(placed) == len(found):
                    reading.verbs |= any(
                        w.endswith(("ed", "ли")) for w in {*abbreviations.words(bare)} - abbreviations.FILLERS
                    )
                    joins = False
                    continue
            if joins and not is_stock(clause):
                reading.rest[-1] += f", {clause}"
            else:
                reading.rest.append(clause)
            joins = not is_stock(clause)
    return reading


def _around(clause: str, found: Sequence[TypedValue]) -> str:
    for value in reversed(found):
        clause = f"{clause[: value.start]} {clause[value.end :]}"
    return clause


def _placed(clause: str, found: Sequence[TypedValue], kinds: Mapping[str, str]) -> dict[str, TypedValue]:
    """A value goes to a blank only where each is the only one of its type."""
    current, former, end = [], False, 0
    for value in found:
        follows = end and value.type == "time" and clause[end : value.start] in {" at ", " в "}
        former, end = former if follows else bool(_FORMER.search(clause[: value.start])), value.end
        current += [] if former else [value]
    placed = {}
    for name, kind in kinds.items():
        fitting = [value for value in current if value.type == kind != "text"]
        if kind == "money" and not fitting and "number" not in kinds.values():
            fitting = [v for v in current if v.type == "number" and not re.match(r" ?[^\s,.]", clause[v.end :])]
        if len(fitting) == 1 and [*kinds.values()].count(kind) == 1:
            placed[name] = fitting[0]
    return placed


def filled(parts: Sequence[Part], values: Mapping[str, str]) -> list[Part]:
    result: list[Part] = []
    for part in parts:
        if value := values.get(part.blank or ""):
            if re.match(RELATIVE, value) and result and result[-1].text.endswith(" on "):
                result[-1] = result[-1].but(text=result[-1].text.removesuffix("on "))
            part = Part(source="staff", text=value, blank=part.blank)
        result.append(part)
    return result
