"""The country of a place, and whether its point stands for a town or for something wider."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from storyjudge.kinds.reference.places import EARTH_RADIUS_KM, town_tree, unit_vectors
from storyjudge.model.items import NamedPlace
from storyjudge_engine.places.gazetteer import shipped_gazetteer
from storyjudge_engine.places.schema import NONE, Form, Level, Table
from storyjudge_engine.places.spelling import name_key

_SAME_POINT_KM = 15
_NEAREST_TOWN_KM = 150  # Beyond it, a point is at sea or in a wilderness, and its country is not known.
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
    if name in _country_names():
        return name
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
        towns, tree = town_tree(shipped_gazetteer())
        distance, nearest = tree.query(unit_vectors(place.lat, place.lon))
        if distance * EARTH_RADIUS_KM <= _NEAREST_TOWN_KM:
            return _name(shipped_gazetteer().places["country"][towns[nearest]])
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


@cache
def _country_names() -> frozenset[str]:
    return frozenset(map(_name, shipped_gazetteer().countries["place"]))


def _namesakes(name: str) -> Table:
    gazetteer = shipped_gazetteer()
    found = gazetteer.referents(name_key(name))
    return np.asarray(gazetteer.places[found["place"][found["form"] != Form.DEMONYM]])


def _name(row: int) -> str:
    return "" if row == NONE else str(shipped_gazetteer().places["name"][row].decode(errors="ignore"))


def _in_space(lat: Any, lon: Any) -> Any:
    """In kilometres from the Earth's centre, so that straight distances serve across the date line too."""
    return EARTH_RADIUS_KM * unit_vectors(lat, lon)
