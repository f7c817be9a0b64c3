"""Groups articles into stories."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from storyjudge_engine.contract import Context
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.stories.settings import StorySettings
from storyjudge_engine.text.embeddings import embed
from storyjudge_engine.text.neighbours import nearest, pair_similarities
from storyjudge_engine.text.terms import count_terms, tfidf
from storyjudge_engine.text.words import words


def detect(articles: Sequence[Article], settings: StorySettings, context: Context) -> list[Candidate]:
    """Average linkage over the neighbour graph, merging mutual best pairs in rounds."""
    if not articles:
        return []
    context.progress("Reading articles", 0, len(articles))
    documents = [words(article.title) * 4 + words(article.text[:2000])[:200] for article in articles]
    terms = tfidf(count_terms(documents).matrix)
    meanings = embed([f"{article.title} {article.text[:1200]}" for article in articles], context.progress)
    days = np.array([article.time for article in articles], float) / 86400
    rows, columns, _ = nearest(terms, 15, context.progress)
    labels = np.arange(len(articles))
    while True:
        size = np.bincount(labels)
        members = sparse.csr_matrix((1 / size[labels], (labels, np.arange(len(labels)))), dtype=np.float32)
        pairs = np.unique(np.minimum(labels[rows], labels[columns]) << 32 | np.maximum(labels[rows], labels[columns]))
        first, second = pairs >> 32, pairs & 0xFFFFFFFF
        alike = 0.6 * pair_similarities(members @ terms, first, second, context.progress)
        alike += 0.4 * pair_similarities(members @ meanings, first, second, context.progress)
        when = members @ days
        alike *= 0.5 + 0.5 * np.exp(-np.nan_to_num(abs(when[first] - when[second])) / 7)
        joinable = np.flatnonzero((first != second) & (alike > 0.35 * (size[first] + size[second]) ** -0.25))
        if not len(joinable):
            break
        seen: set[int] = set()
        target = np.arange(len(size))
        for pair in joinable[np.argsort(-alike[joinable], kind="stable")]:
            if first[pair] not in seen and second[pair] not in seen:
                target[second[pair]] = first[pair]
            seen.update((first[pair], second[pair]))
        labels = np.unique(target, return_inverse=True)[1][labels]
    stories: dict[int, list[str]] = {}
    for label, article in zip(labels.tolist(), articles, strict=True):
        stories.setdefault(label, []).append(article.id)
    return [Candidate(tuple(ids), score=0.5) for ids in sorted(stories.values(), key=len, reverse=True)]
