"""What more questions would bring."""

from math import ceil

import numpy as np

from storyjudge_engine.learning.arrays import Floats, Ints

HORIZON = 0.25  # How far the advice looks ahead, in answers an article.
# The gain in F1 that is worth so many answers rises with the answers an article already given.
_WORK_DONE = (0.72, 1.35)
_GAIN_WORTH_HAVING = (0.001, 0.012)
_FEWEST_REFUSALS = 20  # Until it has been told no, the queue does not know where this judge draws the line.


def is_enough(gains: Floats, articles: int, answers: int, refusals: int) -> bool:
    """`gains` says what each question is expected to mend, in articles."""
    if refusals < min(_FEWEST_REFUSALS, HORIZON * articles):
        return False
    worth_having = np.interp(answers / articles, _WORK_DONE, _GAIN_WORTH_HAVING)
    return bool(expected_gain(gains, ceil(HORIZON * articles), articles) < worth_having)


def expected_joins(ends: Ints, chances: Floats) -> float:
    """From the two groups of each open link, and its chance."""
    groups, chances = ends.ravel(), np.tile(chances.astype(float).clip(1e-9, 1 - 1e-9), 2)
    # Adding up the chances would count implied links too. A story in k pieces takes k - 1 answers, so each
    # piece owes 1 - 1/k of one, where k - 1 is the number of partners that it expects if it has any.
    partners = np.bincount(groups, chances)
    has_any = -np.expm1(np.bincount(groups, np.log1p(-chances)))
    linked = partners > 0
    return float((has_any[linked] / (1 + has_any[linked] / partners[linked])).sum())


def expected_gain(gains: Floats, questions: int, articles: int) -> float:
    """How much the best so many questions would raise B-cubed F1, given what each is expected to mend, in articles."""
    gains = gains[gains > 0]
    best = np.partition(gains, -questions)[-questions:] if questions < len(gains) else gains
    return float(best.sum() / (2 * articles))  # Near 1, F1 is the mean of precision and recall.
