"""Chance-corrected agreement, written as functions of sums over items so that it can be resampled."""

from dataclasses import replace
from typing import Any

import krippendorff
import numpy as np
from scipy import sparse

from storyjudge.measures.ratings import Ratings
from storyjudge.measures.resampling import Floats, Resampler
from storyjudge.model.results import Figure

NAMES = {
    "krippendorff_alpha": "Krippendorff's alpha",
    "percent_agreement": "Raw agreement",
    "cohen_kappa": "Cohen's kappa",
    "fleiss_kappa": "Fleiss' kappa",
    "gwet_ac1": "Gwet's AC1",
}
LEVELS = {
    **{level: f"at the {level} level" for level in ("nominal", "ordinal", "interval", "ratio")},
    "sets": "by the MASI distance between sets",
}
NO_OVERLAP = "the judges share no items"
NO_VARIATION = "every shared answer is the same, so chance would explain it all"

# The krippendorff package builds arrays of items × labels × labels.
_PACKAGE_CELLS = 4_000_000
_ROWS_AT_ONCE = 500


def coefficients(ratings: Ratings, resampler: Resampler) -> dict[str, Figure]:
    if not ratings.shared:
        return dict.fromkeys(NAMES, Figure(None, reason=NO_OVERLAP))
    model = _Sums(ratings)
    estimates = resampler.estimate(model.sums, model.formulas, model.times)
    figures = {name: estimates.figure(name, NO_VARIATION, ratings.shared) for name in NAMES}
    if len(ratings.judges) > 2:
        figures["cohen_kappa"] = Figure(None, n=ratings.shared, reason="it is for two judges; see each pair")
    alpha = figures["krippendorff_alpha"]
    if (
        alpha.value is not None
        and ratings.level != "sets"
        and ratings.shared * len(ratings.labels) ** 2 <= _PACKAGE_CELLS
    ):
        counts = ratings.counts[ratings.sizes > 1].toarray().astype(int)
        value = krippendorff.alpha(value_counts=counts, value_domain=ratings.values, level_of_measurement=ratings.level)
        figures["krippendorff_alpha"] = replace(alpha, value=float(value))
    return figures


def distinct_rows(matrix: Any) -> tuple[Any, Any]:
    """Each distinct row of a sparse matrix, and how often it occurs. Resampling those is far quicker."""
    matrix.sort_indices()
    entries = np.rec.fromarrays([matrix.indices, matrix.data])
    packed, bounds = entries.tobytes(), (matrix.indptr.astype(np.int64) * entries.itemsize).tolist()
    first: dict[bytes, int] = {}
    same = [first.setdefault(packed[bounds[row] : bounds[row + 1]], row) for row in range(matrix.shape[0])]
    rows, times = np.unique(same, return_counts=True)
    return matrix[rows], times


