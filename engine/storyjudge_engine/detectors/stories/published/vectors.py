"""The choices of terms, weights and distance that Ljubešić compares in "Event Detection in Newspaper Texts"."""

from collections.abc import Sequence

import numpy as np
import Stemmer

from storyjudge_engine.detectors.stories.settings import Distance, StorySettings, Weighting
from storyjudge_engine.detectors.stories.word_table import Part, WordTable, language_numbers
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.learning.arrays import (
    Floats,
    Ints,
    Sparse,
    batches,
    column_sums,
    row_sums,
    scale_rows,
    tally,
    unit_sparse_rows,
    with_values,
)
from storyjudge_engine.learning.neighbours import pair_similarities
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article
from storyjudge_engine.text.terms import factorize, tfidf

_CELLS_PER_CALL = 500_000


def term_vectors(articles: Sequence[Article], word_table: WordTable, settings: StorySettings) -> Sparse:
    uses = word_table.parts != Part.ADDRESS
    terms = (_stems(articles, word_table) if settings.stemming else word_table.word_numbers)[uses]
    weights = np.where(word_table.parts[uses] == Part.TITLE, settings.title_weight, 1).astype(np.float32)
    if settings.drop_hapax:
        weights *= np.bincount(terms)[terms] > 1
    counts = tally(word_table.rows[uses], terms, (word_table.size, int(terms.max(initial=0)) + 1), weights)
    counts.eliminate_zeros()
    return _weighted(counts, settings.weighting)


def similarities(vectors: Sparse, first: Ints, second: Ints, distance: Distance, progress: Progress) -> Floats:
    """One minus the distance, which is scaled to lie between 0 and 1."""
    if distance in ("cosine", "euclidean"):
        cosines = pair_similarities(unit_sparse_rows(vectors), first, second, progress).clip(0, 1)
        return cosines if distance == "cosine" else 1 - np.sqrt(1 - cosines)
    if distance in ("manhattan", "jensen-shannon"):
        vectors = scale_rows(vectors, 1 / np.maximum(row_sums(vectors), 1e-12))
    # Each of the rest is a sum over the terms that the two share.
    present, cells = vectors.sign(), np.diff(vectors.indptr)
    shared = np.zeros(len(first), np.float32)
    for part in batches(cells[first] + cells[second], _CELLS_PER_CALL):
        progress("Comparing articles", int(part[0]) if len(part) else 0, len(first))
        left = vectors[first[part]].multiply(present[second[part]])
        p, q = left.data, present[first[part]].multiply(vectors[second[part]]).data
        if distance == "jensen-shannon":
            shared[part] = row_sums(with_values(left, (p * np.log2(1 + q / p) + q * np.log2(1 + p / q)) / 2))
        else:
            shared[part] = row_sums(with_values(left, np.minimum(p, q)))
    totals = row_sums(vectors)[first] + row_sums(vectors)[second]
    if distance == "jaccard":
        return shared / (totals - shared)
    return 2 * shared / totals if distance == "dice" else shared


def _weighted(counts: Sparse, weighting: Weighting) -> Sparse:
    if weighting == "tf-idf":
        return tfidf(counts)
    if weighting == "count":
        return counts
    if weighting == "binary":
        return counts.sign()
    total = max(float(counts.sum()), 1)
    observed = counts.data / total
    expected = np.repeat(row_sums(counts), np.diff(counts.indptr)) * column_sums(counts)[counts.indices] / total**2
    association = np.log2(observed / expected) if weighting == "pmi" else (observed - expected) / np.sqrt(expected)
    return with_values(counts, association.clip(0))


def _stems(articles: Sequence[Article], word_table: WordTable) -> Ints:
    """The number of each use's stem. Words in a language without a stemmer stay as they are."""
    languages, codes = language_numbers(articles)
    stemmers = [_stemmer(code) for code in codes]
    if not any(stemmers):
        raise StoryjudgeError(
            f"stemming needs articles whose language has a stemmer, and none of the {len(articles):,} has one. "
            "Give them a lang such as en, or turn stemming off."
        )
    keys, uses = np.unique(
        word_table.word_numbers.astype(np.int64) * len(codes) + languages[word_table.rows], return_inverse=True
    )
    forms = [(word_table.words[key // len(codes)], stemmers[key % len(codes)]) for key in keys.tolist()]
    return factorize(stemmer.stemWord(word) if stemmer else word for word, stemmer in forms)[0][uses]


def _stemmer(code: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(code)
    except (KeyError, UnicodeError):
        return None
