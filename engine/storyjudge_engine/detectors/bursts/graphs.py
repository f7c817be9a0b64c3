"""Co-occurrence graphs, and their most cohesive parts."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from storyjudge_engine.detectors.stories.tree import components
from storyjudge_engine.learning.arrays import Bools, Floats, Ints, Sparse

_PEELED_SINGLY = 80  # Vertices. A larger graph loses its weakest tenth at a time.


class Graph(NamedTuple):
    """Edge `i` links the terms `first[i]` and `second[i]`, the lower number first."""

    first: Ints
    second: Ints
    weights: Floats

    @classmethod
    def of(cls, matrix: Sparse) -> Self:
        edges = matrix.tocoo()
        return cls(edges.row, edges.col, edges.data.astype(float))

    def where(self, kept: Bools) -> "Graph":
        return Graph(self.first[kept], self.second[kept], self.weights[kept])

    def among(self, terms: Ints) -> "Graph":
        return self.where(np.isin(self.first, terms) & np.isin(self.second, terms))

    def without(self, terms: Ints) -> "Graph":
        return self.where(~(np.isin(self.first, terms) | np.isin(self.second, terms)))


class Subgraph(NamedTuple):
    terms: Ints
    edges: Graph
    cohesion: float  # The least weighted degree of its terms.


def co_occurrences(uses: Sparse, least: int) -> Sparse:
    """How many articles each pair of terms shares, where that is at least `least`. Only the upper triangle is set."""
    counts = sparse.triu(uses.T @ uses, 1, "csr")
    counts.data[counts.data < least] = 0
    counts.eliminate_zeros()
    return counts


def most_cohesive(graph: Graph, most: int, fewest: int = 2) -> Subgraph | None:
    """Peel off the term of least degree again and again, and keep the best stage that has at most `most` terms.

    A stage of fewer than `fewest` terms is taken only if no larger one hangs together.
    """
    if not len(graph.weights):
        return None
    terms, weights = _core(graph, max(_PEELED_SINGLY, most))
    degrees = weights.sum(axis=1)
    best, kept = 0.0, terms[:0]
    for size in range(len(terms), 1, -1):
        if size < fewest and len(kept):
            break
        weakest = degrees.argmin()
        if size <= most and degrees[weakest] > best + 1e-9:
            best, kept = degrees[weakest], np.flatnonzero(np.isfinite(degrees))
        degrees -= weights[weakest]
        degrees[weakest] = np.inf
    # Two unrelated groups can be equally cohesive, and so survive together.
    weights = weights[np.ix_(kept, kept)]
    parts, degrees = components(len(kept), *np.nonzero(weights)), weights.sum(axis=1)
    chosen = parts == parts[degrees.argmax()]
    return Subgraph(terms[kept[chosen]], graph.among(terms[kept[chosen]]), float(degrees[chosen].min()))


def _core(graph: Graph, size: int) -> tuple[Ints, Floats]:
    """The terms that are left after peeling down to `size` or fewer, and their weights as a square array."""
    terms, ends = np.unique(np.stack(graph[:2]), return_inverse=True)
    left = Graph(ends[0], ends[1], graph.weights)
    while True:
        degrees = np.bincount(left.first, left.weights, len(terms)) + np.bincount(left.second, left.weights, len(terms))
        linked = np.flatnonzero(degrees)
        if len(linked) <= size:
            break
        alive = degrees > 0
        weakest_first = linked[np.argsort(degrees[linked], kind="stable")]
        alive[weakest_first[: len(linked) // 10]] = False
        left = left.where(alive[left.first] & alive[left.second])
    weights = np.zeros((len(linked), len(linked)))
    weights[np.searchsorted(linked, left.first), np.searchsorted(linked, left.second)] = left.weights
    return terms[linked], weights + weights.T


def supporting(uses: Sparse, terms: Ints) -> Ints:
    """The rows that have at least two of the terms and three in ten of them, those with most first."""
    wanted = np.zeros(uses.shape[1], np.float32)
    wanted[terms] = 1
    held = uses @ wanted
    rows = np.flatnonzero((held >= 2) & (10 * held >= min(3 * len(terms), 10 * held.max(initial=0))))
    return rows[np.argsort(-held[rows], kind="stable")]
