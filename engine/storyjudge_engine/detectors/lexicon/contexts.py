"""Describes each term by the words beside it, weighted by pointwise mutual information."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.lexicon.grammar import Grammar
from storyjudge_engine.detectors.lexicon.proposals import EXAMPLES, Span
from storyjudge_engine.learning.arrays import (
    Sparse,
    column_sums,
    row_sums,
    rows_of_cells,
    tally,
    unit_sparse_rows,
    with_values,
)
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.terms import document_frequencies, number_terms

_EDGE = "."
_SMOOTHING = 0.75  # Plain PMI makes too much of rare contexts.
# The places of a context's words: one or two on either side, or one on each.
_SHAPES = ((-1,), (1,), (-2, -1), (1, 2), (-1, 1))


class Usage(NamedTuple):
    terms: list[str]
    vectors: Sparse  # A unit row for each term.
    examples: dict[str, list[Span]]
    names: set[str]  # The terms that mostly have a capital.


def usage_of(grammar: Grammar, articles: Sequence[Article], progress: Progress) -> Usage:
    examples: defaultdict[str, list[Span]] = defaultdict(list)
    capitals = Counter[str]()

    def sentences() -> Iterator[list[str]]:
        seen = set()  # Copies of a sentence say nothing new about its words.
        for article in paced(articles, "Reading words", progress, every=20):
            for sentence in grammar.terms(article):
                texts = [term.text for term in sentence]
                if (whole := " ".join(texts)) in seen:
                    continue
                seen.add(whole)
                for text, span, is_capital in sentence:
                    if len(known := examples[text]) < EXAMPLES and not (known and known[-1].article_id == article.id):
                        known.append(span)
                    if is_capital is not None:
                        capitals[text] += 1 if is_capital else -1
                yield [_EDGE, _EDGE, *texts]
        yield [_EDGE, _EDGE]

    numbers, _, terms = number_terms(sentences())
    places = np.arange(2, len(numbers) - 2)
    columns, width = [], 0
    for shape in _SHAPES:
        progress("Weighing contexts")
        keys = numbers[places + shape[0]].astype(np.int64) * len(terms) + numbers[places + shape[-1]]
        distinct, found = np.unique(keys, return_inverse=True)
        columns.append(found + width)
        width += len(distinct)
    counts = tally(np.tile(numbers[places], len(_SHAPES)), np.concatenate(columns), (len(terms), width))
    names = {text for text, balance in capitals.items() if balance > 0}
    return Usage(terms, _positive_pmi(counts), examples, names)


def _positive_pmi(counts: Sparse) -> Sparse:
    contexts = column_sums(counts) ** _SMOOTHING
    expected = row_sums(counts)[rows_of_cells(counts.indptr)] * contexts[counts.indices] / max(contexts.sum(), 1)
    is_shared = document_frequencies(counts)[counts.indices] > 1
    weights = np.log(counts.data / expected).clip(0) * np.log1p(counts.data) * is_shared
    return unit_sparse_rows(with_values(counts, weights))
