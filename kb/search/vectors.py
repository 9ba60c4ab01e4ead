"""The vectors of a knowledge base's texts, each computed once and then kept."""

import hashlib
from collections.abc import Callable, MutableMapping, Sequence
from functools import cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from kb.words import words_of

Memo = MutableMapping[str, bytes]
Floats = NDArray[np.float32]
_STORED = "<f2"
COMMON_WORD = 0.001  # a word that makes up this share of all text counts half


class Embedder(Protocol):
    sha256: str

    def embed(self, texts: Sequence[str]) -> Floats: ...


def vector_key(encoder: Embedder, text: str) -> str:
    return f"vector/{encoder.sha256[:16]}/{hashlib.sha256(text.encode()).hexdigest()[:32]}"


def kept_vectors(encoder: Embedder, texts: Sequence[str], memo: Memo, step: Callable[[], None]) -> Floats:
    """A new vector is read back from its stored form too, so an index is the same with or without a memo."""
    stored = []
    for text in texts:
        key = vector_key(encoder, text)
        vector = memo.get(key)
        if vector is None:
            vector = memo[key] = encoder.embed([text])[0].astype(_STORED).tobytes()
        stored.append(vector)
        step()
    return np.frombuffer(b"".join(stored), _STORED).reshape(len(texts), -1).astype(np.float32)


class RussianWords:
    """A text as the sum of its words' vectors, which ship with Natasha. They know synonyms that the encoder misses."""

    sha256 = hashlib.sha256(b"navec_news_v1_1B_250K_300d_100q").hexdigest()

    def embed(self, texts: Sequence[str]) -> Floats:
        table, total = _navec()
        rows = np.zeros((len(texts), table.pq.dim), np.float32)
        for row, text in zip(rows, texts, strict=True):
            for word in words_of(text):
                if word in table:
                    vector = table[word]
                    row += vector / np.linalg.norm(vector) / (1 + table.vocab.count(word) / total / COMMON_WORD)
        return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)


@cache
def _navec() -> tuple[Any, int]:
    from natasha import NewsEmbedding  # slow to import, and an English workspace never needs it

    table = NewsEmbedding()
    return table, sum(table.vocab.counts)
