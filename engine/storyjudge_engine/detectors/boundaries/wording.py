"""Compares the titles and leads of articles: by their words and their meaning."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.boundaries.steps import Step
from storyjudge_engine.learning.arrays import Floats, Ints, membership, unit_rows
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.embeddings import token_sums
from storyjudge_engine.text.terms import count_terms, tfidf
from storyjudge_engine.text.titles import bare_titles
from storyjudge_engine.text.words import words

_LEAD = 1000  # Code points of the text.
STEM = 6  # Letters. Cutting words short joins their forms in any language.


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
        texts = paced(self._texts, "Reading articles", progress, every=200)
        self._vectors = tfidf(count_terms([word[:STEM] for word in words(text)] for text in texts).matrix)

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


def wording_of(articles: Sequence[Article], context: Context) -> Wording:
    return context.memoize("wording", None, lambda: Wording(articles, context.progress))
