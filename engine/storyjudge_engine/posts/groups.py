"""Operations on labels, which number each row's cluster from 0 without gaps."""

import numpy as np

from storyjudge_engine.text.arrays import Ints, Sparse, dense_labels, rank_within, tally

SMALLEST_EVENT = 5  # Fewer distinct posts cannot train a classifier.


def renumber(labels: Ints) -> Ints:
    """Close the gaps, and give each row labelled -1 a cluster of its own."""
    return dense_labels(np.where(labels < 0, labels.max() + 1 + np.arange(len(labels)), labels))


def members(labels: Ints) -> list[Ints]:
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def strongest(matrix: Sparse, count: int) -> Sparse:
    """The matrix with only the largest `count` values of each row."""
    cells = matrix.tocoo()
    order, ranks = rank_within(cells.row, cells.data)
    kept = order[ranks < count]
    return tally(cells.row[kept], cells.col[kept], matrix.shape, cells.data[kept])
