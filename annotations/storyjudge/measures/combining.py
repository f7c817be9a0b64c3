"""Several tallies side by side."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from storyjudge.measures.resampling import Floats
from storyjudge.measures.tally import Tally


def on_common_units(tallies: Sequence[Tally]) -> tuple[list[Hashable], list[Floats]]:
    """Each run's sums with the same rows. A unit that a run does not touch is a row of zeros."""
    row_of = {unit: row for row, unit in enumerate(dict.fromkeys(unit for tally in tallies for unit in tally.units))}
    sums = [np.zeros((len(row_of), tally.sums.shape[1])) for tally in tallies]
    for padded, tally in zip(sums, tallies, strict=True):
        padded[[row_of[unit] for unit in tally.units]] = tally.sums
    return list(row_of), sums


def mean_tally(tallies: Sequence[Tally], settled: Tally) -> Tally:
    """A run's mean score against each side of a gold's open disputes. Its errors are those against what is settled."""
    units, sums = on_common_units(tallies)
    ends = np.cumsum([part.shape[1] for part in sums])[:-1]

    def formulas(totals: Floats) -> dict[Any, Floats]:
        each = [tally.formulas(part) for tally, part in zip(tallies, np.hsplit(totals, ends), strict=True)]
        return {
            name: np.mean([one[name] for one in each], axis=0) for name in each[0] if all(name in one for one in each)
        }

    keys = set.intersection(*({measure.key for measure in tally.measures} for tally in tallies))
    first = tallies[0]
    measures = [measure for measure in first.measures if measure.key in keys]
    headline = first.headline if first.headline.partition(".")[0] in keys else tallies[-1].headline
    return replace(
        first,
        units=units,
        sums=np.hstack(sums),
        formulas=formulas,
        measures=measures,
        headline=headline,
        mistakes=settled.mistakes,
        charts=settled.charts,
    )
