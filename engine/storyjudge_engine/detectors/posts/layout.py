"""A map of the posts: each cluster is a disc, near the clusters that are like it.

Projecting all posts at once, as t-SNE does, is slow and lets clusters run into each other.
"""

import numpy as np

from storyjudge_engine.detectors.posts.features import Features, principal_components
from storyjudge_engine.learning.arrays import (
    Bools,
    Floats,
    Ints,
    Sparse,
    members,
    membership,
    row_sums,
    scale_rows,
    unit_rows,
)
from storyjudge_engine.progress import Progress, paced

_LANDMARKS = 300  # The largest clusters, which are placed one by one. The others fill the space around them.
_FILL = 0.25  # The share of the unit square that discs cover.
_GAP = 0.02
_GRID = 200
_NEIGHBOURS_PULL = 3
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_STAGE = "Drawing the map"


def lay_out(labels: Ints, features: Features, links: Sparse, progress: Progress) -> Floats:
    """An (x, y) in 0..1 for each post."""
    progress(_STAGE)
    groups = members(labels[features.rows])
    sizes = np.array([len(posts) for posts in groups])
    radii = np.sqrt(_FILL * sizes / sizes.sum() / np.pi)
    centres = _place(unit_rows(membership(labels) @ features.embeddings), radii, progress)
    # Averaging over neighbours draws posts with the same words together, which vectors alone may not do.
    pulls = scale_rows(links, _NEIGHBOURS_PULL / np.maximum(row_sums(links), 1e-6))
    points = np.zeros((len(features.rows), 2))
    for label, posts in enumerate(paced(groups, _STAGE, progress, every=1)):
        rows = features.rows[posts]
        blended = features.embeddings[rows] + pulls[rows] @ features.embeddings
        points[posts] = centres[label] + radii[label] * _spread(blended)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return np.asarray(0.5 + 0.48 * points / max(np.abs(points).max(), 1e-9))


def _place(embeddings: Floats, radii: Floats, progress: Progress) -> Floats:
    """Largest first, each disc takes the free spot nearest to where its meaning puts it."""
    landmarks, others = np.split(np.argsort(-radii, kind="stable"), [_LANDMARKS])
    wishes = 0.42 * _spread(embeddings[landmarks])
    axis = np.linspace(-0.7, 0.7, _GRID)
    across, down = (coordinate.ravel() for coordinate in np.meshgrid(axis, axis))
    spots = np.column_stack([across, down])
    room = np.full(len(spots), np.inf)
    centres = np.zeros((len(radii), 2))

    def distances(point: Floats) -> Floats:
        return np.asarray(np.sqrt((across - point[0]) ** 2 + (down - point[1]) ** 2))

    for place, label in enumerate(paced(landmarks.tolist(), _STAGE, progress, every=20)):
        centres[label] = spots[np.argmin(np.where(room >= radii[label] + _GAP, distances(wishes[place]), np.inf))]
        room = np.minimum(room, distances(centres[label]) - radii[label])
    if len(others):
        free: Bools = room >= _GAP
        likest = np.argmax(embeddings[others] @ embeddings[landmarks].T, axis=1)
        for place, followers in enumerate(paced(members(likest), _STAGE, progress, every=10)):
            # Each follower is given a few spots, to leave it some space. On a full map they share.
            nearest = np.flatnonzero(free if free.any() else room >= _GAP)
            nearest = nearest[np.argsort(distances(centres[landmarks[place]])[nearest], kind="stable")]
            taken = nearest[: len(followers) * max(1, min(4, len(spots) // 3 // len(others)))]
            free[taken] = False
            spaced = np.linspace(0, len(taken) - 1, len(followers)).astype(int)
            centres[others[followers]] = spots[taken[spaced]]
    return centres


def _spread(vectors: Floats) -> Floats:
    """Fill the unit disc evenly, keeping the order that the first two principal components give."""
    count = len(vectors)
    if count == 1:
        return np.zeros((1, 2))
    steps = np.arange(count)
    spiral = np.sqrt((steps + 0.5) / count) * np.exp(1j * _GOLDEN_ANGLE * steps)
    sunflower = np.column_stack([spiral.real, spiral.imag])
    points = np.zeros((count, 2))
    points[_in_strips(principal_components(vectors, 2))] = sunflower[_in_strips(sunflower)]
    return points


def _in_strips(points: Floats) -> Ints:
    """The order that runs through upright strips of equal count. Two sets in this order match by position."""
    strips = np.argsort(np.argsort(points[:, 0], kind="stable")) // round(np.sqrt(len(points)))
    return np.lexsort((points[:, -1], strips))
