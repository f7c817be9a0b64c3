"""Events that have a name, such as a storm or a summit."""

from collections.abc import Hashable
from types import MappingProxyType

from storyjudge.kinds.base import Kind, Marked
from storyjudge.measures.similarity import spellings
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.answers import Span
from storyjudge.model.fields import Field, Phrases, Record, Value
from storyjudge.model.labels import label_key
from storyjudge_engine.records import Candidate


class NamedEvents(Kind):
    name, noun, plural = "named-events", "named event", "named events"
    description = "Events that have a name, such as the World Cup or Hurricane Sandy."
    signature = ("name",)
    fields = (
        Field("name", "Name", required=True),
        Phrases("aliases", "Also called"),
        Field("category", "Category"),
        Field("type", "Type"),
    )
    own_details = ("support", "durations")
    titled_by = ("name",)
    columns = MappingProxyType({"support": 7, "category": 14, "type": 10})
    has_timeline = has_coverage_chart = has_infobox = has_cutoff = can_be_missed = True
    ways, ways_without_runs = ("verdict", "form", "marking"), ("form", "marking")
    question = "Is this the name of a real event?"
    span_label = "NamedEvent"

    def infobox_settings(self, candidate: Candidate, source: str) -> dict[str, str]:
        return {"query": candidate.fields["name"]}

    def cells(self, row: Record) -> dict[str, Value]:
        if isinstance(row.get("durations"), list):
            row = {**row, "durations": list(map(period_in_words, row["durations"]))}
        return super().cells(row)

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
        return ranked_tally(events, "Events match if a name or an alias has the same words, in any order.")


def period_in_words(period: object) -> str:
    """A duration is {"from": month, "to": month}."""
    return " to ".join(dict.fromkeys(map(str, period.values()))) if isinstance(period, dict) else str(period)


def _names(event: Candidate) -> frozenset[Hashable]:
    return frozenset(map(frozenset, spellings([event.fields["name"], *event.fields.get("aliases", [])])))


NAMED_EVENTS = NamedEvents()
