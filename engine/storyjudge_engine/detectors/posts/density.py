"""DBSCAN over the neighbour graph."""

import warnings

import numpy as np
from scipy.sparse.csgraph import connected_components

from storyjudge_engine.detectors.posts.graph import Graph
from storyjudge_engine.detectors.posts.groups import renumber
from storyjudge_engine.learning.arrays import Bools, Ints, Sparse, tally, with_values

_SEED_NEIGHBOURS = 3
_SEED_RADIUS = 0.7


def dense_clusters(graph: Graph, copies: Ints, radius: float, min_posts: int) -> Ints:
    """Plain DBSCAN. Each row of noise is a cluster of its own."""
    from sklearn.cluster import DBSCAN  # It is slow to import, and the default method does without.
    from sklearn.exceptions import EfficiencyWarning

    model = DBSCAN(eps=radius, min_samples=min_posts, metric="precomputed")
    distances = _distances(graph, graph.similarities >= 1 - radius)
    with warnings.catch_warnings(action="ignore", category=EfficiencyWarning):
        return renumber(model.fit_predict(distances, sample_weight=copies))


def tight_seeds(graph: Graph) -> Ints:
    """DBSCAN among mutual close neighbours, which cannot chain from one event into the next as a radius does."""
    near = _distances(graph, graph.ranks < _SEED_NEIGHBOURS)
    mutual = near.minimum(near.T)
    # Where two posts are enough for a core, DBSCAN's clusters are the connected parts of the graph.
    labels = connected_components(with_values(mutual, mutual.data <= _SEED_RADIUS), directed=False)[1]
    return renumber(np.where(np.bincount(labels)[labels] > 1, labels, -1))


def _distances(graph: Graph, kept: Bools) -> Sparse:
    # A distance of 0 would read as no link at all.
    distances = np.maximum(1 - graph.similarities[kept], 1e-6)
    return tally(graph.rows[kept], graph.columns[kept], (graph.size, graph.size), distances)
