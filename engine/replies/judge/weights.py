"""How much a model's answers count. They are measured for each model, and one with no weights here does not judge."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.catalogue import CATALOGUE
from models.gateway import Generation

Floats = NDArray[np.float64]


def evidence(generation: Generation) -> Floats:
    leanings = np.asarray(generation.leanings, np.float64)
    return leanings - leanings.mean()


@dataclass(frozen=True)
class Judge:
    """Each probe turns the model's answer into one number. Each scale weighs that with the encoders', into log odds."""

    answer_probe: Floats
    answer_scale: Floats  # for the probe, the search's score plus its lead, and a constant
    serious_probe: Floats
    serious_scale: Floats  # for the probe, the encoders' log odds, and a constant
    sure: float  # the log odds from which an answer is green
    likely: float  # and from which it is quoted for a person to check

    def answered(self, generation: Generation, score: float, margin: float) -> float:
        return float(self.answer_scale @ [self.answer_probe @ evidence(generation), score + margin, 1.0])

    def serious(self, generation: Generation, log_odds: float) -> float:
        return float(self.serious_scale @ [self.serious_probe @ evidence(generation), log_odds, 1.0])


def weights_file(model: str) -> Path:
    return Path(__file__).with_name(f"{model}.npz")


@cache
def judge_of(model: str) -> Judge | None:
    if not weights_file(model).is_file():
        return None
    with np.load(weights_file(model)) as stored:
        if str(stored["model"]) != CATALOGUE[model].sha256:
            return None
        arrays = (stored[name] for name in ("answer_probe", "answer_scale", "serious_probe", "serious_scale"))
        return Judge(*arrays, sure=float(stored["sure"]), likely=float(stored["likely"]))  # type: ignore[misc]
