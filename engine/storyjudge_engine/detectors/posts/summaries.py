"""What to say about each cluster: its terms, a typical post and a confidence."""

import numpy as np
from scipy import sparse

from storyjudge_engine.detectors.posts.features import Features
from storyjudge_engine.detectors.posts.graph import Graph
from storyjudge_engine.learning.arrays import (
    Floats,
    Ints,
    column_sums,
    membership,
    rank_within,
    scale_columns,
    strongest,
    unit_sparse_rows,
    values_at,
)
from storyjudge_engine.learning.neighbours import pair_similarities
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.text.words import lower

_SHOWN = 8
_CONSIDERED = 30
_FROM_HASHTAG = 0.6  # A word is only part of a hashtag if the hashtag explains this share of its uses.
_NEAREST = 10


def best_terms(labels: Ints, features: Features, progress: Progress) -> list[list[str]]:
    """The terms that many of a cluster's posts use, and few others do."""
    uses = membership(labels) @ features.terms.sign()
    merit = uses.multiply(scale_columns(uses, 1 / column_sums(uses)).sqrt())
    top = strongest(merit, _CONSIDERED).tocoo()
    order, _ = rank_within(top.row, top.data)
    clusters, terms = top.row[order], top.col[order]
    ranked: list[dict[str, float]] = [{} for _ in range(uses.shape[0])]
    if len(order):
        counts = values_at(uses, clusters, terms)
        for place in paced(range(len(order)), "Naming clusters", progress, every=20_000):
            cluster, term = clusters[place], features.spellings[terms[place]]
            ranked[cluster][term] = counts[place]
    return [_without_echoes(counts)[:_SHOWN] for counts in paced(ranked, "Naming clusters", progress)]


def typical_rows(labels: Ints, features: Features, progress: Progress) -> Ints:
    """The row nearest to each cluster's centre, among those long enough to tell what happened."""
    centres = unit_sparse_rows(strongest(membership(labels) @ features.terms, _CONSIDERED))
    both = sparse.vstack([features.terms, centres], format="csr")
    closeness = pair_similarities(both, np.arange(len(labels)), len(labels) + labels, progress)
    lengths = np.diff(features.terms.indptr)
    usual = np.bincount(labels, lengths) / np.bincount(labels)
    order, ranks = rank_within(labels, closeness * np.minimum(1, (lengths + 1) / (usual[labels] + 1)))
    return np.asarray(order[ranks == 0])


def confidences(labels: Ints, copies: Ints, graph: Graph) -> Floats:
    """How far a cluster's posts have their nearest neighbours inside it. Few posts lower it, to 0 for one."""
    sizes = np.bincount(labels)
    near = np.flatnonzero(graph.ranks < np.minimum(sizes - 1, _NEAREST)[labels[graph.rows]])
    own, other, weights = labels[graph.rows[near]], labels[graph.columns[near]], graph.similarities[near]
    leaving = np.bincount(own, weights * (own != other), len(sizes))
    share = 1 - leaving / np.maximum(np.bincount(own, weights, len(sizes)), 1e-6)
    return np.asarray(share * (1 - 1 / np.bincount(labels, copies)))


def _without_echoes(uses: dict[str, float]) -> list[str]:
    """Name a thing once: by its words if people write them, and by its hashtag if they only write that."""
    tags = {term: count for term, count in uses.items() if term.startswith("#")}
    written = [
        term
        for term, count in uses.items()
        if term not in tags
        and not any(lower(term) in tag and tagged >= _FROM_HASHTAG * count for tag, tagged in tags.items())
    ]
    lowered = set(map(lower, written))
    return [term for term in uses if term in written or (term in tags and term[1:] not in lowered)]
