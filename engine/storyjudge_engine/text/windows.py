"""Decides which articles are near enough in time to be compared."""

from collections.abc import Iterator, Sequence

import numpy as np

from storyjudge_engine.learning.arrays import Bools, Floats, Ints
from storyjudge_engine.records import Article
from storyjudge_engine.text.dates import DAY

_SLAB = 2048  # Articles that share one window.
_REACH_DAYS = 2.0
_REACH_ARTICLES = 3000  # A thin stream is searched further in time, for the same cost.
_NEAR_ARTICLES = 1000


def in_time_order(articles: Sequence[Article]) -> list[Article]:
    """Earliest first and undated last. Ties go by id, so that the order of import changes no result."""
    return sorted(articles, key=lambda article: (article.time is None, article.time or 0, article.id))


def publication_days(articles: Sequence[Article]) -> Floats:
    """Days since 1970, or NaN for an article without a date."""
    return np.array([article.time for article in articles], np.float64) / DAY


def nearness(gaps: Floats) -> Floats:
    """A rough discount for days apart, for ranking neighbours."""
    return np.asarray(0.4 + 0.6 * np.exp(-np.nan_to_num(np.abs(gaps)) / 4), np.float32)


def near_in_time(days: Floats, chosen: Bools) -> Bools:
    """The articles within two days or a thousand articles of a chosen one. What has no date is near everything."""
    undated = np.isnan(days)
    if undated[chosen].any() or not chosen.any():
        return np.full(len(days), chosen.any())
    ranks = np.searchsorted(np.sort(days), days).astype(float)
    return undated | _within(days, chosen, _REACH_DAYS) | _within(ranks, chosen, _NEAR_ARTICLES)


def _within(values: Floats, chosen: Bools, reach: float) -> Bools:
    marks = np.sort(values[chosen])
    return np.searchsorted(marks, values - reach) < np.searchsorted(marks, values + reach, side="right")


class Windows:
    """Cuts time into slabs of equally many articles, each with the stretch of time in which to seek neighbours."""

    def __init__(self, days: Floats) -> None:
        dated = np.sort(days[~np.isnan(days)])
        starts = np.arange(0, len(dated), _SLAB)
        ends = np.minimum(starts + _SLAB, len(dated)) - 1
        self._starts = dated[starts]
        self._from = np.minimum(dated[starts] - _REACH_DAYS, dated[np.maximum(starts - _REACH_ARTICLES, 0)])
        self._until = np.maximum(dated[ends] + _REACH_DAYS, dated[np.minimum(ends + _REACH_ARTICLES, len(dated) - 1)])
        reach = np.column_stack([np.searchsorted(dated, self._from), np.searchsorted(dated, self._until, side="right")])
        _, firsts, which = np.unique(reach, axis=0, return_index=True, return_inverse=True)
        self._first_alike, within = firsts[which.ravel()], reach[:, 1] - reach[:, 0]
        self.largest_share = 1 - (len(dated) - within.max(initial=0)) / max(len(days), 1)  # Of all the articles.

    def around(self, rows: Ints, first: Floats, last: Floats) -> Iterator[tuple[Ints, Ints]]:
        """Split `rows` by window, each with its possible neighbours. Row `i` lasts from `first[i]` to `last[i]`.

        What has no date may be anyone's neighbour.
        """
        undated = np.isnan(first[rows])
        if undated.any():
            yield rows[undated], np.arange(len(first))
        rows = rows[~undated]
        slabs = np.searchsorted(self._starts, (first[rows] + last[rows]) / 2, side="right") - 1
        # On a busy day, one slab's window holds the same articles as the next one's.
        slabs = self._first_alike[slabs]
        for slab in np.unique(slabs):
            yield rows[slabs == slab], np.flatnonzero(~((last < self._from[slab]) | (first > self._until[slab])))
