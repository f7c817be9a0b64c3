"""Measures of one ranked list. `hits` says of each entry, from the top, whether it is wanted."""

import math
from collections.abc import Sequence
from itertools import accumulate


def precisions(hits: Sequence[bool]) -> list[float]:
    """The precision after each entry."""
    return [found / rank for rank, found in enumerate(accumulate(hits), 1)]


def precision_at_k(hits: Sequence[bool], k: int) -> float:
    """trec_eval's P: a list shorter than k is still divided by k."""
    return sum(hits[:k]) / k


def f1_at_k(hits: Sequence[bool], wanted: int, k: int) -> float:
    """The harmonic mean of the precision and the recall at k, as in SemEval-2010's task on key-phrases."""
    return 2 * sum(hits[:k]) / (k + wanted)


def average_precision(hits: Sequence[bool], wanted: int) -> float:
    """trec_eval's `map` for one topic: the mean precision at each wanted entry, with 0 for those not listed."""
    return sum(precision for precision, hit in zip(precisions(hits), hits, strict=True) if hit) / wanted


def discount(rank: int) -> float:
    return 1 / math.log2(rank + 1)


def dcg(grades: Sequence[float], k: int) -> float:
    """Discounted cumulative gain (Järvelin and Kekäläinen 2002), with trec_eval's discount."""
    return sum(grade * discount(rank) for rank, grade in enumerate(grades[:k], 1))


def ndcg(grades: Sequence[float], wanted: Sequence[float], k: int) -> float:
    """The gain as a share of the best that the wanted grades allow."""
    return dcg(grades, k) / dcg(sorted(wanted, reverse=True), k)
