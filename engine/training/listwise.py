"""Fits a scorer to choose the right one of each question's options."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.events.fusion.scorer import Features, Scorer
from storyjudge_engine.learning.arrays import Floats

_UNITS, _NETWORKS, _STEPS, _RATE, _DECAY = 12, 3, 200, 0.02, 6e-4


class Question(NamedTuple):
    options: Sequence[Features]
    right: int
    weight: float = 1.0


def fit_scorer(questions: Sequence[Question]) -> Scorer:
    """The mean of a few networks, which is again one network. scikit-learn has no loss over lists of options."""
    options = [features for question in questions for features in question.options]
    columns = {name: column for column, name in enumerate(sorted({name for one in options for name in one}))}
    nothing = np.zeros(0)
    table = Scorer(columns, nothing, nothing, nothing).table(options).astype(np.float32)
    hidden, bias, output = zip(*(_fit(table, questions, seed) for seed in range(_NETWORKS)), strict=True)
    return Scorer(columns, np.hstack(hidden), np.hstack(bias), np.hstack(output) / _NETWORKS)


def _fit(table: Floats, questions: Sequence[Question], seed: int) -> list[Floats]:
    """Adam on the cross-entropy of a softmax within each question."""
    sizes = np.array([len(question.options) for question in questions])
    starts = np.cumsum(sizes) - sizes
    weights = np.array([question.weight for question in questions])
    weights = np.repeat(weights / weights.sum(), sizes)
    is_right = np.zeros(len(table))
    is_right[starts + [question.right for question in questions]] = 1
    random = np.random.default_rng(seed)
    values: list[Floats] = [random.normal(0, 0.2, shape) for shape in ((table.shape[1], _UNITS), _UNITS, _UNITS)]
    means, squares = [0 * value for value in values], [0 * value for value in values]
    for step in range(1, _STEPS + 1):
        hidden, bias, output = (value.astype(np.float32) for value in values)
        active = np.maximum(table @ hidden + bias, 0)
        scores = active @ output
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        error = (weights * (odds / np.repeat(np.add.reduceat(odds, starts), sizes) - is_right)).astype(np.float32)
        back = np.outer(error, output) * (active > 0)
        slopes = (table.T @ back, back.sum(axis=0), active.T @ error)
        for value, mean, square, slope in zip(values, means, squares, slopes, strict=True):
            slope = slope + _DECAY * value
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            value -= _RATE * (mean / (1 - 0.9**step)) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return values
