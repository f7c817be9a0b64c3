"""A map that needs no script: the shapes and positions for an SVG, fitted to its numbered markers."""

import gzip
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from math import cos, dist, radians, sin, sqrt
from typing import Any, ClassVar, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from storyjudge_engine.places.gazetteer import shipped_gazetteer
from storyjudge_engine.places.schema import Level
from storyjudge_resources import FOLDER

# In the SVG's units, which are about half a pixel, so that whole numbers are exact enough.
WIDTH, RADIUS = 1400, 19
_HEIGHTS = 520, 820
_MARGIN = 70
_REACH = 200
_LETTER_WIDTH = 11
_MOST_NAMES = 16
_LEAST_CROWD = 7
_LEAST_SPAN = {True: 3, False: 24}  # Degrees, by whether any marker is a town. A country needs room.
_CLOSE_SPAN, _STATES_SPAN = 45, 130  # Degrees, within which towns are named, and the states of the US drawn.
_GOLDEN_ANGLE = 2.39996

Spot = tuple[int, int]


class Marker(NamedTuple):
    lat: float
    lon: float
    number: str  # Without one, it is a dot.
    is_exact: bool  # Whether the point is a town, and not the middle of a region or a country.
    is_checked: bool


class Pin(NamedTuple):
    marker: Marker
    point: Spot
    badge: Spot  # Where its number is drawn.


class Name(NamedTuple):
    text: str
    spot: Spot
    is_town: bool


@dataclass(frozen=True)
class StaticMap:
    width: ClassVar = WIDTH
    radius: ClassVar = RADIUS

    height: int
    land: str  # SVG paths.
    states: str
    pins: list[Pin]
    dots: list[Pin]
    names: list[Name]
    outside: int  # Dots beyond its edges.
    box: tuple[int, int, int, int] | None = None  # What the close-up shows: left, top, width and height.


