"""Counts terms and weights them by TF-IDF."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse

from storyjudge_engine.text.arrays import Floats, Ints, Sparse, unit_sparse_rows, with_values


class TermCounts(NamedTuple):
    matrix: Sparse  # A row for each document, a column for each term.
    terms: list[str]  # In order of first use.


def count_terms(documents: Iterable[Iterable[str]]) -> TermCounts:
    """Count the terms of each document. To report progress, pass a generator that does so."""
    columns: defaultdict[str, int] = defaultdict(count().__next__)
    cells, ends = array("i"), [0]
    for document in documents:
        cells.extend(map(columns.__getitem__, document))
        ends.append(len(cells))
    ones = np.ones(len(cells), np.float32)
    matrix = sparse.csr_matrix((ones, np.array(cells, np.int32), ends), shape=(len(ends) - 1, len(columns)))
    matrix.sum_duplicates()
    return TermCounts(matrix, list(columns))


def document_frequencies(counts: Sparse) -> Ints:
    """How many documents use each term."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def inverse_frequencies(counts: Sparse) -> Floats:
    """Each term's smoothed inverse document frequency, which is at least 1."""
    return np.asarray(1 + np.log((1 + counts.shape[0]) / (1 + document_frequencies(counts))), np.float32)


def tfidf(counts: Sparse, idf: Floats | None = None) -> Sparse:
    """Unit rows of (1 + log count) × `idf`, which by default comes from the counts themselves."""
    if idf is None:
        idf = inverse_frequencies(counts)
    return unit_sparse_rows(with_values(counts, (1 + np.log(counts.data)) * idf[counts.indices]))
