"""Logistic regression that starts from a prior and moves with the answers."""

import numpy as np
from scipy.special import expit

from storyjudge_engine.learning.arrays import Bools, Floats

_MOST_STEPS = 25
_CLOSE_ENOUGH = 0.1  # In log likelihood.


class Learner:
    """The most probable weights, given an independent normal prior on each and the answers so far."""

    def __init__(self, prior: Floats, spreads: Floats, features: Floats, answers: Bools) -> None:
        self.weights = self._prior = prior
        self._precisions = spreads**-2.0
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
        """Newton's method, from the present weights. After one more answer, it seldom needs a second step."""
        for _ in range(_MOST_STEPS):
            chances = expit(self._features @ self.weights)
            slope = (chances - self._answers) @ self._features + self._precisions * (self.weights - self._prior)
            scaled = self._features * np.sqrt(chances * (1 - chances))[:, None]
            step = np.linalg.solve(scaled.T @ scaled + np.diag(self._precisions), slope)
            loss = self._loss(self.weights)
            while step @ slope > _CLOSE_ENOUGH and self._loss(self.weights - step) > loss:
                step /= 2
            self.weights = self.weights - step
            if step @ slope <= _CLOSE_ENOUGH:
                return

    def _loss(self, weights: Floats) -> float:
        odds = self._features @ weights
        surprise = np.logaddexp(0, np.where(self._answers, -odds, odds)).sum()
        return float(surprise + self._precisions @ (weights - self._prior) ** 2 / 2)
