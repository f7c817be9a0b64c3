"""The fitted weights, and how they turn evidence into chances."""

from functools import cache
from typing import NamedTuple

import numpy as np

from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.learning.weights import load_weights, weights_file
from storyjudge_engine.places.schema import Table

WEIGHTS_FILE = weights_file("places")

Evidence = dict[str, Table]  # A column for each named piece.


class Weights(NamedTuple):
    mention: LinearModel  # Whether a mention means a place at all.
    referent: LinearModel  # Which referent of its name it means.
    verdict: LinearModel  # Whether both answers are right.
    story: LinearModel  # Which of a story's places is the scene.


@cache
def shipped_weights() -> Weights:
    return Weights(*(LinearModel(**saved) for saved in load_weights(WEIGHTS_FILE)))


def group_softmax(scores: Table, groups: Table) -> Table:
    """A softmax within each group. `groups` counts up from 0 without gaps."""
    powers = np.exp(scores - np.maximum.reduceat(scores, _starts(groups))[groups])
    return np.asarray(powers / np.bincount(groups, powers)[groups])


def group_argmax(scores: Table, groups: Table) -> Table:
    """The row of each group's best score, and the first of equals."""
    return np.asarray(np.lexsort((-scores, groups))[_starts(groups)])


def _starts(groups: Table) -> Table:
    return np.flatnonzero(np.diff(groups, prepend=-1))
