"""Fits `breadth` to a person's answers about pairs of articles, by Bayesian adaptive testing.

The person is taken to agree with a merge more often the stronger it is, along a logistic curve of unknown midpoint and
slope. Each answer reweighs the possible curves, and each curve says what every cut would gain in B-cubed.
"""

import random
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import entr, expit, logit

from storyjudge_engine.detectors.stories.learned.merging import least_chance
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.detectors.stories.tree import MergeTree
from storyjudge_engine.learning.arrays import Floats

_STEP = 0.05  # Between the breadths that are weighed.
_PAIRS_A_STEP = 200  # Far more than are asked, since any number may be passed over.
_SLIPS = 0.07  # The share of answers that are taken to be wrong whatever the merge.
# The curves are over the log odds of a merge's strength. Midpoints lie around the usual cut, with this deviation.
_SPREAD = 1.8
_SLOPES = (0.7, 1.4, 2.8)
_LEAST_STAKE = 0.1  # Among breadths that cut these articles alike, it picks the one that suits other articles.


class MergePair(NamedTuple):
    """An article from each side of a merge, by their rows in the tree."""

    first: int
    second: int
    step: int  # The position of the narrowest breadth that makes the merge.


Answers = Mapping[MergePair, bool | None]  # Whether they are one story. None if the person cannot tell.


class BreadthModel:
    """Says which pair to ask about next, and which breadth the answers point to."""

    def __init__(self, tree: MergeTree, seed: int = 0) -> None:
        narrowest, broadest = STORIES.bounds("breadth")
        self.breadths = [
            round(narrowest + _STEP * step, 2) for step in range(round((broadest - narrowest) / _STEP) + 1)
        ]
        cuts = np.array([least_chance(breadth) for breadth in self.breadths])
        stakes, self._pairs = _pairs_by_step(tree, cuts, random.Random(seed))

        edges = logit(cuts)
        strengths = np.r_[edges[0], (edges[:-1] + edges[1:]) / 2]
        midpoints, slopes = np.array(list(product(np.arange(edges[-1] - 2, edges[0] + 2, 0.2), _SLOPES))).T
        self._prior = np.exp(-0.5 * ((midpoints - logit(least_chance(0))) / _SPREAD) ** 2)
        # These have a row for each curve, and a column for each step.
        right = expit(slopes[:, None] * (strengths - midpoints[:, None]))
        self._yes = _SLIPS + (1 - 2 * _SLIPS) * right
        self._gains = np.cumsum((stakes + _LEAST_STAKE) * (2 * right - 1), axis=1)

    def breadth(self, answers: Answers) -> float:
        """That with the highest expected gain."""
        return self.breadths[int(np.argmax(self._posterior(answers) @ self._gains))]

    def next_pair(self, answers: Answers) -> MergePair | None:
        """From the step at which an answer has the most mutual information with the curve. None if no pair is left."""
        posterior = self._posterior(answers)
        information = _entropy(posterior @ self._yes) - posterior @ _entropy(self._yes)
        pairs = (pair for step in np.argsort(-information).tolist() for pair in self._pairs[step])
        return next((pair for pair in pairs if pair not in answers), None)

    def _posterior(self, answers: Answers) -> Floats:
        weights = self._prior
        for pair, same in answers.items():
            if same is not None:
                weights = weights * (self._yes[:, pair.step] if same else 1 - self._yes[:, pair.step])
                weights /= weights.sum()
        return np.asarray(weights / weights.sum())


def _entropy(chances: Floats) -> Floats:
    return np.asarray(entr(chances) + entr(1 - chances))


def _pairs_by_step(tree: MergeTree, cuts: Floats, rng: random.Random) -> tuple[Floats, list[list[MergePair]]]:
    """What is at stake in each step's merges, and a sample of them that is weighted by their stakes."""
    stakes = np.zeros(len(cuts))
    drawn: list[list[tuple[float, MergePair]]] = [[] for _ in cuts]
    for strength, one, other in _merges(tree):
        step = int(np.count_nonzero(cuts > strength))
        if 0 < step < len(cuts):  # The others are made at every breadth, or at none.
            # The B-cubed precision that a wrong merge loses, and about the recall that a right one gains.
            stake = 2 * len(one) * len(other) / (len(one) + len(other))
            stakes[step] += stake
            drawn[step].append((rng.expovariate(stake), MergePair(rng.choice(one), rng.choice(other), step)))
    return stakes, [[pair for _, pair in sorted(pairs)[:_PAIRS_A_STEP]] for pairs in drawn]


def _merges(tree: MergeTree) -> Iterator[tuple[float, list[int], list[int]]]:
    """Each merge, strongest first, with the articles of its two sides. The lists are only valid until the next."""
    groups = [[row] for row in range(tree.size)]
    order = np.argsort(-tree.strengths, kind="stable")
    for first, second, strength in zip(
        *(part[order].tolist() for part in (tree.first, tree.second, tree.strengths)), strict=True
    ):
        small, large = sorted((groups[first], groups[second]), key=len)
        if small is not large:
            yield strength, small, large
            large += small
            for row in small:
                groups[row] = large
