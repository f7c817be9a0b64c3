"""What the queue believes before the first answer. engine/training/fit_queue.py fits it."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from storyjudge.judging.queue.evidence import Columns, Evidence
from storyjudge_engine.learning.arrays import Floats
from storyjudge_resources import FOLDER

PRIOR_FILE = FOLDER / "queue" / "prior.json"


class PairNetwork(NamedTuple):
    """One hidden layer that turns the evidence about two articles into the log odds of a shared story."""

    inputs: dict[str, list[float]]  # Each kind of evidence's weight in each hidden unit.
    biases: list[float]
    outputs: list[float]
    intercept: float

    def log_odds(self, evidence: Evidence) -> Columns:
        """With and without the dates. Stories last a day in one corpus and months in another, so answers decide."""
        undated = self._weighted(evidence.content) + self.biases
        layers = {"odds": undated + self._weighted(evidence.timing), "undated_odds": undated}
        return {name: np.maximum(layer, 0) @ self.outputs + self.intercept for name, layer in layers.items()}

    def _weighted(self, columns: Columns) -> Floats:
        return np.asarray(np.column_stack(list(columns.values())) @ [self.inputs[name] for name in columns])


class Prior(NamedTuple):
    network: PairNetwork
    weights: dict[str, float]  # Of each feature of a link between two groups.
    spreads: dict[str, float]  # How far each weight may be expected to differ in a new corpus.

    def write(self, path: Path) -> None:
        fields = self._asdict() | {"network": self.network._asdict()}
        rounded = json.loads(json.dumps(fields), parse_float=lambda number: round(float(number), 5))
        path.write_text(json.dumps(rounded, indent=1) + "\n", encoding="utf-8")


@cache
def shipped_prior() -> Prior:
    fields = json.loads(PRIOR_FILE.read_text(encoding="utf-8"))
    return Prior(PairNetwork(**fields["network"]), fields["weights"], fields["spreads"])
