"""Scores articles by how much they resemble the wanted ones.

A ridge classifier sees each article's meaning and its words. As in NBSVM (Wang and Manning 2012), a word is scaled by
how much more often the wanted articles use it, so that one telling word is not drowned by a long text.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve

from storyjudge_engine.learning.arrays import Bools, Floats, Ints
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.embeddings import embed
from storyjudge_engine.text.terms import count_terms, document_frequencies
from storyjudge_engine.text.words import words

_READ = 10_000  # Characters of an article.
_TELLING_WORDS = 600
_MOST_USES = 1_000_000  # Of the telling words, in all articles. This bounds the time that an answer takes.
_MEANING_WEIGHT = 0.15  # Beside 1 for the words.
_INTERCEPT_WEIGHT = 0.1
_PENALTY = 3.0


class Ranker:
    def __init__(self, articles: Sequence[Article], progress: Progress) -> None:
        texts = [f"{article.title}\n{article.text[:_READ]}" for article in articles]
        counts = count_terms(map(words, paced(texts, "Reading articles", progress, every=200))).matrix
        self._by_article = (counts[:, np.flatnonzero(document_frequencies(counts) > 1)] > 0).astype(np.int8)
        self._by_word = self._by_article.tocsc()
        self._uses = document_frequencies(self._by_article)
        self._length_factors = (1 / np.sqrt(np.diff(self._by_article.indptr) + 5)).astype(np.float32)
        self._meanings = embed(texts, progress) * np.float32(np.sqrt(_MEANING_WEIGHT))

    def scores(self, examples: Ints, wanted: Bools) -> Floats:
        """A score for every article. The examples must be of both kinds."""
        telling, scales = self._telling_words(examples[wanted])
        used = self._by_article[examples][:, telling].toarray() * self._length_factors[examples, None]
        # Give the wanted examples a length of about 1, so that the penalty means the same for any text.
        scales /= max(float(np.sqrt(((used[wanted] * scales) ** 2).sum(axis=1).mean())), 1e-6)
        weights = _ridge(np.hstack([used * scales, self._meanings[examples]]), wanted)
        by_words = self._by_word[:, telling] @ (weights[: len(telling)] * scales) * self._length_factors
        return np.asarray(by_words + self._meanings @ weights[len(telling) :])

    def _telling_words(self, wanted: Ints) -> tuple[Ints, Floats]:
        """The words that the wanted articles use most beyond chance, and their smoothed log-count ratios."""
        counts = document_frequencies(self._by_article[wanted])
        present = np.flatnonzero(counts)
        shares = self._uses[present] / len(self._meanings)
        smoothing = 3 * shares + 0.5
        ratios = np.log((counts[present] + smoothing) / (len(wanted) * shares + smoothing))
        best = np.argsort(-ratios, kind="stable")[:_TELLING_WORDS]
        best = best[(ratios[best] > 0) & (np.cumsum(self._uses[present[best]]) <= _MOST_USES)]
        return present[best], ratios[best].astype(np.float32)


def _ridge(table: Floats, wanted: Bools) -> Floats:
    """The weights of a ridge classifier with balanced classes, solved in the dual as there are few examples."""
    class_shares = np.where(wanted, wanted.mean(), 1 - wanted.mean())
    kernel = table @ table.T + _INTERCEPT_WEIGHT + np.diag(2 * _PENALTY * class_shares)
    duals = solve(kernel, np.where(wanted, 1.0, -1.0), assume_a="pos")
    return np.asarray(duals.astype(np.float32) @ table)
