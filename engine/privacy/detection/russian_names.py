"""Russian names: Natasha's tagger on text with its capitals restored, then the dictionary and cue words."""

from collections.abc import Iterator

import regex
from natasha import NewsEmbedding, NewsNERTagger

from engine.privacy.detection.morphology import CYRILLIC, name_part, readings
from engine.privacy.tokens import Span


class RussianNames:
    def __init__(self) -> None:
        self._tagger = NewsNERTagger(NewsEmbedding())

    def find(self, text: str) -> Iterator[Span]:
        if CYRILLIC.search(text):
            cased = regex.sub(r"\b[а-яё]+", lambda m: m[0].title() if name_part(readings(m[0])[0]) else m[0], text)
            for span in self._tagger(cased).spans:
                if span.type == "PER":
                    yield Span(start=span.start, end=span.stop, kind="PERSON")
