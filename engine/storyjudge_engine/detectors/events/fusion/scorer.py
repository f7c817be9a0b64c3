"""The small networks that choose among a slot's possible values."""

from collections.abc import Mapping, Sequence

from scipy.special import softmax

from storyjudge_engine.learning.network import Network

Features = Mapping[str, float]


def option_chances(scorer: Network, options: Sequence[Features]) -> list[float]:
    """For options of which exactly one is right."""
    return list(map(float, softmax(scorer.log_odds(scorer.table_of_rows(options)))))
