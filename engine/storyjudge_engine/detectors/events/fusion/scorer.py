"""The small networks that choose among a slot's possible values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import orjson

from storyjudge_engine.detectors.events.taxonomy import EVENTS_FOLDER
from storyjudge_engine.learning.arrays import Floats

Features = Mapping[str, float]
WEIGHTS = EVENTS_FOLDER / "fusion.json"


@dataclass(frozen=True)
class Scorer:
    """One hidden layer. A feature that it was not fitted on counts for nothing."""

    columns: Mapping[str, int]
    hidden: Floats
    bias: Floats
    output: Floats

    def table(self, options: Sequence[Features]) -> Floats:
        table = np.zeros((len(options), len(self.columns)))
        for row, features in zip(table, options, strict=True):
            known = [name for name in features if name in self.columns]
            row[[self.columns[name] for name in known]] = [features[name] for name in known]
        return table

    def chances(self, options: Sequence[Features]) -> list[float]:
        """For options of which exactly one is right."""
        scores = np.maximum(self.table(options) @ self.hidden + self.bias, 0) @ self.output
        odds = np.exp(scores - scores.max())
        return list(map(float, odds / odds.sum()))


Scorers = Mapping[str, Scorer]


@cache
def shipped_scorers() -> Scorers:
    return {
        name: Scorer(
            {feature: column for column, feature in enumerate(saved["hidden"])},
            *map(np.array, (list(saved["hidden"].values()), saved["bias"], saved["output"])),
        )
        for name, saved in orjson.loads(WEIGHTS.read_bytes()).items()
    }


def save_scorers(scorers: Scorers, path: Path = WEIGHTS) -> None:
    saved = {
        name: {
            "hidden": dict(zip(scorer.columns, scorer.hidden.round(3).tolist(), strict=True)),
            "bias": scorer.bias.round(3).tolist(),
            "output": scorer.output.round(3).tolist(),
        }
        for name, scorer in scorers.items()
    }
    path.write_bytes(orjson.dumps(saved).replace(b"],", b"],\n") + b"\n")
