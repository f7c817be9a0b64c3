"""k-means and mini-batch k-means, a step at a time so that they can be cancelled."""

import warnings

import numpy as np
from sklearn.cluster import KMeans, MiniBatchKMeans, kmeans_plusplus
from sklearn.exceptions import ConvergenceWarning

from storyjudge_engine.detectors.posts.groups import renumber
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse
from storyjudge_engine.progress import Progress, paced

_SEEDING_SAMPLE = 3000
_MOST_PASSES = 50
_BATCH = 1024
_BATCHES = 100
_STAGE = "Running k-means"


def kmeans(vectors: Sparse, copies: Ints, count: int, mini_batch: bool, progress: Progress) -> Ints:
    size = vectors.shape[0]
    progress(_STAGE)
    sample = np.random.default_rng(0).permutation(size)[:_SEEDING_SAMPLE]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        centres, _ = kmeans_plusplus(vectors[sample], min(count, size), random_state=0)
        return renumber((_by_batches if mini_batch else _by_passes)(vectors, copies, centres, progress))


def _by_passes(vectors: Sparse, copies: Ints, centres: Floats, progress: Progress) -> Ints:
    labels = np.full(len(copies), -1)
    for _ in paced(range(_MOST_PASSES), _STAGE, progress, every=1):
        model = KMeans(len(centres), init=centres, n_init=1, max_iter=1).fit(vectors, sample_weight=copies)
        if np.array_equal(model.labels_, labels):
            break
        centres, labels = model.cluster_centers_, model.labels_
    return labels


def _by_batches(vectors: Sparse, copies: Ints, centres: Floats, progress: Progress) -> Ints:
    random = np.random.default_rng(0)
    model = MiniBatchKMeans(len(centres), init=centres, n_init=1, compute_labels=False, random_state=0)
    for _ in paced(range(_BATCHES), _STAGE, progress, every=1):
        batch = random.choice(len(copies), min(_BATCH, len(copies)), replace=False)
        model.partial_fit(vectors[batch], sample_weight=copies[batch])
    starts = paced(range(0, len(copies), _BATCH), _STAGE, progress, every=1)
    return np.concatenate([model.predict(vectors[start : start + _BATCH]) for start in starts])
