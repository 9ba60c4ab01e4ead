"""Measures a drafting model as a reader, and writes its weights: `python -m engine.replies.judge.fit MODEL`.

It asks about 2,200 questions, which takes the default model half an hour on two cores.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from engine.language.judge import Floats, assent, beyond, evidence, weights_file
from engine.medical.fit import regress
from engine.replies.judge import examples
from engine.replies.judge.examples import Example
from models.cache import ModelCache
from models.catalogue import DEFAULT_DRAFT
from models.gateway import Gateway, Generation, Request

RIDGES = (0.003, 0.01, 0.03, 0.1, 0.3)
FOLDS = 10
# Of the answers that are green, and of those that are quoted at all, so many may be wrong among the examples.
TOLERATED, TOLERATED_LIKELY = 0.06, 0.2
# The search's weight, for one of the probe's. A free fit gives it less, because the near misses in the examples were
# written to fool it. This is what the two invented FAQs give alone, and real chats bear it out.
SEARCH_WORTH = 0.75
ENOUGH_GAIN = 0.05  # in AUC over the search alone, without which a model is not worth its time


@dataclass(frozen=True)
class Fitted:
    probe: Floats
    scale: Floats
    odds: Floats  # of each example that has the encoders' evidence, with its entry left out of the probe's fit
    truth: NDArray[np.bool_]
    alone: Floats  # the same from the encoders alone
    said: Floats  # and from the model's first option alone


def auc(scores: Floats, truth: NDArray[np.bool_]) -> float:
    """How often a true example outscores a false one."""
    true, false = truth.sum(), (~truth).sum()
    return float((rankdata(scores)[truth].sum() - true * (true + 1) / 2) / (true * false))


def fitted(asked: Sequence[Example], generate: Callable[[Request], Generation], worth: float | None = None) -> Fitted:
    """`worth` fixes the weight of the encoders' evidence against the probe's."""
    answers = [generate(each.request) for each in asked]
    rows, truth = np.stack([evidence(each) for each in answers]), np.array([each.truth for each in asked])
    centre = rows.mean(axis=0)
    rows = rows - centre
    kernel, target = rows @ rows.T, truth - truth.mean()
    groups = {key: place for place, key in enumerate(dict.fromkeys(e.request.context or e.request.user for e in asked))}
    folds = np.array([groups[each.request.context or each.request.user] % FOLDS for each in asked])

    def shares(ridge: float, kept: NDArray[np.bool_]) -> Floats:
        return np.linalg.solve(
            kernel[kept][:, kept] + ridge * kernel.diagonal().mean() * np.eye(kept.sum()), target[kept]
        )

    def left_out(ridge: float) -> Floats:
        values = np.zeros(len(asked))
        for out in (folds == fold for fold in range(FOLDS)):
            values[out] = kernel[out][:, ~out] @ shares(ridge, ~out)
        return values

    ridge, values = max(((ridge, left_out(ridge)) for ridge in RIDGES), key=lambda tried: auc(tried[1], truth))
    probe = rows.T @ shares(ridge, np.ones(len(asked), bool))
    known = np.array([bool(each.beside) for each in asked])
    beside = np.array([(*each.beside, 1.0) for each in asked if each.beside])
    inputs = np.column_stack([values[known], beside])
    free = np.eye(3) if worth is None else np.array([[1, 0], [worth, 0], [0, 1]])
    scale = free @ regress(inputs @ free, truth[known])
    odds = inputs @ scale
    scale[-1] -= scale[0] * (probe @ centre)
    said = np.array([next(iter(each.value.values())) for each in answers])[known]
    return Fitted(probe, scale, odds, truth[known], beside @ regress(beside, truth[known]), said)


def seconded(fit: Fitted, answers: Sequence[Generation]) -> tuple[Fitted, float, float]:
    """The fit with the answers to `alike` added, their usual assent and their weight."""
    usual = float(np.median([assent(each) for each in answers]))
    inputs = np.column_stack([fit.odds, [beyond(usual, each) for each in answers], np.ones(len(answers))])
    first, second, _ = regress(inputs, fit.truth)
    weight = max(0.0, float(second / first)) if first > 0 else 0.0
    return replace(fit, odds=fit.odds + weight * inputs[:, 1]), usual, weight


def bar(fit: Fitted, tolerated: float) -> float:
    """The lowest log odds from which no more than this share is wrong."""
    order = np.argsort(-fit.odds)
    wrong = np.cumsum(~fit.truth[order]) / np.arange(1, len(order) + 1)
    within = np.flatnonzero(wrong <= tolerated)
    return float(fit.odds[order[within[-1]]]) if len(within) else np.inf


def measure(gateway: Gateway, cache: ModelCache) -> None:
    name = gateway.spec.name
    asked = examples.answers(cache)
    first = fitted(asked, gateway.generate, SEARCH_WORTH)
    answer, usual, weight = seconded(first, [gateway.generate(each.alike) for each in asked if each.alike])
    together, alone = auc(answer.odds, answer.truth), auc(answer.alone, answer.truth)
    print(
        f"answers, AUC: search {alone:.3f}, the model's word {auc(answer.said, answer.truth):.3f},"
        f" the probe with the search {auc(first.odds, first.truth):.3f}, all {together:.3f}"
    )
    if together < alone + ENOUGH_GAIN:
        weights_file(name).unlink(missing_ok=True)
        print(f"{name} cannot judge, so the encoders will decide alone")
        return
    sure, likely = bar(answer, TOLERATED), bar(answer, TOLERATED_LIKELY)
    print(f"green from {sure:.2f}: {np.mean(answer.odds[answer.truth] >= sure):.0%} of the right answers")
    serious = fitted(examples.serious(), gateway.generate)
    figures = (auc(scores, serious.truth) for scores in (serious.alone, -serious.said, serious.odds))
    print("doubtful sentences, AUC: encoders {:.3f}, the model's letter {:.3f}, all {:.3f}".format(*figures))
    np.savez_compressed(
        weights_file(name),
        model=gateway.spec.sha256,
        prompts=examples.fingerprint(),
        answer_probe=answer.probe,
        answer_scale=answer.scale,
        serious_probe=serious.probe,
        serious_scale=serious.scale,
        sure=sure,
        likely=likely,
        alike_usual=usual,
        alike_weight=weight,
    )


if __name__ == "__main__":
    measure(Gateway(ModelCache(), sys.argv[1] if sys.argv[1:] else DEFAULT_DRAFT), ModelCache())
