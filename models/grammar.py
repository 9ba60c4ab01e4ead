"""JSON Schema as a constraint on the next token, through Outlines' llguidance backend."""

import json
from typing import Any

import numpy as np
import outlines
from llguidance import LLMatcher, LLTokenizer
from numpy.typing import NDArray
from outlines.backends.llguidance import LLGuidanceLogitsProcessor

from models.errors import GrammarError

# A schema can hold values from a customer's message, and the cache is a plain file.
outlines.disable_cache()

_HOLD_NAMED_SCHEMAS = ("properties", "$defs", "definitions")
_HOLD_SCHEMAS = ("items", "prefixItems", "anyOf", "oneOf", "allOf")


def compile_schema(tokenizer: LLTokenizer, schema: str) -> LLMatcher:
    """Compact JSON only: left alone, llguidance allows endless whitespace and any further property."""
    grammar = LLMatcher.grammar_from_json_schema(_closed(json.loads(schema)), overrides={"whitespace_flexible": False})
    return LLMatcher(tokenizer, grammar, log_level=0)


def _closed(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    closed = dict(schema)
    for key, value in schema.items():
        if key in _HOLD_NAMED_SCHEMAS:
            closed[key] = {name: _closed(item) for name, item in value.items()}
        elif key in _HOLD_SCHEMAS:
            closed[key] = _closed(value)
    if "properties" in schema or schema.get("type") == "object":
        closed.setdefault("additionalProperties", False)
    return closed


class Constraint(LLGuidanceLogitsProcessor):
    """Outlines' processor for one answer, extended to run ahead over tokens that the grammar forces."""

    def __init__(self, compiled: LLMatcher, tokenizer: LLTokenizer) -> None:
        # Outlines would compile the grammar anew for each answer, and log its errors, which quote the text.
        super().__init__("start: /./", tokenizer, "numpy")
        self._setup(batch_size=1)
        self._matcher = self.ll_matchers[0] = compiled.deep_copy()
        self._check()

    @property
    def complete(self) -> bool:
        return self._matcher.is_accepting()

    def process_logits(self, input_ids: Any, logits: Any) -> Any:
        return self._bias_logits(input_ids, logits)

    def choose(self, logits: NDArray[np.float32], draws: np.random.Generator) -> int:
        """Take the likeliest allowed token. This is temperature 0, so `draws` decides only an exact tie."""
        allowed = self(np.zeros(1, np.int32), logits)
        token = int(draws.choice(np.flatnonzero(allowed == allowed.max())))
        self._matcher.consume_token(token)
        self._check()
        return token

    def forced(self) -> list[int]:
        """Take the tokens that must come next."""
        tokens = self._matcher.compute_ff_tokens()
        self._matcher.consume_tokens(tokens)
        self._check()
        return tokens

    def _check(self) -> None:
        if self._matcher.is_error():
            raise GrammarError("The model cannot follow the form of answer that was asked for.")
