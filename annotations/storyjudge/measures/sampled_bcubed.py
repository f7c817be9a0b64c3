"""B-cubed precision, recall and F1 (Bagga and Baldwin 1998), estimated from an audit's sample of articles.

Arrays have a row for each block and a column for each stratum, and so an entry for each sampled article.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from storyjudge.measures.resampling import Floats
from storyjudge.model.audit_chains import BLOCK, Chain, Said
from storyjudge.model.results import Figure

_Z = 1.96
# Recall's lower limit allows for two things that a sample cannot show. The constants are set by the benchmark.
_UNSEEN_WEIGHT = 8  # A rare mate, found late and so weighted heavily, that this sample happens to lack.
_BEYOND_REACH = 0.01  # Mates that no chain reaches: this much, and more if unusually many were found late.
_LATE_NOES, _USUALLY_LATE, _LATE_SHARE = 8, 0.04, 0.6


class RecallSample(NamedTuple):
    values: Floats  # Each has its article's recall as its expectation.
    lost_late: float  # How much of the recall was lost to mates that were found after many noes.


def sample_recall(blocks: Sequence[Sequence[Chain]], said: Said, joins: Callable[[str, str], bool]) -> RecallSample:
    """Each starts at 1, as an article is its own mate. Each find that crosses the edge of the run's story moves it."""
    values, lost_late = np.ones((len(blocks), BLOCK)), 0.0
    for row, chains in enumerate(blocks):
        for chain in chains:
            was_joined = True
            for find in chain.walk(said).finds:
                is_joined = joins(chain.article, find.article)
                change = (is_joined - was_joined) * find.weight
                values[row, chain.number % BLOCK] += change
                lost_late -= change * (find.noes >= _LATE_NOES)
                was_joined = is_joined
    return RecallSample(values, max(0.0, lost_late / values.size))


def bcubed_precision(mates_are_true: Floats) -> Figure:
    return _share(mates_are_true)


def bcubed_recall(sample: RecallSample) -> Figure:
    value, low, high = _limits(_share(sample.values))
    below = math.hypot(value - low, _UNSEEN_WEIGHT / sample.values.size)
    below += _BEYOND_REACH + _LATE_SHARE * max(0.0, sample.lost_late - _USUALLY_LATE)
    return Figure(value, max(0.0, value - below), high, sample.values.size)


def bcubed_f1(mates_are_true: Floats, sample: RecallSample) -> Figure:
    """Its limits combine those of precision and recall, by the method of variance estimates recovery (MOVER)."""
    precision, *precision_limits = _limits(bcubed_precision(mates_are_true))
    recall, *recall_limits = _limits(bcubed_recall(sample))
    spreads = math.sqrt(_covariance(mates_are_true, mates_are_true) * _covariance(sample.values, sample.values))
    correlation = _covariance(mates_are_true, sample.values) / spreads if spreads else 0.0
    value, distances = _f1(precision, recall), []
    for precision_limit, recall_limit in zip(precision_limits, recall_limits, strict=True):
        one, other = _f1(precision_limit, recall) - value, _f1(precision, recall_limit) - value
        distances.append(math.sqrt(max(0.0, one**2 + other**2 + 2 * correlation * one * other)))
    if not precision or not recall:  # Then F1 does not move with the other, and the limits above say too little.
        distances[1] = _f1(precision_limits[1], recall_limits[1])
    return Figure(value, max(0.0, value - distances[0]), min(1.0, value + distances[1]), mates_are_true.size)


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision and recall else 0.0


def _limits(figure: Figure) -> tuple[float, float, float]:
    assert figure.value is not None and figure.low is not None and figure.high is not None
    return figure.value, figure.low, figure.high


def _covariance(one: Floats, other: Floats) -> float:
    """Of the two means, within strata. A few blocks say too little about each stratum, so they are taken as one."""
    if len(one) < 4:
        one, other = one.reshape(-1, 1), other.reshape(-1, 1)
    products = (one - one.mean(axis=0)) * (other - other.mean(axis=0))
    return float(products.sum() / (one.size - one.shape[1]) / one.size)


def _share(values: Floats) -> Figure:
    """Wilson's interval, at the size of a plain sample that would vary as much."""
    mean, variance = float(values.mean().clip(0, 1)), _covariance(values, values)
    if 0 < mean < 1:  # Strata that happen to be pure would promise too much, so one article more is taken to differ.
        size = mean * (1 - mean) / (variance + 1 / values.size**2)
    else:  # Weights can carry a mean past the ends. There, Wilson's interval is about z² / size wide.
        size = min(values.size, _Z / math.sqrt(variance)) if variance else values.size
    centre = (mean + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    half = _Z * math.sqrt(mean * (1 - mean) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return Figure(mean, max(0.0, min(mean, centre - half)), min(1.0, max(mean, centre + half)), values.size)
