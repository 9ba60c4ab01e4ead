"""How much a model's answers count. They are measured for each model, and one with no weights here does not judge."""

from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.catalogue import CATALOGUE
from models.gateway import Generation

Floats = NDArray[np.float64]
# How far below and above its usual log odds the model's assent is believed. It mostly says no, so a no tells less.
BELOW, ABOVE = -3.0, 8.0
# Where an office's entries differ by a detail, the model calls too much the same. From this crowding on, the bar for
# green rises, up to a limit. These were chosen with the totals of three public sets in view.
CROWDED, CROWDED_SLOPE, CROWDED_MOST = 0.48, 30.0, 2.5


def evidence(generation: Generation) -> Floats:
    leanings = np.asarray(generation.leanings, np.float64)
    return leanings - leanings.mean()


def assent(generation: Generation) -> float:
    """The log odds of the first of two options."""
    first, second = generation.value.values()
    return float(first - second)


def beyond(usual: float, generation: Generation) -> float:
    return min(ABOVE, max(BELOW, assent(generation) - usual))


@dataclass(frozen=True)
class Judge:
    """Each probe turns the model's answer into one number. Each scale weighs that with the encoders', into log odds."""

    answer_probe: Floats
    answer_scale: Floats  # for the probe, the search's score plus its lead, and a constant
    serious_probe: Floats
    serious_scale: Floats  # for the probe, the encoders' log odds, and a constant
    sure: float  # the log odds from which an answer is green
    likely: float  # and from which it is quoted for a person to check
    alike_usual: float = 0.0  # the model's middling assent that a question is like the entry's nearest example
    alike_weight: float = 0.0

    def answered(self, generation: Generation, score: float, margin: float) -> float:
        return float(self.answer_scale @ [self.answer_probe @ evidence(generation), score + margin, 1.0])

    def among(self, crowding: float) -> "Judge":
        """For a knowledge base whose entries lie this close together."""
        return replace(self, sure=self.sure + min(CROWDED_MOST, CROWDED_SLOPE * max(0.0, crowding - CROWDED)))

    def undecided(self, odds: float) -> bool:
        """Whether asking `alike` too could carry these odds over a bar."""
        return any(
            BELOW * self.alike_weight < bar - odds <= ABOVE * self.alike_weight for bar in (self.sure, self.likely)
        )

    def alike(self, generation: Generation) -> float:
        """To add to the odds of `answered`."""
        return self.alike_weight * beyond(self.alike_usual, generation)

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
        return Judge(**{each.name: stored[each.name][()] for each in fields(Judge)})
