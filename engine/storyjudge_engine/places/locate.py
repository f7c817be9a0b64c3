"""Finds the places that articles name, and chooses the one where a story happened."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np
import orjson

from storyjudge_engine.contract import Context
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.places import VERSION
from storyjudge_engine.places.gazetteer import Gazetteer, open_gazetteer
from storyjudge_engine.places.resolving import outlet_batches, resolve_stories
from storyjudge_engine.places.scenes import Scene, Toponym, possible_scenes, toponyms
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
    """Where each story happened, or None if nothing says."""
    gazetteer, model = open_gazetteer(context.progress), shipped_weights().story
    named = toponyms_by_article(stories, gazetteer, context)
    each = ([toponym for article in story for toponym in named.get(article.id, ())] for story in stories)
    return [best_location(possible_scenes(found, gazetteer), gazetteer, model) for found in each]


def toponyms_by_article(
    stories: Sequence[Sequence[Article]], gazetteer: Gazetteer, context: Context
) -> dict[str, list[Toponym]]:
    """Pass all stories at once: their outlets vote."""
    by_article = defaultdict(list)
    for batch in outlet_batches(stories, context.progress):
        some = [stories[position] for position in batch]
        key = _cache_key(some, context.progress)
        if (stored := context.cache.get([key]).get(key)) is None:
            resolved = resolve_stories(some, gazetteer, shipped_weights(), context.progress)
            stored = orjson.dumps(list(map(tuple, toponyms(paced(resolved, "Listing places", context.progress)))))
            context.cache.put({key: stored})
        for toponym in map(Toponym._make, orjson.loads(stored)):
            by_article[toponym.article_id].append(toponym)
    return dict(by_article)


def best_location(
    scenes: Sequence[Scene], gazetteer: Gazetteer, model: LinearModel, least: float = _LEAST_SURENESS
) -> Location | None:
    scenes = [scene for scene in scenes if scene.sureness >= least]
    if not scenes:
        return None
    chances = group_softmax(np.array([model.log_odds(scene.evidence) for scene in scenes]), np.zeros(len(scenes), int))
    best = scenes[chances.argmax()]
    spans = (
        {"article_id": one.article_id, "field": "title" if one.in_title else "text", "start": one.start, "end": one.end}
        for one in sorted(best.mentions, key=lambda one: -one.confidence)[:_MOST_SPANS]
    )
    place = gazetteer.place(best.place)
    return Location(place.names, place.lat, place.lon, round(float(chances.max()) * best.sureness, 3), tuple(spans))


def _cache_key(stories: Sequence[Sequence[Article]], progress: Progress) -> str:
    """One key for the whole batch, because each article's places depend on the others'."""
    digest = blake2b(WEIGHTS_FILE.read_bytes(), digest_size=16)
    for story in paced(stories, "Looking for earlier locations", progress):
        digest.update(json.dumps([(one.id, one.title, one.text, one.source, one.lang) for one in story]).encode())
    return f"toponyms/{VERSION}/{fingerprint()}/{digest.hexdigest()}"
