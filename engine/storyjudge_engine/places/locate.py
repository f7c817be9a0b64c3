"""Gives each story one best location."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from hashlib import blake2b
from typing import Any

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.places.gazetteer import Gazetteer, open_gazetteer
from storyjudge_engine.places.resolving import Resolved, batches, resolve_stories
from storyjudge_engine.places.scenes import Scene, possible_scenes
from storyjudge_engine.places.schema import Level
from storyjudge_engine.places.settings import PLACES
from storyjudge_engine.places.sources import fingerprint
from storyjudge_engine.places.weights import WEIGHTS_FILE, Line, shares, shipped_weights, weigh_one
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article

_LEAST_CONFIDENCE = 0.15
_MOST_SPANS = 10
_HOME_SHARE = 0.4  # Of an outlet's located stories, counting one more that is elsewhere.
_HOME_CONFIDENCE = 0.3


@dataclass(frozen=True)
class Location:
    names: tuple[str, ...]  # Town, district, region and country, as far as they are known. Most specific first.
    lat: float
    lon: float
    confidence: float
    # Each has article_id, field ("title" or "text"), start and end. None, if the place is the outlet's usual one.
    evidence: tuple[Mapping[str, Any], ...]


def locate_stories(stories: Sequence[Sequence[Article]], context: Context) -> list[Location | None]:
    """Where each story happened, or None if nothing says. Pass all stories at once: their outlets vote."""
    key = _shelf_key(stories, context.progress)
    if stored := context.shelf.get([key]).get(key):
        return [row and _restored(row) for row in json.loads(stored)]
    locations: list[Location | None] = [None] * len(stories)
    for batch in batches(stories):
        gazetteer, weights = open_gazetteer(context.progress), shipped_weights()
        some = [stories[position] for position in batch]
        resolved = resolve_stories(some, gazetteer, weights, context.progress)
        located = best_locations(some, resolved, gazetteer, weights.story, context.progress)
        for position, location in zip(batch, located, strict=True):
            locations[position] = location
    context.shelf.put({key: json.dumps([location and asdict(location) for location in locations]).encode()})
    return locations


def scenes_by_story(
    count: int, resolved: Sequence[Resolved], gazetteer: Gazetteer, progress: Progress
) -> list[list[Scene]]:
    by_story = defaultdict(list)
    for found in resolved:
        by_story[found.reading.story].append(found)
    scenes = []
    for story in range(count):
        progress("Locating stories", story, count)
        scenes.append(possible_scenes(by_story[story], gazetteer) if story in by_story else [])
    return scenes


def best_locations(
    stories: Sequence[Sequence[Article]], resolved: Sequence[Resolved], gazetteer: Gazetteer, line: Line, progress: Progress
) -> list[Location | None]:
    chosen = []
    for scenes in scenes_by_story(len(stories), resolved, gazetteer, progress):
        progress("Locating stories")
        chosen.append(_best_scene(scenes, line))
    homes = _outlets_homes(stories, [best and best[0].place for best in chosen], gazetteer)
    locations: list[Location | None] = []
    for story, best in zip(stories, chosen, strict=True):
        progress("Locating stories")
        home = next((homes[article.source] for article in story if article.source in homes), None)
        # Local news leaves out the town that its readers live in.
        if home is not None and (best is None or _is_region_of(best[0].place, home, gazetteer)):
            locations.append(_location(gazetteer, home, _HOME_CONFIDENCE, []))
        else:
            locations.append(best and _location(gazetteer, best[0].place, best[1], best[0].mentions))
    return locations


def _best_scene(scenes: Sequence[Scene], line: Line) -> tuple[Scene, float] | None:
    scenes = [scene for scene in scenes if _sureness(scene) >= _LEAST_CONFIDENCE]
    if not scenes:
        return None
    chances = shares(np.array([weigh_one(line, scene.evidence) for scene in scenes]), np.zeros(len(scenes), int))
    best = scenes[chances.argmax()]
    return best, float(chances.max()) * _sureness(best)


def _sureness(scene: Scene) -> float:
    return max(found.confidence for found in scene.mentions)


def _is_region_of(place: int, town: int, gazetteer: Gazetteer) -> bool:
    return bool(gazetteer.places["region"][town] == place)


def _outlets_homes(
    stories: Sequence[Sequence[Article]], places: Sequence[int | None], gazetteer: Gazetteer
) -> dict[str | None, int]:
    """The town in which much of an outlet's news happens, if there is one."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for story, place in zip(stories, places, strict=True):
        if place is not None:
            for outlet in {article.source for article in story if article.source}:
                counts[outlet][place] += 1
    homes: dict[str | None, int] = {}
    for outlet, seen in counts.items():
        place, times = seen.most_common(1)[0]
        if times >= max(2, _HOME_SHARE * (seen.total() + 1)) and gazetteer.places["level"][place] == Level.TOWN:
            homes[outlet] = place
    return homes


def _location(gazetteer: Gazetteer, row: int, confidence: float, mentions: Sequence[Resolved]) -> Location:
    place = gazetteer.place(row)
    spans = (
        {
            "article_id": found.reading.article.id,
            "field": "title" if found.mention.in_title else "text",
            "start": found.mention.start,
            "end": found.mention.end,
        }
        for found in sorted(mentions, key=lambda found: -found.confidence)[:_MOST_SPANS]
    )
    return Location(place.names, place.lat, place.lon, round(confidence, 3), tuple(spans))


def _restored(row: Mapping[str, Any]) -> Location:
    return Location(tuple(row["names"]), row["lat"], row["lon"], row["confidence"], tuple(row["evidence"]))


def _shelf_key(stories: Sequence[Sequence[Article]], progress: Progress) -> str:
    """One key for all the stories, because each one's location depends on the others'."""
    digest = blake2b(WEIGHTS_FILE.read_bytes(), digest_size=16)
    for done, story in enumerate(stories):
        progress("Looking for earlier locations", done, len(stories))
        digest.update(json.dumps([(one.id, one.title, one.text, one.source, one.lang) for one in story]).encode())
    return f"locations/{PLACES.version}/{fingerprint()}/{digest.hexdigest()}"
