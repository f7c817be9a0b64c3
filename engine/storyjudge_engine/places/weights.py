"""The fitted weights, and how they turn evidence into chances."""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.places.schema import Table
from storyjudge_engine.places.sources import PLACES_FOLDER

WEIGHTS_FILE = PLACES_FOLDER / "weights.json"

Evidence = dict[str, Table]  # A column for each named piece.


class Weights(NamedTuple):
    mention: LinearModel  # Whether a mention means a place at all.
    referent: LinearModel  # Which referent of its name it means.
    verdict: LinearModel  # Whether both answers are right.
    story: LinearModel  # Which of a story's places is the scene.


@cache
def shipped_weights() -> Weights:
    return Weights(**json.loads(WEIGHTS_FILE.read_bytes()))


def weigh(model: LinearModel, evidence: Evidence) -> Table:
    return np.asarray(sum(np.float32(model.get(name, 0)) * column for name, column in evidence.items()))


def group_softmax(scores: Table, groups: Table) -> Table:
    """A softmax within each group. `groups` counts up from 0 without gaps."""
    powers = np.exp(scores - np.maximum.reduceat(scores, _starts(groups))[groups])
    return np.asarray(powers / np.bincount(groups, powers)[groups])


def group_argmax(scores: Table, groups: Table) -> Table:
    """The row of each group's best score, and the first of equals."""
    return np.asarray(np.lexsort((-scores, groups))[_starts(groups)])


def _starts(groups: Table) -> Table:
    return np.flatnonzero(np.diff(groups, prepend=-1))
