"""When an event is in the news: its months, its bursts and its type."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyjudge_engine.named_events.mentions import UNDATED

Counts = NDArray[np.int64]

_DURATIVE_MONTHS = 4
_YEAR = 365.2425


class Timing(NamedTuple):
    months: dict[str, int]
    durations: list[dict[str, str]]
    type: str


class Calendar:
    """The collection's own volume over time, against which an event's is read."""

    def __init__(self, headlines_by_day: Mapping[int, int]) -> None:
        dated = sorted(day for day in headlines_by_day if day != UNDATED)
        self._days = np.array(dated, np.int64)
        volume = np.array([headlines_by_day[day] for day in dated], np.int64)
        self._months = np.unique(_month(self._days))
        self._monthly = np.bincount(self._months.searchsorted(_month(self._days)), volume)
        self._window = int(np.clip(len(dated) // 8, 1, 15))
        self._seasonal = self._window_shares(self._days, volume) if dated else np.zeros(366)
        self._step = 7 if len(dated) > 60 else 1
        self._periods = np.unique(self._days // self._step)
        self._periodic = np.bincount(self._periods.searchsorted(self._days // self._step), volume)

    def burstiness(self, days: Counts) -> float:
        """From 0 to 1: how much of the coverage falls in one fortnight of the year, beyond the collection's share."""
        if not len(days := days[days != UNDATED]):
            return 0.0
        excess = (self._window_shares(days, None) - self._seasonal) / np.maximum(1 - self._seasonal, 0.05)
        return max(0.0, float(excess.max())) * len(days) / (len(days) + 2)

    def profile(self, days: Counts) -> NDArray[np.float64]:
        """A unit vector of how the coverage departs from the collection's. Names of one event have similar ones."""
        periods = self._periods.searchsorted(days[days != UNDATED] // self._step)
        counts = np.bincount(periods, minlength=len(self._periods))
        excess = counts - self._periodic * len(periods) / max(1, self._periodic.sum())
        return np.asarray(excess / (np.linalg.norm(excess) or 1))

    def timing(self, days: Counts, literal: bool) -> Timing:
        if not len(days := days[days != UNDATED]):
            return Timing({}, [], "normal")
        counts = np.bincount(self._months.searchsorted(_month(days)), minlength=len(self._months))
        # A month in which the collection is large would otherwise be popular for every event.
        expected = counts.mean() if literal else self._monthly * len(days) / self._monthly.sum()
        popular = (counts > expected) if literal else (counts >= expected) & (counts >= 0.1 * counts.max())
        if not literal or not popular.any():
            popular |= counts == counts.max()
        months = self._months[popular]
        runs = np.split(months, np.flatnonzero(np.diff(months) > 1) + 1)
        if _comes_round(runs) if literal else _is_seasonal(self._months, counts):
            type_ = "recurrent"
        else:
            type_ = "durative" if max(map(len, runs)) >= _DURATIVE_MONTHS else "normal"
        return Timing(
            {_label(month): int(count) for month, count in zip(self._months, counts, strict=True) if count},
            [{"from": _label(run[0]), "to": _label(run[-1])} for run in runs],
            type_,
        )

    def _window_shares(self, days: Counts, weights: Counts | None) -> NDArray[np.float64]:
        counts = np.bincount((days % _YEAR).astype(int), weights, 366)
        sums = np.cumsum(np.concatenate([[0], counts, counts[: self._window - 1]]))
        return np.asarray((sums[self._window :] - sums[: -self._window]) / counts.sum())


def _comes_round(runs: list[Counts]) -> bool:
    """Whether a popular month is popular again in another year, after a gap."""
    return any(set(one % 12) & set(other % 12) for at, one in enumerate(runs) for other in runs[:at])


def _is_seasonal(months: Counts, counts: Counts) -> bool:
    """Whether most coverage falls in the same three months of the year, and in more than one year."""
    inside = [(months - first) % 12 < 3 for first in range(12)]
    first = max(range(12), key=lambda first: (counts[inside[first]].sum(), counts[(months - first) % 12 == 1].sum()))
    years, season = (months - first - months[0] // 12 * 12 + 12) // 12, inside[first]
    in_season = np.bincount(years, counts * season)
    # Each year is judged by itself too, so that a long aftermath does not pass for a return.
    peaks = in_season[in_season >= 0.5 * np.bincount(years, counts)]
    return bool(in_season.sum() >= 0.55 * counts.sum() and (peaks >= max(1, 0.08 * in_season.max())).sum() >= 2)


def _month(days: Counts) -> Counts:
    return days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


def _label(month: int) -> str:
    return f"{1970 + month // 12:04}-{month % 12 + 1:02}"
