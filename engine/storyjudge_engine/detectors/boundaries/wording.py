"""Compares the titles and leads of articles: by their words, their meaning and their names."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.boundaries.steps import Step
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, membership, unit_rows, unit_sparse_rows
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.embeddings import token_sums
from storyjudge_engine.text.terms import count_terms, inverse_frequencies, tfidf
from storyjudge_engine.text.titles import bare_titles
from storyjudge_engine.text.words import cased_words, lower, words

_LEAD = 1000  # Code points of the text.
_STEM = 6  # Letters. Cutting words short joins their forms in any language.


class StepSimilarities(NamedTuple):
    """Cosines between articles, summed for each pair of steps."""

    sums: Floats
    sizes: Ints

    def between(self, first: slice, second: slice) -> float:
        return float(self.sums[first, second].sum() / (self.sizes[first].sum() * self.sizes[second].sum()))

    def within(self, steps: slice) -> float:
        size = self.sizes[steps].sum()
        return float((self.sums[steps, steps].sum() - size) / (size * (size - 1)))

    def closest(self, step: int, others: slice) -> float:
        """The mean cosine with the most alike of these steps. An article is never compared with itself."""
        own = np.arange(len(self.sizes)) == step
        pairs = self.sizes[step] * (self.sizes - own)
        return float(((self.sums[step] - own * self.sizes) / np.maximum(pairs, 1))[others].max())


class Wording:
    """The titles and leads of all articles, so that words are weighed against the whole collection."""

    def __init__(self, articles: Sequence[Article], progress: Progress) -> None:
        titles = bare_titles(articles)
        self._texts = [f"{title} {article.text[:_LEAD]}" for title, article in zip(titles, articles, strict=True)]
        self._rows = {article.id: row for row, article in enumerate(articles)}
        self._vectors = tfidf(count_terms(self._stems(words, progress)).matrix)

    def _stems(self, split: Callable[[str], list[str]], progress: Progress) -> Iterator[list[str]]:
        for text in paced(self._texts, "Reading articles", progress, every=200):
            yield [word[:_STEM] for word in split(text)]

    def names(self, stories: Sequence[Sequence[str]], progress: Progress) -> Sparse:
        """A unit row of the names in each story, which is given by its articles' ids."""
        counts = count_terms(self._stems(_names, progress)).matrix
        vectors = tfidf(counts, inverse_frequencies(counts) - 1)  # Without the 1, "The" weighs nothing.
        pool = membership(np.repeat(np.arange(len(stories)), list(map(len, stories))))
        return unit_sparse_rows(pool @ vectors[[self._rows[key] for story in stories for key in story]])

    def compare(self, steps: Sequence[Step], progress: Progress) -> dict[str, StepSimilarities]:
        rows = [self._rows[article.id] for step in steps for article in step]
        sizes = np.array([len(step) for step in steps])
        pool = membership(np.repeat(np.arange(len(steps)), sizes))
        terms = pool @ self._vectors[rows]
        # Not centred: in a collection of one story, that would remove all that its articles share.
        embeddings = pool @ unit_rows(token_sums([self._texts[row] for row in rows], progress))
        return {
            "words": StepSimilarities((terms @ terms.T).toarray(), sizes),
            "meaning": StepSimilarities(embeddings @ embeddings.T, sizes),
        }


def _names(text: str) -> list[str]:
    """In a script without capitals, every word counts."""
    return [lower(word) for word in cased_words(text) if word.isalpha() and not word.islower()]


def wording_of(articles: Sequence[Article], context: Context) -> Wording:
    return context.memoize("wording", None, lambda: Wording(articles, context.progress))
