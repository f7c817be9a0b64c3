"""Scores the places where a story may turn, and marks the best."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate

import numpy as np
from scipy.special import expit

from storyjudge_engine.detectors.boundaries.measuring import Storyline
from storyjudge_engine.detectors.boundaries.passages import FUTURE, PAST, Passage, passage_features
from storyjudge_engine.detectors.boundaries.steps import SUPPORT, separation
from storyjudge_engine.detectors.boundaries.subjects import Subjects
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.learning.weights import load_weights, weights_file
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.dates import within_calendar

_SHOWN = 3  # Articles on each side of a mark.
_BATCH = 2000

ByPlace = dict[int, float]  # By how many of a story's compared articles come before.


@cache
def shipped_weights() -> dict[str, LinearModel]:
    """A logistic regression for each method, and those called link, same story and new event."""
    return {name: LinearModel(**saved) for name, saved in load_weights(weights_file("boundaries")).items()}


def changes_of(storyline: Storyline, weights: LinearModel) -> ByPlace:
    """The log odds that CUTS and OVERLAP give each gap."""
    starts = [0, *accumulate(map(len, storyline.steps))]
    gaps = zip(storyline.gaps, storyline.features, strict=True)
    return {starts[gap.step]: weights.log_odds(features) for gap, features in gaps}


def given_story_scores(storyline: Storyline, method: str) -> ByPlace:
    """The user vouches for the story, so only the change counts."""
    return {place: float(expit(odds)) for place, odds in changes_of(storyline, shipped_weights()[method]).items()}


def joined_story_scores(
    storylines: Sequence[Storyline], method: str, subjects: Subjects, progress: Progress
) -> list[ByPlace]:
    """The chance that both sides are one story, times the chance that a new event starts."""
    weights, possible = shipped_weights(), []
    for number, storyline in enumerate(paced(storylines, "Marking turns", progress, every=10)):
        rows = [subjects.row_of[article.id] for step in storyline.steps for article in step]
        changes, change = changes_of(storyline, weights[method]), None
        for place in range(SUPPORT, len(rows) - SUPPORT + 1):
            # A huge story has many articles in a step, and the event may start at any of them.
            change = changes.get(place, change)
            if change is not None and subjects.times[rows[place]] > subjects.times[rows[place - 1]]:
                passage = Passage(rows[max(place - PAST, 0) : place], rows[place : place + FUTURE])
                possible.append((number, place, passage, change))
    scores: list[ByPlace] = [{} for _ in storylines]
    for start in range(0, len(possible), _BATCH):
        progress("Weighing turns", start, len(possible))
        numbers, places, passages, odds = zip(*possible[start : start + _BATCH], strict=True)
        features = passage_features(subjects, passages, weights["link"])
        same_story = weights["same story"].probabilities(features.same_story)
        new_event = weights["new event"].probabilities(features.new_event | {"change": np.array(odds)})
        for number, place, score in zip(numbers, places, (same_story * new_event).tolist(), strict=True):
            scores[number][place] = score
    return scores


def marks_of(storyline: Storyline, scores: Mapping[int, float], threshold: float) -> list[Candidate]:
    turns = _turns(scores, threshold, separation(storyline.steps))
    ids = [article.id for article in storyline.story]
    compared = [(number, article.id) for number, step in enumerate(storyline.steps) for article in step]
    times = [within_calendar(step[0].time or 0) for step in storyline.steps]
    details = {
        "story": ids,
        "curve": [[time, round(float(value), 4)] for time, value in zip(times, storyline.curve, strict=True)],
        "turns": sorted(compared[turn][0] for turn in turns),
    }
    marks = []
    for turn in turns:
        place = ids.index(compared[turn][1])
        around = tuple(ids[max(place - _SHOWN, 0) : place + _SHOWN])
        marks.append(Candidate(around, {"boundary": ids[place]}, round(scores[turn], 3), details))
    return marks


def _turns(scores: Mapping[int, float], threshold: float, least_apart: int) -> list[int]:
    """The best places first, each with enough articles between it and every better one."""
    turns: list[int] = []
    for place in sorted(scores, key=lambda place: -scores[place]):
        if scores[place] >= threshold and all(abs(place - other) >= least_apart for other in turns):
            turns.append(place)
    return turns
