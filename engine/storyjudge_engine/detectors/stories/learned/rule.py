"""The fitted rule that turns evidence into the chance that two groups are one story."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from storyjudge_engine.detectors.stories.learned.evidence import Evidence
from storyjudge_engine.learning.arrays import Floats
from storyjudge_resources import FOLDER

RULE_FILE = FOLDER / "stories" / "merge_rule.npz"
BUSY_RULE_FILE = RULE_FILE.with_stem("busy_merge_rule")

_LAYERS = 3
_MOST_DEVIATIONS = 5  # Evidence further out than any that the rule was fitted on is not taken at its word.


@dataclass(frozen=True)
class MergeRule:
    """Log odds are the mean of a few small networks plus a straight line, which holds up where they saw no data."""

    names: tuple[str, ...]
    means: Floats
    scales: Floats
    line: Floats
    bias: float
    weights: tuple[Floats, ...] = ()  # For each layer, the networks' matrices stacked.
    biases: tuple[Floats, ...] = ()

    def standardised(self, evidence: Evidence) -> Floats:
        table = np.array([evidence[name] for name in self.names], np.float32).T
        return ((table - self.means) / self.scales).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)

    def log_odds(self, table: Floats) -> Floats:
        odds = table @ self.line + self.bias
        for layer, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            table = (np.maximum(table, 0) if layer else table) @ weights + biases[:, None]
        return odds + table.mean(axis=0)[:, 0] if self.weights else odds

    def chances(self, evidence: Evidence) -> Floats:
        return np.asarray(expit(self.log_odds(self.standardised(evidence))))

    def save(self, path: Path) -> None:
        arrays = {name: np.asarray(getattr(self, name)) for name in ("names", "means", "scales", "line", "bias")}
        for layer in range(_LAYERS):
            arrays |= {f"weights{layer}": self.weights[layer], f"biases{layer}": self.biases[layer]}
        np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def shipped_rule(busy: bool = False) -> MergeRule:
    with np.load(BUSY_RULE_FILE if busy else RULE_FILE) as saved:
        return MergeRule(
            tuple(saved["names"].tolist()),
            saved["means"],
            saved["scales"],
            saved["line"],
            float(saved["bias"]),
            tuple(saved[f"weights{layer}"] for layer in range(_LAYERS)),
            tuple(saved[f"biases{layer}"] for layer in range(_LAYERS)),
        )
