"""Linear models over named features. SciPy, which is slow to load, is not needed here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from operator import mul
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

BIAS = "bias"  # The name under which a model keeps its intercept.


@dataclass(frozen=True)
class LinearModel:
    """A feature that it was not fitted on counts for nothing."""

    features: list[str]
    weights: NDArray[np.floating[Any]]

    @classmethod
    def rounded(cls, features: Iterable[str], weights: Iterable[float]) -> Self:
        """An optimiser's last digits say nothing, and differ between processors."""
        return cls(list(features), np.array(list(weights), float).round(3))

    @cached_property
    def by_name(self) -> dict[str, float]:
        return dict(zip(self.features, self.weights.tolist(), strict=True))

    def log_odds(self, example: Mapping[str, float]) -> float:
        weights = map(self.by_name.get, example, repeat(0.0))
        return self.by_name.get(BIAS, 0.0) + float(sum(map(mul, weights, example.values())))

    def weighted_sum(self, columns: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
        """For many examples at once, given a column for each feature. The intercept is left out."""
        return np.asarray(sum(np.float32(self.by_name.get(name, 0)) * column for name, column in columns.items()))

    def probabilities(self, columns: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
        """Those of a logistic regression, for many examples at once."""
        return np.asarray(0.5 + 0.5 * np.tanh((self.by_name.get(BIAS, 0.0) + self.weighted_sum(columns)) / 2))
