"""Narrows a country or a region to the part that the reports name, such as its north or its capital."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from storyjudge_engine.detectors.events.grammar.pack import CAPITAL, DIRECTIONS, Pack
from storyjudge_engine.detectors.events.grammar.sentences import tokenize
from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.places.locate import Location
from storyjudge_engine.places.scenes import Scene, Toponym
from storyjudge_engine.places.schema import Level
from storyjudge_engine.places.sources import geonames_text
from storyjudge_engine.places.spelling import name_key
from storyjudge_engine.records import Article

_LEAD = 400  # Characters. Further down, "the capital" is mostly where officials speak.
_LINKING = frozenset(["of", "definite", "possessive"])
_OUTER = 0.8  # A direction means the towns that lie further that way than this share of them.
_CITY = 100_000  # People.


def with_parts(toponyms: Sequence[Toponym], article: Article, pack: Pack) -> list[Toponym]:
    """The same names, each marked with the part of it that is meant, as in "northern Mali" or "Mali's capital"."""
    marked = list(toponyms)
    for in_title, text in ((True, article.title), (False, article.text)):
        named = [at for at, one in enumerate(toponyms) if one.in_title == in_title and one.start < _LEAD]
        if not named:
            continue
        words, spans = tokenize(text, pack, 0, _LEAD)
        for first, last, parts in pack.parts.scan(words):
            start, end = spans[first][0], spans[last - 1][1]
            if not parts or any(toponyms[at].start < end and start < toponyms[at].end for at in named):
                continue
            gaps = {at: text[min(end, toponyms[at].end) : max(start, toponyms[at].start)] for at in named}
            beside = [at for at in named if _only_links(gaps[at], pack)]
            # In "Mali: ten killed in the north", it can only be of the one place.
            if not beside and in_title and len(named) == 1 and text[start].islower():
                beside = named
            for at in beside[-1:]:
                marked[at] = marked[at]._replace(marks=[*marked[at].marks, *parts])
    return marked


def _only_links(gap: str, pack: Pack) -> bool:
    words = tokenize(gap, pack, 0, len(gap)).words
    return all(_LINKING & classes or words[first] == "'" for first, _, classes in pack.words.scan(words))


def narrowed(location: Location, scene: Scene, gazetteer: Gazetteer) -> Location:
    """`location` is the scene's. Only a capital changes its names."""
    level = gazetteer.places["level"][scene.place]
    if level not in (Level.REGION, Level.COUNTRY):
        return location
    marks = Counter(mark for toponym in scene.mentions for mark in toponym.marks)
    name = location.names[0]
    if marks[CAPITAL] and level == Level.COUNTRY and (capital := _capitals().get(name)):
        for town in gazetteer.search(f"{capital}, {name}", 1):
            return replace(location, names=town.names, lat=town.lat, lon=town.lon)
    is_inside = gazetteer.places[Level(level).name.lower()] == scene.place
    towns = gazetteer.places[is_inside & (gazetteer.places["level"] == Level.TOWN)]
    direction = max(DIRECTIONS, key=marks.__getitem__)
    if marks[direction] and len(towns) > 1:
        north, east = DIRECTIONS[direction]
        reach = north * towns["lat"] / (towns["lat"].std() + 0.01) + east * towns["lon"] / (towns["lon"].std() + 0.01)
        towns = towns[reach >= np.quantile(reach, _OUTER)]
    elif level == Level.REGION:
        # "Kherson" may be the city or its region, and the city's point is right for both.
        towns = towns[(towns["name"] == name.encode()) & (towns["population"] >= _CITY)]
    else:
        return location
    if not len(towns):
        return location
    lat, lon = (round(float(np.median(towns[axis])), 4) for axis in ("lat", "lon"))
    return replace(location, lat=lat, lon=lon)


def is_capital(row: int, gazetteer: Gazetteer) -> bool:
    names = gazetteer.place(row).names
    return name_key(_capitals().get(names[-1], "")) == name_key(names[0])


@cache
def _capitals() -> dict[str, str]:
    return {country["name"].strip(): country["capital"] for country in json.loads(geonames_text("countries")).values()}
