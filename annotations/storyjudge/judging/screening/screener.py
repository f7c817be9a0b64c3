"""Chooses the next article to screen."""

from collections.abc import Iterable, Sequence

import numpy as np

from storyjudge.judging.screening.ranking import Ranker
from storyjudge.judging.screening.stopping import RECALL_PERCENT, SIGNIFICANCE, recall_p_value
from storyjudge.model.wording import counted
from storyjudge_engine.learning.arrays import Bools, Floats, Ints
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article

_MOST_EXAMPLES = 200  # Of each answer. This bounds the time that an answer takes.
_PRESUMED_UNWANTED = 50  # Unread articles that stand for the rest, as in AutoTAR (Cormack and Grossman 2015).


class Screener:
    """Offers the likeliest unread article. Articles go by their index.

    All that it says follows from the articles, the seed and the answers in order, so a restart changes nothing.
    """

    def __init__(self, articles: Sequence[Article], seed: int = 0, progress: Progress = silent) -> None:
        self._ranker = Ranker(articles, progress)
        self._size, self._seed = len(articles), abs(seed)
        self.restore([])

    def restore(self, answers: Iterable[tuple[int, bool]]) -> None:
        """Take these indexes and answers, oldest first, and forget all others."""
        self._read: Ints = np.zeros(0, int)
        self._wanted: Bools = np.zeros(0, bool)
        if latest := dict(answers):
            self._read, self._wanted = np.array(list(latest)), np.array(list(latest.values()), bool)
        self._scores: Floats | None = None

    def tell(self, index: int, wanted: bool) -> None:
        """Take an answer. A second one about an article takes the place of the first."""
        if index in self._read:
            self._wanted[self._read == index] = wanted
        else:
            self._read, self._wanted = np.append(self._read, index), np.append(self._wanted, wanted)
        self._scores = None

    def next(self, excluding: Iterable[int] = ()) -> int | None:
        """The article to read now, or None if all are answered or excluded. Asking changes nothing."""
        if self._scores is None:
            self._scores = self._score()
        scores = self._scores.copy()
        scores[self._read] = scores[list(excluding)] = -np.inf
        return int(scores.argmax()) if np.isfinite(scores).any() else None

    def can_stop(self) -> bool:
        """Whether a test at the 5% level says that 95% of the wanted articles have been found."""
        return recall_p_value(self._wanted, self._size) < SIGNIFICANCE

    def advice(self) -> str:
        found = f"{counted(int(self._wanted.sum()), 'wanted article')} in {len(self._read):,} read"
        if len(self._read) == self._size:
            return f"{found}, and none is left to read."
        p_value = recall_p_value(self._wanted, self._size)
        if p_value < SIGNIFICANCE:
            return f"{found}: you can stop, as that is very likely {RECALL_PERCENT}% of them or more."
        return f"{found}: keep going, as more than {100 - RECALL_PERCENT}% of them may be unread (p = {p_value:.2f})."

    def _score(self) -> Floats:
        if not self._wanted.any() or len(self._read) == self._size:
            return np.random.default_rng(self._seed).random(self._size)
        generator = np.random.default_rng([self._seed, len(self._read)])

        def drawn(indexes: Ints, most: int) -> Ints:
            return generator.choice(indexes, min(most, len(indexes)), replace=False)

        unread = np.ones(self._size, bool)
        unread[self._read] = False
        wanted = drawn(self._read[self._wanted], _MOST_EXAMPLES)
        unwanted = drawn(self._read[~self._wanted], _MOST_EXAMPLES)
        # Never presume much of what is left, which in a small task may well be wanted.
        presumed = drawn(np.flatnonzero(unread), min(_PRESUMED_UNWANTED, 1 + int(unread.sum()) // 10))
        examples = np.concatenate([wanted, unwanted, presumed])
        return self._ranker.scores(examples, np.arange(len(examples)) < len(wanted))
