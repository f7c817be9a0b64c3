"""Where an event is, how exactly that is known, and in which district, region and country."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from storyjudge.measures.similarity import kilometres
from storyjudge_engine.places.gazetteer import Gazetteer, open_gazetteer
from storyjudge_engine.places.schema import NONE, Level
from storyjudge_engine.places.spelling import bare_key, name_key

EARTH_RADIUS_KM = 6371

# What a point may stand for, and how many km from it the event may then be. In a region it may be anywhere.
PRECISIONS = {
    "site": (Level.TOWN, 0),
    "town": (Level.TOWN, 0),
    "near": (Level.TOWN, 25),
    "district": (Level.DISTRICT, 25),
    "region": (Level.REGION, 25),
    "area": (Level.AREA, 150),
    "country": (Level.COUNTRY, 0),
}
# The codebooks' codes, under the names of their columns.
PRECISION_CODES = {
    "geo_precision": {"1": "town", "2": "district", "3": "region"},
    "where_prec": {"1": "town", "2": "near", "3": "district", "4": "region", "5": "area", "6": "country", "7": "area"},
}

_SAME_POINT_KM, _SAME_TOWN_KM, _AT_SEA_KM = 0.05, 30, 300


class Whereabouts(NamedTuple):
    names: tuple[str, ...]  # The most exact first.
    lat: float | None
    lon: float | None
    precision: str  # What the point stands for, if the record says.
    country: str  # If a column of its own gives it.


class Site(NamedTuple):
    """Divisions are rows of the gazetteer, or NONE."""

    lat: float = math.nan
    lon: float = math.nan
    precision: str = ""  # Empty if neither the record nor the gazetteer says.
    district: int = NONE
    region: int = NONE
    country: int = NONE  # As the record has it, or else by its point.
    territory: int = NONE  # The country by its point alone. UCDP, for one, files Gaza under Israel.
    only_named: bool = False  # Whether its most exact place has no point, and is not in the gazetteer.


def unit_vectors(lat: Any, lon: Any) -> Any:
    lat, lon = np.radians(np.asarray(lat, float)), np.radians(np.asarray(lon, float))
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


@lru_cache(maxsize=2)
def town_tree(gazetteer: Gazetteer) -> tuple[Any, Any]:
    """The rows of the towns, and a tree of their unit vectors."""
    from scipy.spatial import KDTree

    places = gazetteer.places
    towns = np.flatnonzero((places["level"] == Level.TOWN) & np.isfinite(places["lat"]))
    return towns, KDTree(unit_vectors(places["lat"][towns], places["lon"][towns]), balanced_tree=False)


class _Entry(NamedTuple):
    """A row of the gazetteer."""

    row: int
    level: Level
    lat: float
    lon: float
    district: int
    region: int
    country: int

    def lies_in(self, other: "_Entry") -> bool:
        return other.row in (self.district, self.region, self.country)


class Locator:
    def __init__(self) -> None:
        self._gazetteer = open_gazetteer()
        self._rows = self._gazetteer.places[["level", "lat", "lon", "district", "region", "country"]]
        self._named = lru_cache(maxsize=20_000)(self._look_up)
        self._narrowest = lru_cache(maxsize=20_000)(self._narrow)
        self.country_name = cache(lambda row: self._gazetteer.place(row).names[0] if row != NONE else "")

    def sites(self, places: Sequence[Whereabouts]) -> list[Site]:
        pointed = [place for place in places if place.lat is not None and place.lon is not None]
        nearest = dict(zip(pointed, self._nearest_towns(pointed), strict=True))
        return [self._by_point(one, nearest[one]) if one in nearest else self._by_name(one) for one in places]

    def divisions(self, place: Whereabouts, site: Site) -> dict[str, str]:
        """Which of a place's own names are those of its district, its region and its country."""
        rows = {"district": site.district, "region": site.region, "country": site.country}
        found = {
            level: name
            for name in place.names
            for entry in self._named(name)
            for level in rows
            if rows[level] == entry.row
        }
        return found | ({"country": place.country} if place.country else {})

    def _nearest_towns(self, places: Sequence[Whereabouts]) -> list[int]:
        if not places:
            return []
        towns, tree = town_tree(self._gazetteer)
        apart, nearest = tree.query(unit_vectors([one.lat for one in places], [one.lon for one in places]))
        return list(np.where(apart * EARTH_RADIUS_KM < _AT_SEA_KM, towns[nearest], NONE).tolist())

    def _entry(self, row: int) -> _Entry:
        level, *rest = self._rows[row].item()
        return _Entry(row, Level(level), *rest)

    def _look_up(self, name: str) -> list[_Entry]:
        """Largest first. "Myanmar (Burma)" and "Borno state" are found too."""
        key = name_key(re.sub(r"\(.*", "", name))
        for tried in filter(None, (key, bare_key(key))):
            if rows := self._gazetteer.referents(tried)["place"].tolist():
                return list(map(self._entry, dict.fromkeys(rows)))
        return []

    def _narrow(self, names: tuple[str, ...]) -> tuple[list[_Entry], bool]:
        """What the most exact name that is known may be, within the wider ones; and whether that is the first."""
        if not names:
            return [], False
        wider, _ = self._narrowest(names[1:])
        outer = {entry.row for entry in wider}
        inside = [
            entry
            for entry in self._named(names[0])
            if math.isfinite(entry.lat) and (not outer or outer & {entry.district, entry.region, entry.country})
        ]
        return inside or wider, bool(inside)

    def _by_name(self, place: Whereabouts) -> Site:
        entries, is_first = self._narrowest(place.names)
        if not entries:
            return Site(only_named=bool(place.names))
        entry = entries[0]
        precision = max(entry.level.name.lower(), place.precision or "town", key=list(PRECISIONS).index)
        return Site(entry.lat, entry.lon, precision, *entry[-3:], entry.country, not is_first)

    def _by_point(self, place: Whereabouts, town: int) -> Site:
        assert place.lat is not None and place.lon is not None
        near = self._entry(town) if town != NONE else _Entry(NONE, Level.AREA, 0, 0, NONE, NONE, NONE)
        if not place.precision and (named := self._meant(place, near)):
            return Site(place.lat, place.lon, named.level.name.lower(), *named[-3:], named.country)
        country = self._stated_country(place, near)
        # The town nearest to a country's middle may lie in another.
        territory = country if place.precision == "country" else near.country
        return Site(place.lat, place.lon, place.precision, near.district, near.region, country, territory)

    def _meant(self, place: Whereabouts, near: _Entry) -> _Entry | None:
        """The entry of the gazetteer that a name with a point stands for."""
        entries = self._named(place.names[0]) if place.names else []
        point = {"lat": place.lat, "lon": place.lon}
        apart = {one: kilometres(point, one._asdict()) or 0 for one in entries if abs(one.lat - (place.lat or 0)) < 1}
        close = sorted((one for one in apart if apart[one] < _SAME_TOWN_KM), key=lambda one: (one.level, apart[one]))
        fitting = (
            *(one for one in close if apart[one] < _SAME_POINT_KM),
            *(one for one in close if one.level == Level.TOWN),
            *(one for one in entries if near.lies_in(one)),
            *(one for one in entries if one.level == Level.COUNTRY and len(place.names) == 1),
        )
        return next(iter(fitting), None)

    def _stated_country(self, place: Whereabouts, near: _Entry) -> int:
        name = place.country or "".join(place.names[-1:])
        entries = self._named(name)
        countries = [entry.row for entry in entries if entry.level == Level.COUNTRY]
        # Two countries are called Congo, and Georgia is also a state.
        is_doubtful = len(countries) != 1 or (not place.country and any(map(near.lies_in, entries)))
        return near.country if is_doubtful else countries[0]
