"""Several ways to see an article as a vector. Each finds pairs that the others miss."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from storyjudge_engine.learning.arrays import Floats, Sparse
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.embeddings import embed
from storyjudge_engine.text.terms import count_terms, document_frequencies, tfidf
from storyjudge_engine.text.tokens import sentence_spans
from storyjudge_engine.text.words import cased_words, words

Views: TypeAlias = dict[str, Sparse | Floats]

# In characters. Further down, an article turns to background that other stories share.
_BODY = 4000
_OPENING = 1200
_LEAD = 500
_TITLE = 200


def article_views(articles: Sequence[Article], progress: Progress) -> Views:
    """A row for each article in each view. The dot product of two rows is their cosine."""

    def weighted(terms_of: Callable[[Article], Iterable[str]]) -> Sparse:
        def documents() -> Iterator[Iterable[str]]:
            for article in paced(articles, "Reading articles", progress, every=200):
                yield terms_of(article)

        counts = count_terms(documents()).matrix
        # A term used once adds nothing to any product, and most phrases are used once.
        return tfidf(counts)[:, np.flatnonzero(document_frequencies(counts) > 1)]

    return {
        "words": weighted(lambda article: words(article.title) * 2 + words(article.text[:_BODY])),
        "leads": weighted(lambda article: words(_start(article, _LEAD))),
        "phrases": weighted(lambda article: map(" ".join, pairwise(words(_start(article, _BODY))))),
        "names": weighted(_names_and_numbers),
        "titles": weighted(_title_fragments),
        "meaning": embed([_start(article, _OPENING) for article in articles], progress),
    }


def _start(article: Article, length: int) -> str:
    return f"{article.title}\n{article.text[:length]}"


def _names_and_numbers(article: Article) -> Iterator[str]:
    """Numbers, and words with a capital that no sentence start explains. A script without capitals gives numbers."""
    text = article.text[:_BODY] or article.title
    for start, end in sentence_spans(text):
        for position, word in enumerate(cased_words(text[start:end])):
            if word[0].isdigit() or (position and word[0].isupper()):
                yield word.lower()


def _title_fragments(article: Article) -> list[str]:
    """Runs of four characters, which match inflected words in any language."""
    title = f" {' '.join(words((article.title or article.text)[:_TITLE]))} "
    return [title[start : start + 4] for start in range(len(title) - 3)]
