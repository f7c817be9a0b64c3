"""The fitted weights, and how they turn evidence into chances."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.learning.weights import load_weights, weights_file
from storyjudge_engine.places.schema import Table

WEIGHTS_FILE = weights_file("places")

# A headline or a sentence, a post, and a script such as Arabic. "brief: dateline" is a weight for the first only.
STYLES = BRIEF, POST, NO_CAPITALS = "brief", "post", "no capitals"

Evidence = dict[str, Table]  # A column for each named piece.


class Weights(NamedTuple):
    mention: LinearModel  # Whether a mention means a place at all.
    referent: LinearModel  # Which referent of its name it means.
    verdict: LinearModel  # Whether both answers are right.
    story: LinearModel  # Which of a story's places is the scene.


@cache
def shipped_weights() -> Weights:
    return Weights(*(LinearModel(**saved) for saved in load_weights(WEIGHTS_FILE)))


def in_styles(model: LinearModel, styles: tuple[str, ...]) -> LinearModel:
    """The model with these styles' weights added to the general ones."""
    weights: dict[str, float] = {}
    for feature, weight in model.by_name.items():
        style, _, general = feature.partition(": ")
        if style in styles or style not in STYLES:
            name = general if style in styles else feature
            weights[name] = weights.get(name, 0) + weight
    return LinearModel.rounded(weights, weights.values())


def styled_sum(model: LinearModel, evidence: Evidence, styles: Mapping[str, Table]) -> Table:
    """The weighted sum of each row. `styles` says which rows are in each style."""
    total = model.weighted_sum(evidence)
    for style, holds in styles.items():
        if holds.any():
            total = total + holds * model.weighted_sum({f"{style}: {name}": one for name, one in evidence.items()})
    return total


def group_softmax(scores: Table, groups: Table) -> Table:
    """A softmax within each group. `groups` counts up from 0 without gaps."""
    powers = np.exp(scores - np.maximum.reduceat(scores, _starts(groups))[groups])
    return np.asarray(powers / np.bincount(groups, powers)[groups])


def group_argmax(scores: Table, groups: Table) -> Table:
    """The row of each group's best score, and the first of equals."""
    return np.asarray(np.lexsort((-scores, groups))[_starts(groups)])


def _starts(groups: Table) -> Table:
    return np.flatnonzero(np.diff(groups, prepend=-1))
