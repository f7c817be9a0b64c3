"""Gives each story one best location."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.places import VERSION
from storyjudge_engine.places.gazetteer import Gazetteer, open_gazetteer
from storyjudge_engine.places.resolving import outlet_batches, resolve_stories
from storyjudge_engine.places.scenes import Scene, scenes_by_story
from storyjudge_engine.places.sources import fingerprint
from storyjudge_engine.places.weights import WEIGHTS_FILE, group_softmax, shipped_weights
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article

_LEAST_SURENESS = 0.25
_MOST_SPANS = 10


@dataclass(frozen=True)
class Location:
    names: tuple[str, ...]  # Town, district, region and country, as far as they are known. Most specific first.
    lat: float
    lon: float
    confidence: float
    evidence: tuple[Mapping[str, Any], ...]  # Each has article_id, field ("title" or "text"), start and end.


def locate_stories(stories: Sequence[Sequence[Article]], context: Context) -> list[Location | None]:
    """Where each story happened, or None if nothing says. Pass all stories at once: their outlets vote."""
    locations: list[Location | None] = [None] * len(stories)
    for batch in outlet_batches(stories, context.progress):
        some = [stories[position] for position in batch]
        key = _cache_key(some, context.progress)
        if (stored := context.cache.get([key]).get(key)) is None:
            stored = json.dumps({story: vars(where) for story, where in _locate(some, context.progress)}).encode()
            context.cache.put({key: stored})
        for story, row in json.loads(stored).items():
            locations[batch[int(story)]] = _restored(row)
    return locations


def _locate(stories: Sequence[Sequence[Article]], progress: Progress) -> Iterator[tuple[int, Location]]:
    gazetteer, weights = open_gazetteer(progress), shipped_weights()
    for story, scenes in scenes_by_story(resolve_stories(stories, gazetteer, weights, progress), gazetteer):
        progress("Locating stories", story, len(stories))
        if location := best_location(scenes, gazetteer, weights.story):
            yield story, location


def best_location(scenes: Sequence[Scene], gazetteer: Gazetteer, model: LinearModel) -> Location | None:
    scenes = [scene for scene in scenes if scene.sureness >= _LEAST_SURENESS]
    if not scenes:
        return None
    chances = group_softmax(np.array([model.log_odds(scene.evidence) for scene in scenes]), np.zeros(len(scenes), int))
    best = scenes[chances.argmax()]
    spans = (
        {
            "article_id": found.scanned.article.id,
            "field": "title" if found.mention.in_title else "text",
            "start": found.mention.start,
            "end": found.mention.end,
        }
        for found in sorted(best.mentions, key=lambda found: -found.confidence)[:_MOST_SPANS]
    )
    place = gazetteer.place(best.place)
    return Location(place.names, place.lat, place.lon, round(float(chances.max()) * best.sureness, 3), tuple(spans))


def _restored(row: Mapping[str, Any]) -> Location:
    return Location(tuple(row["names"]), row["lat"], row["lon"], row["confidence"], tuple(row["evidence"]))


def _cache_key(stories: Sequence[Sequence[Article]], progress: Progress) -> str:
    """One key for the whole batch, because each one's location depends on the others'."""
    digest = blake2b(WEIGHTS_FILE.read_bytes(), digest_size=16)
    for story in paced(stories, "Looking for earlier locations", progress):
        digest.update(json.dumps([(one.id, one.title, one.text, one.source, one.lang) for one in story]).encode())
    return f"locations/{VERSION}/{fingerprint()}/{digest.hexdigest()}"
