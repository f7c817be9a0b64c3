"""Finds each document's most similar ones without scoring all pairs at once."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, batches, rank_within
from storyjudge_engine.progress import Progress, silent

_BLOCK = 512
_DENSE_PAIRS = 1024
_CELLS_AT_ONCE = 500_000
_CELLS_WORTH_SPREADING = 400  # Looked up in a row, on average.
_COMPARING = "Comparing articles"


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
    if sparse.issparse(vectors):
        ones = np.ones(vectors.shape[1], np.float32)
        for pairs, cells in multiply_rows(vectors, first, second, progress):
            products[pairs] = cells @ ones
        return products
    for start in range(0, len(first), _DENSE_PAIRS):
        progress(_COMPARING, start, len(first))
        part = slice(start, start + _DENSE_PAIRS)
        products[part] = np.einsum("ij,ij->i", vectors[first[part]], vectors[second[part]])
    return products


def multiply_rows(matrix: Sparse, first: Ints, second: Ints, progress: Progress) -> Iterator[tuple[Ints, Sparse]]:
    """Multiply each pair of rows cell by cell. Each batch has the positions of some pairs, and a row for each.

    The matrix must store no cell twice. The products may store zeros.
    """
    cells = np.diff(matrix.indptr)
    longer = np.where(cells[first] >= cells[second], first, second)
    shorter = first + second - longer
    if cells[shorter].sum() <= _CELLS_WORTH_SPREADING * np.count_nonzero(np.bincount(longer)):
        for pairs in batches(cells[first] + cells[second], _CELLS_AT_ONCE):
            progress(_COMPARING, int(pairs[0]) if len(pairs) else 0, len(first))
            yield pairs, matrix[first[pairs]].multiply(matrix[second[pairs]])
        return
    # SciPy steps through both rows of every pair. A long row is better spread out once, for its partners to look up.
    order, spread = np.argsort(longer, kind="stable"), np.zeros(matrix.shape[1], matrix.dtype)
    for part in batches(cells[shorter[order]], _CELLS_AT_ONCE):
        progress(_COMPARING, int(part[0]), len(first))
        pairs = order[part]
        partners = matrix[shorter[pairs]]
        rows, starts = np.unique(longer[pairs], return_index=True)
        ends = [*partners.indptr[starts].tolist(), partners.nnz]
        for row, (start, end) in zip(rows.tolist(), pairwise(ends), strict=True):
            own = slice(matrix.indptr[row], matrix.indptr[row + 1])
            columns = matrix.indices[own].astype(np.intp)
            spread[columns] = matrix.data[own]
            partners.data[start:end] *= spread.take(partners.indices[start:end])
            spread[columns] = 0
        yield pairs, partners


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
