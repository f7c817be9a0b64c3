"""Cuts a story into steps of time, and says which steps to compare at each gap between two."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from storyjudge_engine.records import Article

Step = list[Article]

SUPPORT = 2  # The articles that make an event. One alone is an interruption.
_MOST_STEPS = 100  # Bounds the cost, which grows with the cube of the steps.
_WIDE = 5
_WIDE_SHARE = 0.1


class Sides(NamedTuple):
    before: slice
    after: slice


class Gap(NamedTuple):
    """A place where a story may turn."""

    step: int  # The first after the gap.
    near: Sides
    wide: Sides


def steps_of(story: Sequence[Article]) -> list[Step]:
    """The story is in order of time. Articles of one moment share a step, since their order means nothing."""
    steps: list[Step] = []
    for _, moment in groupby(story, key=lambda article: article.time):
        if not steps or len(steps[-1]) >= len(story) / _MOST_STEPS:
            steps.append([])
        steps[-1] += moment
    return steps


def separation(steps: Sequence[Step]) -> int:
    """The fewest articles between two marks. Any nearer, and both would be seeing the same turn."""
    return max(SUPPORT, int(sum(map(len, steps)) * _WIDE_SHARE))


def gaps_of(steps: Sequence[Step]) -> list[Gap]:
    """The gaps with enough articles on both sides."""
    starts = np.cumsum([0, *map(len, steps)])
    wide = max(_WIDE, separation(steps))

    def sides(step: int, articles: int) -> Sides:
        first = max(int(np.searchsorted(starts, starts[step] - articles, side="right")) - 1, 0)
        return Sides(slice(first, step), slice(step, int(np.searchsorted(starts, starts[step] + articles))))

    possible = (step for step in range(len(steps)) if SUPPORT <= starts[step] <= starts[-1] - SUPPORT)
    return [Gap(step, sides(step, SUPPORT), sides(step, wide)) for step in possible]
