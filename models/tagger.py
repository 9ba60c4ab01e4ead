"""How likely each word of a text is to be part of a name."""

import json
import threading
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from models.bert import Bert
from models.cache import ModelCache
from models.catalogue import NAMES, find

KINDS = ("PER", "LOC", "ORG", "MISC", "O")
_MARGIN = 24  # tokens at a window's inner edges that serve only as context, so no name is judged by half


@dataclass(frozen=True)
class Word:
    start: int  # in code points of the text as given
    end: int
    probabilities: dict[str, float]  # over KINDS


class Tagger:
    """Loads its model on first use. Safe to share between threads."""

    def __init__(self, cache: ModelCache, name: str = NAMES) -> None:
        self.spec = find(name, "names")
        self.sha256 = self.spec.sha256
        self._cache = cache
        self._lock = threading.Lock()

    @cached_property
    def _bert(self) -> Bert:
        return Bert(self._cache, self.spec)

    @cached_property
    def _classifier(self) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.bool_]]:
        """Weights, bias, and the matrix that adds labels such as B-PER and I-PER into their kind."""
        layer = json.loads(self._bert.attachment("classifier"))
        kinds = [[label.rpartition("-")[2] == kind for kind in KINDS] for label in layer["labels"]]
        return np.array(layer["weight"]), np.array(layer["bias"]), np.array(kinds)

    def load(self) -> None:
        self.tag("")

    def tag(self, text: str) -> list[Word]:
        """Every word and punctuation mark, in order. A word is judged by its first piece, as in training."""
        with self._lock:
            encoding = self._bert.tokenise(text)
            rows = self._probabilities(encoding.ids)
        offsets, words = encoding.offsets, []
        for _, group in groupby(enumerate(encoding.word_ids), key=lambda piece: piece[1]):
            pieces = [index for index, _ in group]
            probabilities = dict(zip(KINDS, rows[pieces[0]], strict=True))
            words.append(Word(offsets[pieces[0]][0], offsets[pieces[-1]][1], probabilities))
        return words

    def _probabilities(self, tokens: list[int]) -> list[list[float]]:
        weight, bias, kinds = self._classifier
        rows: list[list[float]] = []
        while len(rows) < len(tokens):
            start = max(0, len(rows) - _MARGIN)
            window = tokens[start : start + self._bert.window]
            trusted = len(window) if start + len(window) == len(tokens) else len(window) - _MARGIN
            vectors = self._bert.run(window)[-len(window) - 1 : -1][len(rows) - start : trusted]
            # einsum, not @: BLAS would start threads that compete with llama.cpp's.
            scores = np.einsum("td,ld->tl", vectors, weight) + bias
            odds = np.exp(scores - scores.max(axis=1, keepdims=True))
            rows += np.einsum("tl,lk->tk", odds / odds.sum(axis=1, keepdims=True), kinds).tolist()
        return rows
