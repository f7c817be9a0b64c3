"""BUZZ and RG-ED, as Di Crescenzo et al. describe them for HERMEVENT."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from storyjudge_engine.detectors.bursts.graphs import Graph, Subgraph, co_occurrences, most_cohesive
from storyjudge_engine.detectors.bursts.settings import BurstSettings
from storyjudge_engine.detectors.bursts.timeline import Timeline
from storyjudge_engine.learning.arrays import Sparse, values_at, with_values

_REFERENCES = 3


class Published:
    def __init__(self, uses: Sparse, timeline: Timeline, settings: BurstSettings) -> None:
        self._uses, self._timeline, self._settings = uses, timeline, settings
        weigh = self._anomalies if settings.method == "buzz" else self._counts
        self._weights = lru_cache(settings.window)(weigh)  # Successive windows overlap.

    def has_history(self, start: int) -> bool:
        return self._settings.method == "rg-ed" or bool(self._references(start))

    def subgraphs(self, start: int, tick: Callable[[], None]) -> Iterator[Subgraph]:
        """The window's most cohesive subgraph, then that of the terms which are left, and so on."""
        total = 0
        for interval in range(start, start + self._settings.window):
            tick()
            total = total + self._weights(interval)
        graph = Graph.of(total)
        while found := most_cohesive(graph, self._settings.max_terms):
            yield found
            tick()
            graph = graph.without(found.terms)

    def score(self, found: Subgraph, support: int) -> float:
        return found.cohesion

    def _references(self, interval: int) -> list[int]:
        """An interval without articles is a gap in the collection, and says nothing of what is usual."""
        step = self._settings.reference_days * self._timeline.per_day
        return [past for back in range(1, _REFERENCES + 1) if self._timeline.size(past := interval - back * step)]

    def _counts(self, interval: int) -> Sparse:
        return co_occurrences(self._uses[self._timeline.rows(interval)], self._settings.min_weight)

    def _percentiles(self, interval: int) -> Sparse:
        """For each edge, the share of the interval's edges that are no heavier."""
        counts = self._counts(interval)
        return with_values(counts, np.searchsorted(np.sort(counts.data), counts.data, "right") / max(counts.nnz, 1))

    def _anomalies(self, interval: int) -> Sparse:
        now, references = self._percentiles(interval), self._references(interval)
        if not now.nnz or not references:
            return with_values(now, 0 * now.data)
        edges = Graph.of(now)
        past = [values_at(self._percentiles(then), edges.first, edges.second) for then in references]
        return with_values(now, np.maximum(now.data - np.median(past, axis=0), 0))
