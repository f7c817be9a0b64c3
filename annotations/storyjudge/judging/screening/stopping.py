"""The stopping test of Callaghan and Müller-Hansen (2020), Systematic Reviews 9, 273."""

import numpy as np
from scipy.special import gammaln

from storyjudge_engine.learning.arrays import Bools, Floats, Ints

RECALL_PERCENT = 95
SIGNIFICANCE = 0.05
_MOST_HITS = 200  # Longer stretches are not tried, which saves time and can only delay the stop.


def recall_p_value(answers: Bools, total: int) -> float:
    """The p-value of "recall is below the target", from answers in the order given, out of `total` articles.

    Each stretch of the latest answers is taken as a draw from the articles that were then unread. Had the target been
    missed, how likely is a draw with so few wanted ones? A ranking that beats chance makes this err on the safe side.
    """
    places = np.flatnonzero(answers)
    missed = len(places) * (100 - RECALL_PERCENT) // RECALL_PERCENT + 1  # The fewest that would break the promise.
    if missed > total - len(answers):
        return 0.0
    # For a given number of hits the longest stretch says the most, so each starts just after a wanted article.
    starts = np.append(0, places + 1)[::-1][: _MOST_HITS + 1]
    hits = np.arange(len(starts))
    return float(_hypergeometric_cdf(hits, total - starts, hits + missed, len(answers) - starts).min())


def _hypergeometric_cdf(hits: Ints, population: Ints, wanted: Ints, draws: Ints) -> Floats:
    """The chance of at most `hits`. SciPy's own takes too long for a large population."""
    counts = np.arange(hits.max() + 1)[:, None]
    ways = _log_choose(wanted, counts) + _log_choose(population - wanted, draws - counts)
    chances = np.exp(ways - _log_choose(population, draws))
    return np.asarray(np.minimum(chances.sum(axis=0, where=counts <= hits), 1))


def _log_choose(size: Ints, chosen: Ints) -> Floats:
    return np.asarray(gammaln(size + 1) - gammaln(chosen + 1) - gammaln(size - chosen + 1))
