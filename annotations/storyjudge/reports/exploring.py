"""What to show of a run's candidates, for any kind."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from heapq import nlargest
from typing import Any, NamedTuple

from storyjudge.kinds import Kind
from storyjudge.model.filters import NO_FILTER, CandidateFilter, FilterOptions
from storyjudge.model.results import Lines, Row, Table
from storyjudge.reports.columns import Column, listed_columns, shown_details, sorted_by
from storyjudge.reports.filtering import filter_options, filtered
from storyjudge.reports.maps.points import map_points
from storyjudge.reports.overviews import Overview, Overviews
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.detectors.stories.coverage import story_coverage
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.dates import to_datetime

_SURE = 0.6  # A toll that the detector gives a lower chance is marked.


class Fact(NamedTuple):
    slot: str
    label: str
    value: str
    confidence: float | None = None
    disagreement: str = ""
    set_by: str = ""  # The person who set or confirmed it.


class Track(NamedTuple):
    """A candidate's articles through time."""

    position: int
    title: str
    times: list[float]


class Explorer:
    """Works out each overview when it is asked for, so a run of any size opens at once."""

    def __init__(self, articles: ArticleStore, kind: Kind, findings: Mapping[str, Any] | None = None) -> None:
        self._articles, self._overviews, self.kind = articles, Overviews(articles, kind), kind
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
        return self._overviews.of(candidate)

    def prepare(self, candidates: Sequence[Candidate]) -> None:
        """Read their articles now, so that a later sort by headline, sources or days need not."""
        self._overviews.read_origins(candidates)
        for candidate in candidates:
            self._overviews.title(candidate)

    def _times(self, candidate: Candidate) -> list[float]:
        return sorted(time for _, _, time in self._articles.origins(candidate.article_ids) if time is not None)

    def tracks(self, candidates: Sequence[Candidate], most: int) -> list[Track]:
        """Of the candidates with the most articles."""
        largest = nlargest(most, enumerate(candidates), key=lambda pair: len(pair[1].article_ids))
        dated = ((at, found, times) for at, found in largest if (times := self._times(found)))
        return [Track(at, self._overviews.title(found), times) for at, found, times in dated]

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
        details, differing = candidate.details, self.kind.disagreements(candidate)
        sure, people = _mapping(details, "confidence"), _mapping(details, "set_by")
        facts = [
            Fact(name, field.label, text or "none", sure.get(name), differing.get(name, ""), str(people.get(name, "")))
            for field in self.kind.listed_fields
            if (text := field.show(candidate.fields.get(name := field.name))) or name in people
        ]
        if details.get("parent"):
            facts.append(Fact("parent", "Part of", str(details["parent"])))
        return facts + [Fact(*shown) for shown in shown_details(details)]

    def doubts(self, candidate: Candidate) -> dict[str, str]:
        """Why each unsure toll is so, by its field. What a person has set is not in doubt."""
        sure, people = _mapping(candidate.details, "confidence"), _mapping(candidate.details, "set_by")
        doubts = {}
        for name in (field.name for field in self.kind.toll_fields):
            chance = sure.get(name)
            if candidate.fields.get(name) is not None and name not in people and chance is not None and chance < _SURE:
                doubts[name] = f"Only {chance:.0%} sure"
        return doubts

    def filter_options(self, candidates: Sequence[Candidate]) -> FilterOptions:
        return filter_options(self.kind, candidates)

    def matching(self, candidates: Sequence[Candidate], wanted: CandidateFilter = NO_FILTER) -> Sequence[Candidate]:
        """Those that pass the filter, in its order. Without a sort they keep their own, and stories go by size."""
        kept = self.kind.in_order(filtered(self.kind, self._overviews, candidates, wanted))
        if wanted.sort:
            return sorted_by(self.kind, self._overviews, kept, wanted.sort, self.columns(candidates))
        return kept

    def columns(self, candidates: Sequence[Candidate]) -> list[Column]:
        return listed_columns(self.kind, self._overviews, candidates)

    def map_page(self, candidates: Sequence[Candidate], progress: Progress, *, dark: bool) -> str:
        """The map as HTML, for the window."""
        from storyjudge.reports.maps.page import map_page

        points = map_points(self._articles, self.kind, candidates) if candidates else []
        return map_page(points, progress, dark=dark, embedded=True)

    def table(self, candidates: Sequence[Candidate]) -> Table:
        """With a last column that names the unsure tolls, if there are any."""
        columns = self.columns(candidates)
        if any(map(self.doubts, candidates)):
            columns.append(Column("unsure", "Unsure", lambda found: ", ".join(self.doubts(found))))
        rows = [Row([column.cell(found) for column in columns]) for found in candidates]
        return Table("candidates", self.kind.plural.capitalize(), [column.label for column in columns], rows)


def _mapping(details: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    """An imported run's column of this name may hold anything."""
    found = details.get(name)
    return found if isinstance(found, dict) else {}
