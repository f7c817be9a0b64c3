"""Names for array types, and the few array operations that everything here needs."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = Any  # A `scipy.sparse.csr_matrix` of float32. SciPy ships no types.

_TINY = 1e-12


def unit_rows(vectors: Floats) -> Floats:
    """Scale each row to length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, _TINY)[:, None])


def unit_sparse_rows(matrix: Sparse) -> Sparse:
    """Scale each row to length 1. An empty row stays as it is."""
    return scale_rows(matrix, 1 / np.sqrt(np.maximum(row_sums(matrix.power(2)), _TINY)))


def row_sums(matrix: Sparse) -> Floats:
    return np.asarray(matrix @ np.ones(matrix.shape[1], np.float32))


def column_sums(matrix: Sparse) -> Floats:
    return np.asarray(np.ones(matrix.shape[0], np.float32) @ matrix)


def rows_of_cells(ends: Ints) -> Ints:
    """The row of each stored value, from a matrix's `indptr` or any other running total that starts at 0."""
    return np.repeat(np.arange(len(ends) - 1), np.diff(ends))


def values_at(matrix: Sparse, rows: Ints, columns: Ints) -> Floats:
    """The value of each of these cells. There must be at least one."""
    searchable = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
    return np.asarray(searchable[rows, columns]).ravel()


def scale_rows(matrix: Sparse, factors: Floats) -> Sparse:
    return with_values(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def scale_columns(matrix: Sparse, factors: Floats) -> Sparse:
    return with_values(matrix, matrix.data * factors[matrix.indices])


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    """A copy of the matrix with other values in the same cells, less those that are now zero."""
    values = np.asarray(values, np.float32)
    is_kept = values != 0
    if is_kept.all():
        return sparse.csr_matrix((values, matrix.indices, matrix.indptr), matrix.shape, copy=True)
    kept = np.flatnonzero(is_kept)
    return sparse.csr_matrix((values[kept], matrix.indices[kept], np.searchsorted(kept, matrix.indptr)), matrix.shape)


def rank_within(groups: Ints, values: Floats) -> tuple[Ints, Ints]:
    """The order that sorts by group, then by falling value, and each sorted item's rank in its group from 0."""
    bits = np.asarray(values, np.float32).view(np.int32).astype(np.int64)
    # Floats sort as their bits do once negative ones are flipped, and one integer key is much quicker than two.
    order = np.argsort((groups.astype(np.int64) << 32) - (bits ^ (bits >> 31 & 0x7FFFFFFF)), kind="stable")
    sizes = np.bincount(groups)
    return order, np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)


def strongest(matrix: Sparse, count: int) -> Sparse:
    """The matrix with only the largest `count` values of each row."""
    cells = matrix.tocoo()
    order, ranks = rank_within(cells.row, cells.data)
    kept = order[ranks < count]
    return tally(cells.row[kept], cells.col[kept], matrix.shape, cells.data[kept])


def tally(rows: Ints, columns: Ints, shape: tuple[int, int], weights: Floats | None = None) -> Sparse:
    """How often each cell is named, or the sum of its weights."""
    values = np.ones(len(rows), np.float32) if weights is None else weights
    return sparse.csr_matrix((values, (rows, columns)), shape, dtype=np.float32)


def tally_in_order(rows: Ints, columns: Ints, shape: tuple[int, int], weights: Floats | None = None) -> Sparse:
    """As `tally`, and quicker where long rows come in order: counted column by column, they need no sorting."""
    return tally(columns, rows, (shape[1], shape[0]), weights).T.tocsr()


def pair_keys(one: Ints, other: Ints) -> Ints:
    """One number for each pair, whichever way round it is."""
    return np.asarray(np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other))


def distinct_pairs(first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """Each unordered pair once, lower number first, and the position where it first came."""
    keys, positions = np.unique(pair_keys(first, second), return_index=True)
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32), positions


def membership(labels: Ints) -> Sparse:
    """The matrix that, multiplied from the left, sums the rows with the same label."""
    return tally(labels, np.arange(len(labels)), (int(labels.max(initial=-1)) + 1, len(labels)))


def members(labels: Ints) -> list[Ints]:
    """The positions that have each label."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def dense_labels(values: NDArray[Any]) -> Ints:
    """Replace values by 0, 1, 2… in their sorted order."""
    return np.unique(values, return_inverse=True)[1]


def distinct_integers(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values in order, and the place of each value among them. None may be negative."""
    bits = len(values).bit_length()
    if int(values.max(initial=0)).bit_length() + bits > 63:
        return np.unique(values, return_inverse=True)
    # Sorting values that carry their positions in their last bits is several times quicker than `argsort`.
    packed = values.astype(np.int64)
    packed <<= bits
    packed |= np.arange(len(values), dtype=np.int32)
    packed.sort()
    ordered = packed >> bits
    packed &= (1 << bits) - 1
    is_first = np.ones(len(values), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    places = np.empty(len(values), np.int32)
    places[packed] = np.cumsum(is_first, dtype=np.int32) - 1
    return ordered[is_first], places


def batches(costs: Ints, most: int) -> list[Ints]:
    """Split positions into runs that each cost about `most`."""
    return np.split(np.arange(len(costs)), np.flatnonzero(np.diff(np.cumsum(costs) // most)) + 1)
