"""Networks with one hidden layer. engine/training/networks.py makes them from scikit-learn's."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from storyjudge_engine.learning.arrays import Floats

Activation = Callable[[Floats], Floats]


def relu(values: Floats) -> Floats:
    return np.maximum(values, 0)


class Network(NamedTuple):
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    def of(cls, arrays: Mapping[str, Floats]) -> Self:
        """From the arrays with these names, among any others."""
        return cls(*(arrays[name] for name in cls._fields))

    def scores(self, inputs: Floats, activation: Activation) -> Floats:
        return np.asarray(activation(inputs @ self.hidden + self.hidden_bias) @ self.output + self.output_bias)

    def chances(self, inputs: Floats, activation: Activation) -> Floats:
        return np.asarray(expit(self.scores(inputs, activation)))
