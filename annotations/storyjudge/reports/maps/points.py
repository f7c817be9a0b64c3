"""The candidates that have a point, as every kind of map needs them."""

from collections.abc import Sequence
from dataclasses import dataclass

from storyjudge.kinds import EVENTS, PLACES, Kind, has_point
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate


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
    """One for each event, or for all the mentions of one place."""
    if kind not in (EVENTS, PLACES):
        raise StoryjudgeError(f"Only events and places go on a map, not {kind.plural}.")
    groups: dict[object, list[int]] = {}
    for at, found in enumerate(candidates):
        if has_point(found.fields):
            groups.setdefault((found.fields["lat"], found.fields["lon"]) if kind is PLACES else at, []).append(at)
    leads = {
        a.id: a
        for a in articles.get([id_ for first, *_ in groups.values() for id_ in candidates[first].article_ids[:1]])
    }
    points = []
    for first, *others in groups.values():
        candidate = candidates[first]
        fields, lead = candidate.fields, leads.get(next(iter(candidate.article_ids), ""))
        facts = [f"{label}: {text}" for label, text in kind.facts(fields) if label not in ("Latitude", "Longitude")]
        day = fields.get("date") or (lead and lead.published) or "" if kind is EVENTS else ""
        url = lead.url if lead and lead.url and lead.url.startswith(("http://", "https://")) else ""
        coverage = len(candidate.article_ids) + len(others)
        points.append(
            Point(
                *(first, kind.candidate_id(candidate), fields["lat"], fields["lon"]),
                title=kind.title(fields) or (lead.headline if lead else kind.noun),
                summary="\n".join([*facts, f"{'Mentions' if kind is PLACES else 'Articles'}: {coverage}"]),
                type=(fields.get("type") or kind.noun).replace("_", " "),
                day=f"{day}-01-01"[:10] if day else "",
                coverage=max(1, coverage),
                casualties=(fields.get("killed") or 0) + (fields.get("injured") or 0),
                url=url,
            )
        )
    return points
