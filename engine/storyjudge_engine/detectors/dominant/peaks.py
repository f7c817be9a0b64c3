"""Suggests timeframes from peaks in coverage. Light enough to import anywhere."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from math import sqrt
from statistics import median

_NEARBY_DAYS = 14
_MOST_DAYS = 4  # Gupta and Ranganathan's timeframes last two to four days.
_STILL_HIGH = 1 / 3  # Of the peak's excess over the usual.


def coverage_peaks(counts: Mapping[str, int], limit: int) -> list[tuple[str, str]]:
    """The first and last days of up to `limit` timeframes that do not overlap, best first.

    `counts` has the articles of each ISO day. Other keys, such as a bare month, are ignored. If no day stands out, the
    busiest is the only suggestion.
    """
    days: dict[int, int] = {}
    for day, count in counts.items():
        with suppress(ValueError, TypeError):
            if count > 0:
                days[date.fromisoformat(day).toordinal()] = count
    usual = _usual(days)
    peaks = [day for day in days if days[day] > usual[day]] or sorted(days, key=lambda day: (-days[day], day))[:1]
    # A count varies by about its root.
    peaks.sort(key=lambda day: ((usual[day] - days[day]) / sqrt(usual[day] + 1), day))
    found: list[tuple[str, str]] = []
    taken: set[int] = set()
    for peak in peaks:
        if len(found) < limit and taken.isdisjoint((peak - 1, peak, peak + 1)):
            level = usual[peak] + _STILL_HIGH * (days[peak] - usual[peak])
            first = last = peak
            while last - first + 1 < _MOST_DAYS:
                before, after = (0 if day in taken else days.get(day, 0) for day in (first - 1, last + 1))
                if max(before, after) <= level:
                    break
                first, last = (first, last + 1) if after >= before else (first - 1, last)
            taken.update(range(first, last + 1))
            found.append((date.fromordinal(first).isoformat(), date.fromordinal(last).isoformat()))
    return found


def _usual(days: Mapping[int, int]) -> dict[int, float]:
    """The median of the days around each. A day without articles may be a gap in the collection, so it is left out.

    Where few days are near, as in a collection of separate events, the median of all stands in.
    """
    order = sorted(days)
    overall = median(days.values() or [0])
    usual = {}
    for day in order:
        near = order[bisect_left(order, day - _NEARBY_DAYS) : bisect_right(order, day + _NEARBY_DAYS)]
        usual[day] = median(days[other] for other in near) if len(near) > 2 * _MOST_DAYS else overall
    return usual
