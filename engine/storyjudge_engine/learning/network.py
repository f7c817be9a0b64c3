"""The small neural network that several detectors use. engine/training/networks.py fits one with scikit-learn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from storyjudge_engine.learning.arrays import Floats
from storyjudge_engine.learning.weights import load_weights, weights_file


@dataclass(frozen=True)
class Network:
    """A multilayer perceptron. Its input is a table with a row for each example."""

    weights: Sequence[Floats]  # For each layer, a matrix of its inputs by its outputs.
    biases: Sequence[Floats]
    activation: Literal["relu", "tanh"] = "relu"
    features: Sequence[str] = ()  # The names of the table's columns, if they have any.
    limits: Floats | None = None  # Two rows, to which inputs are clipped. Far from its data, a network is arbitrary.

    def forward(self, table: Floats) -> Floats:
        """A column for each output."""
        values = table if self.limits is None else table.clip(*self.limits)
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            values = values @ weights
            values += biases
            values = np.tanh(values, out=values) if self.activation == "tanh" else np.maximum(values, 0, out=values)
        return values @ self.weights[-1] + self.biases[-1]

    def log_odds(self, table: Floats) -> Floats:
        return self.forward(table)[:, 0]

    def probabilities(self, table: Floats) -> Floats:
        return np.asarray(expit(self.log_odds(table)))

    def table_of_columns(self, columns: Mapping[str, ArrayLike]) -> Floats:
        return np.array([columns[name] for name in self.features], np.float32).T

    def table_of_rows(self, rows: Sequence[Mapping[str, float]]) -> Floats:
        """A feature that a row lacks is 0, and one that the network was not fitted on is left out."""
        table, places = np.zeros((len(rows), len(self.features)), np.float32), self._places
        for cells, row in zip(table, rows, strict=True):
            known = [name for name in row if name in places]
            cells[[places[name] for name in known]] = [row[name] for name in known]
        return table

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.features)}


@cache
def shipped_network(name: str) -> Network:
    """The one that the step of this name in engine/training fitted."""
    return Network(**load_weights(weights_file(name)))
