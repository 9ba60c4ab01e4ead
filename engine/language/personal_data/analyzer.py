"""The recognisers, wired into a Presidio engine that has no spaCy model and nothing to download."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from presidio_analyzer import (
    AnalyzerEngine,
    EntityRecognizer,
    Pattern,
    PatternRecognizer,
    RecognizerRegistry,
    RecognizerResult,
)
from presidio_analyzer.nlp_engine import NoOpNlpEngine
from presidio_analyzer.predefined_recognizers import IbanRecognizer, IpRecognizer

from engine.language.personal_data import english_addresses, russian_addresses
from engine.language.personal_data.emails import find_emails
from engine.language.personal_data.english_names import EnglishNames
from engine.language.personal_data.numbers import find_numbers
from engine.language.personal_data.organisation import find_own, spare
from engine.language.personal_data.pieces import find_pieces
from engine.language.personal_data.plain import make_plain
from engine.language.personal_data.quasi import find_dates_beside_names, find_quasi_identifiers
from engine.language.personal_data.russian_names import RussianNames
from engine.language.personal_data.shapes import SHAPES
from engine.language.personal_data.spoken import in_digits
from engine.language.personal_data.tokens import KINDS, Span, merge
from models.cache import ModelCache
from models.tagger import Tagger

# Customers mix languages in one sentence, so every recogniser reads every message under this one label.
_LANGUAGE = "en"
# Of two findings of equal length, the higher score gives the label.
_OWN, _SHAPE, _PIECE, _GENERAL = 1.0, 0.5, 0.45, 0.4


class _Recogniser(EntityRecognizer):
    """Lets a plain function over text take part in Presidio's engine."""

    def __init__(self, name: str, find: Callable[[str], Iterable[Span]], score: float = _GENERAL) -> None:
        super().__init__(supported_entities=list(KINDS), name=name, supported_language=_LANGUAGE)
        self._find, self._score = find, score

    def load(self) -> None:
        """Each function loads its own models when a text needs them."""

    def analyze(self, text: str, entities: list[str], nlp_artifacts: Any = None) -> list[RecognizerResult]:
        return [RecognizerResult(span.kind, span.start, span.end, self._score) for span in self._find(text)]


class Analyzer:
    def __init__(self, cache: ModelCache) -> None:
        self._russian, self._english = RussianNames(), EnglishNames(Tagger(cache))
        recognisers = [
            IbanRecognizer(supported_entity="ACCOUNT"),
            IpRecognizer(supported_entity="IP", patterns=[p for p in IpRecognizer.PATTERNS if p.score > _SHAPE]),
            *(
                PatternRecognizer(kind, name=kind, patterns=[Pattern(kind, shape, _SHAPE) for shape in shapes])
                for kind, shapes in SHAPES.items()
            ),
            _Recogniser("numbers", find_numbers),
            _Recogniser("numbers in pieces", find_pieces, _PIECE),
            _Recogniser("emails", find_emails, _SHAPE),
            _Recogniser("Russian addresses", russian_addresses.find_addresses),
            _Recogniser("quasi-identifiers", find_quasi_identifiers, _SHAPE),
        ]
        self._engine = AnalyzerEngine(
            registry=RecognizerRegistry(recognisers, supported_languages=[_LANGUAGE]),
            nlp_engine=NoOpNlpEngine([{"lang_code": _LANGUAGE, "model_name": ""}]),
            supported_languages=[_LANGUAGE],
        )

    def load(self) -> None:
        self._russian.load()
        self._english.load()

    def find(self, text: str, patterns: Mapping[str, str], never_hide: Sequence[str]) -> list[Span]:
        plain = make_plain(text)
        spans = self._read(
            plain.text,
            _Recogniser("own patterns", lambda text: find_own(text, patterns), _OWN),
            _Recogniser("Russian names", self._russian.find),
            _Recogniser("English names", self._english.find),
            _Recogniser("English addresses", english_addresses.find_addresses),
        )
        if digits := in_digits(plain.text):
            addresses = _Recogniser("English addresses", english_addresses.find_announced_addresses)
            spans = merge([*spans, *map(digits.locate, self._read(digits.text, addresses))])
        spans = merge([*spans, *find_dates_beside_names(plain.text, spans)])
        return merge(map(plain.locate, spare(plain.text, spans, never_hide)))

    def _read(self, text: str, *more: EntityRecognizer) -> list[Span]:
        results = self._engine.analyze(text, _LANGUAGE, ad_hoc_recognizers=list(more))
        results.sort(key=lambda result: (result.start, -result.score, result.entity_type, result.end))
        return merge(Span(start=result.start, end=result.end, kind=result.entity_type) for result in results)
