"""What to show of a run's candidates, for any kind."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from storyjudge.describing import Describer
from storyjudge.kinds import BOUNDARIES, CLUSTERING, Kind
from storyjudge.reports.tables import Lines, Row, Table
from storyjudge.store.articles import Articles, Selection
from storyjudge_engine.records import Candidate
from storyjudge_engine.stories.coverage import story_coverage


class Overview(NamedTuple):
    title: str
    size: int
    sources: list[str]  # The busiest first.
    first: str
    last: str
    terms: list[str]
    facts: list[tuple[str, str]]

    @property
    def days(self) -> str:
        return self.first if self.first == self.last else f"{self.first} to {self.last}"

    @property
    def gist(self) -> str:
        return ", ".join([f"{label} {text}" for label, text in self.facts if text != self.title] or self.terms)


class Fact(NamedTuple):
    slot: str
    label: str
    value: str
    confidence: float | None
    disagreement: str


class Track(NamedTuple):
    """A candidate's articles through time."""

    position: int
    title: str
    times: list[float]


def _moment(seconds: float) -> datetime:
    return datetime(1970, 1, 1) + timedelta(seconds=seconds)


class Explorer:
    """Works out each overview when it is asked for, so a run of any size opens at once."""

    def __init__(self, articles: Articles, kind: Kind) -> None:
        self._articles, self._describer, self.kind = articles, Describer(articles), kind

    def overview(self, candidate: Candidate) -> Overview:
        origins = self._articles.origins(candidate.article_ids)
        days = [published[:10] for _, published, _ in origins if published] or [""]
        sources = [source for source, _ in Counter(source for source, _, _ in origins if source).most_common()]
        title, terms = self._describer.describe(self.kind, candidate)
        if typical := self._articles.get([str(candidate.details.get("typical", ""))]):
            title, terms = typical[0].headline, candidate.details.get("terms", terms)
        return Overview(
            title, len(candidate.article_ids), sources, min(days), max(days), terms, self.kind.facts(candidate.fields)
        )

    def _times(self, candidate: Candidate) -> list[float]:
        return sorted(time for _, _, time in self._articles.origins(candidate.article_ids) if time is not None)

    def tracks(self, candidates: Sequence[Candidate]) -> list[Track]:
        dated = ((at, found, times) for at, found in enumerate(candidates) if (times := self._times(found)))
        return [Track(at, self._describer.describe(self.kind, found).title, times) for at, found, times in dated]

    def chart(self, candidate: Candidate) -> Lines | None:
        """How the coverage grew, if it spans more than one moment."""
        if self.kind is BOUNDARIES and "story" in candidate.details:
            return self._boundary_chart(candidate)
        found = story_coverage(self._times(candidate))
        if len(found.starts) < 2:
            return None
        moments, hours = list(map(_moment, found.starts)), round(found.window / 3600)
        window = f"Last {hours} hours" if hours < 24 else f"Last {hours // 24} days"
        breaking = [moments[at] for at in found.breaking], [found.windowed[at] for at in found.breaking]
        series = {"In all": (moments, found.cumulative), window: (moments, found.windowed)}
        return Lines(
            "coverage",
            "",
            ("", "Articles"),
            series,
            {"Breaking": breaking} if found.breaking else {},
            {"New": (moments, found.new)},
        )

    def _boundary_chart(self, mark: Candidate) -> Lines | None:
        """The whole story's chart, with the curve of its topic and every mark on it."""
        if not (chart := self.chart(Candidate(tuple(mark.details["story"])))):
            return None
        times, values = zip(*mark.details["curve"], strict=True)
        moments, top = list(map(_moment, times)), len(mark.details["story"])
        heights = [top * (value - min(values)) / ((max(values) - min(values)) or 1) for value in values]
        turns = mark.details["turns"]
        series = {"In all": chart.series["In all"], "Topic": (moments, heights)}
        return replace(
            chart, series=series, marks={"New event": ([moments[at] for at in turns], [heights[at] for at in turns])}
        )

    def infobox(self, candidate: Candidate) -> list[Fact]:
        sure, differing = candidate.details.get("confidence"), self.kind.disagreements(candidate.details)
        sure = sure if isinstance(sure, dict) else {}
        return [
            Fact(field.name, field.label, text, sure.get(field.name), differing.get(field.name, ""))
            for field in self.kind.fields
            if field.editable and (text := field.show(candidate.fields.get(field.name)))
        ]

    def matching(self, candidates: Sequence[Candidate], selection: Selection) -> Sequence[Candidate]:
        """Those with an article in the selection. A name or a place must itself have the words searched for."""
        if not (terms := [term.casefold().rstrip("*") for term in selection.terms()]):
            return candidates
        if self.kind.titled_by:
            return [c for c in candidates if all(term in self.kind.title(c.fields).casefold() for term in terms)]
        found = set(self._articles.ids(selection))
        return [candidate for candidate in candidates if not found.isdisjoint(candidate.article_ids)]

    def table(self, candidates: Sequence[Candidate]) -> Table:
        rows = [
            Row([found.title, found.size, len(found.sources), found.days, found.gist])
            for found in map(self.overview, candidates)
        ]
        columns = ["Headline", "Articles", "Sources", "Days", "Key terms" if self.kind is CLUSTERING else "Claim"]
        return Table("candidates", self.kind.plural.capitalize(), columns, rows)
