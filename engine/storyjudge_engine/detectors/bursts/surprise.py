"""The default method: edges weighted by how unlikely their counts are, given the recent past."""

from collections.abc import Callable, Iterator
from math import sqrt

import numpy as np
from scipy import sparse

from storyjudge_engine.detectors.bursts.graphs import Graph, Subgraph, co_occurrences, most_cohesive, supporting
from storyjudge_engine.detectors.bursts.settings import BurstSettings
from storyjudge_engine.detectors.bursts.timeline import Timeline
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, batches, column_sums, dense_labels, tally, values_at
from storyjudge_engine.text.terms import document_frequencies

_LEAST_HISTORY = 5  # Times the window's articles.
_UNSEEN = 0.5  # The count that is assumed of a pair which the history lacks.
_CELLS = 2_000_000  # Compared at once, which bounds memory in a busy window.
_FEWEST_SOURCES = 3
_FEWEST_TERMS = {"words": 5, "entities": 3}  # Fewer tend to be one name, which does not say what happened.


class Surprise:
    def __init__(self, uses: Sparse, wordings: Ints, timeline: Timeline, settings: BurstSettings) -> None:
        self._uses, self._wordings, self._timeline, self._settings = uses, wordings, timeline, settings
        sources, names = timeline.sources, timeline.source_names
        # An article of unknown source speaks for itself, as do all where there are too few sources to compare.
        known = np.array([bool(name) and len(names) >= _FEWEST_SOURCES for name in names])
        self._voices = np.where(known[sources], sources, len(names) + np.arange(len(sources)))

    def has_history(self, start: int) -> bool:
        return self._timeline.size(start, self._settings.window) < len(self._timeline.articles)

    def subgraphs(self, start: int, tick: Callable[[], None]) -> Iterator[Subgraph]:
        """Each burst takes its articles out of the graph, so the next is another story but may share a term."""
        settings, rows = self._settings, self._timeline.rows(start, self._settings.window)
        uses = self._uses[rows]
        edges = Graph.of(co_occurrences(uses, settings.min_weight))
        if not len(edges.weights):
            return
        tick()
        expected = self._expected(edges, start, rows)
        holds = _holdings(uses, edges, tick)
        voices = dense_labels(self._voices[rows])

        def best_among(chosen: Ints) -> Subgraph | None:
            tick()
            # An outlet that repeats itself adds less than another outlet would.
            counts = column_sums((tally(voices[chosen], chosen, (len(voices), len(voices))) @ holds).sqrt())
            graph = Graph(edges.first, edges.second, _surprise(counts, expected))
            graph = graph.where((counts >= settings.min_weight) & (graph.weights > 0))
            return most_cohesive(graph, settings.max_terms, _FEWEST_TERMS[settings.terms])

        left = np.sort(np.unique(self._wordings[rows], return_index=True)[1])  # Copies count once.
        while len(left) and (rough := best_among(left)):
            # One common word can tie two stories together, so look again among the articles like the best one.
            best = left[supporting(uses[left], rough.terms)[0]]
            its_terms = np.intersect1d(uses[best].indices, rough.terms)
            found = best_among(left[supporting(uses[left], its_terms)]) or rough
            yield found
            left = np.delete(left, supporting(uses[left], found.terms))

    def score(self, found: Subgraph, support: int) -> float:
        """Cohesion alone would put a few reports in the same words above a story that everyone tells differently."""
        return found.cohesion * sqrt(support)

    def _expected(self, edges: Graph, start: int, rows: slice) -> Floats:
        """The count that each edge would have at its usual rate. Later articles make up for too short a past."""
        size, back = rows.stop - rows.start, self._settings.history_days * self._timeline.per_day
        first = max(0, min(self._timeline.rows(start - back).start, rows.start - _LEAST_HISTORY * size))
        shortfall = max(0, _LEAST_HISTORY * size - (rows.start - first))
        history = self._uses[np.r_[first : rows.start, rows.stop : min(rows.stop + shortfall, self._uses.shape[0])]]
        terms, ends = np.unique(np.stack(edges[:2]), return_inverse=True)
        history = history[:, terms]
        past = values_at(history.T @ history, ends[0], ends[1])
        unseen = _UNSEEN * size / max(history.shape[0], size)
        return np.asarray(past * size / history.shape[0] + unseen)


def _holdings(uses: Sparse, edges: Graph, tick: Callable[[], None]) -> Sparse:
    """1 where an article, a row, has both terms of an edge, a column."""
    columns, frequencies, parts = uses.tocsc(), document_frequencies(uses), []
    for some in batches(frequencies[edges.first] + frequencies[edges.second], _CELLS):
        tick()
        parts.append(columns[:, edges.first[some]].multiply(columns[:, edges.second[some]]).copy())
    return sparse.hstack(parts).tocsr()


def _surprise(counts: Floats, expected: Floats) -> Floats:
    """The root of the Poisson deviance of an excess, which reads like a z-score."""
    counts = np.maximum(counts, expected)
    return np.asarray(np.sqrt(2 * np.maximum(counts * np.log(counts / expected) - (counts - expected), 0)))
