"""Works out questions that would have led to a judge's state, so that a restored queue can learn from them.

Learning from every settled pair would mislead: most were implied, never asked, and the groups were smaller then.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree

from storyjudge_engine.learning.arrays import Bools, Ints, pair_keys


class History(NamedTuple):
    questions: Ints  # The pair shown in each question.
    sizes: Ints  # Two rows: the sizes of its groups at the time.
    pairs: Ints  # The pairs that lay between the groups of some question,
    owners: Ints  # and that question's place in `questions`.


def retrace(size: int, left: Ints, right: Ints, inside: Bools, heads: Ints) -> History:
    """Ask about the settled pairs in their order, strongest first, so that a pair's number is also a moment.

    A pair is `inside` a group, or else belongs to a refused link, whose first pair `heads` gives.
    """
    numbers = np.arange(len(left))
    graph = sparse.csr_matrix((numbers[inside] + 1.0, (left[inside], right[inside])), (size, size))
    merges = minimum_spanning_tree(graph).data.astype(int) - 1
    questions = np.union1d(merges, heads[~inside])
    forest = _Forest(size, questions, left[questions], right[questions], inside[questions])
    moments = heads.copy()
    moments[inside] = forest.meeting(left[inside], right[inside])
    then = pair_keys(forest.roots(left, moments), forest.roots(right, moments))
    pairs = np.flatnonzero(then == then[moments])
    return History(questions, forest.sizes, pairs, np.searchsorted(questions, moments[pairs]))


class _Forest:
    """Union by size without path compression, which keeps every earlier state readable and the trees shallow."""

    def __init__(self, size: int, moments: Ints, left: Ints, right: Ints, same: Bools) -> None:
        parents, counts, joined = list(range(size)), [1] * size, [np.iinfo(np.int64).max] * size
        sizes = []
        for moment, one, other, merge in zip(*(each.tolist() for each in (moments, left, right, same)), strict=True):
            while parents[one] != one:
                one = parents[one]
            while parents[other] != other:
                other = parents[other]
            sizes += [counts[one], counts[other]]
            if merge:
                small, large = (one, other) if counts[one] < counts[other] else (other, one)
                parents[small], joined[small] = large, moment
                counts[large] += counts[small]
        self._parents, self._joined = np.array(parents, int), np.array(joined, np.int64)
        self.sizes = np.array(sizes, int).reshape(-1, 2).T

    def roots(self, articles: Ints, moments: Ints) -> Ints:
        """Each article's group just before its moment."""
        while (climbing := self._joined[articles] < moments).any():
            articles = np.where(climbing, self._parents[articles], articles)
        return articles

    def meeting(self, one: Ints, other: Ints) -> Ints:
        """The moment at which each two articles came into one group."""
        moments = np.zeros(len(one), int)
        pending = np.arange(len(one))
        while len(pending):
            earlier = self._joined[one] < self._joined[other]
            one, other = np.where(earlier, one, other), np.where(earlier, other, one)
            moments[pending] = self._joined[one]
            one = self._parents[one]
            apart = one != other
            pending, one, other = pending[apart], one[apart], other[apart]
        return moments
