"""Cuts through groups: the places where a group may hold two stories.

A group hangs together by a tree of its yes answers and, where those are lacking, its strongest pairs. One wrong yes
or one bad link of a run is one edge of that tree, so the cuts to consider are its branches, and each article alone.
A large group may hold two stories that several bad edges tie together, so it is also cut into its two natural halves.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import depth_first_order, minimum_spanning_tree

from storyjudge.judging.queue.grouping import Grouping, Said
from storyjudge.judging.queue.pairs import Pairs
from storyjudge.judging.queue.questions import Questions
from storyjudge_engine.learning.arrays import Bools, Ints, distinct_pairs, pair_keys, rows_of_cells

_MOST_BRANCHES = 24  # In one group: those with the most that hangs by the weakest edge.
_HALVED_FROM = 40  # Articles.
_HALVING_ROUNDS = 60


class Cuts:
    """Each article has two rows among the questions: for itself against its group, and for its branch."""

    def __init__(self, pairs: Pairs, grouping: Grouping, questions: Questions) -> None:
        self._pairs, self._grouping, self._questions = pairs, grouping, questions
        self._size = len(grouping.labels)
        # In a depth-first walk of its group's tree, an article's branch runs from its own step up to its end.
        self._steps = np.zeros(self._size, int)
        self._ends = np.ones(self._size, int)
        self._in_half = np.zeros(self._size, bool)  # The root has no branch of its own, so its row is for this half.
        self._in_use = np.zeros(len(questions.votes), bool)

    def sides(self, row: int) -> tuple[Ints, Ints]:
        is_branch, article = divmod(row - self._questions.first_cut, self._size)
        members = self._grouping.members(article)
        inside = self._in_branches(np.array([article]), members)[0] if is_branch else members == article
        return members[inside], members[~inside]

    def between(self, one: int, other: int) -> Ints:
        """The cuts that part two articles of a group."""
        ends, members = np.array([one, other]), self._grouping.members(one)
        inside = self._in_branches(members, ends)
        rows = self._questions.first_cut + np.append(ends, self._size + members[inside[:, 0] != inside[:, 1]])
        return np.asarray(rows[self._in_use[rows]])

    def update(self, members: Ints) -> Ints:
        """Find the cuts of the group that these articles make up, and return the rows that may have changed."""
        questions = self._questions
        all_rows = questions.first_cut + np.append(members, self._size + members)
        questions.close(all_rows)
        self._in_use[all_rows] = False
        if len(members) < 2 or not len(self._pairs):
            return all_rows
        pairs, said = self._within(members)
        branches = self._walk(members, pairs, said)
        if len(members) >= _HALVED_FROM:
            ends = np.searchsorted(members, self._pairs.ends[:, pairs])
            self._in_half[members] = half = _spectral_half(len(members), ends)
            if 1 < half.sum() < len(members) - 1:
                branches = np.append(branches, members[0])
        rows = questions.first_cut + np.append(members, self._size + branches)
        sizes = np.append(np.ones(len(members), int), self._in_branches(branches, members).sum(axis=1))
        sizes = np.stack([sizes, len(members) - sizes])

        owners, places = self._crossings(members, branches, self._pairs.ends[:, pairs])
        # Where the pool has no pair across a cut, one of its weaker pairs stands in.
        bare = np.flatnonzero(np.bincount(owners, minlength=len(rows)) == 0)
        owners = np.append(owners, bare)
        crossing = np.append(pairs[places], np.full(len(bare), len(self._pairs) * 3 // 4))
        heads = np.full(len(rows), len(self._pairs))
        np.minimum.at(heads, owners, crossing)

        voters, places = self._crossings(members, branches, said[:2])
        questions.features[rows] = questions.features[heads]
        bundles = self._pairs.bundle_features(heads, crossing, owners, sizes)
        questions.describe(rows, bundles, sizes, voters, said[2:, places])
        self._in_use[rows] = True
        return all_rows

    def _within(self, members: Ints) -> tuple[Ints, Ints]:
        """The pool's pairs inside a group, strongest first, and what was said inside it."""
        labels, label = self._grouping.labels, self._grouping.labels[members[0]]
        pairs, ends, _ = self._pairs.of(members)
        pairs = np.sort(pairs[(ends == 0) & (labels[self._pairs.ends[1, pairs]] == label)])
        said = self._grouping.said_about(members)
        return pairs, said[:, (said[0] < said[1]) & (labels[said[1]] == label)]

    def _walk(self, members: Ints, pairs: Ints, said: Ints) -> Ints:
        """Number the steps through the group's tree, and return the articles that head a branch worth a cut."""
        if len(members) < 4:  # Every cut leaves one article alone.
            return members[:0]
        ends = np.searchsorted(members, self._pairs.ends[:, pairs])
        vouched = np.searchsorted(members, said[:2, (said[2] >= Said.SETTLED) & (said[2] != Said.SKIPPED)])
        order, parents, weaknesses = _spanning_tree(len(members), ends, vouched)
        counts = np.ones(len(members), int)
        for node in order[:0:-1]:
            counts[parents[node]] += counts[node]
        self._steps[members[order]] = np.arange(len(members))
        self._ends[members] = self._steps[members] + counts
        heads = np.flatnonzero((counts > 1) & (counts < len(members) - 1))
        doubts = (1 + weaknesses[heads]) * np.minimum(counts[heads], len(members) - counts[heads])
        return np.asarray(members[heads[np.argsort(-doubts, kind="stable")[:_MOST_BRANCHES]]])

    def _in_branches(self, branches: Ints, articles: Ints) -> Bools:
        """A row for each branch."""
        steps = self._steps[articles]
        inside = (self._steps[branches, None] <= steps) & (steps < self._ends[branches, None])
        inside[self._steps[branches] == 0] = self._in_half[articles]
        return np.asarray(inside)

    def _crossings(self, members: Ints, branches: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """For each time that one of these pairs crosses a cut: the cut, with branches last, and the pair."""
        cuts, pairs = np.nonzero(self._in_branches(branches, ends[0]) != self._in_branches(branches, ends[1]))
        every = np.arange(ends.shape[1])
        return np.append(np.searchsorted(members, ends), len(members) + cuts), np.concatenate([every, every, pairs])


def _spanning_tree(size: int, pairs: Ints, vouched: Ints) -> tuple[Ints, Ints, Ints]:
    """A depth-first order, each node's parent, and how weak its edge to that is. `pairs` come strongest first."""
    # An edge costs its rank, and less than any rank if the judge vouched for it. Node 0 ties up any loose pieces.
    count = pairs.shape[1]
    loose = np.stack([np.zeros(size - 1, int), np.arange(1, size)])
    ends = np.hstack([pairs, vouched, loose])
    one, other, firsts = distinct_pairs(*ends)
    is_vouched = np.isin(pair_keys(one, other), pair_keys(*vouched))
    costs = 1.0 + np.minimum(firsts, count) + (count + 1) * ~is_vouched
    starts = np.searchsorted(one, np.arange(size + 1)).astype(np.int32)
    tree = minimum_spanning_tree(sparse.csr_matrix((costs, other, starts), (size, size)), overwrite=True)
    order, parents = depth_first_order(tree, 0, directed=False)
    rows = rows_of_cells(tree.indptr)
    weaknesses = np.zeros(size, int)
    weaknesses[np.where(parents[rows] == tree.indices, rows, tree.indices)] = (tree.data - 1) % (count + 1)
    return order, parents, weaknesses


def _spectral_half(size: int, pairs: Ints) -> Bools:
    """One side of a regularised spectral bisection. A few rounds of power iteration find any clear divide."""
    rows, columns = np.hstack([pairs, pairs[::-1]])
    degrees = np.bincount(rows, minlength=size)
    # Adding the mean degree keeps a few stray articles from passing for a half.
    weights = degrees + degrees.mean() + 1
    walk = sparse.csr_matrix((1 / weights[rows], (rows, columns)), (size, size))
    staying = 1 - degrees / weights
    values = np.random.default_rng(0).normal(size=size)
    for _ in range(_HALVING_ROUNDS):
        values = walk @ values + 0.3 * staying * values
        values -= values @ degrees / max(degrees.sum(), 1)
    return np.asarray(values > 0)
