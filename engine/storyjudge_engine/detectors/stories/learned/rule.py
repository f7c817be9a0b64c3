"""The fitted rule that turns evidence into the chance that two groups are one story."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit

from storyjudge_engine.detectors.stories.learned.evidence import Evidence
from storyjudge_engine.learning.arrays import Floats
from storyjudge_engine.learning.network import Network
from storyjudge_engine.learning.weights import load_weights, weights_file

_MOST_DEVIATIONS = 5  # Evidence further out than any that the rule was fitted on is not taken at its word.


@dataclass(frozen=True)
class MergeRule:
    """Log odds are those of a network plus those of a linear model, which holds up where the network saw no data."""

    names: Sequence[str]
    means: Floats
    scales: Floats
    coefficients: Floats
    intercept: float
    network: Network | None = None

    def standardised(self, evidence: Evidence) -> Floats:
        table = np.array([evidence[name] for name in self.names], np.float32).T
        return ((table - self.means) / self.scales).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)

    def log_odds(self, table: Floats) -> Floats:
        linear = table @ self.coefficients + self.intercept
        return linear + self.network.log_odds(table) if self.network else linear

    def chances(self, evidence: Evidence) -> Floats:
        return np.asarray(expit(self.log_odds(self.standardised(evidence))))


@cache
def shipped_rule() -> MergeRule:
    saved = load_weights(weights_file("stories"))
    saved["network"] = Network(**saved["network"])
    return MergeRule(**saved)
