"""What to show of a run's candidates, for any kind."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from heapq import nlargest
from typing import Any, NamedTuple

from storyjudge.judging.describing import Describer
from storyjudge.kinds import Kind
from storyjudge.model.periods import period_in_words
from storyjudge.model.query import matches
from storyjudge.model.results import Cell, Lines, Row, Table, cell_text
from storyjudge.model.selection import Selection
from storyjudge.reports.maps.points import map_points
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.detectors.stories.coverage import story_coverage
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.dates import to_datetime

_DETAILS = {
    "support": "Support",
    "durations": "Popular in",  # In runs of earlier releases. It is now a field.
    "category_words": "Sections",
    "related": "Related",
    "place": "Lies in",
    "released": "Released",
    "meaning": "In words",
}


class Overview(NamedTuple):
    title: str
    size: int
    sources: list[str]  # The busiest first.
    first: str
    last: str
    terms: Sequence[str]

    @property
    def days(self) -> str:
        return self.first if self.first == self.last else f"{self.first} to {self.last}"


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


def _shown_details(details: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    for name, label in _DETAILS.items():
        if value := details.get(name):
            yield name, label, ", ".join(map(period_in_words, value)) if isinstance(value, list) else cell_text(value)
    if isinstance(figures := details.get("figures"), dict):
        yield from ((name, name.capitalize(), cell_text(value)) for name, value in figures.items())


class Explorer:
    """Works out each overview when it is asked for, so a run of any size opens at once."""

    def __init__(self, articles: ArticleStore, kind: Kind, findings: Mapping[str, Any] | None = None) -> None:
        self._articles, self._describer, self.kind = articles, Describer(articles), kind
        self.findings = findings or {}

    def on(self, articles: ArticleStore) -> "Explorer":
        """For another thread, which has its own connection."""
        return Explorer(articles, self.kind, self.findings)

    def summary(self, candidates: Sequence[Candidate]) -> str:
        """What the detector found about the run as a whole."""
        found, lines = self.findings, []
        if {"places", "keywords"} <= found.keys() and candidates:
            relevant = sum(candidate.fields["label"] == "1" for candidate in candidates)
            share = relevant / len(candidates)
            lines.append(
                f"Labelled as the dominant event: {relevant:,} of {len(candidates):,} articles, or {share:.0%}."
            )
            for name in ("places", "keywords"):
                if trending := ", ".join(f"{word} ({count:,})" for word, count in found[name][:6]):
                    lines.append(f"Trending {name}: {trending}.")
        return " ".join([*lines, *found.get("notes", [])])

    def overview(self, candidate: Candidate) -> Overview:
        origins = self._articles.origins(candidate.article_ids)
        days = [published[:10] for _, published, _ in origins if published] or [""]
        sources = [source for source, _ in Counter(source for source, _, _ in origins if source).most_common()]
        title, terms = self._describer.describe(self.kind, candidate)
        if typical := self._articles.get([str(candidate.details.get("typical", ""))]):
            title, terms = typical[0].headline, candidate.details.get("terms", terms)
        return Overview(title, len(candidate.article_ids), sources, min(days), max(days), terms)

    def _times(self, candidate: Candidate) -> list[float]:
        return sorted(time for _, _, time in self._articles.origins(candidate.article_ids) if time is not None)

    def tracks(self, candidates: Sequence[Candidate], most: int) -> list[Track]:
        """Of the candidates with the most articles."""
        largest = nlargest(most, enumerate(candidates), key=lambda pair: len(pair[1].article_ids))
        dated = ((at, found, times) for at, found in largest if (times := self._times(found)))
        return [Track(at, self._describer.describe(self.kind, found).title, times) for at, found, times in dated]

    def chart(self, candidate: Candidate) -> Lines | None:
        """How the coverage grew, if it spans more than one moment."""
        chart = self._chart(candidate)
        return chart if chart and chart.says_something else None

    def _chart(self, candidate: Candidate) -> Lines | None:
        if {"story", "curve", "turns"} <= candidate.details.keys():
            return self._boundary_chart(candidate)
        if isinstance(months := candidate.details.get("months"), dict):
            bars = [datetime.fromisoformat(f"{month}-15") for month in months], list(months.values())
            return Lines("months", "", ("", "Headlines a month"), {}, bars={"Headlines": bars})
        found = story_coverage(self._times(candidate))
        if len(found.starts) < 2:
            return None
        moments, hours = list(map(to_datetime, found.starts)), round(found.window / 3600)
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
        moments, top = list(map(to_datetime, times)), len(mark.details["story"])
        heights = [top * (value - min(values)) / ((max(values) - min(values)) or 1) for value in values]
        turns = mark.details["turns"]
        series = {"In all": chart.series["In all"], "Topic": (moments, heights)}
        return replace(
            chart, series=series, marks={"New event": ([moments[at] for at in turns], [heights[at] for at in turns])}
        )

    def infobox(self, candidate: Candidate) -> list[Fact]:
        sure, differing = candidate.details.get("confidence"), self.kind.disagreements(candidate)
        sure = sure if isinstance(sure, dict) else {}
        return [
            Fact(field.name, field.label, text, sure.get(field.name), differing.get(field.name, ""))
            for field in self.kind.listed_fields
            if (text := field.show(candidate.fields.get(field.name)))
        ] + [Fact(name, label, text, None, "") for name, label, text in _shown_details(candidate.details)]

    def matching(self, candidates: Sequence[Candidate], selection: Selection) -> Sequence[Candidate]:
        """Those with an article in the selection, and stories largest first. A name must itself have the words."""
        candidates = self.kind.in_order(candidates)
        if not (query := selection.query()):
            return candidates
        if self.kind.titled_by:
            return [c for c in candidates if matches(query, self.kind.title(c.fields))]
        found = set(self._articles.ids(selection))
        return [
            c
            for c in candidates
            if (not found.isdisjoint(c.article_ids) if c.article_ids else matches(query, self.kind.title(c.fields)))
        ]

    def columns(self) -> dict[str, int]:
        labels = _DETAILS | {field.name: field.label for field in self.kind.fields}
        first = labels[self.kind.titled_by[0]] if self.kind.titled_by else "Headline"
        return {first: 0} | {labels.get(name, name): width for name, width in self.kind.columns.items()}

    def cells(self, candidate: Candidate, overview: Overview) -> list[Cell]:
        known: dict[str, Cell] = {name: text for name, _, text in _shown_details(candidate.details)}
        for field in self.kind.fields:
            value = candidate.fields.get(field.name)
            known[field.name] = value if type(value) is int else field.show(value)
        known |= {"Articles": overview.size, "Sources": len(overview.sources), "First day": overview.first}
        known |= {"Key terms": ", ".join(overview.terms), "Score": candidate.score}
        return [overview.title, *map(known.get, self.kind.columns)]

    def map_page(self, candidates: Sequence[Candidate], progress: Progress, *, dark: bool) -> str:
        """The map as HTML, for the window."""
        from storyjudge.reports.maps.page import map_page

        points = map_points(self._articles, self.kind, candidates) if candidates else []
        return map_page(points, progress, dark=dark, embedded=True)

    def table(self, candidates: Sequence[Candidate]) -> Table:
        rows = [Row(self.cells(candidate, self.overview(candidate))) for candidate in candidates]
        return Table("candidates", self.kind.plural.capitalize(), list(self.columns()), rows)
