"""Chooses the next question."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyjudge.judging.queue.learner import Learner
from storyjudge.judging.queue.links import Links
from storyjudge.judging.queue.pool import STRATEGIES, pool_pairs
from storyjudge.judging.queue.prior import shipped_prior
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article

_PASSED_OVER = 1.0  # The log odds that a link loses because the run did not make it.


class Offer(NamedTuple):
    """A question about two whole groups, shown by their most alike articles."""

    left: int
    right: int
    probability: float
    strategy: str


class PairQueue:
    """Asks about the likeliest open pair of groups, and learns from the answers. Articles go by their index."""

    def __init__(self, articles: Sequence[Article], progress: Progress = silent, given: Sequence[int] = ()) -> None:
        """`given` has a label for each article, if the judge starts from a run's groups. Those are nobody's answers."""
        self._given = np.array(given) if len(set(given)) < len(given) else None
        pool = pool_pairs(articles, progress)
        progress("Ranking the questions")
        self._prior = shipped_prior()
        self._links = Links(pool, self._prior.network)
        self._learner = self._relearn()

    def restore(
        self, groups: Sequence[int], apart: Sequence[tuple[int, int]], skipped: Sequence[tuple[int, int]]
    ) -> None:
        """Take on a judge's whole state, and forget all else.

        `groups` has a label for each article. The pairs of articles in `apart` and `skipped` stand for their
        groups, and count for nothing where they lie inside one.
        """
        self._links.restore(groups, apart, skipped)
        self._learner = self._relearn()

    def next(self) -> Offer | None:
        """The question to ask now, or None when the pool is spent. Asking changes nothing."""
        links = self._links
        if not links.open.any():
            return None
        best = np.where(links.open, self._learner.log_odds(links.features), -np.inf).argmax()
        chance = float(self._learner.chances(links.features[[best]])[0])
        return Offer(int(links.left[best]), int(links.right[best]), chance, STRATEGIES[links.strategies[best]])

    def tell(self, left: int, right: int, same: bool | None) -> None:
        """Take an answer about the groups of two articles. None is a skip."""
        links = self._links
        if links.groups[left] == links.groups[right]:
            return
        if same is not None:
            for link in links.between(left, right):
                self._learner.learn(links.features[link], same)
        links.record(left, right, same)

    def remaining_links(self) -> float:
        """The expected number of yes answers still to come."""
        links = self._links
        heads = np.flatnonzero(links.open)
        chances = self._learner.chances(links.features)[heads].clip(1e-9, 1 - 1e-9)
        ends, chances = links.groups[np.concatenate([links.left[heads], links.right[heads]])], np.tile(chances, 2)
        # Adding up the chances would count implied links too. A story in k pieces takes k - 1 answers, so each
        # piece owes 1 - 1/k of one, where k - 1 is the number of partners that it expects if it has any.
        partners = np.bincount(ends, chances)
        has_any = -np.expm1(np.bincount(ends, np.log1p(-chances)))
        linked = partners > 0
        return float((has_any[linked] / (1 + has_any[linked] / partners[linked])).sum())

    def neighbours(self, members: Sequence[int], limit: int) -> list[tuple[int, float]]:
        """An article of each other group that may belong with the members' groups, and the chance, best first."""
        links = self._links
        heads = links.of_groups(members)
        chances = self._learner.chances(links.features[heads])
        seen = set(links.groups[list(members)].tolist())
        found = []
        for place in np.argsort(-chances, kind="stable"):
            for article in (links.left[heads[place]], links.right[heads[place]]):
                if links.groups[article] not in seen:
                    seen.add(links.groups[article])
                    found.append((int(article), float(chances[place])))
        return found[:limit]

    def _relearn(self) -> Learner:
        order = [self._prior.weights.features.index(name) for name in self._links.names]
        weights, spreads = self._prior.weights.weights[order], self._prior.spreads[order]
        if self._given is not None:
            weights[self._links.names.index("intercept")] -= _PASSED_OVER
        return Learner(weights, spreads, *self._links.past_questions(self._given))
