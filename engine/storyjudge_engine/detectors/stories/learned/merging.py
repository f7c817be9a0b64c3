"""Merges groups in rounds, surest first, looking for neighbours anew for each group that has grown."""

from collections.abc import Callable

import numpy as np

from storyjudge_engine.detectors.stories.learned.evidence import Evidence, Links, gather_evidence
from storyjudge_engine.detectors.stories.learned.groups import COMPARISONS, Groups
from storyjudge_engine.detectors.stories.learned.profiles import Profiles
from storyjudge_engine.detectors.stories.learned.rule import MergeRule
from storyjudge_engine.detectors.stories.tree import MergeTree, TreeBuilder, best_pairs
from storyjudge_engine.learning.arrays import Bools, Floats, Ints, distinct_pairs, rank_within, scale_rows, with_values
from storyjudge_engine.learning.neighbours import nearest_within
from storyjudge_engine.progress import Progress, pinned, silent
from storyjudge_engine.text.terms import document_frequencies
from storyjudge_engine.text.windows import Windows, nearness

# The least chance that merges, at a breadth of -1, 0 and 1.
NARROWEST, USUAL, BROADEST = 0.9, 0.38, 0.05

_LEVELS = (0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.44, USUAL, 0.3, 0.2, 0.12, BROADEST)
_MOST_ROUNDS_PER_LEVEL = 12
_SETTLED = 0.02  # A level ends with a round that merges less than this share of the groups.
_SURE = 0.9
_HOPELESS = 0.03
_SEARCHED, _KEPT = 24, 7  # Neighbours found by words, and those kept once time is considered.
_LEAST_SEARCH_WEIGHT, _ALWAYS_SEARCHED_WEIGHT = 0.04, 0.2
_MOST_USERS = 3000
_OUTWEIGHS = 4

# Told each article's group, and the links whose chances were just judged, with their evidence.
Watcher = Callable[[Ints, Links, Evidence], None]


def least_chance(breadth: float) -> float:
    return float(np.interp(breadth, (-1, 0, 1), (NARROWEST, USUAL, BROADEST)))


def grow_tree(
    profiles: Profiles,
    rule: MergeRule,
    given: Ints | None = None,
    closed: Bools | None = None,
    progress: Progress = silent,
    watch: Watcher | None = None,
) -> MergeTree:
    """Merge from the `given` groups upwards. No two groups whose articles are `closed` ever end up together."""
    size = len(profiles.days)
    merger = _Merger(profiles, rule, np.arange(size) if given is None else given, closed, watch)
    for done, level in enumerate(_LEVELS):
        report = pinned(progress, "Grouping articles", done, len(_LEVELS))
        for _ in range(_MOST_ROUNDS_PER_LEVEL):
            if merger.merge(level, report) <= _SETTLED * len(merger.groups.sizes):
                break
    return merger.builder.tree()


class _Merger:
    def __init__(
        self, profiles: Profiles, rule: MergeRule, given: Ints, closed: Bools | None, watch: Watcher | None
    ) -> None:
        self._rule, self._watch, self._depth = rule, watch, profiles.depth
        self._windows, self._word_columns = Windows(profiles.days), profiles.word_columns
        self.builder = TreeBuilder(given)
        self.groups = Groups.of_articles(profiles).merged(given)
        self._closed = np.bincount(given, np.zeros(len(given)) if closed is None else closed) > 0
        self._grown = np.ones(len(self._closed), bool)
        nobody = np.zeros(0, np.int32)
        self._links = Links(nobody, nobody, np.zeros((0, len(COMPARISONS)), np.float32), np.zeros(0, np.float32))

    def merge(self, level: float, progress: Progress) -> int:
        """Make one round of the merges that are at least this likely, and say how many there were."""
        if self._grown.any():
            self._relink(progress)
            self._judge(progress)
            self._grown[:] = False
        progress("Merging")
        links = self._links
        merges = self._choose(links.only(links.chances >= level))
        if len(merges.first):
            targets = self.builder.merge(merges.first, merges.second, merges.chances)
            self.groups = self.groups.merged(targets)
            self._grown, self._closed = np.bincount(targets) > 1, np.bincount(targets, self._closed) > 0
            first, second = targets[links.first], targets[links.second]
            # A grown group inherits its parts' promising links, which its own search may not reach.
            kept = ~(self._grown[first] | self._grown[second]) | (links.chances > 2 * _HOPELESS)
            self._links = links._replace(first=first, second=second).only(kept & (first != second))
        return len(merges.first)

    def _relink(self, progress: Progress) -> None:
        old = self._links
        rows, columns = self._neighbours(progress)
        first, second, sources = distinct_pairs(
            np.concatenate([old.first, rows]), np.concatenate([old.second, columns])
        )
        new = self._grown[first] | self._grown[second]
        similarities = np.empty((len(first), len(COMPARISONS)), np.float32)
        chances = np.ones(len(first), np.float32)
        similarities[~new], chances[~new] = old.similarities[sources[~new]], old.chances[sources[~new]]
        similarities[new] = self.groups.compare(first[new], second[new], progress)
        self._links = Links(first, second, similarities, chances)

    def _neighbours(self, progress: Progress) -> tuple[Ints, Ints]:
        groups = self.groups
        progress("Searching")
        words = scale_rows(groups.terms[:, : self._word_columns], 1 / np.maximum(groups.norms[:, 0], 1e-6))
        words = with_values(words, words.data * (words.data > _LEAST_SEARCH_WEIGHT))
        # The search is quadratic in a term's users, so among a great many it counts only where it weighs more.
        crowding = document_frequencies(words) * self._windows.largest_share / _MOST_USERS
        least = np.minimum(_LEAST_SEARCH_WEIGHT * crowding, _ALWAYS_SEARCHED_WEIGHT)
        words = with_values(words, words.data * (words.data > least[words.indices]))
        windows = self._windows.around(np.flatnonzero(self._grown), groups.first, groups.last)
        rows, columns, similarities = nearest_within(words, windows, _SEARCHED, progress)
        order, ranks = rank_within(rows, similarities * nearness(groups.days[rows] - groups.days[columns]))
        progress("Searching")
        return rows[order[ranks < _KEPT]], columns[order[ranks < _KEPT]]

    def _judge(self, progress: Progress) -> None:
        """Judge the new links, and the promising ones whose rivals have changed."""
        links = self._links
        new = self._grown[links.first] | self._grown[links.second]
        affected = np.zeros(len(self._grown), bool)
        affected[links.first[new]] = affected[links.second[new]] = True
        links.chances[self._closed[links.first] & self._closed[links.second]] = 0
        chosen = np.flatnonzero((affected[links.first] | affected[links.second]) & (links.chances > _HOPELESS))
        for part, evidence in gather_evidence(self.groups, self._depth, links, chosen):
            progress("Judging")
            links.chances[part] = self._rule.chances(evidence)
            if self._watch:
                self._watch(self.builder.labels, links.only(part), evidence)

    def _choose(self, links: Links) -> Links:
        """Two groups merge if each is the other's favourite. One side's word is enough if it is sure, or slight."""
        sizes: Floats = self.groups.sizes
        by_first, by_second = best_pairs(len(sizes), links.first, links.second, links.chances)

        def joins(group: Ints, other: Ints, chooses: Bools) -> Bools:
            unopposed = (by_first & by_second) | (links.chances > _SURE) | (_OUTWEIGHS * sizes[group] <= sizes[other])
            return chooses & unopposed & ~self._closed[group]

        return links.only(joins(links.first, links.second, by_first) | joins(links.second, links.first, by_second))
