"""Logistic regression that starts from a model already fitted, which scikit-learn's cannot."""

import numpy as np
from scipy.special import expit

from storyjudge_engine.learning.arrays import Bools, Floats

_MOST_STEPS = 25
_CLOSE_ENOUGH = 0.1  # In log likelihood.


def fit_logistic(
    table: Floats,
    answers: Floats | Bools,
    prior: Floats,
    spreads: Floats,
    *,
    start: Floats | None = None,
    offsets: Floats | float = 0.0,
    sample_weights: Floats | float = 1.0,
) -> Floats:
    """The most probable weights, given an independent normal prior on each, by Newton's method.

    An answer may be a probability. `offsets` are added to the log odds. From a `start` that fitted all but one of the
    examples, a second step is seldom needed.
    """
    precisions = spreads**-2.0

    def loss(weights: Floats) -> float:
        odds = offsets + table @ weights
        cross_entropy = np.sum(sample_weights * (np.logaddexp(0, odds) - answers * odds))
        return float(cross_entropy + precisions @ (weights - prior) ** 2 / 2)

    weights = prior if start is None else start
    for _ in range(_MOST_STEPS):
        chances = expit(offsets + table @ weights)
        gradient = (sample_weights * (chances - answers)) @ table + precisions * (weights - prior)
        scaled = table * np.sqrt(sample_weights * chances * (1 - chances))[:, None]
        step = np.linalg.solve(scaled.T @ scaled + np.diag(precisions), gradient)
        before = loss(weights)
        # A whole step overshoots where the model is confidently wrong.
        while step @ gradient > _CLOSE_ENOUGH and loss(weights - step) > before:
            step /= 2
        weights = weights - step
        if step @ gradient <= _CLOSE_ENOUGH:
            break
    return weights
