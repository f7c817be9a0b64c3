"""From posts to events."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.posts.cleaning import Steps, clean
from storyjudge_engine.detectors.posts.density import dense_clusters, tight_seeds
from storyjudge_engine.detectors.posts.features import Features, describe, joint_vectors
from storyjudge_engine.detectors.posts.graph import Graph, link_posts
from storyjudge_engine.detectors.posts.groups import SMALLEST_EVENT
from storyjudge_engine.detectors.posts.layout import lay_out
from storyjudge_engine.detectors.posts.margins import refine
from storyjudge_engine.detectors.posts.merging import Rule, fitted_rule, merge
from storyjudge_engine.detectors.posts.settings import PostSettings
from storyjudge_engine.detectors.posts.summaries import best_terms, confidences, typical_rows
from storyjudge_engine.learning.arrays import Ints, members
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article, Candidate

_LOG_ODDS_PER_BREADTH = 2.5
_MOST_CENTRES = 500


def detect(articles: Sequence[Article], settings: PostSettings, context: Context) -> list[Candidate]:
    if not articles:
        return []
    features, graph = prepare(articles, settings, context)
    labels = cluster(features, graph, settings, context.progress)
    return _candidates(articles, labels, features, graph, context.progress)


def prepare(articles: Sequence[Article], settings: PostSettings, context: Context) -> tuple[Features, Graph]:
    """All that the methods share."""
    progress = context.progress
    steps = Steps(*(getattr(settings, name) for name in Steps._fields))
    times = [article.time if settings.use_time else None for article in articles]

    def compute_features() -> Features:
        return describe(clean(articles, steps, progress), times, settings.vectors == "pretrained", progress)

    inputs, weight = (steps, settings.use_time, settings.vectors), settings.vector_weight
    features = context.memoize("posts.features", inputs, compute_features)
    return features, context.memoize("posts.graph", (inputs, weight), lambda: link_posts(features, weight, progress))


def cluster(
    features: Features, graph: Graph, settings: PostSettings, progress: Progress, rule: Rule = fitted_rule
) -> Ints:
    """The cluster of each row."""
    if settings.method == "merged":
        return _merged(features, graph, settings, progress, rule)
    if settings.method in ("max-margin", "dbscan"):
        labels = dense_clusters(graph, features.copies, settings.radius, settings.min_posts)
        if settings.method == "dbscan":
            return labels
        vectors = joint_vectors(features, settings.vector_weight)
        return refine(labels, vectors, graph.links(), settings.rounds, progress, keep_noise=False)
    # Imported here because scikit-learn's clustering would slow the default's start.
    from storyjudge_engine.detectors.posts.kmeans import kmeans

    count = settings.clusters or _count_events(_merged(features, graph, settings, progress, rule))
    vectors = joint_vectors(features, settings.vector_weight)
    return kmeans(vectors, features.copies, count, settings.method == "mini-batch-k-means", progress)


def _merged(features: Features, graph: Graph, settings: PostSettings, progress: Progress, rule: Rule) -> Ints:
    links, threshold = graph.links(), expit(-_LOG_ODDS_PER_BREADTH * settings.breadth)
    progress("Seeding clusters")
    labels = merge(tight_seeds(graph), features, links, threshold, rule, progress)
    if not settings.rounds:
        return labels
    vectors = joint_vectors(features, settings.vector_weight)
    labels = refine(labels, vectors, links, settings.rounds, progress, keep_noise=True)
    # Rid of their strays, two parts of an event may now look alike.
    return merge(labels, features, links, threshold, rule, progress)


def _count_events(labels: Ints) -> int:
    return min(int(np.sum(np.bincount(labels) >= SMALLEST_EVENT)) or int(labels.max()) + 1, _MOST_CENTRES)


def _candidates(
    articles: Sequence[Article], labels: Ints, features: Features, graph: Graph, progress: Progress
) -> list[Candidate]:
    terms = best_terms(labels, features, progress)
    typical = features.firsts[typical_rows(labels, features, progress)]
    scores = confidences(labels, features.copies, graph).round(3).tolist()
    points = lay_out(labels, features, graph.links(), progress).round(3)
    candidates = [
        Candidate(
            tuple(articles[post].id for post in posts),
            score=scores[label],
            details={"terms": terms[label], "typical": articles[typical[label]].id, "points": points[posts].tolist()},
        )
        for label, posts in enumerate(paced(members(labels[features.rows]), "Naming clusters", progress))
    ]
    return sorted(candidates, key=lambda candidate: -len(candidate.article_ids))
