"""The articles at which a story turns to a new event."""

from dataclasses import replace
from types import MappingProxyType

from storyjudge.kinds.base import Kind
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.fields import Field
from storyjudge.model.items import Description, Item
from storyjudge_engine.records import Candidate


class Boundaries(Kind):
    name, noun, plural = "boundaries", "boundary", "boundaries"
    description = "The articles at which a long story turns to a new event."
    signature = ("boundary",)
    fields = (Field("boundary", "First article of the new event", required=True, editable=False),)
    columns = MappingProxyType({"First day": 10, "Score": 6})
    has_coverage_chart = True
    question = "Does the story turn to a new event here?"

    def describe(self, candidate: Candidate, story: Description) -> Description:
        return story

    def tags(self, candidate: Candidate) -> dict[str, str]:
        return {candidate.fields["boundary"]: "The new event starts here"}

    def item(self, candidate: Candidate, description: Description, with_evidence: bool) -> Item:
        """Its articles stay in order of time, which scoring needs."""
        return replace(super().item(candidate, description, with_evidence), article_ids=candidate.article_ids)

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.detection import FALSE_ALARMS, MISSES, Detections

        marks = Detections(self, contest, _near, _similarity, lambda mark: mark.fields["boundary"])
        marks.count("exact", _is_exact)
        marks.report_found("Within one article")
        marks.sheet.family("exact", "At the very article", MISSES, FALSE_ALARMS)
        return marks.tally("boundaries")


def _near(mark: Candidate) -> set[str]:
    """The marked article, and the one on each side of it."""
    ids, boundary = mark.article_ids, mark.fields["boundary"]
    return {*ids[max(0, ids.index(boundary) - 1) : ids.index(boundary) + 2]} if boundary in ids else {boundary}


def _is_exact(found: Candidate, answer: Candidate) -> bool:
    return bool(found.fields["boundary"] == answer.fields["boundary"])


def _similarity(found: Candidate, answer: Candidate) -> float:
    close = answer.fields["boundary"] in _near(found) or found.fields["boundary"] in _near(answer)
    return close + 0.1 * _is_exact(found, answer)


BOUNDARIES = Boundaries()
