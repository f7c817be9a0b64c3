"""Agreement between judges who make lists or groups, where one judge is scored against another."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from storyjudge.kinds.ways.entries import ByItem
from storyjudge.kinds.ways.regions import Grouping, regions
from storyjudge.kinds.ways.variables import Matches
from storyjudge.measures.coefficients import NO_OVERLAP
from storyjudge.measures.partitions import Contingency, partition_formulas
from storyjudge.measures.resampling import Floats, Resampler
from storyjudge.model.results import Figure

GROUPING_NAMES = {
    "pair_kappa": "Pair kappa",
    "modified_kappa": "Modified kappa",
    "bcubed_f1": "B-cubed F1",
    "adjusted_rand": "Adjusted Rand",
}
SPAN_NAMES = {"exact_f1": "Exact F1", "overlap_f1": "Overlap F1"}

_REGIONS = "sets of linked articles"
MOST_JUDGES = 10  # In a table of pairs.


def _overlaps(ours: set[Any], theirs: set[Any]) -> int:
    """Spans that overlap, each used once."""
    free, matched = sorted(theirs, key=lambda span: span[2]), 0
    for part, start, end in sorted(ours, key=lambda span: span[2]):
        if match := next((span for span in free if span[0] == part and span[1] < end and start < span[2]), None):
            free.remove(match)
            matched += 1
    return matched


def pooled_f1(lists: Iterable[Sequence[set[Any]]], resampler: Resampler, *, spans: bool = False) -> dict[str, Figure]:
    """F1 between two judges' entries (Hripcsak and Rothschild 2005), from each item's lists, over all their pairs."""
    sums = []
    for given in lists:
        if pairs := list(combinations(given, 2)):
            overlap = sum(_overlaps(*pair) for pair in pairs) if spans else 0
            sums.append((sum(len(a & b) for a, b in pairs), overlap, sum(len(a) + len(b) for a, b in pairs) / 2))
    if not sums:
        return dict.fromkeys(SPAN_NAMES, Figure(None, reason=NO_OVERLAP))

    def formulas(totals: Floats) -> dict[str, Floats]:
        same, overlapping, made = totals.T
        return {"exact_f1": same / made, "overlap_f1": overlapping / made}

    found = resampler.estimate(np.array(sums), formulas)
    return {name: found.figure(name, "nobody listed anything") for name in SPAN_NAMES}


def marking_agreement(by_item: ByItem, resampler: Resampler) -> Matches:
    marks = [
        {judge: {span.key for span in row.answer.spans or ()} for judge, row in rows.items()}
        for rows in by_item.values()
    ]

    def between(judges: Container[str]) -> dict[str, Figure]:
        return pooled_f1(
            ([own for judge, own in item.items() if judge in judges] for item in marks), resampler, spans=True
        )

    load = Counter(judge for item in marks for judge in item)
    busiest = sorted(judge for judge, _ in load.most_common(MOST_JUDGES))
    return Matches(
        SPAN_NAMES, between(load), {pair: between(pair) for pair in combinations(busiest, 2)}, "marks", "items"
    )


def _between_groupings(totals: Floats) -> dict[str, Floats]:
    found = partition_formulas(totals)
    return {
        "pair_kappa": found["pairwise.f1"],
        "modified_kappa": np.where(
            np.isnan(found["pairwise.precision"] + found["pairwise.recall"]),
            np.nan,
            np.maximum(found["pairwise.precision"], found["pairwise.recall"]),
        ),
        "bcubed_f1": found["bcubed.f1"],
        "adjusted_rand": found["adjusted_rand"],
    }


def grouping_agreement(groupings: Mapping[str, Grouping], resampler: Resampler) -> Matches:
    """Each pair of judges on the articles that both dealt with, and the mean over the pairs."""
    # No judge's group crosses a region, so regions are independent units that every pair has in common.
    region_of = {article: at for at, region in enumerate(regions(groupings.values())) for article in region}
    blocks, sizes = [], {}
    for one, other in combinations(groupings, 2):
        if both := [article for article in groupings[one] if article in groupings[other]]:
            table = Contingency([groupings[one][a] for a in both], [groupings[other][a] for a in both])
            home = np.zeros(len(table.gold_sizes), dtype=int)
            home[table.gold] = [region_of[article] for article in both]
            sums = table.sums(ceaf=False)
            blocks.append(np.zeros((max(region_of.values()) + 1, sums.shape[1])))
            np.add.at(blocks[-1], home, sums)
            sizes[one, other] = len(both)
    if not blocks:
        undefined = Figure(None, reason="the judges have dealt with no articles in common")
        return Matches(GROUPING_NAMES, dict.fromkeys(GROUPING_NAMES, undefined), {}, "links", _REGIONS)

    def formulas(totals: Floats) -> dict[Any, Floats]:
        each = dict(zip(sizes, map(_between_groupings, np.hsplit(totals, len(sizes))), strict=True))
        values: dict[Any, Floats] = {(pair, name): found[name] for pair, found in each.items() for name in found}
        for name in GROUPING_NAMES:
            stacked = np.array([found[name] for found in each.values()])
            values[name] = np.nansum(stacked, axis=0) / np.isfinite(stacked).sum(axis=0)
        return values

    found = resampler.estimate(np.hstack(blocks), formulas)
    reason = "a judge has linked no articles, or all of them"
    seen = Counter(article for grouping in groupings.values() for article in grouping)
    overall = {name: found.figure(name, reason, sum(times > 1 for times in seen.values())) for name in GROUPING_NAMES}
    pairs = {
        pair: {name: found.figure((pair, name), reason, n) for name in GROUPING_NAMES} for pair, n in sizes.items()
    }
    note = (
        "Pair kappa is twice the links that both judges made, over the sum of their links. Modified kappa is over "
        "the smaller number, so it forgives a judge who only splits more finely. Overall is the mean of the pairs."
    )
    return Matches(GROUPING_NAMES, overall, pairs, "links", _REGIONS, note)
