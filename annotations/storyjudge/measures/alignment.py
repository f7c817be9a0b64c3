"""One-to-one matching of a run's candidates with a gold's."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from storyjudge_engine.records import Candidate


def best_matches(left: Any, right: Any, weights: Any) -> Any:
    """Which of these distinct, positively weighted edges make the heaviest matching."""
    if not len(left) or (np.bincount(left).max() == 1 and np.bincount(right).max() == 1):
        return np.ones(len(left), dtype=bool)
    from scipy import sparse
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, columns = int(left.max()) + 1, int(right.max()) + 1
    # The solver must match every row, so each also gets a spare column, worth nothing after the shift by 1.
    edges = sparse.hstack([sparse.csr_array((weights + 1, (left, right))), sparse.eye_array(rows)], format="csr")
    partner = np.full(rows, columns)
    matched_rows, matched_columns = min_weight_full_bipartite_matching(edges, maximize=True)
    partner[matched_rows] = matched_columns
    return partner[left] == right


def align(
    found: Sequence[Candidate],
    gold: Sequence[Candidate],
    keys: Callable[[Candidate], Iterable[Hashable]],
    similarity: Callable[[Candidate, Candidate], float],
) -> dict[int, int]:
    """The position in the gold for each matched position in the run. Only candidates that share a key are compared."""
    having: dict[Hashable, list[int]] = {}
    for at, answer in enumerate(gold):
        for key in keys(answer):
            having.setdefault(key, []).append(at)
    edges = [
        (ours, theirs, weight + 1e-6 / (ours + 1))  # Between equals, the higher rank is the match.
        for ours, candidate in enumerate(found)
        for theirs in sorted({at for key in keys(candidate) for at in having.get(key, ())})
        if (weight := similarity(candidate, gold[theirs])) > 0
    ]
    if not edges:
        return {}
    left, right, weights = map(np.array, zip(*edges, strict=True))
    chosen = best_matches(left, right, weights)
    return dict(zip(left[chosen].tolist(), right[chosen].tolist(), strict=True))
