"""How a story's coverage rose and fell. Light enough to import anywhere."""

import math
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from storyjudge_engine.text.dates import DAY, within_calendar

_MINUTE, _HOUR = 60, 3600
# Seconds in a step and steps in a window. The first is that of Piskorski et al.; longer stories get coarser ones.
_SCALES = ((10 * _MINUTE, 24), (_HOUR, 12), (DAY, 3), (7 * DAY, 4))
_MOST_STEPS = 500
_LEAST_BREAKING = 3  # Articles in a window.


class StoryCoverage(NamedTuple):
    """The lists have an entry for each step of time. All are empty if no article has a date."""

    step: float  # Seconds.
    window: float  # Seconds.
    starts: list[float]  # Seconds since 1970.
    new: list[int]
    windowed: list[int]  # Articles in the window that ends with this step.
    cumulative: list[int]
    breaking: list[int]  # The positions of the steps at which a surge began.


def story_coverage(times: Iterable[float | None]) -> StoryCoverage:
    """The series for one story's `Article.time` values. Articles without a date are left out."""
    dated = [within_calendar(time) for time in times if time is not None]
    if not dated:
        return StoryCoverage(DAY, DAY, [], [], [], [], [])
    step, width = _scale(dated)
    first = int(min(dated) // step)
    new = [0] * (int(max(dated) // step) - first + 1)
    for time in dated:
        new[int(time // step) - first] += 1
    cumulative = list(accumulate(new))
    windowed = [total - (cumulative[at - width] if at >= width else 0) for at, total in enumerate(cumulative)]
    starts = [within_calendar(float((first + at) * step)) for at in range(len(new))]
    return StoryCoverage(step, step * width, starts, new, windowed, cumulative, _breaking(new, windowed, width))


def _scale(times: list[float]) -> tuple[int, int]:
    span = max(times) - min(times)
    # Dates without a time of day fall on midnight, where finer steps would show surges that never were.
    finest = DAY if 2 * sum(time % DAY == 0 for time in times) >= len(times) else 0
    for step, width in _SCALES:
        if step >= finest and span <= step * _MOST_STEPS:
            return step, width
    step, width = _SCALES[-1]
    return step * math.ceil(span / step / _MOST_STEPS), width


def _breaking(new: list[int], windowed: list[int], width: int) -> list[int]:
    """A surge is a window with at least twice the articles of the window before it."""
    moments = []
    surging = False
    for at, count in enumerate(windowed):
        surge = count >= max(_LEAST_BREAKING, 2 * windowed[at - width] if at >= width else 0)
        if surge and new[at] and not surging:
            moments.append(at)
        surging = surge and (surging or new[at] > 0)
    return moments
