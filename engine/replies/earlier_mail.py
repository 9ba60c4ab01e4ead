"""Whose words stand under an earlier mail's heading, where no marks say. The office knows its own."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from engine.core.workflow import Case
from engine.customers.senders import address_of
from engine.replies import queries
from engine.replies.context import Context
from engine.replies.data import Reply
from kb.messages.excerpt import Span
from kb.messages.own_text import Sentence, unmarked_sentences
from kb.messages.quotations import sounds_official

MOST_CASES = 20
WORDS_OF_A_SENTENCE, WORDS_OF_A_PIECE = 4, 6  # fewer could be anybody's
_WORD = re.compile(r"[^\W\d_]+")
_BLANK = re.compile(r"\{\w+\}")
_SENTENCE_END = re.compile(r"[.!?]\s|\n")


@dataclass(frozen=True)
class Parted:
    own: tuple[Span, ...]  # without the office's sentences
    ours: tuple[Span, ...] = ()  # those that were taken out
    doubtful: tuple[Sentence, ...] = ()  # cut as a quotation, though the office has neither written nor read them


class _Known:
    def __init__(self, texts: Iterable[str]) -> None:
        self._sentences = dict.fromkeys(_key(each) for text in texts for each in _SENTENCE_END.split(text))
        self._all = "|".join(self._sentences)

    def __contains__(self, key: str) -> bool:
        """A mail program may have broken a sentence into pieces."""
        return key in self._sentences or (len(key.split()) >= WORDS_OF_A_PIECE and key in self._all)


def part(context: Context, reply: Reply, own: Sequence[Span]) -> Parted:
    """`own` is where the layout alone puts the sender's words in the redacted message."""
    assert reply.redaction
    text = reply.redaction.text
    if not (found := unmarked_sentences(text)):
        return Parted(tuple(own))
    earlier = _earlier_cases(context, reply)
    written = _Known((*_approved(context, reply), *(case.data.text for case in earlier)))
    seen = _Known(case.data.message.text for case in earlier if not case.data.message.automatic)
    kept = bytearray(len(text))
    for start, end in own:
        kept[start:end] = b"\1" * (end - start)
    ours, doubtful = [], []
    for sentence in found:
        start, end = sentence.span
        key = _key(reply.redaction.restore(text[start:end]))
        if not any(kept[start:end]):
            doubtful += [] if key in written or key in seen or sounds_official(sentence.text) else [sentence]
        elif key in written and len(key.split()) >= WORDS_OF_A_SENTENCE and "?" not in sentence.text:
            end += text.startswith(".", end)
            kept[start:end] = bytes(end - start)
            ours.append(sentence.span)
    left = tuple(run.span() for run in re.finditer(b"\1+", kept) if _WORD.search(text, *run.span()))
    if ours and left:
        return Parted(left, tuple(ours), tuple(doubtful))
    return Parted(tuple(own), (), tuple(doubtful))


def _key(text: str) -> str:
    return " ".join(_WORD.findall(_BLANK.sub("", text).casefold()))


def _approved(context: Context, reply: Reply) -> Iterator[str]:
    yield from _texts(context.policy(reply).wording.model_dump())
    base = context.base(reply)
    for entry in base.entries.values() if base else ():
        yield from (entry.answer, *entry.details, *entry.questions[: entry.opens_with_yes_or_no])


def _texts(wording: object) -> Iterator[str]:
    if isinstance(wording, dict):
        yield from (text for each in wording.values() for text in _texts(each))
    elif isinstance(wording, str):
        yield wording


def _earlier_cases(context: Context, reply: Reply) -> list[Case[Reply]]:
    """Only those before this one, so that reading it again gives the same."""
    in_order = reversed(queries.from_senders(context.cases, [address_of(reply.message.sender).key], MOST_CASES))
    return [*takewhile(lambda case: case.data.message.text != reply.message.text, in_order)]
