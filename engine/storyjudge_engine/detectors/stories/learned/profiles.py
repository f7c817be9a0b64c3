"""Describes each article from several angles, in a form that adds up over a group."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from storyjudge_engine.detectors.stories.copies import copy_families
from storyjudge_engine.detectors.stories.learned.depth import Depth, coverage_depth
from storyjudge_engine.detectors.stories.learned.embeddings import article_embeddings
from storyjudge_engine.detectors.stories.learned.term_weights import (
    burstiness,
    group_means,
    idf_by_language,
    name_shares,
    region_words,
)
from storyjudge_engine.detectors.stories.word_table import Part, WordTable, language_numbers, source_numbers
from storyjudge_engine.learning.arrays import (
    Floats,
    Ints,
    Sparse,
    dense_labels,
    distinct_integers,
    scale_columns,
    tally,
    tally_in_order,
    unit_sparse_rows,
    with_values,
)
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article
from storyjudge_engine.text.embeddings import familiar_words, token_sums
from storyjudge_engine.text.terms import document_frequencies, factorize
from storyjudge_engine.text.windows import publication_days

# The ways of comparing two articles' terms. Each gives the columns of `Profiles.terms` its own weights.
VIEWS = (
    *("words", "bursts", "plain", "title", "title_names", "lead", "lead_names", "lead_numbers"),
    *("lead_regions", "lead_familiar", "names", "rare", "numbers", "phrases", "rare_phrases", "source"),
)

_STAGE = "Weighing words"
_STEM_LETTERS = 5  # Cutting words short is a stemmer for every language.
_TITLE_WEIGHT = 2
_HALF_WEIGHT_POSITION = 200
_LEAD_WORDS = 50
_FULL_CONTENT = 4  # WordLlama's vectors for function words are shorter than this, which helps where IDF cannot.
_UNSHARED_WEIGHT = 0.05  # Rarity would otherwise be all about typos and other words that one article uses.
_OWN_LANGUAGE_ARTICLES = 20


class Profiles(NamedTuple):
    terms: Sparse  # A row for each article, and a column for each term that two articles use.
    views: Floats  # A row for each term and a column for each view: the term's squared weight.
    unshared: Floats  # For each article and view, the squared length that its other terms add.
    word_columns: int  # The view "words" has the first columns.
    embeddings: Floats
    lengths: Floats  # Log of the number of words.
    days: Floats
    families: Ints  # An article shares its number with its copies.
    depth: Depth


class _Block(NamedTuple):
    terms: Sparse
    views: Floats
    unshared: Floats


def make_profiles(articles: Sequence[Article], word_table: WordTable, progress: Progress) -> Profiles:
    days, languages = publication_days(articles), _languages(articles)
    stem_of, stems = factorize(word[:_STEM_LETTERS] for word in word_table.words)
    rows, words, stem_uses = word_table.rows, word_table.word_numbers, stem_of[word_table.word_numbers]
    in_title = word_table.parts == Part.TITLE
    weights = np.where(in_title, _TITLE_WEIGHT, 1 / (1 + word_table.positions / np.float32(_HALF_WEIGHT_POSITION)))

    def count(columns: Ints, width: int, uses: Ints | slice = slice(None)) -> Sparse:
        progress(_STAGE)
        return tally_in_order(rows[uses], columns, (word_table.size, width), weights[uses])

    vectors = token_sums(word_table.spellings, progress)
    vector_lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[word_table.spelling_numbers]
    content = np.minimum(1, group_means(stem_uses, vector_lengths, len(stems)) / _FULL_CONTENT)
    names = name_shares(word_table)
    stem_names = group_means(stem_uses, names[words], len(stems))
    particulars = _particulars(word_table.words, stem_of, stem_names)

    counts = count(stem_uses, len(stems))
    stem_weights = idf_by_language(counts, languages) * content
    blocks = [_block(counts, stem_weights, words=1, bursts=burstiness(counts, days), plain=1 - stem_names)]
    for view, chosen, parts in (
        ("title", in_title, {"title_names": particulars["lead_names"]}),
        ("lead", in_title | (word_table.positions < _LEAD_WORDS), particulars),
    ):
        uses = np.flatnonzero(chosen)
        blocks.append(_block(count(stem_uses[uses], len(stems), uses), stem_weights, **{view: 1}, **parts))

    counts = count(words, len(word_table.words))
    idf = idf_by_language(counts, languages)
    numbers = np.array([word[0].isdigit() for word in word_table.words], np.float32)
    blocks.append(
        _block(
            counts, idf * content[stem_of], names=(idf * (names > 0.55)) ** 2, rare=_rare(counts, idf), numbers=numbers
        )
    )

    uses = np.flatnonzero(word_table.positions > 0)
    phrases, columns = distinct_integers(stem_uses[uses - 1].astype(np.int64) * len(stems) + stem_uses[uses])
    left, right = np.divmod(phrases, max(len(stems), 1))
    counts = count(columns, len(phrases), uses)
    idf = idf_by_language(counts, languages)
    named = _rare(counts, idf) * ((stem_names[left] + 0.3) * (stem_names[right] + 0.3)) ** 2
    blocks.append(_block(counts, idf * np.sqrt(content[left] * content[right]), phrases=1, rare_phrases=named))
    blocks.append(_sources(articles))

    spelling_stems = np.zeros(len(word_table.spellings), np.int32)
    spelling_stems[word_table.spelling_numbers] = stem_uses
    counts = count(word_table.spelling_numbers, len(word_table.spellings))
    embeddings = article_embeddings(
        counts, word_table.spellings, vectors, spelling_stems, stem_weights, languages, progress
    )
    families = copy_families(word_table, progress)
    return Profiles(
        terms=sparse.hstack([block.terms for block in blocks], format="csr"),
        views=np.vstack([block.views for block in blocks]),
        unshared=np.sum([block.unshared for block in blocks], axis=0),
        word_columns=blocks[0].terms.shape[1],
        embeddings=embeddings,
        lengths=np.log1p(np.bincount(rows, minlength=word_table.size), dtype=np.float32),
        days=days,
        families=families,
        depth=coverage_depth(blocks[0].terms, days, families, progress),
    )


def _particulars(words: Sequence[str], stem_of: Ints, stem_names: Floats) -> dict[str, Floats]:
    """Weights for the stems that say which happening is meant. A region or a household name is in many stories."""

    def stems_of(is_one: Callable[[str], bool]) -> Floats:
        return np.bincount(stem_of, list(map(is_one, words)), len(stem_names)).clip(0, 1)

    numbers = stems_of(lambda word: word[0].isdigit())
    names = (stem_names * (1 - numbers)) ** 2
    return {
        "lead_numbers": numbers,
        "lead_names": names,
        "lead_regions": names * stems_of(region_words().__contains__),
        "lead_familiar": names * stems_of(familiar_words().__contains__),
    }


def _block(counts: Sparse, term_weights: Floats, **views: Floats | float) -> _Block:
    terms = unit_sparse_rows(with_values(counts, np.log1p(counts.data) * term_weights[counts.indices]))
    table = np.zeros((counts.shape[1], len(VIEWS)), np.float32)
    for view, weights in views.items():
        table[:, VIEWS.index(view)] = weights
    shared = document_frequencies(terms) > 1
    return _Block(terms[:, shared], table[shared], terms[:, ~shared].power(2) @ table[~shared])


def _rare(counts: Sparse, idf: Floats) -> Floats:
    return idf**4 * np.where(document_frequencies(counts) > 1, 1, _UNSHARED_WEIGHT)


def _sources(articles: Sequence[Article]) -> _Block:
    """An outlet's articles share its boilerplate. That tells nothing when it wrote much of the corpus."""
    numbers, sources = source_numbers(articles)
    counts = tally(np.arange(len(articles)), numbers, (len(articles), len(sources)))
    telling = (np.bincount(numbers) < len(articles) / 4) & np.array(list(map(bool, sources)))
    return _block(scale_columns(counts, telling.astype(np.float32)), np.ones(len(sources), np.float32), source=1)


def _languages(articles: Sequence[Article]) -> Ints:
    """Languages with too few articles for statistics of their own are counted together."""
    numbers, _ = language_numbers(articles)
    return dense_labels(np.where(np.bincount(numbers)[numbers] >= _OWN_LANGUAGE_ARTICLES, numbers, -1))
