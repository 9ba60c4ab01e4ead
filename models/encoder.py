"""Texts as vectors, for search by meaning."""

import hashlib
import math
import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from models.bert import Bert
from models.cache import ModelCache
from models.catalogue import SEARCH, find

RECENT = 32  # the steps of one message ask for the same few vectors


class Encoder:
    """Loads its model on first use. Safe to share between threads."""

    _in_use: ClassVar["WeakValueDictionary[tuple[str, str], Encoder]"] = WeakValueDictionary()

    @classmethod
    def shared(cls, cache: ModelCache, name: str = SEARCH) -> "Encoder":
        """One loaded model for everyone who holds it."""
        return cls._in_use.setdefault((str(cache.root), name), cls(cache, name))

    def __init__(self, cache: ModelCache, name: str = SEARCH) -> None:
        self.spec = find(name, "search")
        self.sha256 = self.spec.sha256
        self._cache = cache
        self._lock = threading.Lock()
        self._recent: OrderedDict[bytes, NDArray[np.float32]] = OrderedDict()  # by hash, so that no text stays here

    @cached_property
    def _bert(self) -> Bert:
        return Bert(self._cache, self.spec)

    def load(self) -> None:
        self._vector("")

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit row for each text. Each runs alone, because in a shared batch its neighbours would move it."""
        if len(texts) == 0:
            return np.empty((0, len(self._vector(""))), np.float32)
        return np.stack([self._vector(text) for text in texts])

    def _vector(self, text: str) -> NDArray[np.float32]:
        key = hashlib.sha256(text.encode(errors="replace")).digest()
        with self._lock:
            if key not in self._recent:
                self._recent[key] = self._encode(text)
                if len(self._recent) > RECENT:
                    self._recent.popitem(last=False)
            return self._recent[key]

    def _encode(self, text: str) -> NDArray[np.float32]:
        tokens = self._bert.tokenise(text).ids
        # Windows of equal length, so that a few words left over at the end do not count as much as the rest.
        windows = np.array_split(tokens, max(1, math.ceil(len(tokens) / self._bert.window)))
        total = np.sum([self._pool(self._bert.run(window.tolist())) for window in windows], axis=0)
        return total / np.linalg.norm(total)

    def _pool(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        return vectors.mean(axis=0) if self.spec.pooling == "mean" else vectors[0]
