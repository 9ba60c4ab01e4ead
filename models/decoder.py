"""One loaded drafting model: reads a request, reusing what it has read before, and writes the constrained answer.

A prompt has three segments: prefix, context and message. Each is tokenised alone, and evaluated in batches counted
from its own start. So a token is computed in the same batch whether or not the segments before it were cached, and
the answer does not depend on what ran earlier, even where a kernel's rounding depends on the batch size.
"""

import ctypes
import json
import warnings
from array import array
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from llguidance.llamacpp import lltokenizer_from_vocab

from models.catalogue import ModelSpec
from models.errors import GrammarError, PromptTooLongError, TokenBudgetError
from models.grammar import Constraint, compile_schema
from models.request import LEANINGS, Generation, Request
from models.runtime import Runtime

BATCH_TOKENS = 64  # a timeout or cancellation is noticed between batches
SAVED_BYTES = 512 * 2**20
_MOST_CHARACTERS_PER_TOKEN = 32

Segment = tuple[int, ...]


class Decoder:
    def __init__(self, path: Path, spec: ModelSpec) -> None:
        assert spec.prompt_format
        self._format, self._limit = spec.prompt_format, spec.context_tokens
        self._runtime = Runtime(path, context_tokens=self._limit, batch_tokens=BATCH_TOKENS, encoder=False)
        # llguidance calls a renamed function of llama-cpp-python, which warns once for each token.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._tokenizer = lltokenizer_from_vocab(self._runtime.vocabulary)
        self._compile = lru_cache(maxsize=32)(partial(compile_schema, self._tokenizer))
        self._held: list[Segment] = []  # whole segments at the start of llama.cpp's context
        self._saved: OrderedDict[tuple[Segment, ...], ctypes.Array[Any]] = OrderedDict()

    def generate(self, request: Request, interrupt: Callable[[], None]) -> Generation:
        """`interrupt` is called before each batch, and raises to stop."""
        *shared, message = self.segments(request)
        if request.options:
            self._hold([segment for segment in shared if segment], interrupt)
            self._evaluate(message, interrupt)
            leanings = array("f", self._runtime.logits()[LEANINGS])
            return Generation(self._odds(request.options), 1, request.sha256, leanings)
        draws = np.random.default_rng(request.seed)
        constraint = Constraint(self._compile(json.dumps(request.schema)), self._tokenizer)
        answer = constraint.forced()
        if not constraint.complete:
            self._hold([segment for segment in shared if segment], interrupt)
        pending = [*message, *answer]
        while not constraint.complete and len(answer) < request.max_tokens:
            self._evaluate(pending, interrupt)
            pending = [constraint.choose(self._runtime.logits(), draws), *constraint.forced()]
            answer += pending
        if not constraint.complete or len(answer) > request.max_tokens:
            raise TokenBudgetError("The model did not finish within {tokens} tokens.", tokens=request.max_tokens)
        return Generation(json.loads(self._tokenizer.decode_bytes(answer)), len(answer), request.sha256)

    def segments(self, request: Request) -> tuple[Segment, Segment, Segment]:
        """The prompt's tokens. Only our own markers can become special tokens: content is always plain text."""
        room = self._limit - request.max_tokens
        too_long = PromptTooLongError(
            "The message is too long for the model to read whole: it can take {limit} tokens. "
            "A person needs to answer it.",
            limit=room,
        )
        if len(request.context) + len(request.user) > room * _MOST_CHARACTERS_PER_TOKEN:
            raise too_long
        text = self._runtime.tokenise
        close = text(self._format.close_turn, special=True)
        prefix = [*self._open("system"), *text(request.system), *close]
        for question, answer in request.examples:
            prefix += [*self._open("user"), *text(question), *close, *self._open("assistant"), *text(answer), *close]
        prefix += self._open("user")
        context = [*text(request.context), *text("\n"), *text("\n")] if request.context else []
        message = [*text(request.user), *close, *self._open("assistant")]
        if len(prefix) + len(context) + len(message) > room:
            raise too_long
        return tuple(prefix), tuple(context), tuple(message)

    def _open(self, role: str) -> list[int]:
        marker = self._format.open_turn.format(role=role) + (self._format.open_answer if role == "assistant" else "")
        return self._runtime.tokenise(marker, special=True)

    def _odds(self, options: Sequence[str]) -> dict[str, float]:
        tokens = [self._runtime.tokenise(option) for option in options]
        if any(len(each) != 1 for each in tokens):
            raise GrammarError("The model cannot follow the form of answer that was asked for.")
        logits = self._runtime.logits()[[token for (token,) in tokens]].astype(np.float64)
        return dict(zip(options, (logits - np.logaddexp.reduce(logits)).round(3).tolist(), strict=True))

    def _hold(self, segments: list[Segment], interrupt: Callable[[], None]) -> None:
        """Leave exactly these segments in llama.cpp's context."""
        while self._held != segments[: len(self._held)]:
            self._held.pop()
        self._runtime.keep(sum(map(len, self._held)))
        for count, segment in enumerate(segments, 1):
            key = tuple(segments[:count])
            if count > len(self._held):
                if key in self._saved:
                    self._runtime.restore(self._saved[key])
                else:
                    self._evaluate(segment, interrupt)
                    self._saved[key] = self._runtime.save(sum(map(len, self._held)))
                self._held.append(segment)
            if key in self._saved:
                self._saved.move_to_end(key)
            while sum(map(len, self._saved.values())) > SAVED_BYTES:
                self._saved.popitem(last=False)

    def _evaluate(self, tokens: Sequence[int], interrupt: Callable[[], None]) -> None:
        for start in range(0, len(tokens), BATCH_TOKENS):
            interrupt()
            self._runtime.decode(tokens[start : start + BATCH_TOKENS])
