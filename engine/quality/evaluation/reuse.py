"""Keeps the models' answers between runs, where the same input must give the same output."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from functools import lru_cache
from threading import Event
from typing import Any, cast

from engine.language.personal_data.tokens import Span
from engine.runtime import Runtime
from models.gateway import Generation, Request

KEPT = 20_000
KEPT_ANSWERS = 4000  # of 12 kB each


class Overlay:
    """The real object with some attributes replaced."""

    def __init__(self, real: object, **replaced: object) -> None:
        self.__dict__.update(replaced, _real=real)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)


class Reuse:
    """In memory only, and never for real cases. A fault is not kept, so the next run tries again."""

    def __init__(self, real: Runtime) -> None:
        self.real = real
        self.generations: dict[Hashable, Generation] = {}
        self.spans = lru_cache(KEPT)(self._spans)
        self.by_words = lru_cache(KEPT)(lambda text: real.assessor.by_words(text))
        self.odds = lru_cache(KEPT)(lambda text: real.signs.odds(text))

    def runtime(self, heard: Callable[[str], None]) -> Runtime:
        """`heard` is told the message's part of every request, answered from memory or not."""

        def gateway(model: str) -> Overlay:
            def generate(request: Request, cancel: Event | None = None) -> Generation:
                heard(request.user)
                return self._generate(model, request, cancel)

            return Overlay(self.real.gateway(model), generate=generate)

        runtime = cast(Any, copy(self.real))
        runtime.gateway = gateway
        runtime.detector = Overlay(self.real.detector, find=self._find)
        runtime.assessor = Overlay(self.real.assessor, by_words=self.by_words)
        runtime.signs = Overlay(self.real.signs, odds=self.odds)
        return cast(Runtime, runtime)

    def _generate(self, model: str, request: Request, cancel: Event | None) -> Generation:
        key = (model, request.sha256, request.max_tokens)
        if not (generation := self.generations.get(key)):
            if len(self.generations) >= KEPT_ANSWERS:
                self.generations.clear()
            generation = self.generations[key] = self.real.gateway(model).generate(request, cancel)
        return generation

    def _find(self, text: str, patterns: Mapping[str, str], never_hide: Sequence[str]) -> list[Span]:
        return list(self.spans(text, tuple(patterns.items()), tuple(never_hide)))

    def _spans(self, text: str, patterns: tuple[tuple[str, str], ...], never_hide: tuple[str, ...]) -> list[Span]:
        return self.real.detector.find(text, dict(patterns), never_hide)
