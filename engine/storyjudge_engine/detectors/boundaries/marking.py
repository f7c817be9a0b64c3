"""Scores a story's gaps, and marks the best."""

from functools import cache

from scipy.special import expit

from storyjudge_engine.detectors.boundaries.measuring import Storyline
from storyjudge_engine.detectors.boundaries.steps import separation
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.learning.weights import load_weights, weights_file
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.dates import within_calendar

_SHOWN = 3  # Articles on each side of a mark.


@cache
def shipped_weights() -> dict[str, LinearModel]:
    """A logistic regression for each method."""
    return {method: LinearModel(**saved) for method, saved in load_weights(weights_file("boundaries")).items()}


def marks_of(storyline: Storyline, weights: LinearModel, threshold: float) -> list[Candidate]:
    turns = _turns(storyline, weights, threshold)
    ids = [article.id for article in storyline.story]
    times = [within_calendar(step[0].time or 0) for step in storyline.steps]
    details = {
        "story": ids,
        "curve": [[time, round(float(value), 4)] for time, value in zip(times, storyline.curve, strict=True)],
        "turns": sorted(turns),
    }
    marks = []
    for step, score in turns.items():
        place = ids.index(storyline.steps[step][0].id)
        around = tuple(ids[max(place - _SHOWN, 0) : place + _SHOWN])
        marks.append(Candidate(around, {"boundary": ids[place]}, round(score, 3), details))
    return marks


def _turns(storyline: Storyline, weights: LinearModel, threshold: float) -> dict[int, float]:
    """The best gaps first, each with enough articles between it and every better one."""
    odds = [weights.log_odds(features) for features in storyline.features]
    turns: dict[int, float] = {}
    least = separation(storyline.steps)
    for gap, gap_odds in sorted(zip(storyline.gaps, odds, strict=True), key=lambda pair: -pair[1]):
        score = float(expit(gap_odds))
        between = (storyline.steps[min(gap.step, other) : max(gap.step, other)] for other in turns)
        if score >= threshold and all(sum(map(len, steps)) >= least for steps in between):
            turns[gap.step] = score
    return turns
