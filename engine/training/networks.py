"""Fits the engine's networks of one hidden layer with scikit-learn."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from storyjudge_engine.learning.arrays import Bools, Floats
from storyjudge_engine.learning.network import Network


def fit_network(inputs: Floats, answers: Bools, units: int, **options: Any) -> Network:
    """The options are those of `MLPClassifier`."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Stopping early is meant.
        model = MLPClassifier((units,), **options).fit(inputs, answers)
    return Network(model.coefs_[0], model.intercepts_[0], model.coefs_[1][:, 0], model.intercepts_[1])


def averaged(networks: Sequence[Network]) -> Network:
    """One network with their hidden layers side by side, since one alone hangs on its random start."""
    hidden, hidden_bias, output, output_bias = zip(*networks, strict=True)
    return Network(
        np.hstack(hidden), np.hstack(hidden_bias), np.hstack(output) / len(networks), np.mean(output_bias, axis=0)
    )


def for_raw_inputs(network: Network, means: Floats, scales: Floats) -> Network:
    """From one that was fitted on standardised inputs."""
    hidden = network.hidden / scales[:, None]
    return network._replace(hidden=hidden, hidden_bias=network.hidden_bias - means @ hidden)
