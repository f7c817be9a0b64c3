"""Logistic regression that starts from a prior and moves with the answers."""

import numpy as np
from scipy.special import expit

from storyjudge_engine.learning.arrays import Bools, Floats
from storyjudge_engine.learning.logistic import fit_logistic


class Learner:
    """The most probable weights, given an independent normal prior on each and the answers so far."""

    def __init__(self, prior: Floats, spreads: Floats, features: Floats, answers: Bools) -> None:
        self.weights = self._prior = prior
        self._spreads = spreads
        self._features, self._answers = features.astype(float), answers
        self._fit()

    def learn(self, features: Floats, answer: bool) -> None:
        self._features = np.vstack([self._features, features])
        self._answers = np.append(self._answers, answer)
        self._fit()

    def log_odds(self, features: Floats) -> Floats:
        return features @ self.weights.astype(features.dtype)

    def chances(self, features: Floats) -> Floats:
        return np.asarray(expit(self.log_odds(features)), float)

    def _fit(self) -> None:
        self.weights = fit_logistic(self._features, self._answers, self._prior, self._spreads, start=self.weights)
