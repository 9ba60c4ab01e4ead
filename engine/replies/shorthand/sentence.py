"""The model turns a clause of a note into a sentence. It sees no figure and no personal data: code fills those in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from rapidfuzz.distance import OSA

from engine.language.personal_data import lexicon, morphology
from engine.language.personal_data.tokens import Span, merge
from engine.policy.rules import Policy
from engine.replies import generated_sentence
from engine.replies.data import Part
from engine.replies.shorthand import abbreviations
from engine.replies.typed_values import find_values
from models.forms import form
from models.gateway import Request

MOST_WORDS = 25
MOST_ADDED = 40  # characters of grammar
USUAL = -12.4  # the log frequency below which an English word may be a slip, as "seperate" is
SYSTEM = (
    "Turn a receptionist's note into one polite sentence to the customer. Keep every word and every <A>. "
    "Mend the spelling. Add no fact. Answer in JSON."
)
EXAMPLES = {
    "en": (
        ("new PIN posted <A>", '{"sentence":"Your new PIN was posted on <A>."}'),
        ("lift brokn, use side door", '{"sentence":"The lift is broken, so please use the side door."}'),
        ("<A> away until <B>", '{"sentence":"<A> is away until <B>."}'),
        ("form not signed", '{"sentence":"The form has not been signed."}'),
    ),
    "ru": (
        ("новый ПИН отправлен <A>", '{"sentence":"Ваш новый ПИН отправлен <A>."}'),
        ("лифт сломан, идите через двор", '{"sentence":"Лифт сломан, пожалуйста, идите через двор."}'),
        ("анкета не подписанна, напишем <A>", '{"sentence":"Ваша анкета не подписана, мы напишем вам <A>."}'),
    ),
}
_ODD = re.compile(r"\S*(?:[^\w\s,.'’?!-]|[\d_]|\w\.\w)[^\s,]*")  # what the grammar cannot write
# The model may add these. Where the note has one of the second kind, it tells who, when or which way, and must stay.
_GRAMMAR = frozenset("a an the is are was were has have been be it there and so please пожалуйста".split())  # noqa: SIM905
_BEARINGS = frozenset(
    "will we you your our to of on at in for будет мы вы вам ваш в во на".split()  # noqa: SIM905
)
_TENSES = {"is": "is", "are": "is", "was": "was", "were": "was"}
_PLAIN_FORMS = {
    r"\bcan['’]t": "cannot", r"\bwon['’]t": "will not", r"n['’]t\b": " not", r"['’]ll\b": " will",
    r"['’]re\b": " are", r"['’]ve\b": " have", r"(?<=\bit)['’]s\b(?! been)": " is",
    r"\bваш(?:[аеиу]|е[йм]|его|ему|и[мх]|ими)\b": "ваш",  # whatever it agrees with
}  # fmt: skip
_NEGATIONS = frozenset({"no", "not", "never", "cannot", "without"})


@dataclass(frozen=True)
class Masked:
    text: str
    slots: dict[str, str]


def mask(clause: str, hidden: Sequence[Span]) -> Masked | None:
    """None for a clause that is too long to be shorthand."""
    if len(clause.split()) > MOST_WORDS:
        return None
    spans = [*hidden, *(Span(start=v.start, end=v.end, kind="VALUE") for v in find_values(clause))]
    spans += [Span(start=match.start(), end=match.end(), kind="VALUE") for match in _ODD.finditer(clause)]
    joined, text, slots, end = merge(spans), "", {}, 0
    if len(joined) > len(ascii_uppercase):
        return None
    for letter, span in zip(ascii_uppercase, joined, strict=False):
        text += f"{clause[end : span.start]}<{letter}>"
        slots[f"<{letter}>"], end = clause[span.start : span.end], span.end
    return Masked(text + clause[end:], slots)


def request(masked: Masked, language: str) -> Request:
    longest = min(len(masked.text) + MOST_ADDED, generated_sentence.MAX_SENTENCE)
    schema = form({"sentence": generated_sentence.sentence_schema(language, [*masked.slots], longest=longest)})
    # The grammar must end a rambling sentence before the budget does, which would be a fault. A slot is three tokens.
    return Request(SYSTEM, masked.text, schema, examples=EXAMPLES[language], max_tokens=3 * longest + 20)


def objection(sentence: str, masked: Masked, policy: Policy) -> str | None:
    """The sentence must say all that the clause says, in its order, and add only grammar."""
    sentence = _plain(sentence)
    clause = _mended(_plain(masked.text), sentence, policy)
    if why := generated_sentence.objection(sentence, "", policy, clause):
        return why
    if generated_sentence.SLOT.findall(sentence) != [*masked.slots] or sentence.endswith("?") != clause.endswith("?"):
        return "garbled"
    given, said = _bearings(clause), _bearings(sentence)
    remaining = iter(said)
    if not all(word in remaining for word in given):
        return "new_fact"
    # With no date beside it, "card blocked" is done: "will be blocked" is another fact.
    values = find_values(", ".join(masked.slots.values()))
    if {"will", "будет"} & {*said} - {*given} and not any(value.type in {"date", "time"} for value in values):
        return "new_fact"
    noted, written = _stated(clause), _stated(sentence)
    if len(noted) != len(written):
        return "new_fact" if len(written) > len(noted) else "garbled"
    return None if all(map(_same, noted, written)) else "garbled"


def is_unusual(word: str) -> bool:
    """It may be misspelt."""
    if len(word) < 4 or not word.isalpha():
        return False
    return lexicon.commonness(word) < USUAL if word.isascii() else not morphology.is_known(word)


def _plain(text: str) -> str:
    for short, full in _PLAIN_FORMS.items():
        text = re.sub(short, full, text, flags=re.IGNORECASE)
    return text


def _mended(clause: str, sentence: str, policy: Policy) -> str:
    """The clause with the sentence's spelling of its unusual words: one slip each, never into a number or a "not"."""
    written = abbreviations.words(sentence)

    def mend(match: re.Match[str]) -> str:
        typed = morphology.fold(match[0])
        if typed in written or not is_unusual(typed):
            return match[0]
        for word in written:
            near = OSA.distance(word, typed) == 1 and word not in _NEGATIONS
            better = (
                lexicon.commonness(word) > lexicon.commonness(typed) + 1 if word.isascii() else not is_unusual(word)
            )
            if near and better and generated_sentence.objection(word, "", policy, typed) != "number_in_words":
                return word
        return match[0]

    return re.sub(r"[^\W\d_]+", mend, clause)


def _bearings(text: str) -> list[str]:
    return [_TENSES.get(word, word) for word in abbreviations.words(text) if word in _BEARINGS or word in _TENSES]


def _stated(text: str) -> list[str]:
    text = generated_sentence.SLOT.sub(" ", text)
    words = (word for word in abbreviations.words(text) if word not in _GRAMMAR | _BEARINGS)
    return ["not" if word in _NEGATIONS else word for word in words]


def _same(one: str, other: str) -> bool:
    if not one.isascii() and one != other:
        # A Russian ending says who, to whom and when: "позвоним" is not "позвоните". Only an order may be made polite.
        was, now = (morphology.readings(word)[0].tag for word in (one, other))
        return "INFN" in was and "impr" in now and bool(morphology.lemmas(one) & morphology.lemmas(other))
    stem = max(4, min(len(one), len(other)) - 1)
    return one[:stem] == other[:stem]


def parts(sentence: str, masked: Masked) -> list[Part]:
    pieces = filter(None, re.split(f"({generated_sentence.SLOT.pattern})", sentence))
    return [Part(source="staff" if p in masked.slots else "model", text=masked.slots.get(p, p)) for p in pieces]
