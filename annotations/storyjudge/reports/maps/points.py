"""The candidates that have a point, as every kind of map needs them."""

from collections.abc import Sequence
from dataclasses import dataclass

from storyjudge.kinds import Kind
from storyjudge.model.fields import POINT, Place
from storyjudge.model.items import Location
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate


@dataclass(frozen=True)
class Point:
    position: int  # Among the candidates.
    id: str
    lat: float
    lon: float
    title: str
    summary: str
    type: str
    day: str
    coverage: int
    casualties: int
    url: str


def map_points(articles: ArticleStore, kind: Kind, candidates: Sequence[Candidate]) -> list[Point]:
    """One for each candidate, or for all the mentions of one place."""
    if not any(field in POINT or isinstance(field, Place) for field in kind.fields):
        raise StoryjudgeError(f"Only what has a place goes on a map, not {kind.plural}.")
    groups: dict[object, list[tuple[int, Location]]] = {}
    for at, found in enumerate(candidates):
        if location := kind.location(found):
            groups.setdefault(location if location.is_mention else at, []).append((at, location))
    cited = [id_ for (first, _), *_ in groups.values() for id_ in candidates[first].article_ids[:1]]
    leads = {article.id: article for article in articles.get(cited)}
    points = []
    for (first, location), *others in groups.values():
        candidate = candidates[first]
        lead = leads.get(next(iter(candidate.article_ids), ""), Article(kind.noun))
        facts = [
            f"{label}: {text}" for label, text in kind.facts(candidate.fields) if label not in ("Latitude", "Longitude")
        ]
        day = "" if location.day is None else location.day or lead.published
        coverage = len(candidate.article_ids) + len(others)
        points.append(
            Point(
                *(first, kind.candidate_id(candidate), location.lat, location.lon),
                title=kind.title(candidate.fields) or lead.headline,
                summary="\n".join([*facts, f"{'Mentions' if location.is_mention else 'Articles'}: {coverage}"]),
                type=(location.type or kind.noun).replace("_", " "),
                day=f"{day}-01-01"[:10] if day else "",
                coverage=max(1, coverage),
                casualties=location.casualties,
                url=lead.url if lead.url and lead.url.startswith(("http://", "https://")) else "",
            )
        )
    return points
