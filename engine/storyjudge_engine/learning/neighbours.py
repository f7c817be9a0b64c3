"""Finds each document's most similar ones without scoring all pairs at once."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, rank_within
from storyjudge_engine.progress import Progress, silent

_BLOCK = 512


class Neighbours(NamedTuple):
    """Row `rows[i]` has the neighbour `columns[i]`. No row is its own neighbour."""

    rows: Ints
    columns: Ints
    similarities: Floats


def nearest(vectors: Sparse | Floats, count: int, progress: Progress = silent) -> Neighbours:
    """Up to `count` neighbours of each row, by positive dot product. The rows may be sparse or dense."""
    everything = np.arange(vectors.shape[0])
    return nearest_within(vectors, [(everything, everything)], count, progress)


def nearest_within(
    vectors: Sparse | Floats, windows: Iterable[tuple[Ints, Ints]], count: int, progress: Progress = silent
) -> Neighbours:
    """Like `nearest`, where each window gives some rows and the only rows that may be their neighbours."""
    found = [Neighbours(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))]
    done = 0
    for rows, candidates in windows:
        others = sparse.csr_matrix(vectors[candidates].T) if sparse.issparse(vectors) else vectors[candidates].T
        for start in range(0, len(rows), _BLOCK):
            progress("Finding similar articles", done + start, vectors.shape[0])
            block = rows[start : start + _BLOCK]
            found.append(_best(vectors[block], others, count, block, candidates))
        done += len(rows)
    return Neighbours(*map(np.concatenate, zip(*found, strict=True)))


def pair_similarities(vectors: Sparse | Floats, first: Ints, second: Ints, progress: Progress = silent) -> Floats:
    """The dot product of each pair of rows."""
    products = np.zeros(len(first), np.float32)
    is_sparse = sparse.issparse(vectors)
    step = 8192 if is_sparse else 1024
    for start in range(0, len(first), step):
        progress("Comparing articles", start, len(first))
        part = slice(start, start + step)
        left, right = vectors[first[part]], vectors[second[part]]
        if is_sparse:
            products[part] = left.multiply(right) @ np.ones(vectors.shape[1], np.float32)  # type: ignore[union-attr]
        else:
            products[part] = np.einsum("ij,ij->i", left, right)
    return products


def _best(block: Sparse, others: Sparse, count: int, row_numbers: Ints, column_numbers: Ints) -> Neighbours:
    """The best of the columns of `others` for each row of `block`, best first."""
    keep = min(count + 1, others.shape[1])  # One more, as a row finds itself.
    if sparse.issparse(block):
        top = sp_matmul_topn(block, others, keep, threshold=0.0).tocoo()
        rows, columns, values = top.row, top.col, top.data
    else:
        products = block @ others
        rows = np.repeat(np.arange(len(block)), keep)
        columns = np.argpartition(products, -keep, axis=1)[:, -keep:].ravel()
        values = products[rows, columns]
    valid = np.flatnonzero((row_numbers[rows] != column_numbers[columns]) & (values > 0))
    order, ranks = rank_within(rows[valid], values[valid])
    best = valid[order[ranks < count]]
    return Neighbours(
        row_numbers[rows[best]].astype(np.int32), column_numbers[columns[best]].astype(np.int32), values[best]
    )
