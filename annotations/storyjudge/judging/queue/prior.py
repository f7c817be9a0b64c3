"""What the queue believes before the first answer. engine/training/fit_queue.py fits it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from storyjudge.judging.queue.evidence import Columns, Evidence
from storyjudge_engine.learning.arrays import Floats
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.learning.network import Network
from storyjudge_engine.learning.weights import load_weights, weights_file


class Prior(NamedTuple):
    network: Network  # Gives the log odds that two articles share a story.
    weights: LinearModel  # Over the features of a link between two groups.
    spreads: Floats  # How far each weight may be expected to differ in a new corpus.


@cache
def shipped_prior() -> Prior:
    network, weights, spreads = load_weights(weights_file("queue"))
    return Prior(Network(**network), LinearModel(**weights), spreads)


def pair_odds(network: Network, evidence: Evidence) -> Columns:
    """With and without the dates. Stories last a day in one corpus and months in another, so answers decide."""
    table = network.table_of_columns(evidence.content | evidence.timing)
    dated = network.log_odds(table)
    table[:, np.isin(network.features, list(evidence.timing))] = 0
    return {"odds": dated, "undated_odds": network.log_odds(table)}
