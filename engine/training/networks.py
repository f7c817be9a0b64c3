"""Fits the engine's networks with scikit-learn."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.linalg import block_diag
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from storyjudge_engine.learning.arrays import Bools, Floats
from storyjudge_engine.learning.network import Network


def fit_mlp(model: MLPClassifier, table: Floats, answers: Bools, weights: Floats | None = None) -> MLPClassifier:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Stopping early is meant.
        return model.fit(table, answers, sample_weight=weights)


def ensemble(models: Sequence[MLPClassifier], scale: float = 1.0) -> Network:
    """One network that gives the mean of their log odds, times `scale`. Each alone hangs on its random start."""
    first, *middle, last = zip(*(model.coefs_ for model in models), strict=True)
    *hidden_biases, last_biases = zip(*(model.intercepts_ for model in models), strict=True)
    weights = [np.hstack(first), *(block_diag(*layer) for layer in middle), np.vstack(last) * scale / len(models)]
    biases = [*map(np.hstack, hidden_biases), np.mean(last_biases, axis=0) * scale]
    return Network(_single(weights), _single(biases), models[0].activation)


def for_raw_inputs(network: Network, means: Floats, scales: Floats, **fields: Any) -> Network:
    """From one that was fitted on standardised inputs."""
    first = network.weights[0] / scales[:, None]
    weights, biases = [first, *network.weights[1:]], [network.biases[0] - means @ first, *network.biases[1:]]
    return replace(network, weights=_single(weights), biases=_single(biases), **fields)


def _single(arrays: Sequence[Floats]) -> list[Floats]:
    return [array.astype(np.float32) for array in arrays]
