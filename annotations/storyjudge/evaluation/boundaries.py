"""Scoring the marks at which a story turns to a new event."""

from storyjudge.evaluation.detection import FALSE_ALARMS, MISSES, Detections
from storyjudge.kinds import BOUNDARIES
from storyjudge.measures.tally import Contest, Tally
from storyjudge_engine.records import Candidate


def _near(mark: Candidate) -> set[str]:
    """The marked article, and the one on each side of it."""
    ids, boundary = mark.article_ids, mark.fields["boundary"]
    return {*ids[max(0, ids.index(boundary) - 1) : ids.index(boundary) + 2]} if boundary in ids else {boundary}


def _is_exact(found: Candidate, answer: Candidate) -> bool:
    return bool(found.fields["boundary"] == answer.fields["boundary"])


def _similarity(found: Candidate, answer: Candidate) -> float:
    close = answer.fields["boundary"] in _near(found) or found.fields["boundary"] in _near(answer)
    return close + 0.1 * _is_exact(found, answer)


def score_boundaries(contest: Contest) -> Tally:
    marks = Detections(BOUNDARIES, contest, _near, _similarity, lambda mark: mark.fields["boundary"])
    marks.count("exact", _is_exact)
    marks.sheet.family("detection", "Within one article", MISSES, FALSE_ALARMS)
    marks.sheet.family("exact", "At the very article", MISSES, FALSE_ALARMS)
    return marks.tally("boundaries")
