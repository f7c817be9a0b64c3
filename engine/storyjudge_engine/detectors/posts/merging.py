"""Merges seeds into events, surest first."""

from collections.abc import Callable

import numpy as np

from storyjudge_engine.detectors.posts.evidence import Pairs, weigh_pairs
from storyjudge_engine.detectors.posts.features import Features
from storyjudge_engine.detectors.posts.groups import renumber
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse
from storyjudge_engine.learning.network import Network, shipped_network
from storyjudge_engine.progress import Progress, paced

Rule = Callable[[Ints, Pairs], Floats]  # From the labels and their pairs to the chance that each pair is one event.


# The least chance of a merge in each round, so that sure merges add their evidence before doubtful ones are judged.
_BARS = (0.95, 0.9, 0.9, 0.85, 0.8, 0.8, 0.7, 0.7, 0.6, 0.6)
_MOST_ROUNDS = 25


def fitted_rule(labels: Ints, pairs: Pairs) -> Floats:
    """The network that engine/training/fit_posts.py fitted."""
    return network_rule(shipped_network("posts"), labels, pairs)


def network_rule(network: Network, labels: Ints, pairs: Pairs) -> Floats:
    """A `Rule`, once it is given its network. Only the rules that watch a fit need the labels."""
    return network.probabilities(network.table_of_columns(pairs.evidence))


def merge(labels: Ints, features: Features, links: Sparse, threshold: float, rule: Rule, progress: Progress) -> Ints:
    bars = iter(_BARS)
    for _ in paced(range(_MOST_ROUNDS), "Merging clusters", progress, every=1):
        pairs = weigh_pairs(labels, features, links, progress)
        if not len(pairs.smaller):
            break
        chances = rule(labels, pairs)
        if chances.max() < threshold:
            break
        bar = max(threshold, next((bar for bar in bars if bar <= chances.max()), threshold))
        labels = renumber(_destinations(pairs, chances, bar, int(labels.max()) + 1)[labels])
    return labels


def _destinations(pairs: Pairs, chances: Floats, bar: float, count: int) -> Ints:
    """Where each cluster goes. None both moves and receives, as a chain would join clusters never compared."""
    destinations = np.arange(count)
    order = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances >= bar)]
    seen: set[int] = set()
    moved: set[int] = set()
    for smaller, larger in zip(pairs.smaller[order].tolist(), pairs.larger[order].tolist(), strict=True):
        # A cluster whose best partner has just moved waits for the next round.
        if smaller not in seen and larger not in moved:
            destinations[smaller] = larger
            moved.add(smaller)
        seen.update((smaller, larger))
    return destinations
