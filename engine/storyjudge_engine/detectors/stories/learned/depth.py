"""Measures how deeply a collection covers its stories, which tells a wire from a dossier."""

from typing import NamedTuple

import numpy as np

from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, rank_within
from storyjudge_engine.learning.neighbours import nearest_within
from storyjudge_engine.progress import Progress, pinned
from storyjudge_engine.text.windows import Windows, nearness

_SAMPLE = 600
_SEARCHED = 24
_FAR_RANK = 5  # The sixth neighbour.


class Depth(NamedTuple):
    """Means over the articles. Where stories are large, an article's sixth neighbour is nearly as like it as its first."""

    nearest: float
    sixth_to_nearest: float


def coverage_depth(words: Sparse, days: Floats, families: Ints, progress: Progress) -> Depth:
    """`words` has a unit row for each article. Copies count once, or every syndicated wire would look deep."""
    originals = np.sort(np.unique(families, return_index=True)[1])
    words, days = words[originals], days[originals]
    sample = np.unique(np.linspace(0, len(days) - 1, _SAMPLE).astype(int))
    windows = Windows(days).around(sample, days, days)
    rows, columns, cosines = nearest_within(words, windows, _SEARCHED, pinned(progress, "Weighing words"))
    likeness = cosines * nearness(days[rows] - days[columns])
    order, ranks = rank_within(rows, likeness)

    def at_rank(rank: int) -> Floats:
        chosen = order[ranks == rank]
        return np.bincount(rows[chosen], likeness[chosen], len(days))[sample]

    nearest = at_rank(0)
    return Depth(float(nearest.mean()), float(np.mean(at_rank(_FAR_RANK) / (nearest + 0.02))))
