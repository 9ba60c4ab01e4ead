"""Fits the signs' weights to the examples: `python -m engine.language.fit`."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from engine.language.risks import HARMLESS, SIGNS
from engine.language.signs import ENCODERS, WEIGHTS, Floats, SignReader, Weights
from models.cache import ModelCache
from models.catalogue import find

DIMENSIONS = 448
RIDGE = 0.2


def examples(beside: str = __file__, labels: Collection[str] = SIGNS) -> list[tuple[str, str]]:
    """Each text in the folder `examples`, with the label of the `[section]` that it stands in."""
    rows, label = [], ""
    for path in sorted(Path(beside).with_name("examples").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.strip("[]") in labels:
                label = line.strip("[]")
            elif line and not line.startswith("#"):
                rows.append((line, label))
    return rows


def fingerprint() -> str:
    return hashlib.sha256(
        json.dumps([SIGNS, [find(name).sha256 for name in ENCODERS], examples()]).encode()
    ).hexdigest()


def fit(reader: SignReader) -> NDArray[np.float64]:
    """Writes the weights. Returns each example's probabilities as they would be without that example."""
    texts, signs = zip(*examples(), strict=True)
    truth = np.eye(len(SIGNS))[[SIGNS.index(sign) for sign in signs]]
    vectors = np.stack([reader.vector(text) for text in texts])
    centre = vectors.mean(axis=0)
    projection = _projection(vectors - centre, [len(encoder.embed([""])[0]) for encoder in reader.encoders])
    projected = (vectors - centre) @ projection
    step = np.abs(projected).max(axis=0) / 127
    rounded = np.round(projected / step).astype(np.int8)

    kernel = Weights(centre, projection, rounded * step, centre, centre).closeness(vectors).astype(np.float64)
    inverse = np.linalg.inv(kernel + RIDGE * np.eye(len(texts)))
    shares = inverse @ truth
    left_out = truth - shares / np.diag(inverse)[:, None]

    def surprise(knobs: NDArray[np.float64]) -> float:
        return float(-(log_softmax(knobs[0] * left_out + knobs[1:], axis=1) * truth).sum(axis=1).mean())

    scale, *bias = minimize(surprise, np.array([8.0, *np.zeros(len(SIGNS))])).x
    np.savez_compressed(
        WEIGHTS,
        centre=centre,
        projection=projection.astype(np.float16),
        examples=rounded,
        step=step,
        shares=(scale * shares).astype(np.float32),
        bias=np.array(bias, np.float32),
        fingerprint=fingerprint(),
    )
    return np.exp(log_softmax(scale * left_out + bias, axis=1))


def _projection(centred: Floats, widths: list[int]) -> Floats:
    """Gives each encoder an equal say, and keeps the directions in which the examples differ most."""
    blocks = np.split(centred, np.cumsum(widths)[:-1], axis=1)
    scales = np.repeat([(len(blocks) * (block**2).sum(axis=1).mean()) ** -0.5 for block in blocks], widths)
    _, directions = np.linalg.eigh((centred * scales).T @ (centred * scales))
    return (scales[:, None] * directions[:, -DIMENSIONS:]).astype(np.float16).astype(np.float32)


def main() -> None:
    best = [SIGNS[place] for place in fit(SignReader(ModelCache())).argmax(axis=1)]
    pairs = list(zip(best, (sign for _, sign in examples()), strict=True))
    same = sum(found == sign for found, sign in pairs) / len(pairs)
    side = sum((found in HARMLESS) == (sign in HARMLESS) for found, sign in pairs) / len(pairs)
    print(f"Each of {len(pairs)} left out in turn: {same:.1%} get their sign, {side:.1%} serious or harmless aright")


if __name__ == "__main__":
    main()