class _Frame:
    """An equirectangular projection that is true to scale at the middle of the markers."""

    def __init__(self, markers: Sequence[Marker]) -> None:
        lats, lons = [one.lat for one in markers], np.sort([one.lon % 360 for one in markers])
        # The map is cut at the widest gap between markers, so that Fiji and Samoa are neighbours.
        gaps = np.diff(lons, append=lons[0] + 360)
        across, down = 360 - gaps.max(), max(lats) - min(lats)
        self.lon, self.lat = lons[gaps.argmax()] - across / 2, (max(lats) + min(lats)) / 2
        if across > 180 and not any(abs(one.lon) > 165 for one in markers):  # The world, as readers know it.
            west, east = min(one.lon for one in markers), max(one.lon for one in markers)
            across, self.lon = east - west, (west + east) / 2
        self._narrowing = cos(radians(min(max(abs(self.lat), 30 if across > 180 else 0), 65)))
        least = _LEAST_SPAN[any(one.is_exact for one in markers)]
        self._scale = max(
            min(
                (WIDTH - 2 * _MARGIN) / max(across * self._narrowing, least),
                (_HEIGHTS[1] - 2 * _MARGIN) / max(down, least),
            ),
            WIDTH / (360 * self._narrowing),
        )
        self.height = int(max(_HEIGHTS[0], down * self._scale + 2 * _MARGIN, min(_HEIGHTS[1], least * self._scale)))
        self.span = WIDTH / (self._scale * self._narrowing)

    def project(self, lats: Any, easts: Any) -> NDArray[np.int64]:
        """`easts` are degrees from the middle of the map."""
        x, y = WIDTH / 2 + easts * self._scale * self._narrowing, self.height / 2 - (lats - self.lat) * self._scale
        return np.array(np.stack([x, y], axis=-1).round(), dtype=np.int64)

    def spot(self, lat: float, lon: float) -> Spot:
        x, y = self.project(lat, (lon - self.lon + 180) % 360 - 180).tolist()
        return x, y

    def shows(self, spot: Spot, margin: int = 0) -> bool:
        return margin <= spot[0] <= WIDTH - margin and margin <= spot[1] <= self.height - margin

    def box_of(self, close: "_Frame") -> tuple[int, int, int, int]:
        x, y = self.spot(close.lat, close.lon)
        width, height = round(WIDTH * close.span / self.span), round(close.height * self._scale / close._scale)
        return x - width // 2, y - height // 2, width, height

    def path(self, rings: Sequence[NDArray[np.float64]]) -> str:
        """What lies outside is pressed flat just beyond the edge, and what is too fine to see is dropped."""
        parts, low, high = [], np.array([-8, -8]), np.array([WIDTH + 8, self.height + 8])
        middle = (self.lon + 180) % 360 - 180
        for ring in rings:
            west, east = ring[:, 1].min() - middle, ring[:, 1].max() - middle
            for turn in (-360, 0, 360):
                if east + turn < -self.span / 2 or west + turn > self.span / 2:
                    continue
                points = self.project(ring[:, 0], ring[:, 1] - middle + turn).clip(low, high)
                points = points[np.diff(points // 3, axis=0, prepend=[[-99, -99]]).any(axis=1)]
                if len(points) > 2 and np.ptp(points, axis=0).all():
                    steps = " ".join(map(str, np.diff(points, axis=0).ravel().tolist())).replace(" -", "-")
                    parts.append(f"M{points[0, 0]} {points[0, 1]}l{steps}z")
        return "".join(parts)


@cache
def _outlines() -> dict[str, list[NDArray[np.float64]]]:
    shapes = orjson.loads(gzip.decompress((FOLDER / "map/shapes.json.gz").read_bytes()))
    return {layer: [np.array(ring, dtype=float) for ring in shapes[layer]] for layer in ("countries", "states")}


def static_maps(markers: Sequence[Marker]) -> list[StaticMap]:
    """One of all the markers and, if many numbers would crowd one spot of it, a close-up of that spot."""
    if not markers:
        return []
    frame = _fitted(markers)
    spots = {at: frame.spot(one.lat, one.lon) for at, one in enumerate(markers) if one.number}
    neighbours = ({at for at in spots if dist(spots[at], spot) < 3 * RADIUS} for spot in spots.values())
    crowd = max(neighbours, key=len, default=set())
    if len(crowd) >= _LEAST_CROWD:
        inner = [one for at, one in enumerate(markers) if at in crowd or not one.number]
        close = _fitted(inner)
        if close.span < frame.span / 3:
            inside = {one for one in markers if close.shows(close.spot(one.lat, one.lon), RADIUS)}
            overview = _drawn([one._replace(number="") if one in inside else one for one in markers], frame)
            close_up = _drawn([one for one in markers if one in inside], close)
            return [replace(overview, box=frame.box_of(close)), close_up]
    return [_drawn(markers, frame)]


def _fitted(markers: Sequence[Marker]) -> _Frame:
    """Dots just beyond the numbered markers are worth a little zooming out. A far one is not."""
    tight = _Frame([marker for marker in markers if marker.number] or markers)
    return _Frame([marker for marker in markers if tight.shows(tight.spot(marker.lat, marker.lon), -_REACH)])


def _drawn(markers: Sequence[Marker], frame: _Frame) -> StaticMap:
    pins = _pins([marker for marker in markers if marker.number], frame)
    dots = [Pin(one, spot := frame.spot(one.lat, one.lon), spot) for one in markers if not one.number]
    shown = [dot for dot in dots if frame.shows(dot.point)]
    distinct = {(dot.point[0] // 4, dot.point[1] // 4, dot.marker.is_exact): dot for dot in shown}
    return StaticMap(
        frame.height,
        land=frame.path(_outlines()["countries"]),
        states=frame.path(_outlines()["states"]) if frame.span < _STATES_SPAN else "",
        pins=pins,
        dots=list(distinct.values()),
        names=_names(frame, pins),
        outside=len(dots) - len(shown),
    )


def _spiral(centre: Spot) -> Iterator[Spot]:
    for step in count():
        reach, angle = 6 * sqrt(step), _GOLDEN_ANGLE * step
        yield round(centre[0] + reach * sin(angle)), round(centre[1] - reach * cos(angle))


def _pins(markers: Sequence[Marker], frame: _Frame) -> list[Pin]:
    """A number sits on its point if no other is near. Otherwise it takes the nearest spot that hides nothing."""
    points = [frame.spot(marker.lat, marker.lon) for marker in markers]
    room = 2.5 * RADIUS  # Two squares need it, corner to corner.
    crowded = [sum(dist(point, other) < room for other in points) > 1 for point in points]
    badges = {at: point for at, point in enumerate(points) if not crowded[at]}
    for at, point in enumerate(points):
        if crowded[at]:
            badges[at] = next(
                spot
                for spot in _spiral(point)
                if frame.shows(spot, RADIUS + 2)
                and all(dist(spot, other) >= room for other in badges.values())
                and all(dist(spot, other) >= 2 * RADIUS for other in points)
            )
    return [Pin(marker, points[at], badges[at]) for at, marker in enumerate(markers)]


def _names(frame: _Frame, pins: Sequence[Pin]) -> list[Name]:
    """The largest countries and, from close by, towns whose names have room. The world needs none."""
    if frame.span > 200:
        return []
    places = shipped_gazetteer().places
    is_large_town = (places["level"] == Level.TOWN) & (places["population"] > 50_000) & (frame.span < _CLOSE_SPAN)
    places = places[((places["level"] == Level.COUNTRY) & (places["population"] > 5000 * frame.span)) | is_large_town]
    places = places[np.isfinite(places["lat"])]
    places = places[np.argsort(-places["population"].astype(int), kind="stable")]
    spots = frame.project(places["lat"], (places["lon"] - frame.lon + 180) % 360 - 180).tolist()
    taken = [(*spot, RADIUS) for pin in pins for spot in (pin.point, pin.badge)]  # Middles, with half their width.
    names: list[Name] = []
    for place, (x, y) in zip(places, spots, strict=True):
        if len(names) == _MOST_NAMES or not frame.shows((x, y), 24):
            continue
        text, is_town = place["name"].decode(errors="ignore"), place["level"] == Level.TOWN
        half = len(text) * _LETTER_WIDTH // 2 + (6 if is_town else 2 * len(text))
        middle = x + half if is_town else x  # A town's name stands to the right of its dot.
        is_free = all(abs(middle - a) > half + other + 8 or abs(y - b) > 36 for a, b, other in taken)
        if is_free and half < middle < WIDTH - half:
            names.append(Name(text, (x, y), is_town))
            taken.append((middle, y, half + 30))
    return names
