"""Texts as weighted pieces of words, so that "вклад" meets "вкладу" and a typo still meets its word."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from kb.text import fold

if TYPE_CHECKING:
    from scipy import sparse

PIECE_LENGTHS = (3, 4, 5)
STEM = 5
_WORD = re.compile(r"\w{1,40}")


class WordIndex:
    """TF-IDF over character n-grams. The product of two rows is their cosine."""

    def __init__(self, texts: Sequence[str]) -> None:
        # Cutting each distinct word once is what keeps this quick enough to redo at every opening.
        words: dict[str, int] = {}
        self._pieces: dict[str, int] = {}
        text_words = [[words.setdefault(word, len(words)) for word in words_of(text)] for text in texts]
        word_pieces = [[self._pieces.setdefault(piece, len(self._pieces)) for piece in _cut(word)] for word in words]
        rows = _counts(text_words, len(words)) @ _counts(word_pieces, len(self._pieces))
        self._unseen = math.log(1 + len(texts)) + 1
        self._rarity = self._unseen - np.log1p(np.bincount(rows.indices, minlength=len(self._pieces)))
        rows.data = ((1 + np.log(rows.data)) * self._rarity[rows.indices]).astype(np.float32)
        rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1)), np.diff(rows.indptr))
        self._rows, self._columns = rows, rows.tocsc()

    def closeness(self, text: str) -> NDArray[np.float32]:
        """To each row. Pieces that no row has count against all of them: they are what the message is about."""
        columns, weights, length = [], [], 0.0
        for piece, count in Counter(piece for word in words_of(text) for piece in _cut(word)).items():
            column = self._pieces.get(piece)
            weight = (1 + math.log(count)) * (self._unseen if column is None else self._rarity[column])
            length += weight**2
            if column is not None:
                columns.append(column)
                weights.append(weight)
        return self._columns[:, columns] @ np.array([weight / math.sqrt(length) for weight in weights], np.float32)

    def knows(self, word: str) -> bool:
        """Whether some text has a word that begins as this one does."""
        return f" {word} "[: max(PIECE_LENGTHS)] in self._pieces

    def among(self, rows: NDArray[np.intp]) -> NDArray[np.float32]:
        chosen = self._rows[rows]
        return (chosen @ chosen.T).toarray()


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def stems(text: str) -> set[str]:
    return {word[:STEM] for word in words_of(text)}


def _cut(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[start : start + size] for size in PIECE_LENGTHS for start in range(len(padded) - size + 1)]


def _counts(rows: list[list[int]], width: int) -> "sparse.csr_array":
    from scipy import sparse  # slow to import, and the window must open without it

    columns = np.array([column for row in rows for column in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(rows), width))
