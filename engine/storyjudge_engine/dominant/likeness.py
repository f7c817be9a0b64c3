"""How alike articles are, by their words and by their meaning."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyjudge_engine.bursts.wording import Opening, content_stem, reported
from storyjudge_engine.progress import Progress
from storyjudge_engine.text.arrays import Floats, Ints, Sparse, unit_rows
from storyjudge_engine.text.embeddings import token_sums
from storyjudge_engine.text.terms import count_terms, tfidf
from storyjudge_engine.text.words import lower, words

TEXT_CHARACTERS = 600


class Vectors(NamedTuple):
    """Unit rows. The meanings are not centred: what most articles share is the very thing sought."""

    words: Sparse
    meanings: Floats

    def take(self, rows: Ints) -> "Vectors":
        return Vectors(self.words[rows], self.meanings[rows])

    def similarities(self, others: "Vectors") -> Floats:
        return np.asarray((self.words @ others.words.T).toarray() + self.meanings @ others.meanings.T) / 2


def make_vectors(openings: Sequence[Opening], progress: Progress) -> Vectors:
    counts = count_terms(
        filter(None, (content_stem(word, lang) for word in words(f"{title} {title} {text}")))
        for title, text, lang in reported(openings, "Finding words", progress)
    )
    meanings = unit_rows(token_sums([lower(f"{title} {text}") for title, text, _ in openings], progress))
    return Vectors(tfidf(counts.matrix), meanings)
