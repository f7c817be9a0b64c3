"""Self-learning max-margin refinement: linear SVMs learn from the surest posts and relabel the rest."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from storyjudge_engine.detectors.posts.groups import SMALLEST_EVENT, renumber
from storyjudge_engine.learning.arrays import (
    Bools,
    Floats,
    Ints,
    Sparse,
    membership,
    rank_within,
    row_sums,
    scale_columns,
    strongest,
)
from storyjudge_engine.progress import Progress

_CHOICES = 3
_FIRST_SHARE = 0.6
_BACKGROUND = 200
_MOST_EXAMPLES = 4000
_PASSES = 3
_DAMPING = 0.5**0.5  # That of an SVM with C = 1.


def refine(labels: Ints, vectors: Sparse, links: Sparse, rounds: int, progress: Progress, *, keep_noise: bool) -> Ints:
    """With `keep_noise`, a post of a tiny cluster moves only to a classifier that claims it, not to the least bad."""
    random = np.random.default_rng(0)
    vectors = sparse.hstack([vectors, np.ones((len(labels), 1))], "csr", np.float32)  # The ones give an intercept.
    own_votes = (links @ membership(labels).T).multiply(membership(labels).T)
    confidence = row_sums(own_votes) / np.maximum(row_sums(links), 1e-6)
    for done, share in enumerate(np.linspace(_FIRST_SHARE, 1, rounds, endpoint=False)):
        sizes, member = np.bincount(labels), membership(labels).T.tocsr()
        trainable = sizes >= SMALLEST_EVENT
        trusted = _surest(labels, confidence, share)
        # Each classifier sees only the posts linked to its cluster, so the work does not grow with the clusters.
        choices = (strongest(scale_columns(links @ member, trainable * 1.0), _CHOICES) + member).tocsc()
        best = np.where(~trainable[labels] & keep_noise, 0, -np.inf)
        winners = labels.copy()
        for cluster in np.flatnonzero(trainable):
            progress("Refining clusters", done, rounds)
            rows = choices.indices[choices.indptr[cluster] : choices.indptr[cluster + 1]]
            near = random.permutation(rows[trusted[rows] & trainable[labels[rows]]])[:_MOST_EXAMPLES]
            far = np.setdiff1d(random.integers(len(labels), size=_BACKGROUND), rows)
            examples = np.r_[near, far]
            margins = _margins(vectors[examples], labels[examples] == cluster, vectors[rows])
            better = margins > best[rows]
            best[rows[better]], winners[rows[better]] = margins[better], cluster
        if np.array_equal(winners, labels):
            break
        labels, confidence = renumber(winners), best
    return labels


def _surest(labels: Ints, confidence: Floats, share: float) -> Bools:
    order, ranks = rank_within(labels, confidence)
    surest = np.zeros(len(labels), bool)
    surest[order] = ranks < share * np.bincount(labels)[labels[order]]
    return surest


def _margins(examples: Sparse, inside: Bools, asked: Sparse) -> Floats:
    """A linear SVM with squared hinge loss, which is ridge regression on the examples within its margin.

    scikit-learn has one, but takes longer to import than thousands of posts take to cluster.
    """
    if inside.all():  # With nothing to tell the cluster from, it keeps its posts and claims no others.
        return np.zeros(asked.shape[0])
    signs = np.where(inside, 1, -1).astype(np.float32)
    within_margin = np.ones(len(signs), bool)
    for _ in range(_PASSES):
        weights = lsqr(examples[within_margin], signs[within_margin], _DAMPING, atol=0.01, btol=0.01)[0]
        within_margin = signs * (examples @ weights) < 1
    return np.asarray(asked @ weights)
