"""Linear models over named evidence. Light enough to import anywhere."""

from collections.abc import Mapping
from itertools import repeat
from operator import mul

LinearModel = Mapping[str, float]  # A weight for each named piece of evidence, and for `BIAS`.

BIAS = "bias"


def log_odds(line: LinearModel, evidence: Mapping[str, float]) -> float:
    """Evidence that the line was not fitted on counts for nothing."""
    return line.get(BIAS, 0.0) + float(sum(map(mul, map(line.get, evidence, repeat(0.0)), evidence.values())))
