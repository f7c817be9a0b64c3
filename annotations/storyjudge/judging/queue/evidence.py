"""What speaks for or against two articles telling the same story, before any answer."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from storyjudge.judging.queue.views import Views
from storyjudge_engine.learning.arrays import Floats, Ints, rank_within, tally
from storyjudge_engine.learning.neighbours import pair_similarities
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article
from storyjudge_engine.text.windows import publication_days

Columns: TypeAlias = dict[str, Floats]

# A rough overall likeness. It only decides who an article's rivals are; the weights that matter are fitted.
_BLEND = {"words": 0.35, "meaning": 0.25, "leads": 0.15, "names": 0.15, "titles": 0.1}
_BEST = 10
_BACKGROUND = slice(4, _BEST)


class Evidence(NamedTuple):
    """Named columns, with a value for each pair."""

    content: Columns
    timing: Columns  # All zero for a pair that lacks a date.


def pair_evidence(articles: Sequence[Article], views: Views, left: Ints, right: Ints, progress: Progress) -> Evidence:
    ends = np.stack([left, right])
    content = _circumstances(articles, ends)
    cosines = {name: pair_similarities(view, left, right, progress).clip(0) for name, view in views.items()}
    for done, (name, cosine) in enumerate(cosines.items()):
        progress("Weighing the evidence", done, len(cosines))
        content[name] = np.sqrt(cosine)
        content[f"{name}_above_background"] = _RankAmongRivals(len(articles), ends, content[name]).above_background()
    blend = np.sum([share * cosines[name] for name, share in _BLEND.items()], axis=0)
    rivalry = _RankAmongRivals(len(articles), ends, np.sqrt(blend)).rivalry()

    days = publication_days(articles)
    gap = abs(days[left] - days[right])
    dated = np.isfinite(gap)
    gap = np.nan_to_num(gap, nan=3)  # As a rival, an undated pair counts as neither near nor far.
    timely = _RankAmongRivals(len(articles), ends, np.sqrt(blend * (0.3 + 0.7 / (1 + gap / 3)))).rivalry()
    timing = {
        "dated": np.ones(len(gap)),
        "log_days": np.log1p(gap),
        **{f"days_up_to_{limit}": np.minimum(gap / limit, 1) for limit in (1, 3, 10)},
        **{f"timely_{name}": timely[name] - rivalry[name] for name in rivalry},
    }
    return Evidence(content | rivalry, {name: column * dated for name, column in timing.items()})


def _circumstances(articles: Sequence[Article], ends: Ints) -> Columns:
    names, sources = np.unique([article.source or "" for article in articles], return_inverse=True)
    # Sharing a source says nothing where all articles do.
    rarity = (1 - np.bincount(sources) / max(len(articles), 1)) * (names != "")
    one, other = sources[ends]
    return {"same_source": (one == other) * rarity[one]}


class _RankAmongRivals:
    """How each pair's score compares with those of the other pairs of its two articles."""

    def __init__(self, size: int, ends: Ints, scores: Floats) -> None:
        self._ends, self._scores = ends, scores
        articles, both = ends.ravel(), np.tile(scores, 2)
        order, sorted_ranks = rank_within(articles, both)
        ranks = np.empty(len(order), int)
        ranks[order] = sorted_ranks
        self._ranks = ranks.reshape(ends.shape)
        self._best = np.zeros((size, _BEST))
        top = ranks < _BEST
        self._best[articles[top], ranks[top]] = both[top]

    def above_background(self) -> Floats:
        """A likeness means less between two articles that resemble many."""
        backgrounds = self._best[:, _BACKGROUND].mean(axis=1)
        return np.asarray(self._scores - backgrounds[self._ends].mean(axis=0))

    def rivalry(self) -> Columns:
        rivals = self._best[self._ends, (self._ranks == 0).astype(int)]
        return {
            "above_background": self.above_background(),
            "better_rank": np.log1p(self._ranks.min(axis=0)),
            "worse_rank": np.log1p(self._ranks.max(axis=0)),
            "above_weaker_rival": self._scores - rivals.min(axis=0),
            "above_stronger_rival": self._scores - rivals.max(axis=0),
            "shared_neighbours": self._shared_neighbours(),
        }

    def _shared_neighbours(self) -> Floats:
        size = len(self._best)
        near = self._ranks < _BEST
        closeness = tally(self._ends[near], self._ends[::-1][near], (size, size), np.exp(-self._ranks[near] / 4))
        return pair_similarities(closeness + sparse.identity(size, format="csr"), *self._ends)
