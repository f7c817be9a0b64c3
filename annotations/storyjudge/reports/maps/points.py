"""The candidates that have a point, as every kind of map needs them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from storyjudge.kinds import Kind
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate

_LEVELS = {"region": "Somewhere in this region.", "country": "Somewhere in this country."}


class Marker(NamedTuple):
    """All that is needed to draw a point, which is quick to work out."""

    position: int  # Among the candidates.
    lat: float
    lon: float
    level: str  # What the point stands for: a town, a region or a country.
    type: str
    coverage: int
    casualties: int


@dataclass(frozen=True)
class Point:
    marker: Marker
    id: str
    title: str
    summary: str
    day: str
    published: str  # The day of the article that gives the title.
    url: str


def map_markers(kind: Kind, candidates: Sequence[Candidate]) -> list[Marker]:
    """One for each candidate that has a point."""
    from storyjudge.reports.maps.places import level_of  # It loads NumPy, which start-up does without.

    if not kind.has_places:
        raise StoryjudgeError(f"Only what has a place goes on a map, not {kind.plural}.")
    markers = []
    for at, found in enumerate(candidates):
        if (location := kind.location(found)) and (place := kind.named_place(found)):
            type_, size = (location.type or kind.noun).replace("_", " "), len(found.article_ids)
            markers.append(Marker(at, location.lat, location.lon, level_of(place), type_, size, location.casualties))
    return markers


def map_points(articles: ArticleStore, kind: Kind, candidates: Sequence[Candidate]) -> list[Point]:
    """With their texts, for a file. All the mentions of one place are one point."""
    groups: dict[object, list[Marker]] = {}
    for marker in map_markers(kind, candidates):
        location = kind.location(candidates[marker.position])
        groups.setdefault(location if location and location.is_mention else marker.position, []).append(marker)
    markers = [first._replace(coverage=first.coverage + len(others)) for first, *others in groups.values()]
    cited = [_lead(kind, candidates[marker.position]) for marker in markers]
    leads = {article.id: article for article in articles.get(cited)}
    return [
        _point(kind, candidates[marker.position], marker, leads.get(id_))
        for marker, id_ in zip(markers, cited, strict=True)
    ]


def _lead(kind: Kind, candidate: Candidate) -> str:
    """The first article that is no follow-up or the like."""
    tagged = kind.tags(candidate)
    return min(candidate.article_ids, key=lambda id_: id_ in tagged, default="")


def _point(kind: Kind, candidate: Candidate, marker: Marker, lead: Article | None) -> Point:
    location, lead = kind.location(candidate), lead or Article(kind.summary(candidate.fields) or kind.noun)
    assert location
    lines = [
        f"{label}: {text}" for label, text in kind.facts(candidate.fields) if label not in ("Latitude", "Longitude")
    ]
    lines.append(f"{'Mentions' if location.is_mention else 'Articles'}: {marker.coverage}")
    if marker.level in _LEVELS and not location.is_mention:
        lines.append(_LEVELS[marker.level])
    day = "" if location.day is None else location.day or lead.published
    return Point(
        marker,
        kind.candidate_id(candidate),
        title=kind.title(candidate.fields) or lead.headline,
        summary="\n".join(lines),
        day=_whole_day(day),
        published=_whole_day(lead.published),
        url=lead.url if lead.url and lead.url.startswith(("http://", "https://")) else "",
    )


def _whole_day(written: str | None) -> str:
    return f"{written}-01-01"[:10] if written else ""
