"""Puts each part of a source's score on a scale from 0 to 10."""

from collections.abc import Mapping, Sequence
from math import log, log1p
from statistics import fmean

from storyjudge_engine.detectors.sources.figures import Figures
from storyjudge_engine.detectors.sources.sections import Item
from storyjudge_engine.text.dates import DAY

_WEEK = 7 * DAY
_PARTS = {"Traffic": ("visits", "rank", "pagerank"), "Social media": ("followers", "likes")}
_LAST_RANK = 1e7  # Public rankings of sites end about here.


def weekly_articles(by_source: Mapping[str, Sequence[Item]], weeks: int) -> dict[str, float]:
    """Each source's articles a week over a category's last weeks. Sources with no dated article are left out."""
    dated = {
        source: [(item.time, item.weight) for item in items if item.time is not None]
        for source, items in by_source.items()
    }
    if not (ordered := sorted(time for own in dated.values() for time, _ in own)):
        return {}
    end = ordered[-1 - len(ordered) // 100]  # A few dates far in the future must not empty the window.
    start = end - weeks * _WEEK
    span = max(1.0, (end - max(start, ordered[0])) / _WEEK)
    return {source: sum(weight for time, weight in own if time > start) / span for source, own in dated.items() if own}


def out_of_ten(counts: Mapping[str, float], linear: bool) -> dict[str, float]:
    """The largest gets 10. On a linear scale one giant leaves all the others near 0."""
    sizes = counts if linear else {source: log1p(count) for source, count in counts.items()}
    most = max(sizes.values(), default=0) or 1
    return {source: 10 * size / most for source, size in sizes.items()}


def standings(figures: Figures, linear: bool) -> dict[str, dict[str, float]]:
    """For each source in the table, its traffic and social parts: the mean of those figures that it has."""
    scaled = {column: _scaled(column, values, linear) for column, values in figures.items()}
    found: dict[str, dict[str, float]] = {source: {} for values in figures.values() for source in values}
    for source, parts in found.items():
        for part, columns in _PARTS.items():
            if present := [scaled[column][source] for column in columns if source in scaled.get(column, ())]:
                parts[part] = fmean(present)
    return found


def _scaled(column: str, values: Mapping[str, float], linear: bool) -> Mapping[str, float]:
    if column == "pagerank":
        return values
    if column != "rank":
        return out_of_ten(values, linear)
    best, worst = min(values.values()), max(values.values())
    if linear:
        return {source: 10 - 10 * (rank - best) / (worst - best or 1) for source, rank in values.items()}
    return {source: 10 - 10 * log(rank) / log(max(worst, _LAST_RANK)) for source, rank in values.items()}
