"""Linear scores over a text's vector and its kinds of words."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.medical import words

WEIGHTS = Path(__file__).with_name("weights.json")
_KINDS = (words.SYMPTOM, words.CONDITION, words.MEDICINE, words.BODY, words.ASKS, words.DESK)
# A kind of word weighs this much against the unit vector, so that neither drowns the other.
_WORD_SCALE = 0.25


class Scores(NamedTuple):
    """Log odds: above zero means more likely than not."""

    advice: float
    health: float


def features(text: str, vector: NDArray[np.float32]) -> NDArray[np.float64]:
    folded = words.literal(text)
    return np.concatenate([vector, [_WORD_SCALE * bool(kind.search(folded)) for kind in _KINDS], [1.0]])


@cache
def weights() -> NDArray[np.float64]:
    stored = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return np.array([stored[name] for name in Scores._fields])


def score(text: str, vector: NDArray[np.float32]) -> Scores:
    return Scores(*(weights() @ features(text, vector)).tolist())
