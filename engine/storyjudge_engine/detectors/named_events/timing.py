"""When an event is in the news: its months, its bursts and its type."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyjudge_engine.detectors.named_events.mentions import UNDATED

Counts = NDArray[np.integer[Any]]
Nature = Literal["one-off", "occasion", "unknown"]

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

    def timing(self, days: Counts, as_thesis: bool = False, nature: Nature = "unknown") -> Timing:
        if not len(days := days[days != UNDATED]):
            return Timing({}, [], "normal")
        counts = np.bincount(self._months.searchsorted(_month(days)), minlength=len(self._months))
        # A month in which the collection is large would otherwise be popular for every event.
        rates = counts / np.maximum(self._monthly, 0.2 * np.median(self._monthly))
        above_usual = rates >= len(days) / self._monthly.sum()
        popular = counts > counts.mean() if as_thesis else above_usual & _telling(rates, counts)
        if not as_thesis or not popular.any():
            popular |= counts == counts.max()
        months = self._months[popular]
        runs = np.split(months, np.flatnonzero(np.diff(months) > 1) + 1)
        if as_thesis:
            recurs = _comes_round(runs, years=2)
        else:  # A cup played in rounds has no one season, but the same months come back.
            recurs = nature == "occasion" and _comes_round(runs, years=3)
            recurs |= nature != "one-off" and _is_seasonal(self._months, counts, rates)
        lasts = max(map(len, runs)) >= _DURATIVE_MONTHS
        return Timing(
            {_label(month): int(count) for month, count in zip(self._months, counts, strict=True) if count},
            [{"from": _label(run[0]), "to": _label(run[-1])} for run in runs],
            "recurrent" if recurs else "durative" if lasts else "normal",
        )

    def _window_shares(self, days: Counts, weights: Counts | None) -> NDArray[np.float64]:
        counts = np.bincount((days % _YEAR).astype(int), weights, 366)
        sums = np.cumsum(np.concatenate([[0], counts, counts[: self._window - 1]]))
        return np.asarray((sums[self._window :] - sums[: -self._window]) / counts.sum())


def _telling(rates: NDArray[Any], counts: NDArray[Any]) -> NDArray[np.bool_]:
    """The periods that are neither dwarfed by the peak nor made by a stray headline or two."""
    return np.asarray((rates >= 0.08 * rates.max()) & (counts >= np.clip(0.08 * counts.max(), 1, 3)))


def _comes_round(runs: list[Counts], years: int) -> bool:
    """Whether one month of the calendar is in so many of the popular periods."""
    return bool(np.bincount(np.concatenate([np.unique(run % 12) for run in runs])).max() >= years)


def _is_seasonal(months: Counts, counts: Counts, rates: NDArray[Any]) -> bool:
    """Whether most coverage falls in the same three months of the year, and in more than one year."""
    into = [(months - first) % 12 for first in range(12)]
    first = max(range(12), key=lambda first: (rates[into[first] < 3].sum(), rates[into[first] == 1].sum()))
    season, years = into[first] < 3, (months - first) // 12
    years -= years[0]
    seasons, headlines = np.bincount(years, rates * season), np.bincount(years, counts * season)
    # Each year is judged by itself too, so that a long aftermath does not pass for a return.
    returns = (seasons >= 0.5 * np.bincount(years, rates)) & _telling(seasons, headlines)
    return bool(seasons.sum() >= 0.55 * rates.sum() and returns.sum() >= 2)


def _month(days: Counts) -> Counts:
    return days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)


def _label(month: int) -> str:
    return f"{1970 + month // 12:04}-{month % 12 + 1:02}"
