"""Chooses the next question."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article
from storyjudge_engine.text.arrays import Ints
from storyjudge_engine.text.neighbours import nearest
from storyjudge_engine.text.terms import count_terms, tfidf
from storyjudge_engine.text.words import words


class Offer(NamedTuple):
    """A question about two whole groups, shown by their most alike articles."""

    left: int
    right: int
    probability: float
    strategy: str


class PairQueue:
    """Asks about the likeliest open pair of groups. Articles are referred to by index."""

    def __init__(self, articles: Sequence[Article], progress: Progress = silent) -> None:
        terms = tfidf(count_terms(words(each.title) * 2 + words(each.text[:3000]) for each in articles).matrix)
        self._left, self._right, alike = nearest(terms, 15, progress)
        days = np.array([article.time for article in articles], float) / 86400
        gap = np.nan_to_num(abs(days[self._left] - days[self._right]), nan=2)
        self._chance = 1 / (1 + np.exp(2.5 - 14 * alike + 1.5 * np.log1p(gap)))
        self.restore(range(len(articles)), [], [])

    def restore(
        self, groups: Sequence[int], apart: Sequence[tuple[int, int]], skipped: Sequence[tuple[int, int]]
    ) -> None:
        self._groups = np.unique(np.array(groups, int), return_inverse=True)[1]
        self._closed = [*apart, *skipped]

    def next(self) -> Offer | None:
        pairs = self._open()
        if not len(pairs):
            return None
        best = pairs[self._chance[pairs].argmax()]
        return Offer(int(self._left[best]), int(self._right[best]), float(self._chance[best]), "words")

    def tell(self, left: int, right: int, same: bool | None) -> None:
        if same:
            self._groups[self._groups == self._groups[right]] = self._groups[left]
        else:
            self._closed.append((left, right))

    def remaining_links(self) -> float:
        pairs = self._open()
        best = np.zeros(len(self._groups))
        np.maximum.at(best, self._groups[self._left[pairs]], self._chance[pairs])
        return float(best.sum() / 2)

    def neighbours(self, members: Sequence[int], limit: int) -> list[tuple[int, float]]:
        pairs = self._open()
        pairs = pairs[np.isin(self._left[pairs], members) & ~np.isin(self._right[pairs], members)]
        found: dict[int, tuple[int, float]] = {}
        for pair in pairs[np.argsort(-self._chance[pairs], kind="stable")]:
            found.setdefault(self._groups[self._right[pair]], (int(self._right[pair]), float(self._chance[pair])))
        return list(found.values())[:limit]

    def _open(self) -> Ints:
        one, other = self._groups[np.array(self._closed, int).reshape(-1, 2)].T
        left, right = self._groups[self._left], self._groups[self._right]
        closed = np.isin(left << 32 | right, np.concatenate([one << 32 | other, other << 32 | one]))
        return np.flatnonzero((left != right) & ~closed)
