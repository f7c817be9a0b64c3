"""Agreement between judges who make lists or groups, where one judge is scored against another."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from storyjudge.kinds.ways.consensus import Opinion
from storyjudge.kinds.ways.entries import ByItem
from storyjudge.kinds.ways.variables import Matches
from storyjudge.measures.coefficients import NO_OVERLAP
from storyjudge.measures.partitions import Apart, Contingency, partition_formulas
from storyjudge.measures.resampling import Floats, Resampler
from storyjudge.model.results import Figure

GROUPING_NAMES = {
    "pair_kappa": "Pair kappa",
    "modified_kappa": "Modified kappa",
    "bcubed_f1": "B-cubed F1",
    "adjusted_rand": "Adjusted Rand",
}
SPAN_NAMES = {"exact_f1": "Exact F1", "overlap_f1": "Overlap F1"}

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


def _between_groupings(totals: Floats, complete: bool) -> dict[str, Floats]:
    """The two kappas are Ljubešić's (2010), who leaves chance out because nearly all pairs are apart."""
    found = partition_formulas(totals, complete=complete)
    precision, recall = found["pairwise.precision"], found["pairwise.recall"]
    return {
        "pair_kappa": found["pairwise.f1"],
        "modified_kappa": np.maximum(precision, recall),
        "bcubed_f1": found["bcubed.f1"],
        "adjusted_rand": found["adjusted_rand"],
    }


def _apart(opinion: Opinion, articles: Sequence[str]) -> Apart:
    if all(opinion.group_of[article] in opinion.closed for article in articles):
        return None
    return [{opinion.group_of[article] for article in some} for some in opinion.known_apart()]


def grouping_agreement(opinions: Mapping[str, Opinion], resampler: Resampler) -> Matches:
    """Each pair of judges on the pairs of articles that both know about, and the mean over the pairs of judges."""
    groupings = {judge: opinion.group_of for judge, opinion in opinions.items()}
    # An article's unit is its group by the first judge who has it. Sets that no group crosses can be most of a task.
    homes = {article: (judge, group) for judge in reversed(groupings) for article, group in groupings[judge].items()}
    rows = {home: row for row, home in enumerate(dict.fromkeys(homes.values()))}
    blocks, sizes, complete = [], {}, {}
    for one, other in combinations(groupings, 2):
        if both := [article for article in groupings[one] if article in groupings[other]]:
            apart = _apart(opinions[one], both), _apart(opinions[other], both)
            table = Contingency([groupings[one][a] for a in both], [groupings[other][a] for a in both], *apart)
            row_of_group = np.zeros(len(table.gold_sizes), dtype=int)
            row_of_group[table.gold] = [rows[homes[article]] for article in both]
            sums = table.sums(ceaf=False)
            blocks.append(np.zeros((len(rows), sums.shape[1])))
            np.add.at(blocks[-1], row_of_group, sums)
            sizes[one, other], complete[one, other] = len(both), apart == (None, None)
    if not blocks:
        undefined = Figure(None, reason="the judges have dealt with no articles in common")
        return Matches(GROUPING_NAMES, dict.fromkeys(GROUPING_NAMES, undefined), {}, "links", "groups")

    def formulas(totals: Floats) -> dict[Any, Floats]:
        parts = zip(sizes, np.hsplit(totals, len(sizes)), strict=True)
        each = {pair: _between_groupings(part, complete[pair]) for pair, part in parts}
        values: dict[Any, Floats] = {(pair, name): found[name] for pair, found in each.items() for name in found}
        for name in GROUPING_NAMES:
            stacked = np.array([found[name] for found in each.values()])
            values[name] = np.nansum(stacked, axis=0) / np.isfinite(stacked).sum(axis=0)
        return values

    found = resampler.estimate(np.hstack(blocks), formulas)
    reason = "a judge has linked no articles, or all of them"
    if not all(complete.values()):
        reason += ", or has not finished"
    seen = Counter(article for grouping in groupings.values() for article in grouping)
    overall = {name: found.figure(name, reason, sum(times > 1 for times in seen.values())) for name in GROUPING_NAMES}
    pairs = {
        pair: {name: found.figure((pair, name), reason, n) for name in GROUPING_NAMES} for pair, n in sizes.items()
    }
    note = (
        "Pair kappa is twice the links that both judges made, over the sum of their links. Modified kappa is over "
        "the smaller number, so it forgives a judge who only splits more finely. Overall is the mean of the pairs."
    )
    if not all(complete.values()):
        note += " A judge who has not finished differs from another only on what they have said to be apart."
    return Matches(GROUPING_NAMES, overall, pairs, "links", "groups", note)
