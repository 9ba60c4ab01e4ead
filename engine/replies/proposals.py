"""What a message suggests for its reply: values for blanks, and snippets. Neither enters the reply until staff say so.

Code makes both choices, because it does better than the model: see tests/benchmarks/proposals.py.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate

from engine.policy.rules import Policy
from engine.replies.data import Part, Reply
from engine.replies.shorthand import abbreviations
from engine.replies.typed_values import RELATIVE, TypedValue, find_values, spelt
from kb.content.blanks import Blank
from kb.messages.own_text import sentences

MAX_READ = 4000
FEW_WORDS = 4
_CLAUSE = re.compile(r"[^,;?!]+?(?:[,;?!](?!\d)|(?= (?:but|so|но|а) )|$)|[^;?!]+")
# A time that the customer has, or cannot make, is not the one that they want.
_CANNOT = re.compile(
    r"\b(?:can['’]?t|cannot|won['’]?t|unable|not|no good|busy|away|(?:i have|i['’]ve got) (?:an? )?"
    r"(?:app|book|visit)\w*|(?:am|['’]m) booked|не|нет|занят\w*|записана?|у меня (?:запись|при[её]м))\b",
    re.IGNORECASE,
)
_OLD = re.compile(r"\b(?:from|instead of|rather than|my|(?:appointment|booking|visit) on|с|со|вместо) $", re.IGNORECASE)
_NEW = re.compile(r"\b(?:to|на) $", re.IGNORECASE)
_PROPER = re.compile(r"\b(?:instead of|rather than|not|should (?:be|have been)|balance (?:is|of)|вместо|не) $", re.I)
_VAGUE = re.compile(
    r"\b(?:something(?:['’]s| is)? wrong|an? (?:problem|issue|question)|need (?:some )?help|help me|(?:it|nothing) "
    r"(?:does ?n[o'’]t work|is ?n[o'’]t working|works)|что-то не так|проблем\w+|есть вопрос|помогите|ничего не)\b",
    re.IGNORECASE,
)


def values(message: str, parts: Sequence[Part], blanks: Mapping[str, Blank]) -> dict[str, str]:
    """For each open blank, the one value of its type that the message leaves. With two, staff choose."""
    befores = accumulate((part.text for part in parts), initial="")
    places = {p.blank: before for p, before in zip(parts, befores, strict=False) if p.source == "kb" and p.blank}
    kinds = {name: blanks[name].type for name in places if name in blanks}
    if not kinds:
        return {}
    future = bool(abbreviations.acts(abbreviations.blank_sentences(parts)) & {"move", "book"})
    found, proposed = _meant(message, future=future), {}
    for name, kind in kinds.items():
        texts = {spelt(value, places[name]) for value in found if value.type == kind != "text"}
        if len(texts) == 1 and [*kinds.values()].count(kind) == 1:
            text = texts.pop()
            if not (re.match(RELATIVE, text) and places[name].endswith((" on ", " от "))):
                proposed[name] = text
    return proposed


def _meant(message: str, *, future: bool) -> list[TypedValue]:
    meant = []
    for sentence in sentences(message[:MAX_READ]):
        text, end, out = sentence.text, 0, False
        clauses = [match.span() for match in _CLAUSE.finditer(text)]
        for value in find_values(text):
            before, clause = text[: value.start], next((text[a:b] for a, b in clauses if a <= value.start < b), "")
            # A time goes the way of the day that it follows.
            if not (end and value.type == "time" and re.fullmatch(r" (?:at |в )?", text[end : value.start])):
                old = _OLD.search(before) or (_CANNOT.search(clause) and not (out and _NEW.search(before)))
                out = bool(old if future else _PROPER.search(before))
            end = value.end
            if not out:
                meant.append(value)
    return meant


def snippets(message: str, policy: Policy, risks: Collection[str] = (), *, answered: bool) -> tuple[str, ...]:
    """Names of the policy's snippets. A message with no answer gets one of the two that move it on."""
    text = " ".join(sentence.text for sentence in sentences(message[:MAX_READ]))
    sorry = ("apologise",) if policy.apologises(text, risks) else ()
    serious = "complaint" in risks or "legal" in risks
    if answered:
        return (*sorry, "passed_on") if serious else sorry
    words = len(text.split())
    vague = words < FEW_WORDS or (_VAGUE.search(text) and words <= 3 * FEW_WORDS)
    return (*sorry, "ask_details" if vague and not serious else "passed_on")


def offered_snippets(reply: Reply, policy: Policy) -> dict[str, str]:
    """Those that fit and that the reply lacks, by name. A medical case has wording of its own."""
    if not reply.redaction or not reply.parts or reply.for_clinician or reply.note or reply.outgoing:
        return {}
    templates, text = policy.templates(reply.language), reply.text
    answered = any(part.source != "template" and part.text.strip() for part in reply.parts)
    names = snippets(
        reply.own_text, policy, reply.risks, answered=answered and "question_unanswered" not in reply.review_reasons
    )
    said_sorry = templates.openings.sorry in text and answered
    fitting = {
        n: templates.snippets[n] for n in names if n in templates.snippets and not (said_sorry and n == "apologise")
    }
    return {name: words for name, words in fitting.items() if words not in text}
