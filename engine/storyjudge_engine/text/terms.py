"""Counts terms and weights them by TF-IDF."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import NamedTuple, TypeVar

import numpy as np

from storyjudge_engine.learning.arrays import (
    Floats,
    Ints,
    Sparse,
    rows_of_cells,
    tally_in_order,
    unit_sparse_rows,
    with_values,
)

Value = TypeVar("Value", bound=Hashable)


class TermCounts(NamedTuple):
    matrix: Sparse  # A row for each document, a column for each term.
    terms: list[str]  # In order of first use.


class TermSequence(NamedTuple):
    """Every use of a term, in reading order."""

    numbers: Ints  # The place of each use's term in `terms`.
    ends: Ints  # Document `i` is `numbers[ends[i] : ends[i + 1]]`.
    terms: list[str]


def number_terms(documents: Iterable[Iterable[str]]) -> TermSequence:
    """Replace terms by numbers. To report progress, pass a generator that does so."""
    known: defaultdict[str, int] = defaultdict(count().__next__)
    numbers, ends = array("i"), [0]
    for document in documents:
        numbers.fromlist(list(map(known.__getitem__, document)))  # Quicker than `extend`.
        ends.append(len(numbers))
    return TermSequence(np.array(numbers, np.int32), np.array(ends), list(known))


def count_terms(documents: Iterable[Iterable[str]]) -> TermCounts:
    """Count the terms of each document. To report progress, pass a generator that does so."""
    numbers, ends, terms = number_terms(documents)
    return TermCounts(tally_in_order(rows_of_cells(ends), numbers, (len(ends) - 1, len(terms))), terms)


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


def factorize(values: Iterable[Value]) -> tuple[Ints, list[Value]]:
    """A number for each value, such as each word's stem, and the distinct values in order of first use."""
    known: defaultdict[Value, int] = defaultdict(count().__next__)
    return np.fromiter(map(known.__getitem__, values), np.int32), list(known)
