"""Dawid and Skene's model: learn how each judge errs, and weigh their answers by it."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from storyjudge_engine.errors import StoryjudgeError

MOST_LABELS = 30
_ROUNDS = 100
# Pseudo-answers in each cell of a judge's confusion matrix, for each label: larger matrices need more help.
_SMOOTHING = 0.3
_TRUST = 0.25  # The extra on the diagonal, which says that judges mostly beat chance.


def most_likely(votes: Mapping[str, Mapping[str, str]]) -> dict[str, tuple[str, float]]:
    """Each item's likeliest label and its probability. Exact ties are left out."""
    labels = sorted({label for cast in votes.values() for label in cast.values()})
    if len(labels) > MOST_LABELS:
        raise StoryjudgeError(f"Dawid-Skene takes at most {MOST_LABELS} labels, and there are {len(labels):,}.")
    if len(labels) < 2:
        return dict.fromkeys(votes, (labels[0], 1.0))
    judges = {judge: at for at, judge in enumerate(sorted({judge for cast in votes.values() for judge in cast}))}
    size, position = len(labels), {label: at for at, label in enumerate(labels)}
    columns = [judges[judge] * size + position[label] for cast in votes.values() for judge, label in cast.items()]
    rows = np.repeat(np.arange(len(votes)), [len(cast) for cast in votes.values()])
    said = sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(votes), len(judges) * size))

    # With many labels, their shares at full weight feed on themselves and swallow the rare ones.
    prior_weight = 2 / size
    belief = said @ np.tile(np.eye(size), (len(judges), 1))
    belief /= belief.sum(axis=1, keepdims=True)
    for _ in range(_ROUNDS):
        confusion = (said.T @ belief).reshape(-1, size, size) + _SMOOTHING * size * (1 + _TRUST * np.eye(size))
        confusion /= confusion.sum(axis=1, keepdims=True)
        evidence = said @ np.log(confusion).reshape(-1, size) + prior_weight * np.log(belief.sum(axis=0) + 1)
        before, belief = belief, np.exp(evidence - evidence.max(axis=1, keepdims=True))
        belief /= belief.sum(axis=1, keepdims=True)
        if abs(belief - before).max() < 1e-4:
            break
    second, first = np.sort(belief, axis=1)[:, -2:].T
    return {
        item: (labels[best], float(p))
        for item, best, p, q in zip(votes, belief.argmax(axis=1), first, second, strict=True)
        if p - q > 1e-6
    }
