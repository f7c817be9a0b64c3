"""What to show of a run's candidates, for any kind."""

from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import islice
from typing import Any, NamedTuple

from storyjudge.kinds import Kind
from storyjudge.model.fields import Count, Field, Value
from storyjudge.model.filters import NO_FILTER, CandidateFilter, FilterOptions
from storyjudge.model.results import Heatmap, Lines, Row, Table, cell_text
from storyjudge.model.selection import Selection
from storyjudge.reports.columns import Column, listed_columns, shown_details, sorted_by
from storyjudge.reports.filtering import filter_options, filtered
from storyjudge.reports.maps.points import map_markers
from storyjudge.reports.overviews import Overview, Overviews
from storyjudge.reports.tolls import Toll, reported_tolls
from storyjudge.reports.trends import terms_chart, times_of, trend_chart
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Candidate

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
        other = Explorer(articles, self.kind, self.findings)
        other._overviews = self._overviews.on(articles)
        return other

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
        self._overviews.read_headlines(candidates)
        for candidate in candidates:
            self._overviews.title(candidate)

    def tracks(self, candidates: Sequence[Candidate], most: int) -> list[Track]:
        """Of the candidates with the most articles or, where those are only examples, of the first."""
        numbered = enumerate(candidates)
        if self.kind.cites_examples:
            chosen = list(islice(numbered, most))
        else:
            chosen = nlargest(most, numbered, key=lambda pair: len(pair[1].article_ids))
        dated = ((at, found, times) for at, found in chosen if (times := self._times(found)))
        return [Track(at, self._overviews.title(found), times) for at, found, times in dated]

    def _times(self, candidate: Candidate) -> list[float]:
        search = self.kind.search_for(candidate)
        found = self._articles.ids(Selection(search)) if search else ()
        return times_of(self._articles, found or candidate.article_ids)

    def chart(self, candidate: Candidate, progress: Progress = silent) -> Lines | None:
        """How the coverage went, if it spans more than one moment."""
        chart = trend_chart(self._articles, self.kind, candidate, progress)
        return chart if chart and chart.says_something else None

    def terms_chart(self, candidate: Candidate, progress: Progress = silent) -> Heatmap | None:
        """For a burst: the articles that have each of its terms, by day."""
        return terms_chart(self._articles, self.kind, candidate, progress)

    def tolls(self, candidate: Candidate) -> list[Toll]:
        """Each count's figures, by outlet and time, with their sentences."""
        return reported_tolls(self._articles, self.kind, candidate)

    @staticmethod
    def standing(candidate: Candidate) -> str:
        """Such as "E12, accepted by Ana". Empty for what is in no register."""
        id_, status, person = (str(candidate.details.get(name) or "") for name in ("id", "status", "checked_by"))
        return ", ".join(filter(None, (id_, f"{status} by {person}" if status and person else status)))

    def subject_facts(self, subject: str) -> list[tuple[str, str, str]]:
        """The dates and the toll of an infobox: each with a label, a value, and what it rests on."""
        found, facts = self.findings.get("facts", {}).get(subject, {}), []
        if found.get("date"):
            facts.append(("Date", found["date"], ""))
        if "first" in found:
            days = " to ".join(dict.fromkeys((found["first"], found["last"])))
            facts.append(("In the news", days, f"Most on {found['busiest']}" if days != found["busiest"] else ""))
        for count, toll in found.get("tolls", {}).items():
            doubt = _doubt(toll["value"], toll["confidence"], toll["highest"])
            value = f"{toll['value']:,}? ({doubt})" if doubt else f"{toll['value']:,}"
            origin = ", ".join(filter(None, (toll.get("source"), (toll.get("published") or "")[:10])))
            facts.append((count.capitalize(), value, f"“{toll['sentence']}” {origin}" if "sentence" in toll else ""))
        return facts

    def infobox(self, candidate: Candidate) -> list[Fact]:
        details, differing = candidate.details, self.kind.disagreements(candidate)
        sure, people = _mapping(details, "confidence"), _mapping(details, "set_by")
        facts = [
            Fact(name, field.label, text or "none", sure.get(name), differing.get(name, ""), str(people.get(name, "")))
            for field in self.kind.listed_fields
            if (text := _in_full(field, candidate.fields.get(name := field.name))) or name in people
        ]
        if details.get("parent"):
            facts.append(Fact("parent", "Part of", str(details["parent"])))
        return facts + [Fact(*shown) for shown in shown_details(details)]

    def doubts(self, candidate: Candidate) -> dict[str, str]:
        """Why each unsure toll is so, by its field. What a person has set is not in doubt."""
        sure, people = _mapping(candidate.details, "confidence"), _mapping(candidate.details, "set_by")
        reported, doubts = _mapping(candidate.details, "reported"), {}
        for name in (field.name for field in self.kind.toll_fields):
            toll = candidate.fields.get(name)
            if toll is None or name in people:
                continue
            figures = (one.get("value") for one in reported.get(name) or () if isinstance(one, dict))
            highest = max((figure for figure in figures if isinstance(figure, int)), default=0)
            if doubt := _doubt(toll, sure.get(name), highest):
                doubts[name] = doubt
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

    @staticmethod
    def empty_map(progress: Progress, *, dark: bool) -> str:
        """The map as HTML, for the window to fill."""
        from storyjudge.reports.maps.page import map_page

        return map_page([], progress, dark=dark, embedded=True)

    def map_markers(self, candidates: Sequence[Candidate]) -> tuple[str, set[int]]:
        """What fills that map, as JSON; and the positions of the candidates that have a point."""
        from storyjudge.reports.maps.markers import markers_json

        markers = map_markers(self.kind, candidates)
        return markers_json(markers), {marker.position for marker in markers}

    def table(self, candidates: Sequence[Candidate]) -> Table:
        """With a last column that names the unsure tolls, if there are any."""
        columns = self.columns(candidates)
        if any(map(self.doubts, candidates)):
            columns.append(Column("unsure", "Unsure", lambda found: ", ".join(self.doubts(found))))
        rows = [Row([column.cell(found) for column in columns]) for found in candidates]
        return Table("candidates", self.kind.plural.capitalize(), [column.label for column in columns], rows)


def _doubt(toll: Value, chance: object, highest: int) -> str:
    """Lower figures are no cause for doubt, since tolls rise."""
    if isinstance(toll, int) and highest > toll:
        return f"reports go up to {highest:,}"
    return f"only {chance:.0%} sure" if isinstance(chance, int | float) and chance < _SURE else ""


def _in_full(field: Field, value: Value) -> str:
    return cell_text(value) if type(value) is int and isinstance(field, Count) else field.show(value)


def _mapping(details: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    """An imported run's column of this name may hold anything."""
    found = details.get(name)
    return found if isinstance(found, dict) else {}
