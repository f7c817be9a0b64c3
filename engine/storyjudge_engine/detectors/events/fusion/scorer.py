"""The small networks that choose among a slot's possible values."""

from collections.abc import Mapping, Sequence
from functools import cache

from scipy.special import softmax

from storyjudge_engine.learning.network import Network
from storyjudge_engine.learning.weights import load_weights, weights_file

Features = Mapping[str, float]
Scorers = Mapping[str, Network]  # One for counts and one for dates.


@cache
def shipped_scorers() -> Scorers:
    return {name: Network(**saved) for name, saved in load_weights(weights_file("events")).items()}


def option_chances(scorer: Network, options: Sequence[Features]) -> list[float]:
    """For options of which exactly one is right."""
    return list(map(float, softmax(scorer.log_odds(scorer.table_of_rows(options)))))
