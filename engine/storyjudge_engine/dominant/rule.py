"""The small network that turns evidence into a chance of belonging. resources/fitting/fit_dominant.py fits it."""

import json
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from storyjudge_engine.text.arrays import Floats
from storyjudge_resources import FOLDER

RULE_FILE = FOLDER / "dominant" / "rule.json"


class Rule(NamedTuple):
    hidden_weights: Floats
    hidden_biases: Floats
    weights: Floats
    bias: Floats

    def chances(self, evidence: Floats) -> Floats:
        hidden = np.tanh(evidence @ self.hidden_weights + self.hidden_biases)
        return np.asarray(expit(hidden @ self.weights + self.bias), np.float32)


@cache
def shipped_rule() -> Rule:
    return Rule(**{name: np.array(values, np.float32) for name, values in json.loads(RULE_FILE.read_bytes()).items()})
