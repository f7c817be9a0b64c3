"""The figures from which an article's chance of belonging to a story is judged."""

from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.dominant.vectors import Vectors
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, column_sums, rows_of_cells

_NEIGHBOURS = 20
_TINY = 1e-6


class Comparison(NamedTuple):
    """Some articles, set beside the sample in which the story is sought."""

    vectors: Vectors
    sample: Vectors
    own: Ints  # Each one's row in the sample, or -1.
    neighbours: Ints  # Its nearest other rows of the sample, nearest first,
    closeness: Floats  # and their similarities.


def compare(vectors: Vectors, sample: Vectors, own: Ints) -> Comparison:
    similarities = np.maximum(vectors.similarities(sample), 0)
    similarities[np.flatnonzero(own >= 0), own[own >= 0]] = 0
    count = min(_NEIGHBOURS, similarities.shape[1])
    nearest = np.argpartition(similarities, -count, axis=1)[:, -count:]
    nearest_first = np.argsort(-np.take_along_axis(similarities, nearest, 1), 1, "stable")
    nearest = np.take_along_axis(nearest, nearest_first, 1)
    return Comparison(vectors, sample, own, nearest, np.take_along_axis(similarities, nearest, 1))


def evidence(compared: Comparison, chances: Floats) -> Floats:
    """A row for each article, given the sample's chances of belonging. No article vouches for itself."""
    own = np.where(compared.own >= 0, chances[compared.own], 0)
    columns = [
        *_centre(compared.vectors.words, compared.sample.words, chances, own),
        *_centre(compared.vectors.embeddings, compared.sample.embeddings, chances, own),
        *_neighbours(compared, chances),
        *_terms(compared, chances, own),
    ]
    return np.column_stack(columns).astype(np.float32)


def _centre(vectors: Sparse | Floats, sample: Sparse | Floats, chances: Floats, own: Floats) -> list[Floats]:
    """The mean similarity to the story's articles, and how that compares with theirs to each other."""
    total, mass = chances @ sample, chances.sum()
    similarity = np.maximum(vectors @ total - own, 0) / np.maximum(mass - own, 1)
    squares = chances @ chances
    usual = np.maximum((total @ total - squares) / np.maximum(mass**2 - squares, 1), 0.01)
    return [np.sqrt(similarity), np.sqrt(similarity / usual), np.full(len(own), np.sqrt(usual))]


def _neighbours(compared: Comparison, chances: Floats) -> list[Floats]:
    """How far its nearest articles belong to the story, and how near they are, inside and outside it."""
    closeness, inside = compared.closeness, chances[compared.neighbours]
    votes = [
        (closeness**2 * inside)[:, :count].sum(axis=1) / ((closeness**2)[:, :count].sum(axis=1) + _TINY)
        for count in (3, _NEIGHBOURS)
    ]
    sides = (closeness * inside, closeness * (1 - inside))
    return [*votes, *(side.max(axis=1) for side in sides), *(side.mean(axis=1) for side in sides)]


def _terms(compared: Comparison, chances: Floats, own: Floats) -> list[Floats]:
    """Its most telling word for the story and against it, and the lean of its words as a whole."""
    words, held = compared.vectors.words, compared.sample.words.sign()
    rows = rows_of_cells(words.indptr)
    inside = np.maximum((chances @ held)[words.indices] - own[rows], 0)
    everywhere = column_sums(held)[words.indices] - (compared.own >= 0)[rows]
    outside = np.maximum(everywhere - inside, 0)
    purity, reach = inside / (everywhere + 1), inside / max(chances.sum(), 1)
    rivalry = (outside / (everywhere + 1)) ** 2 * np.sqrt(outside / max(chances.sum(), 1))

    def highest(values: Floats) -> Floats:
        found = np.zeros(len(own))
        np.maximum.at(found, rows, values)
        return found

    def weighted(values: Floats) -> Floats:
        return np.asarray(np.bincount(rows, values * words.data**2, len(own)), float)

    telling = purity**2 * np.sqrt(reach)
    return [
        highest(purity),
        highest(telling),
        highest(np.minimum(rivalry, 1)),
        weighted(purity),
        weighted(outside / (everywhere + 1)),
        np.log1p(np.bincount(rows, telling, len(own))),
        np.log1p(np.diff(words.indptr)) / 4,
    ]
