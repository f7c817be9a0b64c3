"""How alike articles are, by their words and by their meaning."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.stories.word_table import Part, read_words
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, column_sums, unit_rows
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.embeddings import token_sums
from storyjudge_engine.text.terms import count_terms, tfidf
from storyjudge_engine.text.wording import Opening, content_stem
from storyjudge_engine.text.words import lower, words

TEXT_CHARACTERS = 600

_CAUTION = 0.3


class Vectors(NamedTuple):
    """Each has a unit row for each article, or zeros for one without words."""

    words: Sparse
    embeddings: Floats

    def take(self, rows: Ints) -> "Vectors":
        return Vectors(self.words[rows], self.embeddings[rows])

    def similarities(self, others: "Vectors") -> Floats:
        return np.asarray(((self.words @ others.words.T).toarray() + self.embeddings @ others.embeddings.T) / 2)


def make_vectors(articles: Sequence[Article], openings: Sequence[Opening], progress: Progress) -> Vectors:
    openings = _with_addresses(articles, openings, progress)
    counts = count_terms(
        filter(None, (content_stem(word, lang) for word in words(f"{title} {title} {text}")))
        for title, text, lang in paced(openings, "Finding words", progress)
    )
    weighted = tfidf(counts.matrix)
    embeddings = unit_rows(token_sums([lower(f"{title} {text}") for title, text, _ in openings], progress))
    progress("Weighing meanings")
    return Vectors(weighted, _off_background(embeddings, weighted))


def _with_addresses(articles: Sequence[Article], openings: Sequence[Opening], progress: Progress) -> list[Opening]:
    """For a bare headline, the words that its URL adds stand in for the text."""
    progress("Reading addresses")
    bare = [row for row, article in enumerate(articles) if article.url and not article.text]
    word_table = read_words([articles[row] for row in bare], progress)
    added = word_table.parts == Part.ADDRESS
    texts = [opening.text for opening in openings]
    for at, word in zip(word_table.rows[added].tolist(), word_table.word_numbers[added].tolist(), strict=True):
        texts[bare[at]] += f" {word_table.words[word]}"
    return [opening._replace(text=text) for opening, text in zip(openings, texts, strict=True)]


def _off_background(embeddings: Floats, weighted: Sparse) -> Floats:
    """Take out what all stories share, such as their language.

    The plain mean would be mostly the dominant story, so an article counts the less the more others share its words.
    """
    weights = weighted.getnnz(axis=1).clip(0, 1) / np.maximum(weighted @ column_sums(weighted), 1) ** 2
    background = weights @ embeddings / (weights.sum() + _CAUTION)
    return unit_rows((embeddings - background.astype(np.float32)) * embeddings.any(axis=1, keepdims=True))
