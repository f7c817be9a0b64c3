"""The small network that turns evidence into a chance of belonging. engine/training/fit_dominant.py fits it."""

import json
from functools import cache

import numpy as np

from storyjudge_engine.learning.arrays import Floats
from storyjudge_engine.learning.network import Network
from storyjudge_resources import FOLDER

RULE_FILE = FOLDER / "dominant" / "rule.json"


def belonging(rule: Network, evidence: Floats) -> Floats:
    return rule.chances(evidence, np.tanh).astype(np.float32)


@cache
def shipped_rule() -> Network:
    saved = json.loads(RULE_FILE.read_bytes())
    return Network.of({name: np.array(values, np.float32) for name, values in saved.items()})
