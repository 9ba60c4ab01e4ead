"""Names in the Latin alphabet."""

from collections.abc import Iterator

from engine.privacy.tokens import Span
from models.tagger import Tagger


class EnglishNames:
    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger

    def find(self, text: str) -> Iterator[Span]:
        start = end = None
        for word in self._tagger.tag(text):
            if word.probabilities["PER"] > 0.4 and text[word.start].isascii():
                if start is not None and word.start - end > 1:
                    yield Span(start=start, end=end, kind="PERSON")
                    start = None
                start, end = word.start if start is None else start, word.end
        if start is not None:
            yield Span(start=start, end=end, kind="PERSON")
