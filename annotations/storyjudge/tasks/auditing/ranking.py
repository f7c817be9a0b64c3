"""Ranks all articles by how likely they are to tell one article's story.

The ranking decides only what an audit costs. Its figures allow for the order in which it asks.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from storyjudge.judging.queue.views import article_views
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, membership
from storyjudge_engine.learning.neighbours import pair_similarities
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article
from storyjudge_engine.text.windows import publication_days

# The constants are rounded from a search for the fewest questions on nine corpora.
_BLEND = {"words": 0.35, "meaning": 0.25, "leads": 0.15, "names": 0.15, "titles": 0.1}
_NEIGHBOURS = 10
_LEAST_LIKENESS = 0.02
_GAP_EDGES = (0.5, 1.5, 3, 8, 16, 64, 256)  # In days.
_UNDATED_GAP = 3
_SAMPLE = 200
_CELLS_AT_ONCE = 2_000_000


class Ranking(NamedTuple):
    articles: Ints  # All the others, likeliest first.
    scores: Floats  # 1 is typical of two articles that the run puts together.


class MateRanker:
    """`stories` numbers each article's story in a run, from 0. Articles go by their index."""

    def __init__(self, articles: Sequence[Article], stories: Ints, progress: Progress = silent) -> None:
        views = article_views(articles, progress)
        self._views = [(share, views[name], _transposed(views[name])) for name, share in _BLEND.items()]
        self._days, self._stories, self._sizes = publication_days(articles), stories, np.bincount(stories)
        self._members = membership(stories)
        spread = np.unique(np.linspace(0, len(stories) - 1, _SAMPLE).astype(int))
        self._gap_odds = self._odds_by_gap(spread)
        self._typical = self._typical_score(spread)

    def rankings(self, articles: Ints) -> Iterator[Ranking]:
        return (Ranking(order, scores / self._typical) for order, scores in self._ranked(articles))

    def _typical_score(self, sample: Ints) -> float:
        """Of an article and a mate in the run or, if it has none, its nearest neighbour."""
        found = []
        for article, (order, scores) in zip(sample, self._ranked(sample), strict=True):
            of_mates = scores[self._stories[order] == self._stories[article]]
            found.append(np.median(of_mates) if len(of_mates) else scores.max(initial=_LEAST_LIKENESS))
        return float(np.median(found))

    def _ranked(self, articles: Ints) -> Iterator[Ranking]:
        step = max(1, _CELLS_AT_ONCE // len(self._stories))
        for start in range(0, len(articles), step):
            batch = articles[start : start + step]
            for article, scores in zip(batch, self._scores(batch), strict=True):
                order = np.argsort(-scores, kind="stable")
                order = order[order != article]
                yield Ranking(order, scores[order])

    def pair_scores(self, left: Ints, right: Ints) -> Floats:
        """A rougher score, for many pairs at once. An article with itself scores highest."""
        likeness = sum(share * pair_similarities(view, left, right) for share, view, _ in self._views)
        gaps = np.nan_to_num(abs(self._days[left] - self._days[right]), nan=_UNDATED_GAP)
        scores = likeness * _timeliness(gaps) * self._gap_odds[np.searchsorted(_GAP_EDGES, gaps)]
        return np.where(left == right, np.inf, scores)

    def _scores(self, articles: Ints) -> Floats:
        gaps = self._gaps(articles)
        timely = _timeliness(gaps)
        direct = self._likeness(_mixtures(articles[:, None], np.ones((len(articles), 1)), len(self._stories)))
        # One headline says little, so its nearest neighbours speak for it too.
        count = min(_NEIGHBOURS, len(self._stories))
        nearest = np.argpartition(-direct * timely, count - 1, axis=1)[:, :count]
        weights = np.take_along_axis(direct * timely, nearest, axis=1) + 1e-6
        likeness = (direct + 2 * self._likeness(_mixtures(nearest, weights, len(self._stories)))) / 3 + _LEAST_LIKENESS
        # Likewise, the rest of a candidate's story speaks for it.
        of_story = ((self._members @ likeness.T).T / self._sizes)[:, self._stories]
        # A missed mate is more often on its own than in a large story about something else.
        is_mate = self._stories[articles, None] == self._stories
        astray = np.where(is_mate, 1, self._sizes[self._stories] ** -0.15)
        usual_gap = self._gap_odds[np.searchsorted(_GAP_EDGES, gaps)] ** 0.35
        return np.asarray(np.cbrt(likeness * of_story**2) * astray * timely * usual_gap, np.float32)

    def _likeness(self, mixtures: Sparse) -> Floats:
        total = np.zeros(mixtures.shape, np.float32)
        for share, view, transposed in self._views:
            cosines = mixtures @ view @ transposed
            total += share * (cosines.toarray() if sparse.issparse(cosines) else cosines)
        return total.clip(0)

    def _gaps(self, articles: Ints) -> Floats:
        return np.asarray(np.nan_to_num(abs(self._days[articles, None] - self._days), nan=_UNDATED_GAP))

    def _odds_by_gap(self, sample: Ints) -> Floats:
        """How far each gap in time speaks against a shared story, going by the run. Stories last a day, or months."""
        mates, anyone = np.zeros(len(_GAP_EDGES) + 1), np.zeros(len(_GAP_EDGES) + 1)
        for article in sample:
            bands = np.searchsorted(_GAP_EDGES, np.delete(self._gaps(article[None])[0], article))
            is_mate = np.delete(self._stories == self._stories[article], article)
            if is_mate.any():
                mates += np.bincount(bands[is_mate], minlength=len(mates)) / is_mate.sum()
                anyone += np.bincount(bands, minlength=len(mates)) / len(bands)
        odds = np.where(anyone > 0, (mates + 0.3) / (anyone + 0.3), 0) if anyone.any() else np.ones(len(mates))
        falling = np.maximum.accumulate(odds[::-1])[::-1]
        return np.asarray((falling / falling[0]).clip(0.02))


def _timeliness(gaps: Floats) -> Floats:
    return 0.3 + 0.7 / (1 + gaps / 3)


def _mixtures(columns: Ints, weights: Floats, size: int) -> Sparse:
    """A row for each weighted mean of articles."""
    shares = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    return sparse.csr_array((shares.ravel(), columns.ravel(), starts), shape=(len(columns), size))


def _transposed(view: Sparse | Floats) -> Sparse | Floats:
    return sparse.csr_array(view.T) if sparse.issparse(view) else view.T
