"""Sorts one sentence into the signs by its meaning: a kernel regression over the vectors of labelled examples."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.language.risks import SIGNS
from kb.text import fold
from models.cache import ModelCache
from models.catalogue import MEANING, SEARCH
from models.encoder import Encoder

WEIGHTS = Path(__file__).with_name("weights.npz")
ENCODERS = (MEANING, SEARCH)
SHARPNESS = 1.5
_TOKEN = re.compile(r"\[[A-Z_]+_\d+\]")

Floats = NDArray[np.float32]


class Weights(NamedTuple):
    centre: Floats
    projection: Floats
    examples: Floats  # a row for each, projected
    shares: Floats  # what each example says for each sign
    bias: Floats

    def closeness(self, vectors: Floats) -> Floats:
        return np.exp(SHARPNESS * ((vectors - self.centre) @ self.projection @ self.examples.T - 1))


class SignReader:
    """Loads its models on first use. Safe to share between threads."""

    def __init__(self, cache: ModelCache) -> None:
        self.encoders = [Encoder.shared(cache, name) for name in ENCODERS]

    def load(self) -> None:
        self.odds("")

    def vector(self, sentence: str) -> Floats:
        """Letter case, tokens and the closing mark say nothing of how serious a sentence is."""
        gist = fold(" ".join(_TOKEN.sub(" ", sentence).split()), str.lower).rstrip(".!?… ")
        return np.concatenate([encoder.embed([gist])[0] for encoder in self.encoders])

    def odds(self, sentence: str) -> dict[str, float]:
        """Each sign's probability."""
        fitted = weights()
        scores = (fitted.closeness(self.vector(sentence)) @ fitted.shares + fitted.bias).astype(np.float64)
        return dict(zip(SIGNS, np.exp(scores - np.logaddexp.reduce(scores)).tolist(), strict=True))


@cache
def weights() -> Weights:
    with np.load(WEIGHTS) as stored:
        read = Weights(*(stored[name].astype(np.float32) for name in Weights._fields))
        return read._replace(examples=read.examples * stored["step"])
