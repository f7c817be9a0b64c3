"""Finds each document's most similar ones without scoring all pairs at once."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.text.arrays import Floats, Ints, Sparse

_BLOCK = 512
_STAGE = "Finding similar articles"


class Neighbours(NamedTuple):
    """Row `rows[i]` has the neighbour `columns[i]`. No row is its own neighbour."""

    rows: Ints
    columns: Ints
    similarities: Floats


def nearest(vectors: Sparse | Floats, count: int, progress: Progress = silent) -> Neighbours:
    """Up to `count` neighbours of each row, by positive dot product. The rows may be sparse or dense."""
    total = vectors.shape[0]
    columns = sparse.csr_matrix(vectors.T) if sparse.issparse(vectors) else vectors.T
    found = []
    for start in range(0, total, _BLOCK):
        progress(_STAGE, start, total)
        found.append(_best(vectors[start : start + _BLOCK], columns, count, start, 0))
    return _joined(found)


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


def _best(block: Sparse, others: Sparse, count: int, first_row: int, first_column: int) -> Neighbours:
    """The best of the columns of `others` for each row of `block`."""
    keep = min(count + 1, others.shape[1])  # One more, as a row finds itself.
    if sparse.issparse(block):
        top = sp_matmul_topn(block, others, keep, threshold=0.0).tocoo()
        rows, columns, values = top.row, top.col, top.data
    else:
        products = block @ others
        rows = np.repeat(np.arange(len(block)), keep)
        columns = np.argpartition(products, -keep, axis=1)[:, -keep:].ravel()
        values = products[rows, columns]
    order = np.lexsort((columns, -values, rows))
    order = order[(rows[order] + first_row != columns[order] + first_column) & (values[order] > 0)]
    ranks = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
    order = order[ranks < count]
    return Neighbours(rows[order] + first_row, columns[order] + first_column, values[order])


def _joined(parts: list[Neighbours]) -> Neighbours:
    nothing = Neighbours(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))
    return Neighbours(*(np.concatenate(column) for column in zip(nothing, *parts, strict=True)))
