"""What the drafting model is asked, and what it answers."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

SEED = 42
LEANINGS = slice(256, 256 + 3072)  # the commonest pieces of words, which follow the single bytes


@dataclass(frozen=True)
class Request:
    """The parts are ordered by how often they change, because the model keeps its reading of the earlier ones."""

    system: str
    user: str = field(repr=False)  # the customer's text
    schema: dict[str, Any] = field(default_factory=dict, repr=False)  # JSON Schema of an object
    context: str = ""  # opens the last user turn, and repeats across cases: a knowledge base entry
    examples: tuple[tuple[str, str], ...] = ()  # user and assistant turns after the system's
    max_tokens: int = 96  # of the whole answer, those that the grammar forces included
    timeout_s: float = 60
    # In place of a schema: answers of one token each. The value is then each one's log probability among them.
    options: tuple[str, ...] = ()
    seed: int = SEED

    @property
    def sha256(self) -> str:
        """Covers all that shapes the answer. The schema's order counts, since the model writes in that order."""
        parts = [self.system, self.examples, self.context, self.user, self.options or self.schema]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


@dataclass(frozen=True)
class Generation:
    value: dict[str, Any] = field(repr=False)
    generated_tokens: int
    prompt_sha256: str
    # With options: how the model scored a fixed stretch of its vocabulary at that moment. A small model knows more
    # than its one word says, and these scores show it.
    leanings: Sequence[float] = field(default=(), repr=False, compare=False)
