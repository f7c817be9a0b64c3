"""The fitted weights, and how they turn evidence into chances."""

import json
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from storyjudge_engine.places.schema import Table
from storyjudge_engine.places.sources import PLACES_FOLDER

WEIGHTS_FILE = PLACES_FOLDER / "weights.json"

Line = Mapping[str, float]  # A weight for each named piece of evidence.
Evidence = dict[str, Table]  # A column for each.


class Weights(NamedTuple):
    mention: Line  # Whether a mention means a place at all.
    bearer: Line  # Which bearer of its name it means.
    verdict: Line  # Whether both answers are right.
    story: Line  # Which of a story's places is the scene.


@cache
def shipped_weights() -> Weights:
    return Weights(**json.loads(WEIGHTS_FILE.read_bytes()))


def weigh(line: Line, evidence: Evidence) -> Table:
    return np.asarray(sum(np.float32(line.get(name, 0)) * column for name, column in evidence.items()))


def weigh_one(line: Line, evidence: Mapping[str, float]) -> float:
    return line.get("bias", 0) + sum([line.get(name, 0) * value for name, value in evidence.items()])


def logistic(log_odds: Table) -> Table:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def shares(scores: Table, groups: Table) -> Table:
    """A softmax within each group. `groups` counts up from 0 without gaps."""
    powers = np.exp(scores - np.maximum.reduceat(scores, _starts(groups))[groups])
    return np.asarray(powers / np.bincount(groups, powers)[groups])


def winners(scores: Table, groups: Table) -> Table:
    """The row of each group's best score, and the first of equals."""
    return np.asarray(np.lexsort((-scores, groups))[_starts(groups)])


def _starts(groups: Table) -> Table:
    return np.flatnonzero(np.diff(groups, prepend=-1))
