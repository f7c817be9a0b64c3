"""The record of merges that every method leaves, and how it is cut into stories."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from storyjudge_engine.learning.arrays import Bools, Floats, Ints, tally


class MergeTree(NamedTuple):
    """Merge `i` joins the groups of the articles `first[i]` and `second[i]`.

    No merge is stronger than those that built its two groups, so any cut is a state that merging could have reached.
    """

    size: int
    first: Ints
    second: Ints
    strengths: Floats
    pairs: Floats  # How many pairs of articles the merge puts together.

    def cut(self, least: float) -> Ints:
        """Each article's story when only merges of at least this strength are made."""
        made = self.strengths >= least
        return components(self.size, self.first[made], self.second[made])

    def confidences(self, least: float, labels: Ints) -> Floats:
        """For each story of a cut, the mean strength with which its pairs of articles were joined; 1 without any."""
        made = self.strengths >= least
        stories, count = labels[self.first[made]], int(labels.max()) + 1
        pairs = np.bincount(stories, self.pairs[made], count)
        sums = np.bincount(stories, (self.pairs * self.strengths)[made], count)
        return np.where(pairs > 0, sums / np.maximum(pairs, 1), 1.0)


class TreeBuilder:
    """Follows groups through rounds of merging. Groups are renumbered from 0 after each round."""

    def __init__(self, labels: Ints) -> None:
        """`labels` numbers from 0 the groups that are given, and that no cut divides."""
        self.labels = labels
        self._members = np.unique(labels, return_index=True)[1]  # One article of each group.
        self._strengths = np.ones(len(self._members), np.float32)
        joined = np.flatnonzero(self._members[labels] != np.arange(len(labels)))
        self._merges: list[tuple[Ints, Ints, Floats, Floats]] = [
            (joined, self._members[labels[joined]], np.ones(len(joined)), np.zeros(len(joined)))
        ]

    def merge(self, first: Ints, second: Ints, strengths: Floats) -> Ints:
        """Join these pairs of groups, and give each earlier group's new number."""
        strengths = np.minimum(strengths, np.minimum(self._strengths[first], self._strengths[second]))
        sizes = np.bincount(self.labels).astype(float)
        self._merges.append((self._members[first], self._members[second], strengths, sizes[first] * sizes[second]))
        targets = components(len(self._members), first, second)
        kept = np.unique(targets, return_index=True)[1]
        self._members, self._strengths = self._members[kept], self._strengths[kept]
        np.minimum.at(self._strengths, targets[first], strengths)
        self.labels = targets[self.labels]
        return targets

    def tree(self) -> MergeTree:
        return MergeTree(len(self.labels), *map(np.concatenate, zip(*self._merges, strict=True)))


def components(size: int, first: Ints, second: Ints) -> Ints:
    """Number the groups that these links form, in order of their first member."""
    return np.asarray(connected_components(tally(first, second, (size, size)), directed=False)[1])


def best_pairs(size: int, first: Ints, second: Ints, strengths: Floats) -> tuple[Bools, Bools]:
    """Whether each pair is the strongest of its first group, and of its second. Ties go to the earlier pair."""
    ends, values = np.concatenate([first, second]), np.tile(strengths, 2)
    highest = np.full(size, -np.inf, strengths.dtype)
    np.maximum.at(highest, ends, values)
    winners = np.flatnonzero(values == highest[ends])
    best = np.full(size, len(first))
    np.minimum.at(best, ends[winners], winners % max(len(first), 1))
    return best[first] == np.arange(len(first)), best[second] == np.arange(len(first))
