"""The places that a story names, with the evidence that each is where it happened."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import exp, log, log1p
from typing import NamedTuple

from storyjudge_engine.places.gazetteer import PARENTS, Gazetteer
from storyjudge_engine.places.lexicon import size
from storyjudge_engine.places.resolving import Resolved
from storyjudge_engine.places.schema import NONE, Level

_LEAST_CONFIDENCE = 0.05
_LEAD = 400  # Characters.
_NEAR_DEGREES = 0.5
_MOST_SCENES = 40


class Toponym(NamedTuple):
    """A resolved name with what stands around it, in plain values that can be cached."""

    article_id: str
    in_title: bool
    start: int
    end: int
    place: int  # A row of the gazetteer.
    confidence: float
    usual: float
    before: str
    after: str
    marks: list[str]  # Any of: dateline, has container, is container, list, outlet, demonym.


class Scene(NamedTuple):
    place: int
    mentions: list[Toponym]
    evidence: dict[str, float]

    @property
    def sureness(self) -> float:
        """That the story names this place at all."""
        return max(found.confidence for found in self.mentions)


def toponyms(resolved: Iterable[Resolved]) -> Iterator[Toponym]:
    """Without those that are hardly places."""
    for found in resolved:
        if found.confidence < _LEAST_CONFIDENCE:
            continue
        mention = found.mention
        marks = {
            "dateline": mention.in_dateline,
            "has container": mention.container is not None,
            "is container": mention.contained is not None,
            "list": mention.in_list,
            "outlet": _names_outlet(found),
            "demonym": mention.name.is_demonym,
        }
        yield Toponym(
            found.scanned.article.id,
            mention.in_title,
            mention.start,
            mention.end,
            found.place,
            found.confidence,
            found.usual,
            mention.before,
            mention.after,
            [name for name, holds in marks.items() if holds],
        )


def scenes_by_story(resolved: Sequence[Resolved], gazetteer: Gazetteer) -> Iterator[tuple[int, list[Scene]]]:
    """Leaves out the stories without a mention."""
    for story, mentions in groupby(resolved, lambda found: found.scanned.story):
        yield story, possible_scenes(list(toponyms(mentions)), gazetteer)


def possible_scenes(story: Sequence[Toponym], gazetteer: Gazetteer) -> list[Scene]:
    by_place: dict[int, list[Toponym]] = defaultdict(list)
    for found in story:
        by_place[found.place].append(found)
    places = sorted(by_place, key=lambda place: -sum(one.confidence for one in by_place[place]))[:_MOST_SCENES]
    articles = len({found.article_id for found in story})
    scenes = [Scene(place, by_place[place], _own_evidence(by_place[place], articles)) for place in places]
    rows = gazetteer.places[places][["level", "lat", "lon", "population", *PARENTS]].tolist()
    first = next((found.place for found in story if found.confidence > 0.5 and "dateline" not in found.marks), None)
    sure = [scene.sureness for scene in scenes]
    for scene, (level, lat, lon, population, *parents) in zip(scenes, rows, strict=True):
        around = inside = near = 0.0
        for other, certainty, (other_level, other_lat, other_lon, _, *others) in zip(scenes, sure, rows, strict=True):
            if other is not scene:
                around += certainty * (other.place in parents)
                inside += certainty * (scene.place in others)
                close = max(abs(lat - other_lat), abs(lon - other_lon)) < _NEAR_DEGREES
                near += certainty * (close and max(level, other_level) <= Level.DISTRICT)
        scene.evidence.update(
            {
                f"is {Level(level).name.lower()}": 1,
                "size of town": (level == Level.TOWN) * float(size(population)),
                "within named places": log1p(around),
                "around named places": log1p(inside),
                "near named places": log1p(near),
                "named first": scene.place == first,
                "in no country": parents[-1] == NONE,
            }
        )
    return scenes


def _own_evidence(mentions: Sequence[Toponym], articles: int) -> dict[str, float]:
    """Mostly maxima, not sums: a wire story that is reprinted ten times is no surer of its place."""
    evidence: dict[str, float] = defaultdict(float)
    for found in mentions:
        in_dateline = "dateline" in found.marks
        body = not (found.in_title or in_dateline)
        cues = {
            "in a title": found.in_title,
            "in a dateline": in_dateline,
            "beyond the dateline": not in_dateline,
            "early": body * exp(-found.start / _LEAD),
            "has container": "has container" in found.marks,
            "is container": "is container" in found.marks,
            "in a list": "list" in found.marks,
            f"before {found.before or 'nothing'}": True,
            f"after {found.after or 'nothing'}": True,
            "early and locative": (found.before in ("locative", "near")) * exp(-found.start / _LEAD),
        }
        for name, value in cues.items():
            if value:
                evidence[name] = max(evidence[name], value * found.confidence**0.5)
    evidence["confidence"] = log(max(found.confidence for found in mentions))
    evidence["mentions"] = log1p(sum(found.confidence for found in mentions) / articles)
    evidence["share of articles"] = len({found.article_id for found in mentions}) / articles
    evidence["usual for the outlet"] = max(found.usual for found in mentions)
    evidence["in the outlet's name"] = any("outlet" in found.marks for found in mentions)
    evidence["only a demonym"] = all("demonym" in found.marks for found in mentions)
    return dict(evidence)


def _names_outlet(found: Resolved) -> bool:
    name = found.mention.name.key.replace(" ", "")
    return len(name) > 3 and name in (found.scanned.article.source or "").lower().replace(" ", "")
