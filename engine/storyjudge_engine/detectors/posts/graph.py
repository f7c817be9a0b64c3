"""Links each post to the posts most like it."""

from math import ceil
from typing import NamedTuple

import numpy as np
from scipy import sparse

from storyjudge_engine.detectors.posts.features import Features
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, rank_within, tally, with_values
from storyjudge_engine.learning.neighbours import nearest_within, pair_similarities
from storyjudge_engine.progress import Progress, pinned
from storyjudge_engine.text.terms import document_frequencies

_NEIGHBOURS = 30
_PROPOSED = 80
_CHUNK = 8000
# These two keep the work linear: a post is compared with only so many others.
_MOST_POSTS_A_TERM = 2500
_MOST_POSTS_BY_MEANING = 20_000
_SURE = 10  # The nearest few, whose gaps in time show how long this corpus's events last.
_GAP_QUANTILES = (0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1)
_HOUR = 3600


class Graph(NamedTuple):
    """Row `rows[i]` has `columns[i]` as its neighbour number `ranks[i]`, counted from 0."""

    size: int
    rows: Ints
    columns: Ints
    similarities: Floats
    ranks: Ints

    def links(self) -> Sparse:
        """The symmetric matrix, in which mutual neighbours count twice."""
        directed = tally(self.rows, self.columns, (self.size, self.size), self.similarities)
        return directed + directed.T


def link_posts(features: Features, vector_weight: float, progress: Progress) -> Graph:
    """The weightier of terms and meaning proposes neighbours, and both rank them."""
    size = len(features.times)
    everything = np.arange(size)
    if vector_weight > 0.5:
        vectors, searched = features.embeddings, everything[:: 1 + size // _MOST_POSTS_BY_MEANING]
    else:
        vectors, searched = sparse.vstack([features.terms, _thinned(features.terms)], format="csr"), size + everything
    parts = []
    chunks = ceil(size / _CHUNK)
    for done in range(chunks):
        report = pinned(progress, "Linking similar posts", done, chunks)
        # Every chunk is spread over the whole corpus, so that all learn the same about time.
        found = nearest_within(vectors, [(everything[done::chunks], searched)], _PROPOSED, report)
        others = found.rows != found.columns % size
        parts.append(_rank(found.rows[others], found.columns[others] % size, features, vector_weight, report))
    return Graph(size, *map(np.concatenate, zip(*parts, strict=True)))


def _thinned(terms: Sparse) -> Sparse:
    """Leave each very common term in a random sample of its posts."""
    chances = _MOST_POSTS_A_TERM / document_frequencies(terms)[terms.indices]
    return with_values(terms, terms.data * (np.random.default_rng(0).random(terms.nnz) < chances))


def _rank(
    rows: Ints, columns: Ints, features: Features, vector_weight: float, progress: Progress
) -> tuple[Ints, Ints, Floats, Ints]:
    by_terms = pair_similarities(features.terms, rows, columns, progress)
    by_meaning = pair_similarities(features.embeddings, rows, columns, progress)
    similarities = np.maximum((1 - vector_weight) * by_terms + vector_weight * by_meaning, 1e-3)
    order, ranks = rank_within(rows, similarities)
    similarities *= _time_discounts(features.times, rows, columns, order[ranks < _SURE])
    order, ranks = rank_within(rows, similarities)
    kept = order[ranks < _NEIGHBOURS]
    return rows[kept], columns[kept], similarities[kept], ranks[ranks < _NEIGHBOURS]


def _time_discounts(times: Floats, rows: Ints, columns: Ints, sure: Ints) -> Floats:
    """Discounts a gap by how much rarer it is between close neighbours than between any two posts.

    Where events overlap in time, the two are alike and nothing is discounted.
    """
    discounts = np.ones(len(rows), np.float32)
    gaps = _gaps(times, rows, columns)
    dated = ~np.isnan(gaps)
    sure = sure[dated[sure]]
    if not len(sure):
        return discounts
    by_chance = _gaps(times, rows[sure], np.random.default_rng(0).permutation(columns[sure]))
    edges = np.unique(np.quantile(by_chance, _GAP_QUANTILES))
    if len(edges) > 2:
        edges[0] = 0
        ratios = (np.histogram(gaps[sure], edges)[0] + 1) / (np.histogram(by_chance, edges)[0] + 1)
        ratios = np.minimum.accumulate(ratios) / ratios[0]
        discounts[dated] = np.sqrt(np.interp(gaps[dated], (edges[1:] + edges[:-1]) / 2, ratios))
    return discounts


def _gaps(times: Floats, first: Ints, second: Ints) -> Floats:
    return np.asarray(np.log1p(np.abs(times[first] - times[second]) / _HOUR))
