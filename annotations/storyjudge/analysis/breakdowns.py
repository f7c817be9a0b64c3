"""Agreement on one question, taken apart by label, judge and pair of judges."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse

from storyjudge.kinds.ways.matching import MOST_JUDGES
from storyjudge.measures.coefficients import NAMES, NO_OVERLAP, NO_VARIATION, coefficients, distinct_rows
from storyjudge.measures.ratings import Ratings
from storyjudge.measures.resampling import Floats, Resampler
from storyjudge.model.results import Case, Figure, Heatmap, Row, Table

MOST_LABELS = 30
_ITEMS_TO_STAND_APART = 10


class Breakdown:
    def __init__(
        self,
        ratings: Ratings,
        labels: Mapping[Any, str],
        resampler: Resampler,
        cases: Callable[[Sequence[str]], Sequence[Case]],
    ) -> None:
        self._ratings, self._resampler, self._cases = ratings, resampler, cases
        self._labels = [labels[label] for label in ratings.labels]
        self._paired = ratings.sizes[ratings.item] > 1
        self._others = np.maximum(ratings.sizes - 1, 1)
        self.outlier: tuple[str, float, float] | None = None  # A judge, their agreement, and the others' usual one.

    def _behind(self, chosen: Any) -> Sequence[Case]:
        return self._cases([self._ratings.items[at] for at in np.unique(self._ratings.item[chosen & self._paired])])

    def by_label(self) -> list[Table]:
        if len(self._labels) > MOST_LABELS:
            return []
        ratings, size = self._ratings, len(self._labels)
        counts, times = distinct_rows(ratings.counts[ratings.sizes > 1])
        counts = counts.toarray()
        answers = counts.sum(axis=1, keepdims=True)

        def formulas(totals: Floats) -> dict[tuple[str, int], Floats]:
            given, agreed = totals[:, :size], totals[:, size:]
            total = given.sum(axis=1, keepdims=True)
            alpha = 1 - (total - 1) * (given - agreed) / (given * (total - given))
            both = {"echo": agreed / given, "alpha": alpha}
            return {(name, at): values[:, at] for name, values in both.items() for at in range(size)}

        found = self._resampler.estimate(np.hstack([counts, counts * (counts - 1) / (answers - 1)]), formulas, times)
        rows = []
        for at, label in enumerate(self._labels):
            items = int(times[counts[:, at] > 0].sum())
            reason = NO_VARIATION if items else "it was not given on any shared item"
            figures = found.figure(("echo", at), reason, items), found.figure(("alpha", at), reason)
            rows.append(Row([label, items, *figures], partial(self._behind, ratings.label == at)))
        note = (
            "Agreement is the chance that a second judge gives the label too. Alpha is for that label against the rest."
        )
        return [Table("labels", "By label", ["Label", "Items", "Agreement", "Alpha"], rows, note)]

    def by_judge(self) -> Table:
        ratings, size, paired = self._ratings, len(self._ratings.judges), self._paired
        item, judge = ratings.item[paired], ratings.judge[paired]
        echoed = (ratings.counts[item, ratings.label[paired]] - 1) / self._others[item]
        shape = len(ratings.items), size
        sums = sparse.hstack(
            [sparse.csr_array((part, (item, judge)), shape=shape) for part in (echoed, np.ones(len(item)))],
            format="csr",
        )
        distinct, times = distinct_rows(sums[ratings.sizes > 1])
        found = self._resampler.estimate(
            distinct, lambda totals: dict(enumerate((totals[:, :size] / totals[:, size:]).T)), times
        )
        figures = [found.figure(at, NO_OVERLAP, int(n)) for at, n in enumerate(np.bincount(judge, minlength=size))]
        self._find_outlier(figures)
        rows = [
            Row([ratings.judges[at], figures[at].n, figures[at]], partial(self._behind_judge, at))
            for at in sorted(range(size), key=lambda at: (figures[at].value is None, figures[at].value))
        ]
        note = "The share of other judges' answers to the same items that match this judge's, lowest first."
        return Table("judges", "By judge", ["Judge", "Shared items", "Agreement with the others"], rows, note)

    def _behind_judge(self, judge: int) -> Sequence[Case]:
        return self._behind(self._ratings.judge == judge)

    def _find_outlier(self, figures: Sequence[Figure]) -> None:
        """The judge whose whole interval lies furthest below the others' median, if anyone's does."""
        known = [
            (figure.high, figure.value, judge)
            for judge, figure in zip(self._ratings.judges, figures, strict=True)
            if figure.high is not None and figure.value is not None and figure.n >= _ITEMS_TO_STAND_APART
        ]
        if len(known) > 2:
            (high, value, judge), *others = sorted(known)
            usual = float(np.median([value for _, value, _ in others]))
            self.outlier = (judge, value, usual) if high < usual else None

    def by_pair(self) -> tuple[Table, Heatmap]:
        ratings = self._ratings
        load = np.bincount(ratings.judge[self._paired], minlength=len(ratings.judges))
        busiest = sorted(np.argsort(-load, kind="stable")[:MOST_JUDGES].tolist())
        shown = ("percent_agreement", "cohen_kappa", "krippendorff_alpha")
        rows, kappas = [], {}
        for first, second in combinations(busiest, 2):
            pair = ratings.between(first, second)
            figures = coefficients(pair, self._resampler)
            kappas[frozenset(pair.judges)] = figures["cohen_kappa"].value
            rows.append(
                Row([*pair.judges, pair.shared, *(figures[name] for name in shown)], partial(self._cases, pair.items))
            )
        note = f"The {MOST_JUDGES} judges with the most shared items." if len(load) > MOST_JUDGES else ""
        table = Table(
            "pairs", "By pair", ["Judge", "Other judge", "Items", *(NAMES[name] for name in shown)], rows, note
        )
        return table, pair_heatmap(
            "Cohen's kappa for each pair of judges", [ratings.judges[at] for at in busiest], kappas
        )

    def confusion(self) -> list[Heatmap]:
        if len(self._labels) > MOST_LABELS:
            return []
        ratings, counts = self._ratings, self._ratings.counts
        if len(ratings.judges) == 2:
            cells = np.zeros((len(self._labels),) * 2, dtype=int)
            np.add.at(cells, tuple(ratings.label[self._paired & (ratings.judge == at)] for at in (0, 1)), 1)
            title, axes = "Who said what", (ratings.judges[1], ratings.judges[0])
        else:
            cells = (counts.T @ counts).toarray().astype(int)
            np.fill_diagonal(cells, (cells.diagonal() - counts.sum(axis=0)) // 2)
            title, axes = "Pairs of answers to the same item", ("Another judge", "One judge")
        return [Heatmap("confusion", title, self._labels, self._labels, cells.tolist(), axes)]


def pair_heatmap(title: str, judges: Sequence[str], values: Mapping[frozenset[str], float | None]) -> Heatmap:
    return Heatmap("pairs", title, judges, judges, [[values.get(frozenset((a, b))) for b in judges] for a in judges])
