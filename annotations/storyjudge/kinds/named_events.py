"""Events that have a name, such as a storm or a summit."""

from collections.abc import Hashable
from dataclasses import replace
from types import MappingProxyType
from typing import TYPE_CHECKING

from storyjudge.kinds.base import Kind, Marked
from storyjudge.measures.similarity import spellings
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.answers import Span
from storyjudge.model.fields import Field, Phrases, Record
from storyjudge.model.labels import label_key
from storyjudge.model.periods import Periods
from storyjudge.model.query import quoted
from storyjudge_engine.records import Candidate

if TYPE_CHECKING:
    from storyjudge.kinds.scoring.detection import Detections

DURATIONS = Periods("durations", "Popular in")
_MOST_ALIASES = 10


class NamedEvents(Kind):
    name, noun, plural = "named-events", "named event", "named events"
    description = "Events that have a name, such as the World Cup or Hurricane Sandy."
    signature = ("name",)
    fields = (
        Field("name", "Name", required=True),
        Phrases("aliases", "Also called"),
        Field("category", "Category"),
        Field("type", "Type"),
        DURATIONS,
    )
    own_details = ("support",)
    titled_by = ("name",)
    typed_by = "category"
    columns = MappingProxyType({"support": 7, "category": 14, "type": 10, "durations": 18})
    has_timeline = has_coverage_chart = has_infobox = has_cutoff = cites_examples = can_be_missed = True
    ways, ways_without_runs = ("verdict", "form", "marking"), ("form", "marking")
    question = "Is this the name of a real event?"
    span_label = "NamedEvent"

    def search_for(self, candidate: Candidate) -> str:
        return " OR ".join(quoted([candidate.fields["name"], *(candidate.fields.get("aliases") or ())[:_MOST_ALIASES]]))

    def infobox_settings(self, candidate: Candidate, source: str) -> dict[str, str]:
        return {"query": candidate.fields["name"]}

    def from_marks(self, marked: Marked) -> list[Candidate]:
        """An event for each name, the commonest first."""
        firsts: dict[str, tuple[Span, Record]] = {}
        articles: dict[str, dict[str, None]] = {}
        for article, marks in marked.items():
            for mark, details in marks:
                firsts.setdefault(label_key(mark.surface), (mark, details))
                articles.setdefault(label_key(mark.surface), {})[article] = None
        events = [
            Candidate(tuple(articles[key]), {"name": mark.surface}, None, how) for key, (mark, how) in firsts.items()
        ]
        return sorted(events, key=lambda event: -len(event.article_ids))

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.detection import Detections
        from storyjudge.kinds.scoring.rankings import ranked_tally

        events = Detections(self, contest, _names, lambda *_: 1, lambda event: event.fields["name"])
        events.report_found()
        events.score_matched("category", "type")
        _score_durations(events)
        return ranked_tally(events, "Events match if a name or an alias has the same words, in any order.")


def _score_durations(events: "Detections") -> None:
    """The thesis counts an event right if any of its durations meets one of the gold's. Months are stricter."""
    if not any(_with_durations(answer).fields["durations"] for answer in events.contest.gold):
        return
    for pair in events.pairs:
        found, answer = map(_with_durations, pair)
        ours, theirs = (DURATIONS.months(side.fields["durations"]) for side in (found, answer))
        if theirs:
            events.sheet.observe(events.unit(answer), "durations_overlap", bool(ours & theirs))
            events.sheet.count(events.unit(answer), "months", len(ours & theirs), len(ours), len(theirs))
            if ours != theirs:
                events.disagreement("Other durations", found, answer, "durations")
    events.sheet.mean("durations_overlap", "Durations: at least one overlaps", "Other durations")
    events.sheet.family("months", "Popular months", "Other durations")


def _with_durations(event: Candidate) -> Candidate:
    """Earlier releases kept durations among the details, and imported anything under that name."""
    try:
        durations = DURATIONS.parse(event.fields.get("durations") or event.details.get("durations"))
    except ValueError:
        durations = None
    return replace(event, fields={**event.fields, "durations": durations})


def _names(event: Candidate) -> frozenset[Hashable]:
    return frozenset(map(frozenset, spellings([event.fields["name"], *event.fields.get("aliases", [])])))


NAMED_EVENTS = NamedEvents()
