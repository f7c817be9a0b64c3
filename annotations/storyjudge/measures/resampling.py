"""Intervals and tests for any measure that is a function of sums over independent units."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from storyjudge.model.results import Figure
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
# Totals, one row for each resample, to each measure's values. A measure is NaN where it is undefined.
Formulas = Callable[[Floats], Mapping[Any, Floats]]

_CELLS_AT_ONCE = 2_000_000
_DRAWS_AT_ONCE = 30_000  # So few stay in the processor's cache.
_CELLS_IN_CACHE, _FEWEST_AT_ONCE = 300_000, 20
_JACKKNIFE_GROUPS = 200
_LEAST_DEFINED = 0.9  # The share of the resamples in which a measure must be defined.
_NORMAL = NormalDist()


@dataclass(frozen=True)
class Resampler:
    resamples: int = 1000
    seed: int = 0
    progress: Progress = silent

    def __post_init__(self) -> None:
        if not 0 <= self.resamples <= 100_000 or self.seed < 0:
            raise StoryjudgeError("The resamples must be between 0 and 100,000, and the seed 0 or more.")

    @property
    def method(self) -> str:
        return f"95% intervals from {self.resamples:,} bootstrap resamples (BCa, seed {self.seed})"

    def estimate(self, sums: Any, formulas: Formulas, times: Integers | None = None) -> "Estimates":
        """`sums` has a row for each unit, dense or sparse. `times` says how many units each row stands for."""
        times = np.ones(sums.shape[0], dtype=np.int64) if times is None else times
        units = int(times.sum())
        point = _apply(formulas, sums, iter([times[None, :]]))
        if units < 2 or not self.resamples:
            return Estimates(point, {}, {}, units)
        random = np.random.default_rng(self.seed)
        owner = np.repeat(np.arange(len(times)), times)

        def draw(count: int) -> Any:
            if units > 8 * len(times):
                return random.multinomial(units, times / units, size=count)
            drawn = np.empty((count, len(times)))
            for rows in np.array_split(drawn, min(count, 1 + count * units // _DRAWS_AT_ONCE)):
                picks = random.integers(units, size=(len(rows), units))
                rows[:] = _count_in_rows(picks if len(times) == units and times.all() else owner[picks], len(times))
            return drawn

        resampled = _apply(formulas, sums, map(draw, self._batches(self.resamples, sums)))
        groups = iter(np.array_split(random.permutation(owner), min(units, _JACKKNIFE_GROUPS)))
        leaving_out = (
            np.stack([times - np.bincount(next(groups), minlength=len(times)) for _ in range(count)])
            for count in self._batches(min(units, _JACKKNIFE_GROUPS), sums)
        )
        return Estimates(point, resampled, _apply(formulas, sums, leaving_out), units)

    def paired_p(self, first: Floats, second: Floats, measure: Callable[[Floats], Floats]) -> float | None:
        """Two-sided randomisation test: how often swapping two systems on random units gives as large a gap."""
        change = (second - first)[(first != second).any(axis=1)]
        totals = first.sum(axis=0, keepdims=True), second.sum(axis=0, keepdims=True)
        random, rounds, extreme = np.random.default_rng(self.seed), 10 * max(self.resamples, 100), 0
        with np.errstate(all="ignore"):
            gap = abs(measure(totals[0]) - measure(totals[1]))[0]
            if np.isnan(gap):
                return None
            for count in self._batches(rounds, change):
                moved = random.integers(2, size=(count, len(change)), dtype=np.int8) @ change
                extreme += int((~(abs(measure(totals[0] + moved) - measure(totals[1] - moved)) < gap - 1e-12)).sum())
        return (extreme + 1) / (rounds + 1)

    def _batches(self, total: int, sums: Any) -> Iterator[int]:
        size = max(1, _CELLS_AT_ONCE // max(1, *sums.shape))
        for done in range(0, total, size):
            self.progress("Resampling", done, total)
            yield min(size, total - done)


def _count_in_rows(values: Integers, size: int) -> Integers:
    """How often each row has each number below `size`."""
    if len(values) > 1:
        values = values + size * np.arange(len(values))[:, None]
    return np.bincount(values.ravel(), minlength=size * len(values)).reshape(-1, size)


def _totals(weights: Any, sums: Any) -> Floats:
    """Sparse sums are multiplied by a few resamples at a time, which stay in the processor's cache."""
    weights = weights.astype(np.float64, copy=False)
    if isinstance(sums, np.ndarray):
        return np.asarray(weights @ sums)
    step = max(_FEWEST_AT_ONCE, _CELLS_IN_CACHE // max(1, *sums.shape))
    return np.vstack([weights[start : start + step] @ sums for start in range(0, len(weights), step)])


def _apply(formulas: Formulas, sums: Any, weights: Iterator[Any]) -> dict[Any, Floats]:
    with np.errstate(all="ignore"):
        parts = [formulas(_totals(batch, sums)) for batch in weights]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


@dataclass(frozen=True)
class Estimates:
    point: Mapping[Any, Floats]
    resampled: Mapping[Any, Floats]
    jackknifed: Mapping[Any, Floats]
    units: int

    def figure(self, name: Any, reason: str, n: int | None = None, *, share: bool = True) -> Figure:
        """`reason` is given if the measure turns out to be undefined. A `share` is at best 1."""
        value, n = float(self.point[name][0]), self.units if n is None else n
        if not np.isfinite(value):
            return Figure(None, n=n, reason=reason)
        draws = self.resampled.get(name, np.empty(0))
        draws = draws[np.isfinite(draws)]
        if min(n, self.units) < 2:
            return Figure(value, n=n, reason="one item gives no interval")
        if not len(draws):
            return Figure(value, n=n, reason="no resamples were drawn")
        if share and np.ptp(draws) < 1e-9 and min(abs(value), abs(value - 1)) < 1e-9:
            # Resampling a faultless sample finds no faults, but this share of units could have gone unseen.
            unseen = 1 - 0.025 ** (1 / min(n, self.units))
            return Figure(1.0, 1 - unseen, 1.0, n) if value > 0.5 else Figure(0.0, 0.0, unseen, n)
        if len(draws) < _LEAST_DEFINED * len(self.resampled[name]):
            # It hangs on an item or two. The resamples that happen to have them would give far too narrow an interval.
            return Figure(value, n=n, reason="it rests on too few items for an interval")
        low, high = np.quantile(draws, self._levels(name, value, draws, min(n, self.units)))
        return Figure(value, min(float(low), value), max(float(high), value), n)

    def _levels(self, name: Any, value: float, draws: Floats, n: int) -> list[float]:
        """Efron's bias-corrected and accelerated levels, widened as Student's t is, since small samples run narrow."""
        below = ((draws < value - 1e-12).sum() + (draws <= value + 1e-12).sum() + 1) / (2 * len(draws) + 2)
        bias = _NORMAL.inv_cdf(float(below))
        left_out = self.jackknifed[name][np.isfinite(self.jackknifed[name])]
        influence = left_out.mean() - left_out if len(left_out) else left_out
        spread = float((influence**2).sum())
        acceleration = float((influence**3).sum()) / (6 * spread**1.5) if spread > 1e-20 else 0.0
        z = _NORMAL.inv_cdf(0.975)
        z = (z + (z**3 + z) / (4 * (n - 1))) * (n / (n - 1)) ** 0.5
        return [_NORMAL.cdf(bias + (bias + side) / max(0.05, 1 - acceleration * (bias + side))) for side in (-z, z)]


def f_score(precision: Floats, recall: Floats, beta: float = 1.0) -> Floats:
    """Undefined only if both parts are: a system that claims nothing where there is something scores 0."""
    score = (1 + beta**2) * precision * recall / (beta**2 * precision + recall)
    return np.where((precision == 0) | (recall == 0), 0.0, score)


def holm(p_values: list[float | None]) -> list[float | None]:
    """P-values corrected for having made several comparisons."""
    tested = sorted((p, at) for at, p in enumerate(p_values) if p is not None)
    adjusted, floor = list(p_values), 0.0
    for rank, (p, at) in enumerate(tested):
        adjusted[at] = floor = max(floor, min(1.0, p * (len(tested) - rank)))
    return adjusted