class _Sums:
    def __init__(self, ratings: Ratings) -> None:
        self._ratings, size = ratings, len(ratings.labels)
        given = ratings.counts
        if len(ratings.judges) == 2:  # Cohen's kappa needs to know who said what.
            first = ratings.judge == 0
            own = sparse.csr_array(
                (np.ones(first.sum()), (ratings.item[first], ratings.label[first])), shape=given.shape
            )
            given = sparse.hstack([given, own], format="csr")
        rows, self.times = distinct_rows(given)
        counts = rows[:, :size]
        answers = counts.sum(axis=1)
        shared, others = answers > 1, np.maximum(answers - 1, 1)
        agreeing = (counts.multiply(counts).sum(axis=1) - answers) / others
        blocks = {
            "basics": np.column_stack([np.ones(len(answers)), shared, agreeing / answers, agreeing]),
            "shares": counts.multiply(1 / answers[:, None]),
            "shared shares": counts.multiply((shared / answers)[:, None]),
            "pairable": counts.multiply(shared[:, None]),
            "first": rows[:, size:].multiply(shared[:, None]),
        }
        if ratings.level != "nominal":
            blocks["clashes"] = self._clashes(counts, others)
        ends = np.cumsum([block.shape[1] for block in blocks.values()])
        self._columns = {name: slice(end - blocks[name].shape[1], end) for name, end in zip(blocks, ends, strict=True)}
        self.sums = sparse.hstack([sparse.csr_array(block) for block in blocks.values()], format="csr")

    def _clashes(self, counts: Any, others: Floats) -> Any:
        """Krippendorff's coincidences of different labels: a column for each pair of labels that ever meet."""
        row = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        owners = sparse.csr_array((np.ones(counts.nnz), (np.arange(counts.nnz), row)))
        one, other = sparse.triu(owners @ owners.T, 1).coords
        pairs, column = np.unique(
            counts.indices[one].astype(np.int64) * counts.shape[1] + counts.indices[other], return_inverse=True
        )
        self._low, self._high = np.divmod(pairs, counts.shape[1])
        weights = 2 * counts.data[one] * counts.data[other] / others[row[one]]
        return sparse.csr_array((weights, (row[one], column)), shape=(counts.shape[0], len(pairs)))

    def formulas(self, totals: Floats) -> dict[str, Floats]:
        part = {name: totals[:, columns] for name, columns in self._columns.items()}
        items, shared, agreement, agreeing = part["basics"].T
        observed, pairable = agreement / shared, part["pairable"]
        varied = (pairable > 0).sum(axis=1) > 1
        cohen = np.full(len(totals), np.nan)
        if part["first"].shape[1]:
            cohen = cohen_kappa(observed, part["first"] / shared[:, None], (pairable - part["first"]) / shared[:, None])
        alpha = krippendorff_alpha(*self._disagreements(part, agreeing), pairable.sum(axis=1))
        return {
            "krippendorff_alpha": np.where(varied, alpha, np.nan),
            "percent_agreement": observed,
            "cohen_kappa": np.where(varied, cohen, np.nan),
            "fleiss_kappa": np.where(varied, fleiss_kappa(observed, part["shared shares"] / shared[:, None]), np.nan),
            "gwet_ac1": gwet_ac1(observed, part["shares"] / items[:, None]),
        }

    def _disagreements(self, part: dict[str, Floats], agreeing: Floats) -> tuple[Floats, Floats]:
        """The summed distances between the answers to one item, and between all answers."""
        given, ratings = part["pairable"], self._ratings
        total = given.sum(axis=1)
        if ratings.level == "nominal":
            return total - agreeing, total**2 - (given**2).sum(axis=1)
        if ratings.level in ("ratio", "sets"):
            labels, expected = np.arange(len(ratings.labels)), np.zeros(len(given))
            for some in np.array_split(labels, 1 + len(labels) // _ROWS_AT_ONCE):
                expected += (given[:, some] * (given @ ratings.distances(labels[:, None], some[None, :]))).sum(axis=1)
            return part["clashes"] @ ratings.distances(self._low, self._high), expected
        # Ordinal distance is interval distance between mid-ranks, and its expectation is a variance.
        ranks = given.cumsum(axis=1) - given / 2
        points = ranks if ratings.values is None else np.broadcast_to(ratings.values, given.shape)
        observed = (part["clashes"] * (points[:, self._low] - points[:, self._high]) ** 2).sum(axis=1)
        mean = (given * points).sum(axis=1) / total
        return observed, 2 * total * (given * (points - mean[:, None]) ** 2).sum(axis=1)


# Each takes a row for each resample. `observed` is the raw agreement, and shares are of the labels.


def _beyond_chance(observed: Floats, chance: Floats) -> Floats:
    return np.asarray((observed - chance) / (1 - chance))


def cohen_kappa(observed: Floats, first_shares: Floats, second_shares: Floats) -> Floats:
    """Cohen 1960: by chance, each of two judges gives labels in their own proportions."""
    return _beyond_chance(observed, (first_shares * second_shares).sum(axis=1))


def fleiss_kappa(observed: Floats, shares: Floats) -> Floats:
    """Fleiss 1971: by chance, all judges give labels in the same proportions."""
    return _beyond_chance(observed, (shares**2).sum(axis=1))


def gwet_ac1(observed: Floats, shares: Floats) -> Floats:
    """Gwet 2008: chance agreement falls, not rises, when one label dominates."""
    return _beyond_chance(observed, (shares * (1 - shares)).sum(axis=1) / np.float64(shares.shape[1] - 1))


def krippendorff_alpha(observed: Floats, expected: Floats, answers: Floats) -> Floats:
    """Krippendorff 2011, Computing Krippendorff's Alpha-Reliability: from the two summed disagreements."""
    return 1 - (answers - 1) * observed / expected
