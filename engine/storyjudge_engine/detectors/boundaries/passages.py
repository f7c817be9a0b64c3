"""Describes the articles around a possible turn: whether they are one story, and whether a new event starts."""

import re
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.boundaries.links import link_features
from storyjudge_engine.detectors.boundaries.subjects import Groups, Subjects, cosines, largest, without
from storyjudge_engine.learning.arrays import Floats, row_sums, scale_columns, strongest
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.text.dates import DAY

PAST, FUTURE = 20, 6  # The articles that are read on each side.
_NEAR = 3
_HOUR = 3600
_DAMPING = 0.6  # Of the many features of meaning, so that fitting holds their weights back more.
_DIGIT, _QUESTION, _QUOTATION = re.compile(r"\d"), re.compile("[?？؟]"), re.compile("[«“\"]|(^| )['‘]")


class Passage(NamedTuple):
    """Rows of articles in order of time, at least two on each side."""

    before: Sequence[int]
    after: Sequence[int]


class PassageFeatures(NamedTuple):
    """A column for each feature, with a value for each passage."""

    same_story: dict[str, Floats]
    new_event: dict[str, Floats]


def passage_features(subjects: Subjects, passages: Sequence[Passage], links: LinearModel) -> PassageFeatures:
    words = subjects.words
    pasts, futures = [passage.before for passage in passages], [passage.after for passage in passages]
    lasts, nexts = [rows[-_NEAR:] for rows in pasts], [rows[:_NEAR] for rows in futures]
    past, future, before, after = map(words.of, (pasts, futures, lasts, nexts))
    previous, first = words.of([rows[-1:] for rows in pasts]), words.of([rows[:1] for rows in futures])
    followers = words.of([rows[1:_NEAR] for rows in futures])
    other_outlets = words.of([_from_other_outlets(subjects, rows[0], rows[1 : _NEAR + 1]) for rows in futures])
    thread, fresh = before.minimum(after), without(first, past)
    anchors = strongest(thread, 2)
    link = links.weighted_sum(link_features(subjects, lasts, nexts))
    # Reviews, deals and advice change their wording as news does, but nothing happens in them.
    genre = {f"meaning {axis}": column for axis, column in enumerate(_DAMPING * subjects.leaning(before + after).T)}
    around = [[*last, *rows] for last, rows in zip(lasts, nexts, strict=True)]

    same_story = {
        "link": link,
        "shared with past": np.log1p(row_sums(past.minimum(after))),
        "shared names": np.log1p(row_sums(scale_columns(thread, subjects.is_name))),
        "first with before": cosines(first, before),
        "dropped name": largest(scale_columns(without(before, future), subjects.is_name), 1),
        "leading words of past": largest(past, 2),
        # A story's words come in a burst. Those of a standing column, or a company's name, are used all the time.
        "burst of shared words": row_sums(scale_columns(anchors, subjects.bursts)) / (row_sums(anchors) + 1e-6),
        "titles with figures": _share_of_titles(subjects, around, _DIGIT),
        "outlets": np.array([_outlets(subjects, rows) for rows in around]),
    }
    starts = subjects.times[[rows[0] for rows in futures]]
    pauses = starts - subjects.times[[rows[-1] for rows in pasts]]
    new_event = {
        "link": link,
        "pause": np.log1p(pauses / _HOUR),
        # An event brings a rush of reports. In the middle of such a rush, one more is seldom a new event.
        "reports soon after": np.log(_count_near(subjects, futures, starts, DAY / 2)),
        "reports just before": np.log1p(_count_near(subjects, pasts, starts, DAY)),
        # An event brings words that the story has not had, and the next reports repeat them. Comment does not.
        "fresh words repeated": np.log1p(row_sums(fresh.minimum(followers))),
        "fresh words repeated elsewhere": np.log1p(row_sums(fresh.minimum(other_outlets))),
        "first with next": cosines(first, followers),
        "first with other outlets": cosines(first, other_outlets),
        "previous with after": cosines(previous, after),
        "strongest shared word": largest(thread, 1),
        "questions": _share_of_titles(subjects, nexts, _QUESTION),
        "quotations": _share_of_titles(subjects, nexts, _QUOTATION),
    }
    return PassageFeatures(same_story | genre, new_event | genre)


def _count_near(subjects: Subjects, groups: Groups, moments: Floats, seconds: float) -> Floats:
    """How many articles of each group came within so many seconds of its moment."""
    times, pairs = subjects.times, zip(groups, moments, strict=True)
    return np.array([np.sum(np.abs(times[list(rows)] - moment) < seconds) for rows, moment in pairs], float)


def _share_of_titles(subjects: Subjects, groups: Groups, pattern: re.Pattern[str]) -> Floats:
    return np.array([fmean(bool(pattern.search(subjects.articles[row].title)) for row in rows) for rows in groups])


def _from_other_outlets(subjects: Subjects, first: int, rows: Sequence[int]) -> list[int]:
    source = subjects.articles[first].source
    return [row for row in rows if not source or subjects.articles[row].source != source]


def _outlets(subjects: Subjects, rows: Sequence[int]) -> float:
    """Different outlets, as a share of the articles. An article without a source counts as its own."""
    return len({subjects.articles[row].source or row for row in rows}) / len(rows)
