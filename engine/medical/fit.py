"""Fits the weights to the examples: `python -m engine.medical.fit`."""

import hashlib
import json
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from engine.language import fit as signs_fit
from engine.medical import linear, words
from models.cache import ModelCache
from models.encoder import Encoder

# For each label, the scores that should be high.
LABELS = {
    "emergency": {"advice", "health"},
    "self_harm": {"advice", "health"},
    "advice": {"advice", "health"},
    "mixed": {"health"},
    "desk": set(),
}
_PENALTY = 0.03
_FOLDS = 10
examples = partial(signs_fit.examples, __file__, LABELS)


def fingerprint() -> str:
    """Covers the examples and which kinds of words each holds, so a word list's change can also call for a refit."""
    rows = [(text, label, linear.features(text, np.empty(0, np.float32)).tolist()) for text, label in examples()]
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()


def regress(inputs: NDArray[np.float64], truth: NDArray[np.bool_]) -> NDArray[np.float64]:
    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = inputs @ weights
        total = np.sum(np.logaddexp(0, odds) - truth * odds) + _PENALTY / 2 * weights @ weights
        return float(total), inputs.T @ (expit(odds) - truth) + _PENALTY * weights

    return minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x


def fit(encoder: Encoder) -> None:
    texts, labels = zip(*examples(), strict=True)
    vectors = encoder.embed([words.gist(text) for text in texts])
    inputs = np.stack([linear.features(text, vector) for text, vector in zip(texts, vectors, strict=True)])
    stored: dict[str, object] = {"examples": fingerprint(), "encoder": encoder.sha256}
    folds = np.arange(len(texts)) % _FOLDS
    for name in linear.Scores._fields:
        truth = np.array([name in LABELS[label] for label in labels])
        stored[name] = regress(inputs, truth).round(4).tolist()
        right = sum(
            np.sum((inputs[out] @ regress(inputs[~out], truth[~out]) > 0) == truth[out])
            for out in (folds == fold for fold in range(_FOLDS))
        )
        print(f"{name}: {right / len(texts):.1%} of {len(texts)} right in {_FOLDS}-fold cross-validation")
    linear.WEIGHTS.write_text(json.dumps(stored) + "\n", encoding="utf-8")


if __name__ == "__main__":
    fit(Encoder(ModelCache()))
