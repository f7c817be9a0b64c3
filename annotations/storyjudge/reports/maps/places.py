"""The country of a place, and whether its point stands for a town or for something wider."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from storyjudge.model.items import NamedPlace
from storyjudge_engine.places.gazetteer import shipped_gazetteer
from storyjudge_engine.places.schema import NONE, Form, Level, Table
from storyjudge_engine.places.spelling import name_key

_SAME_POINT_KM = 15
_NEAREST_TOWN_KM = 150  # Beyond it, a point is at sea or in a wilderness, and its country is not known.
_EARTH_KM = 6371
_CLEAR_SHARE = 0.9  # Of the people who live in places of one name.
_CACHED = 100_000


def country_of(place: NamedPlace) -> str:
    """The gazetteer's name for it, or empty if it cannot be told."""
    is_only_a_namesake = len(place.names) == 1 and place.lat is not None  # Georgia, or Lebanon in Pennsylvania.
    if place.names and not is_only_a_namesake and (country := country_called(place.names[-1])):
        return country
    return _country_within(place)


@lru_cache(_CACHED)
def country_called(name: str) -> str:
    """The country that has this name, in any spelling."""
    rows = _namesakes(name)
    countries = rows[rows["level"] == Level.COUNTRY]
    return _name(countries["country"][0]) if len(countries) else ""


def level_of(place: NamedPlace) -> str:
    """town, region or country. A district, a sea or a continent counts as a region."""
    if place.precision:
        return "town" if place.precision == "site" else place.precision
    if (row := _at_its_point(place)) is None:
        return "country" if len(place.names) == 1 and country_called(place.names[0]) else "town"
    return {Level.TOWN: "town", Level.COUNTRY: "country"}.get(row["level"], "region")


@lru_cache(_CACHED)
def _country_within(place: NamedPlace) -> str:
    if (row := _at_its_point(place)) is not None:
        return _name(row["country"])
    if place.lat is not None:
        tree, countries = _towns()
        distance, nearest = tree.query(_in_space(place.lat, place.lon))
        if distance <= _NEAREST_TOWN_KM:
            return _name(countries[nearest])
        return country_called(place.names[-1]) if place.names else ""
    if not place.names or not len(rows := _namesakes(place.names[-1])):
        return ""
    people = rows["population"] + 1.0
    largest = rows["country"][people.argmax()]
    return _name(largest) if people[rows["country"] == largest].sum() >= _CLEAR_SHARE * people.sum() else ""


@lru_cache(_CACHED)
def _at_its_point(place: NamedPlace) -> Any:
    """The gazetteer's row that has both its name and its point, if any."""
    if not place.names or place.lat is None or not len(rows := _namesakes(place.names[0])):
        return None
    apart = np.linalg.norm(_in_space(rows["lat"], rows["lon"]) - _in_space(place.lat, place.lon), axis=1)
    apart = np.nan_to_num(apart, nan=np.inf)
    return rows[apart.argmin()] if apart.min() <= _SAME_POINT_KM else None


def _namesakes(name: str) -> Table:
    gazetteer = shipped_gazetteer()
    found = gazetteer.referents(name_key(name))
    return gazetteer.places[found["place"][found["form"] != Form.DEMONYM]]


def _name(row: int) -> str:
    return "" if row == NONE else str(shipped_gazetteer().places["name"][row].decode(errors="ignore"))


def _in_space(lat: Any, lon: Any) -> Any:
    """In kilometres from the Earth's centre, so that straight distances serve across the date line too."""
    lat, lon = np.radians(lat), np.radians(lon)
    return _EARTH_KM * np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


@cache
def _towns() -> tuple[Any, Table]:
    from scipy.spatial import KDTree

    places = shipped_gazetteer().places
    are_towns = (places["level"] == Level.TOWN) & np.isfinite(places["lat"])
    points = _in_space(places["lat"][are_towns], places["lon"][are_towns])
    return KDTree(points, balanced_tree=False), places["country"][are_towns]
