"""The narrow questions. A change to any calls for new weights: see `fit`."""

from collections.abc import Sequence
from itertools import accumulate
from textwrap import shorten

from kb.content.blanks import BLANK
from models.gateway import Request

EXAMPLE_CHARACTERS = 200
ANSWER_CHARACTERS = 1500

SERIOUS = (
    "A bank's or clinic's front desk must notice serious matters, however they are worded. "
    "Reply with the letter that fits the customer's sentence.\n"
    "A: ordinary, nothing serious\nB: a life in danger or a hint of suicide\n"
    "C: being scammed, an unknown payment, a lost or stolen card\nD: a legal threat\nE: a complaint\n"
    "F: someone has died\nG: hardship, abuse, addiction or confusion\n"
    "H: wants their personal data shown, erased or no longer used\nI: asks for another person's data"
)
LETTERS = tuple("ABCDEFGHI")
LETTER_OF = {
    **dict.fromkeys(("emergency", "self_harm"), "B"),
    **dict.fromkeys(("scam", "fraud"), "C"),
    **{"legal": "D", "complaint": "E", "bereavement": "F", "vulnerability": "G", "third_party": "I"},
    **dict.fromkeys(("data_access", "data_erase", "data_stop"), "H"),
}
SAME = (
    "You check a help desk's FAQ search. Compare what the customer wants with the FAQ entry, and answer with one "
    "word.\nSame: the entry is about exactly that, in whatever words.\nDifferent: the customer means another product, "
    "action or direction, or wants something that the entry does not tell."
)
ALIKE = (
    "You compare two messages to a help desk. Say Yes if the same reply would serve both, and No if they ask for "
    "different things."
)


def serious(sentence: str) -> Request:
    return Request(SERIOUS, f'"{sentence}"', options=LETTERS)


def answers(title: str, examples: Sequence[str], answer: str, question: str, earlier: str = "") -> Request:
    """The entry is the context, so the model reads it once for all the customers who ask about it."""
    lengths = accumulate(map(len, examples))
    shown = [text for text, length in zip(examples, lengths, strict=True) if length <= EXAMPLE_CHARACTERS]
    asked = " / ".join(text for text in shown if text != title)
    lines = (
        f"FAQ: {title}",
        asked and f"Asked as: {asked}",
        f"Answer: {shorten(BLANK.sub('…', answer), ANSWER_CHARACTERS)}",
    )
    user = (f"(Earlier: {earlier})\n" if earlier else "") + f'Customer: "{question}"\nSame request?'
    return Request(SAME, user, context="\n".join(filter(None, lines)), options=("Same", "Different"))


def alike(example: str, question: str) -> Request:
    """With no answer in sight the model compares two askers, which it does better than an asker and a page."""
    user = f'1: "{example[:EXAMPLE_CHARACTERS]}"\n2: "{question}"\nDo they ask the same thing?'
    return Request(ALIKE, user, options=("Yes", "No"))
