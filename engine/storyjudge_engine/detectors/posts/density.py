"""DBSCAN over the neighbour graph."""

import warnings

import numpy as np
from sklearn.cluster import DBSCAN
from sklearn.exceptions import EfficiencyWarning

from storyjudge_engine.detectors.posts.graph import Graph
from storyjudge_engine.detectors.posts.groups import renumber
from storyjudge_engine.learning.arrays import Bools, Ints, Sparse, tally

_SEED_NEIGHBOURS = 3
_SEED_RADIUS = 0.7
_SEED_POSTS = 2


def dense_clusters(graph: Graph, copies: Ints, radius: float, min_posts: int) -> Ints:
    """Plain DBSCAN. Each row of noise is a cluster of its own."""
    return _dbscan(_distances(graph, graph.similarities >= 1 - radius), radius, min_posts, copies)


def tight_seeds(graph: Graph) -> Ints:
    """DBSCAN among mutual close neighbours, which cannot chain from one event into the next as a radius does."""
    near = _distances(graph, graph.ranks < _SEED_NEIGHBOURS)
    return _dbscan(near.minimum(near.T), _SEED_RADIUS, _SEED_POSTS, None)


def _distances(graph: Graph, kept: Bools) -> Sparse:
    # A distance of 0 would read as no link at all.
    distances = np.maximum(1 - graph.similarities[kept], 1e-6)
    return tally(graph.rows[kept], graph.columns[kept], (graph.size, graph.size), distances)


def _dbscan(distances: Sparse, radius: float, min_posts: int, copies: Ints | None) -> Ints:
    model = DBSCAN(eps=radius, min_samples=min_posts, metric="precomputed")
    with warnings.catch_warnings(action="ignore", category=EfficiencyWarning):
        return renumber(model.fit_predict(distances, sample_weight=copies))
