"""From articles to a published method's merge tree."""

from collections.abc import Iterable, Sequence

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.published.linkage import Graph, agglomerate, single_pass
from storyjudge_engine.detectors.stories.published.sliding import slide
from storyjudge_engine.detectors.stories.published.vectors import similarities, term_vectors
from storyjudge_engine.detectors.stories.settings import StorySettings
from storyjudge_engine.detectors.stories.tree import MergeTree
from storyjudge_engine.detectors.stories.word_table import WordTable, source_numbers
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.learning.arrays import Ints, members, unit_sparse_rows
from storyjudge_engine.learning.neighbours import nearest_within
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article
from storyjudge_engine.text.terms import factorize
from storyjudge_engine.text.windows import Windows, publication_days

_BREADTH_FACTOR = 3  # The broadest cut is at a third of the threshold, the narrowest at three times it.
_LOWEST_CUT = 0.01 / _BREADTH_FACTOR
_SLACK = 1e-6  # Rounding must not keep identical articles apart at a threshold of 1.
_SHAPES_GRAPH = {"distance", "weighting", "title_weight", "drop_hapax", "stemming", "one_day", "neighbours"}


def check_needs(articles: Sequence[Article], settings: StorySettings) -> None:
    needing_dates = "one_day" if settings.one_day else None
    needing_sources = "one_per_source" if settings.one_per_source else None
    if settings.method == "sliding-window":
        needing_dates = needing_sources = "method=sliding-window"
    for setting, what, lacking in (
        (needing_dates, "a publication date", sum(article.time is None for article in articles)),
        (needing_sources, "a source", sum(not article.source for article in articles)),
    ):
        if setting and lacking:
            raise StoryjudgeError(
                f"{setting} needs {what} for every article, but it is missing from {lacking:,} of {len(articles):,}."
            )


def published_tree(
    articles: Sequence[Article], word_table: WordTable, families: Ints, settings: StorySettings, context: Context
) -> tuple[MergeTree, float]:
    """The tree and where to cut it. `articles` are in order of time."""
    progress = context.progress
    if settings.method == "sliding-window":
        return context.memoize("slid", settings, lambda: slide(articles, word_table, families, settings, progress)), 0
    least = min(1, settings.threshold * _BREADTH_FACTOR**-settings.breadth) - _SLACK
    shape = settings.model_dump_json(include=_SHAPES_GRAPH)
    graph = context.memoize("graph", shape, lambda: _graph(articles, word_table, settings, progress))
    sources = source_numbers(articles)[0] if settings.one_per_source else None
    if settings.method == "single-pass":
        # Which sources a story already has depends on the cut, so there is no one tree.
        return single_pass(graph, least, sources, progress), least
    complete = settings.method == "complete"
    inputs = (shape, complete, settings.one_per_source)
    floor = _LOWEST_CUT - _SLACK
    return context.memoize("linkage", inputs, lambda: agglomerate(graph, floor, complete, sources, progress)), least


def _graph(articles: Sequence[Article], word_table: WordTable, settings: StorySettings, progress: Progress) -> Graph:
    progress("Weighing words")
    vectors = term_vectors(articles, word_table, settings)
    windows: Iterable[tuple[Ints, Ints]]
    if settings.one_day:
        dates, _ = factorize((article.published or "")[:10] for article in articles)
        days = members(dates)
        windows = zip(days, days, strict=True)
    else:
        times = publication_days(articles)
        windows = Windows(times).around(np.arange(len(articles)), times, times)
    graph = Graph.of(len(articles), nearest_within(unit_sparse_rows(vectors), windows, settings.neighbours, progress))
    if settings.distance == "cosine":
        return graph
    return graph._replace(similarities=similarities(vectors, graph.first, graph.second, settings.distance, progress))
