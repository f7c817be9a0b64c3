"""Groups mentions into incidents: in rounds, each group joins the one that is likeliest to be the same incident."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.events.incidents.profiles import STAGE, Profiles, pair_features, search_vectors
from storyjudge_engine.learning.arrays import Bools, Floats, Ints, dense_labels, distinct_pairs, rank_within
from storyjudge_engine.learning.neighbours import nearest_within
from storyjudge_engine.progress import Progress, silent

# The least chance of a link in each round. Sure links come first, as larger groups are easier to tell apart.
_ROUNDS = (0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5, 0.5, *[0.45] * 24)
_NEIGHBOURS = 6
_REACH_DAYS = 14
_SLAB = 1000  # Groups that share one search.


class Pairs(NamedTuple):
    """Pairs of groups that might be one incident."""

    labels: Ints  # Each mention's group.
    small: Ints
    large: Ints
    features: Mapping[str, Floats]


class Grouping(NamedTuple):
    labels: Ints  # Each mention's incident.
    doubts: Floats  # For each incident, the highest chance that it is only part of a larger one.


def group_mentions(
    profiles: Profiles, labels: Ints, chances_of: Callable[[Pairs], Floats], progress: Progress = silent
) -> Grouping:
    """`labels` gives the groups to start from, which are never split: 0, 1, 2… for mentions that are all apart."""
    pairs = None
    for done, least in enumerate(_ROUNDS):
        progress(STAGE, done, len(_ROUNDS))
        if pairs is None:
            pairs, chances = _scored_pairs(profiles, labels, chances_of, progress)
        if (is_sure := chances >= least).any():
            labels, pairs = _joined(pairs, chances, is_sure), None
    if pairs is None:
        pairs, chances = _scored_pairs(profiles, labels, chances_of, progress)
    doubts = np.zeros(labels.max() + 1)
    np.maximum.at(doubts, pairs.small, chances)
    return Grouping(labels, doubts)


def _scored_pairs(
    profiles: Profiles, labels: Ints, chances_of: Callable[[Pairs], Floats], progress: Progress
) -> tuple[Pairs, Floats]:
    groups = profiles.grouped(labels)
    near = nearest_within(search_vectors(groups), _windows(groups), _NEIGHBOURS, lambda *_: progress(STAGE))
    one, other, _ = distinct_pairs(near.rows, near.columns)
    gaps = np.maximum(groups.first[one] - groups.last[other], groups.first[other] - groups.last[one])
    one, other = one[~(gaps > _REACH_DAYS)], other[~(gaps > _REACH_DAYS)]
    if not len(one):
        return Pairs(labels, one, other, {}), np.zeros(0)
    ranks = np.lexsort((-np.nan_to_num(groups.first), groups.sums["size"])).argsort()
    is_smaller = ranks[one] < ranks[other]
    small, large = np.where(is_smaller, one, other), np.where(is_smaller, other, one)
    pairs = Pairs(labels, small, large, pair_features(groups, small, large))
    return pairs, chances_of(pairs)


def _windows(groups: Profiles) -> Iterator[tuple[Ints, Ints]]:
    """Groups that began at about the same time, with those that are near enough. Undated ones are near all."""
    order = np.argsort(groups.first, kind="stable")
    # A thin stream is cut by time too, or like incidents of other months would crowd out the near ones.
    slabs = np.nan_to_num(groups.first[order] // _REACH_DAYS, nan=-1) + np.arange(len(order)) // _SLAB * 1e6
    for rows in np.split(order, np.flatnonzero(np.diff(slabs)) + 1):
        start, end = groups.first[rows].min() - _REACH_DAYS, groups.last[rows].max() + _REACH_DAYS
        yield rows, np.flatnonzero(~((groups.last < start) | (groups.first > end)))


def _joined(pairs: Pairs, chances: Floats, is_sure: Bools) -> Ints:
    """A group joins its best larger partner, unless that one is on the move too, or has a surer suitor of like size."""
    small, large, chances = pairs.small[is_sure], pairs.large[is_sure], chances[is_sure]
    order, ranks = rank_within(small, chances)
    best = order[ranks == 0]
    targets = np.arange(pairs.labels.max() + 1)
    sizes = np.bincount(pairs.labels)
    room, moved, grown = sizes.copy(), set(), set()
    for pair in best[np.argsort(-chances[best], kind="stable")].tolist():
        one, other = int(small[pair]), int(large[pair])
        # At most doubling in a round, a vague report cannot draw in several incidents that are unlike each other.
        if one not in grown and other not in moved and room[other] >= sizes[one]:
            targets[one] = other
            room[other] -= sizes[one]
            moved.add(one)
            grown.add(other)
    return dense_labels(targets[pairs.labels])
