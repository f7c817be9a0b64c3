"""Learns what this judge calls one story, and how often they slip."""

from collections.abc import Iterable
from math import log
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from storyjudge.judging.queue.grouping import Pair
from storyjudge_engine.learning.arrays import Floats
from storyjudge_engine.learning.logistic import fit_logistic

_FIRST_ERROR_RATE = 0.03
_FIRST_RATE_COUNTS_AS = 60  # Answers.
_ERROR_RATE_LIMITS = (0.005, 0.25)
_ROUNDS = 2  # Of each fit. It starts from the last, so the rounds add up.


class _Fit(NamedTuple):
    moment: int  # How many answers had been given.
    weights: Floats
    error_rate: float


class Learner:
    """Logistic regression from a prior, on labels that may be wrong, by expectation-maximisation.

    An example is a question as it stood when first asked. Its label is the votes of that answer and of later checks.
    """

    def __init__(self, prior: Floats, spreads: Floats) -> None:
        self._prior, self._spreads = prior, spreads
        self._fits = [_Fit(0, prior, _FIRST_ERROR_RATE)]
        self._features = np.zeros((64, len(prior)))
        self._examples: dict[Pair, int] = {}  # The row of each.
        self._votes: list[tuple[int, int, int]] = []  # Moment, example, and 1 or -1.

    @property
    def error_rate(self) -> float:
        return self._fits[-1].error_rate

    @property
    def fitted_at(self) -> int:
        return self._fits[-1].moment

    def log_odds(self, features: Floats, votes: Floats) -> Floats:
        return features @ self._fits[-1].weights.astype(np.float32) + votes * _vote_weight(self.error_rate)

    def examples(self) -> tuple[list[Pair], Floats]:
        return list(self._examples), self._features[: len(self._examples)]

    def has_example(self, pair: Pair) -> bool:
        return pair in self._examples

    def add_example(self, pair: Pair, features: Floats) -> None:
        if len(self._examples) == len(self._features):
            self._features = np.vstack([self._features, self._features])
        self._features[self._examples.setdefault(pair, len(self._examples))] = features

    def vote(self, moment: int, pairs: Iterable[Pair], same: bool) -> None:
        """Count an answer for the examples of these pairs."""
        self._votes += [(moment, self._examples[pair], 1 if same else -1) for pair in pairs if pair in self._examples]

    def go_back(self, moment: int) -> None:
        """Forget all that came after this many answers."""
        self._fits = [fit for fit in self._fits if fit.moment <= moment]
        while self._votes and self._votes[-1][0] > moment:
            self._votes.pop()
        kept = 1 + max((example for _, example, _ in self._votes), default=-1)
        while len(self._examples) > kept:
            self._examples.popitem()

    def fit(self, moment: int) -> None:
        _, weights, error_rate = self._fits[-1]
        if self._votes:
            _, examples, votes = np.array(self._votes).T
            features, totals = self._features[: len(self._examples)], np.bincount(examples, votes)
            for _ in range(_ROUNDS):
                labels = expit(features @ weights + totals * _vote_weight(error_rate))
                weights = fit_logistic(features, labels, self._prior, self._spreads, start=weights)
                slips = np.where(votes > 0, 1 - labels[examples], labels[examples]).sum()
                slips += _FIRST_ERROR_RATE * _FIRST_RATE_COUNTS_AS
                error_rate = float(np.clip(slips / (len(votes) + _FIRST_RATE_COUNTS_AS), *_ERROR_RATE_LIMITS))
        self._fits.append(_Fit(moment, weights, error_rate))


def _vote_weight(error_rate: float) -> float:
    """The log odds that one answer is worth."""
    return log((1 - error_rate) / error_rate)
